import type { ModuleLocation } from "@dowse/languages/facts";
import type { Declaration, Unit } from "./unit.ts";

/** What an expression is known to be. */
export type Value = BareValue & {
  /** If it is the first of a function's results: all of them. */
  results?: readonly Value[];
};

type BareValue =
  /** Several are overloads, or rivals that the facts cannot choose between. `unsure` if something unseen may be meant. */
  | { is: "symbol"; symbols: readonly Declaration[]; unsure?: boolean }
  /**
   * `inherited` is `super`: the members of the types themselves are passed over. If it is `nameless`, `types` hold the real one.
   * With `orSlice` it may be a slice of such instead.
   */
  | {
      is: "instance";
      types: readonly Declaration[];
      inherited?: boolean;
      nameless?: boolean;
      orSlice?: boolean;
    }
  | { is: "module"; location: ModuleLocation; from: Unit }
  /** A tuple has `places`, and a mapping has a `key` for each element. */
  | { is: "collection"; element: Value; places?: readonly Value[]; key?: Value }
  /** A union, or a variable that is given several kinds of value. No option is itself one. */
  | { is: "either"; options: readonly Value[] }
  /** From outside the project, or built in. `type` is the name of the type that it is an instance of, and `owner` that of
   * the one it is a member of. If it `mayHold` values of the project's, as a generic type does, its members may give them. */
  | {
      is: "external";
      name?: string | undefined;
      type?: string | undefined;
      owner?: string | undefined;
      mayHold?: boolean | undefined;
      /** Its module may have generic constructors, whose type arguments need not be written. */
      mayInfer?: boolean | undefined;
    }
  /**
   * A name that nothing in sight declares: a built-in, or a global. `partial` if a file that was not parsed may declare it.
   * It `isOpen` if it is an object that a program keeps its own values in.
   */
  | { is: "unbound"; name: string; partial: boolean; isOpen?: boolean }
  /** From a module that could not be found, so it may be any symbol at all. */
  | { is: "lost" }
  /**
   * Nothing says whose members it has. But a nameless type may give the types of its `members`, a function's type what it
   * `returns`, and that of a test what it `proves` of its argument.
   */
  | { is: "unknown"; members?: ReadonlyMap<string, Value>; returns?: Value; proves?: Value };

export const UNKNOWN: Value = { is: "unknown" };
export const LOST: Value = { is: "lost" };
export const EXTERNAL: Value = { is: "external" };

export function symbolValue(symbols: readonly Declaration[]): Value | undefined {
  return symbols.length > 0 ? { is: "symbol", symbols } : undefined;
}

export function symbolsOf(value: Value | undefined): readonly Declaration[] {
  return value?.is === "symbol" ? value.symbols : [];
}

export function typesOf(value: Value | undefined): readonly Declaration[] {
  return value?.is === "instance" ? value.types : [];
}

/** One name with several bindings, such as a type and a value, or an import with a fallback. */
export function merge(values: readonly (Value | undefined)[]): Value | undefined {
  const known = values.filter((value) => value !== undefined);
  if (known.length <= 1) return known[0];
  const symbols = [...new Set(known.flatMap(symbolsOf))];
  if (symbols.length === 0)
    return known.find(({ is }) => is === "module") ?? known.find(({ is }) => is === "lost") ?? known[0];
  return { is: "symbol", symbols, unsure: known.some((value) => value.is === "symbol" && value.unsure) };
}

export function collection(element: Value): Value {
  return { is: "collection", element };
}

export function tuple(places: readonly Value[]): Value {
  return { is: "collection", element: UNKNOWN, places };
}

export function optionsOf(value: Value): readonly Value[] {
  return value.is === "either" ? value.options : [value];
}

const MAX_OPTIONS = 24;

export function either(values: readonly Value[]): Value {
  const options: Value[] = [];
  if (values.length === 1 && values[0]?.is === "unknown") return values[0];
  for (const value of values.flatMap(optionsOf)) {
    if (value.is === "unknown") return UNKNOWN;
    if (!options.some((option) => isSame(option, value))) options.push(value);
  }
  if (options.length > MAX_OPTIONS) return UNKNOWN;
  if (options.every(({ is }) => is === "symbol")) return merge(options) ?? UNKNOWN;
  return options.length > 1 ? { is: "either", options } : (options[0] ?? UNKNOWN);
}

function isSame(a: Value, b: Value): boolean {
  if (a.is === "instance" && b.is === "instance") return a.types[0] === b.types[0];
  if (a.is === "external" && b.is === "external")
    return a.name === b.name && a.type === b.type && a.mayHold === b.mayHold;
  return a === b;
}

const MAX_OPEN_QUESTIONS = 100;

/** Remembers answers, and gives `cyclic` to a question that is asked again while it is being answered. */
export class Memo<Key, Answer> {
  private readonly answers = new Map<Key, Answer>();
  private readonly open = new Set<Key>();
  private readonly provisional: Key[] = [];
  private cycles = 0;
  private generation = 0;

  constructor(
    private readonly project: { readonly isBlocked: boolean; readonly generation: number },
    private readonly cyclic: Answer,
  ) {}

  get(key: Key, work: () => Answer): Answer {
    if (this.generation !== this.project.generation) this.answers.clear();
    this.generation = this.project.generation;
    if (this.answers.has(key)) return this.answers.get(key) as Answer;
    if (this.project.isBlocked) return this.cyclic;
    if (this.open.has(key) || this.open.size > MAX_OPEN_QUESTIONS) {
      this.cycles++;
      return this.cyclic;
    }
    const cyclesBefore = this.cycles;
    this.open.add(key);
    try {
      const answer = work();
      // An answer that met a cycle depends on where the cycle was entered, until the outermost question ends.
      if (this.cycles > cyclesBefore && this.open.size > 1) this.provisional.push(key);
      if (!this.project.isBlocked) this.answers.set(key, answer);
      return answer;
    } finally {
      this.open.delete(key);
      if (this.open.size === 0) for (const stale of this.provisional.splice(0)) this.answers.delete(stale);
    }
  }
}
