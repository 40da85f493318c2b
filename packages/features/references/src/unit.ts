import { groupBy } from "@dowse/base";
import { type FileFacts, type ImportFact, MEMBER_KINDS, type SymbolFact, TYPE_KINDS } from "@dowse/engine";
import { type Resolution, resolutionOf } from "@dowse/languages/facts";
import { qualifiedName } from "@dowse/symbols";

/** A symbol of a file. There is one object for each, so they compare by identity. */
export interface Declaration extends SymbolFact {
  unit: Unit;
  index: number;
  /** It only announces something that is defined elsewhere. */
  prototype: boolean;
}

/** One file's facts, arranged for looking names up. */
export class Unit {
  readonly symbols: readonly Declaration[];
  readonly imports: readonly ImportFact[];
  readonly resolution: Resolution;
  private readonly byName: Map<string, Declaration[]>;

  constructor(
    /** Relative to the source's root. */
    readonly path: string,
    readonly language: string,
    readonly facts: FileFacts,
  ) {
    this.resolution = resolutionOf(language);
    const { forwardDeclaration } = this.resolution;
    this.symbols = facts.symbols.map((symbol, index) => ({
      ...symbol,
      unit: this,
      index,
      prototype:
        symbol.kind === "prototype" ||
        symbol.kind === "declaration" ||
        forwardDeclaration?.test(symbol.signature) === true,
    }));
    this.imports = facts.imports ?? [];
    this.byName = groupBy(this.symbols, ({ name }) => name);
  }

  named(name: string): readonly Declaration[] {
    return this.byName.get(name) ?? [];
  }

  at(index: number | undefined): Declaration | undefined {
    return index === undefined ? undefined : this.symbols[index];
  }

  /** What `name` means directly inside a namespace, or with none at the top of the file. */
  declaredIn(parent: Declaration | undefined, name: string): Declaration[] {
    return this.named(name).filter(
      (one) =>
        (one.parent === parent?.index && !one.local && !extendsNamesake(one) && !isMember(one)) ||
        (parent === undefined && isUnscoped(one)),
    );
  }
}

/** An `impl` block or an anonymous class, which goes by the name of another type. */
export function extendsNamesake({ kind, stub }: Declaration): boolean {
  return kind === "impl" || (kind === "object" && stub === true);
}

export function isTypeAlias({ kind, type }: Declaration): boolean {
  return TYPE_KINDS.has(kind) && type !== undefined;
}

export function isUnscoped({ unit, kind, local }: Declaration): boolean {
  return (!local || kind === "macro") && (unit.resolution.unscopedKinds?.includes(kind) ?? false);
}

export function staysInFolder({ name, unit }: Declaration): boolean {
  return unit.resolution.folderPrivate?.test(name) === true;
}

export function familyOf(language: string): string {
  return resolutionOf(language).family ?? language;
}

export function parentOf(symbol: Declaration): Declaration | undefined {
  return symbol.unit.at(symbol.parent);
}

/** The symbol and all that enclose it, innermost first. */
export function enclosing(symbol: Declaration | undefined): Declaration[] {
  const chain: Declaration[] = [];
  for (let one = symbol; one; one = parentOf(one)) chain.push(one);
  return chain;
}

/** The dotted name of the type that it is declared for from outside, as a Go method or a C++ `A::b` is. */
export function outsideOwner(symbol: Declaration): string | undefined {
  const parent = parentOf(symbol);
  const inside = parent ? qualifiedName(parent) : "";
  const { container = "" } = symbol;
  return container.length > inside.length ? container.slice(inside ? inside.length + 1 : 0) : undefined;
}

export function isMember(symbol: Declaration): boolean {
  return MEMBER_KINDS.has(symbol.kind) || outsideOwner(symbol) !== undefined;
}

/** In C++ its prototype has no kind of its own, and only its name gives it away. */
export function isConstructor({ kind, name, container, prototype, signature, unit }: Declaration): boolean {
  if (kind === "constructor" || name === unit.resolution.constructorName) return true;
  // A finalizer may be declared under the bare name of its type.
  return (prototype || signature.startsWith("~")) && container?.split(".").at(-1) === name;
}

export function ownerName({ container = "" }: Declaration): string {
  return container.split(".").at(-1) as string;
}
