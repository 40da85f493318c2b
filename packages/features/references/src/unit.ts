import { groupBy } from "@dowse/base";
import {
  CALLABLE_KINDS,
  type FileFacts,
  type ImportFact,
  MEMBER_KINDS,
  NAMESPACE_KINDS,
  type SymbolFact,
  TYPE_KINDS,
} from "@dowse/engine";
import type { Language } from "@dowse/languages";
import { factRules, type Resolution, resolutionOf, type Syntax } from "@dowse/languages/facts";
import { type SourceFile, sourceFile } from "@dowse/sources";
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
  readonly file: SourceFile;
  readonly symbols: readonly Declaration[];
  readonly imports: readonly ImportFact[];
  readonly resolution: Resolution;
  readonly syntax: Partial<Syntax>;
  readonly family: string;
  readonly sees: NonNullable<Resolution["sees"]>;
  private readonly byName: Map<string, Declaration[]>;

  constructor(
    /** Relative to the source's root. */
    readonly path: string,
    readonly language: string,
    readonly facts: FileFacts,
  ) {
    this.file = sourceFile(path);
    this.resolution = resolutionOf(language);
    this.syntax = factRules[language]?.syntax ?? {};
    this.family = familyOf(language);
    this.sees = this.resolution.sees ?? "everything";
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

export function isType(symbol: Declaration | undefined): boolean {
  return TYPE_KINDS.has(symbol?.kind ?? "");
}

export function isCallable({ kind }: Declaration): boolean {
  return CALLABLE_KINDS.has(kind);
}

export function isNamespace({ kind }: Declaration): boolean {
  return NAMESPACE_KINDS.has(kind);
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

function familyOf(language: string): string {
  return resolutionOf(language).family ?? language;
}

/** Whether its code, or any that it embeds, can use the symbols of a family of languages. */
export function isInFamily(language: Language | undefined, family: string): boolean {
  return (
    language !== undefined && [language.id, ...(language.embeds ?? [])].some((id) => familyOf(id) === family)
  );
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

/** A member, or anything else that lies directly in a type, such as a constant. */
export function isInType(symbol: Declaration): boolean {
  return isMember(symbol) || isType(parentOf(symbol));
}

/** In C++ its prototype has no kind of its own, and only its name gives it away. */
export function isConstructor(symbol: Declaration): boolean {
  const { kind, name, prototype, signature, unit } = symbol;
  if (kind === "constructor" || name === unit.resolution.constructorName) return true;
  // A finalizer may be declared under the bare name of its type.
  return (prototype || signature.startsWith("~")) && ownerName(symbol) === name;
}

export function ownerName({ container = "" }: Declaration): string {
  return container.split(".").at(-1) as string;
}

export function isFilePrivate({ unit, signature }: Declaration): boolean {
  const { filePrivate, sharedFiles } = unit.resolution;
  return filePrivate?.test(signature) === true && !sharedFiles?.test(unit.path);
}

export function isConfined(symbol: Declaration): boolean {
  return (isFilePrivate(symbol) && !isMember(symbol) && symbol.parent === undefined) || isNested(symbol);
}

/** A local function cannot be named in another file, though a member of a local class or literal can. */
export function isNested(symbol: Declaration): boolean {
  return (
    symbol.local === true && ["function", "class"].includes(symbol.kind) && parentOf(symbol)?.kind !== "class"
  );
}
