import { addTo, partitionPoint } from "@dowse/base";
import type { Chain } from "@dowse/engine";
import type { Span } from "./node.ts";

export interface Binding {
  /** The offset of the name that makes it. */
  at: number;
  /** The offset from which it holds. */
  from: number;
  /** Worked out only if the variable is ever a receiver. `undefined` for a value that says nothing, such as null. */
  chain: () => Chain | undefined;
  /** It is another name for what `chain` leads to, so its uses are references. */
  isAlias?: boolean;
  isType?: boolean;
  isMacro?: boolean;
  isParameter?: boolean;
  /** Whether its type is written down. */
  isDeclared?: () => boolean;
  /** The name is declared to mean what it does outside. */
  isOuter?: boolean;
  frame?: Frame;
}

/** A stretch of text that is a symbol, a scope for local variables, or both. */
export interface Frame extends Span {
  parent: Frame | undefined;
  /** `value` is a variable's initialiser, which is no scope. */
  role: "file" | "container" | "function" | "block" | "value";
  /** The index of the innermost symbol, which may be that of an outer frame. */
  symbol: number | undefined;
  /** Where a function's body starts. */
  body?: number | undefined;
  bindings?: Map<string, Binding[]>;
  /** Those of a function or of the file, by the name of the variable. */
  guards?: Map<string, TypeGuard[]>;
}

/** A stretch of text in which a test has shown a variable's type. */
export interface TypeGuard extends Span {
  narrow(held: Chain): Chain;
}

/** The nested frames of a file. They are opened in source order, then looked up by offset. */
export class Frames {
  private readonly all: Frame[];
  private readonly bound = new Set<string>();

  current: Frame;

  constructor(length: number) {
    this.current = { start: 0, end: length + 1, parent: undefined, role: "file", symbol: undefined };
    this.all = [this.current];
  }

  /** Closes the frames that end at or before `offset`. */
  advanceTo(offset: number): void {
    while (this.current.parent && this.current.end <= offset) this.current = this.current.parent;
  }

  open({ start, end }: Span, role: Frame["role"], symbol = this.current.symbol, body?: number): void {
    const earliest = (this.all.at(-1) as Frame).start;
    this.current = { start: Math.max(start, earliest), end, parent: this.current, role, symbol, body };
    this.all.push(this.current);
  }

  /** The innermost frame that passes the test, or else the file's. */
  nearest(test: (frame: Frame) => boolean, from: Frame = this.current): Frame {
    let frame = from;
    while (frame.parent && !test(frame)) frame = frame.parent;
    return frame;
  }

  /** The innermost open frame that can hold variables. */
  get scope(): Frame {
    return this.nearest(({ role }) => role !== "value");
  }

  bind(frame: Frame, name: string, binding: Binding): void {
    binding.frame = frame;
    frame.bindings ??= new Map();
    addTo(frame.bindings, name, binding);
    this.bound.add(name);
  }

  narrow(name: string, guard: TypeGuard): void {
    const frame = this.nearest(({ role }) => role === "function");
    frame.guards ??= new Map();
    addTo(frame.guards, name, guard);
  }

  /** Outermost first. None reaches into a function, which may run later or have a variable of its own. */
  guardsAt(name: string, offset: number): TypeGuard[] {
    const guards = this.functionAt(offset).guards?.get(name) ?? [];
    return guards.filter(({ start, end }) => start <= offset && offset < end);
  }

  at(offset: number): Frame {
    const started = partitionPoint(this.all, ({ start }) => start <= offset);
    return this.nearest(({ end }) => offset < end, this.all[Math.max(started - 1, 0)]);
  }

  functionAt(offset: number): Frame {
    return this.around(offset, "function");
  }

  /** The innermost frame with this role, or else the file's. */
  around(offset: number, role: Frame["role"]): Frame {
    return this.nearest((frame) => frame.role === role, this.at(offset));
  }

  /** The bindings of the innermost scope in which `name` is local at `offset`, in source order. */
  lookUp(name: string, offset: number, typesOnly = false): Binding[] | undefined {
    if (!this.bound.has(name)) return undefined;
    for (let frame: Frame | undefined = this.at(offset); frame; frame = frame.parent) {
      const found = frame.bindings
        ?.get(name)
        ?.filter(({ from, isType, isAlias }) => from <= offset && (!typesOnly || isType || isAlias));
      if (found?.length && !found.some(({ isOuter }) => isOuter)) return found;
    }
    return undefined;
  }
}
