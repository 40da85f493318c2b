// What a name can lead to in a `CodeTree`: a module, a declaration, or something outside the tree.
import type { FileFacts, SymbolFact } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { type FactRules, factRules, type ModuleLocation } from "@dowse/languages/facts";
import type { CodeTree } from "./code-tree.ts";

/** Their members are as public as they are. */
const OPEN_KINDS = ["interface", "trait", "enum", "protocol"];

export class CodeFile {
  readonly rules: Partial<FactRules>;
  private content: string | undefined;
  private split: string[] | undefined;

  constructor(
    readonly tree: CodeTree,
    readonly path: string,
    readonly facts: FileFacts,
  ) {
    this.rules = rulesFor(path);
  }

  get text(): string {
    this.content ??= this.tree.listing.read(this.path) ?? "";
    return this.content;
  }

  get lines(): string[] {
    this.split ??= this.text.split("\n");
    return this.split;
  }
}

export interface Module {
  kind: "module";
  tree: CodeTree;
  name: string;
  location: ModuleLocation;
}

/** All that one scope declares under one name, such as a function's overloads. */
export interface ItemDeclaration {
  kind: "declaration";
  tree: CodeTree;
  name: string;
  parts: [ItemPart, ...ItemPart[]];
}

export interface ItemPart {
  file: CodeFile;
  symbol: SymbolFact;
}

/** An import of something that the tree does not hold. */
export interface Foreign {
  kind: "foreign";
  tree: CodeTree;
  name: string;
  file: CodeFile;
  line: number;
}

export type Item = Module | ItemDeclaration | Foreign;

export interface Member {
  /** Lazy, because modules import each other. Undefined for an import of something that its module lacks. */
  item(): Item | undefined;
  /** It is offered to other packages. */
  isPublic: boolean;
}

export class Members extends Map<string, Member> {
  /** How many of its supertypes and `*` imports lead out of the tree, each of which may bring any name. */
  unknownSources = 0;
}

export function rulesFor(path: string): Partial<FactRules> {
  return factRules[languageOfPath(path)?.id ?? ""] ?? {};
}

export function memberOf(owner: Item, name: string): Item | undefined {
  const members = owner.tree.membersOf(owner);
  const own = members.get(name)?.item();
  if (own || owner.kind !== "module") return own;
  // `export = fruit` makes the members of `fruit` those of the module.
  const whole = name === "default" ? undefined : members.get("default")?.item();
  return owner.tree.childOf(owner, name) ?? (whole && whole !== owner ? memberOf(whole, name) : undefined);
}

export function isConstructor(item: Item): boolean {
  return item.kind === "declaration" && item.parts[0].symbol.kind === "constructor";
}

export function isHidden(name: string): boolean {
  return /^(#|_(?!_.*__$))/.test(name);
}

export function isPublic({ file, symbol }: ItemPart): boolean {
  const { name, local, exported, container, signature } = symbol;
  const { api } = file.rules;
  if (local || isHidden(name) || api?.restricted?.test(signature)) return false;
  if (exported || !container) return exported === true;
  const parent = file.facts.symbols[symbol.parent ?? -1];
  const implementsTrait = parent?.kind === "impl" && Boolean(parent.supertypes?.length);
  return (
    api?.membersArePublic ||
    implementsTrait ||
    (OPEN_KINDS.includes(parent?.kind ?? "") && !file.rules.resolution?.folderPrivate)
  );
}
