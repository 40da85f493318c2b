// The verdict on each word of a file whose references are known. What nothing here explains is undecided.
import { type ImportFact, type ReferenceFact, readReferences, type VariableMention } from "@dowse/engine";
import type { Use } from "../candidates.ts";
import type { Ruling } from "../rulings.ts";
import type { Declaration, Unit } from "../unit.ts";
import { Classifier } from "../verdict.ts";
import { isInText, keyOf, type Word } from "../words.ts";
import { doubtOfDeclaration, doubtOfNamesake, doubtOfRuling, doubtOfUse } from "./doubts.ts";
import type { RenameGroup } from "./group.ts";
import { headOf } from "./outside.ts";

/** Which half of a `{ name }` keeps the old name when the other is renamed. */
type Half = "key" | "value";

export type SiteDecision =
  | { is: "symbol"; keeps?: Half | undefined }
  /** It is `required` if it declares the symbol, so that there is no rename without it. */
  | { is: "undecided"; reason: string; keeps?: Half | undefined; required?: boolean }
  | { is: "string" | "comment" | "docs" | "something else" };

export const SOMETHING_ELSE: SiteDecision = { is: "something else" };

/** What may follow the name that an import or export binds, and does not follow a part of a module's path. */
const AFTER_BINDING = /^\s*(?:[,;=})]|:(?!:)|from\b|$)|^[ \t]*(?:\n|#|\/\/)/;

export class Sites {
  private readonly classifier: Classifier;
  private readonly declared: Map<string, Declaration>;
  private readonly references: Map<string, ReferenceFact>;
  private readonly uses: Map<string, Use>;
  /** On the namesakes that a language server decided. */
  private readonly rulings: Map<string, Ruling | undefined>;
  /** The offsets of the symbol's own declarations. */
  private readonly ownOffsets: Set<number>;
  /** The imports and exports that bind the symbol under its own name. */
  private readonly bindings: ImportFact[];

  /** `outsideDoubts` are the symbol's declarations whose name may be fixed from outside. */
  constructor(
    private readonly group: RenameGroup,
    private readonly unit: Unit,
    private readonly text: string,
    private readonly words: readonly Word[],
    uses: readonly Use[],
    private readonly outsideDoubts: ReadonlyMap<Declaration, string>,
  ) {
    const { name, declarations, resolver } = group;
    this.classifier = new Classifier(resolver, declarations);
    this.references = new Map(readReferences(unit.facts.references, name).map((one) => [keyOf(one), one]));
    this.uses = new Map(uses.filter((use) => use.name === name).map((use) => [keyOf(use), use]));
    const ruled = group.namesakes.filter((use) => use.ruling && use.unit === unit);
    this.rulings = new Map(ruled.map((use) => [keyOf(use), use.ruling]));
    this.declared = new Map(unit.named(name).map((one) => [`${one.nameLine}:${one.nameColumn}`, one]));
    const isOwn = (word: Word): boolean =>
      declarations.includes(this.declared.get(keyOf(word)) as Declaration);
    this.ownOffsets = new Set(words.filter(isOwn).map(({ offset }) => offset));
    this.bindings = unit.imports.filter(
      (fact) => fact.as === name && this.classifier.ofImport(unit, fact) === "resolved",
    );
  }

  verdictOn(word: Word): SiteDecision {
    const { mention } = word;
    const key = keyOf(word);
    const declared = this.declared.get(key);
    const reference = this.uses.get(key) ?? this.references.get(key);
    if (declared && this.ownOffsets.has(word.offset)) {
      const reason = this.outsideDoubts.get(declared);
      return reason ? { is: "undecided", reason, required: true } : { is: "symbol" };
    }
    const asVariable = mention?.kind === "variable" && this.ofVariable(mention, reference);
    if (asVariable) return asVariable;
    if (this.isBoundByImport(word)) return { is: "symbol" };
    // A word can be both, as the type that an `impl` block is named after is.
    if (reference && mention?.kind !== "quoted") return this.ofReference(reference, word);
    if (declared) return unless(doubtOfDeclaration(this.group, declared));

    switch (mention?.kind) {
      case "comment":
        return { is: "comment" };
      case "string":
        return this.isKeyString(word)
          ? { is: "undecided", reason: "string that may be code" }
          : { is: "string" };
      case "quoted":
        return mention.reference
          ? this.ofQuoted(word, mention.reference)
          : { is: "undecided", reason: "string that may be code" };
      case "key":
        return unless(this.group.isMember ? "object key" : undefined);
      case "variable":
      case "inert":
        return SOMETHING_ELSE;
      default:
        return { is: "undecided", reason: "code that dowse cannot read" };
    }
  }

  /** A variable is the symbol if the symbol is what declares it: a nested function, or a parameter property. */
  private ofVariable(
    { boundAt, sharedWith, isParameter }: VariableMention,
    reference?: ReferenceFact,
  ): SiteDecision | undefined {
    const { declarations, isMember } = this.group;
    const keeps =
      reference?.site === "shorthand" ? "key" : reference?.site === "pattern" ? "value" : undefined;
    if (boundAt.some((offset) => this.ownOffsets.has(offset))) return { is: "symbol", keeps };
    if (reference) return undefined;
    const scope = sharedWith === "file" ? undefined : sharedWith;
    const isAssigned =
      sharedWith !== undefined &&
      (this.bindings.some((fact) => fact.scope === scope && fact.exported !== "only") ||
        (!isMember &&
          declarations.some((one) => one.unit === this.unit && one.parent === scope && !one.local)));
    if (isAssigned) return { is: "symbol" };
    const isInjected =
      isParameter &&
      declarations.some((one) => one.unit.resolution.rename?.injected?.test(headOf(this.group, one)));
    return isInjected ? { is: "undecided", reason: "parameter that may ask for the fixture" } : undefined;
  }

  private ofReference(reference: ReferenceFact, word: Word): SiteDecision {
    const { group, unit } = this;
    const { site, line } = reference;
    const use = this.uses.get(keyOf(reference));
    // A variable that `require` binds is an import, and takes the new name. Any other local name for the symbol stays.
    const keepsAliases = this.bindings.every(({ exported }) => exported === "only");
    const ruling = this.rulings.get(keyOf(reference));
    if (site === "shorthand" && group.isMember && use?.ruling && !use.doubt)
      return { is: "symbol", keeps: "value" };
    if (site === "shorthand" && group.isMember && ruling && !doubtOfRuling(group, ruling))
      return SOMETHING_ELSE;
    if (site === "shorthand" && group.isMember) return this.ofShorthandKey(reference, word);
    if (keepsAliases && isAlias(reference)) return SOMETHING_ELSE;
    const isExported = this.bindings.some((fact) => fact.line === line && fact.exported);
    const keeps =
      site === "shorthand" && !isExported ? "key" : site === "pattern" && keepsAliases ? "value" : undefined;
    let reason = use?.doubt;
    if (!use) reason = ruling ? doubtOfRuling(group, ruling) : doubtOfNamesake(group, unit, reference);
    else if (!use.ruling) reason ??= doubtOfUse(group, unit, use);
    if (reason) return { is: "undecided", reason, keeps };
    return use ? { is: "symbol", keeps } : SOMETHING_ELSE;
  }

  /** `Type { name }` sets a field of that type. In a literal with no type, there is no telling whose it is. */
  private ofShorthandKey(reference: ReferenceFact, { offset }: Word): SiteDecision {
    const { group, unit, text } = this;

    let at = unit.syntax.braceConstructs ? offset : 0;
    for (let depth = 1; depth > 0 && at > 0; ) depth += { "{": -1, "}": 1 }[text[--at] as string] ?? 0;
    const [, type] = /(\w+(?:::\w+)*)\s*$/.exec(text.slice(Math.max(0, at - 200), at)) ?? [];
    const owner =
      type && (unit.syntax.self?.split(" ").includes(type) ? "this" : `${type.replaceAll("::", " .")} !`);
    const field = group.resolver.evaluate(unit, unit.at(reference.scope), `${owner ?? "?"} .${group.name}`);
    if (field.is !== "symbol") return { is: "undecided", reason: "object key", keeps: "value" };
    const isOurs = field.symbols.some((one) => one.kind === "field" && group.declarations.includes(one));
    return isOurs ? { is: "symbol", keeps: "value" } : SOMETHING_ELSE;
  }

  private ofQuoted({ line, column }: Word, quoted: Pick<ReferenceFact, "receiver" | "scope">): SiteDecision {
    const { name } = this.group;
    const reference: ReferenceFact = { ...quoted, name, line, column, kind: "read", site: "plain" };
    const verdict = this.classifier.verdict(this.unit, reference);
    if (verdict === "resolved") return { is: "symbol" };
    return verdict === "namesake" ? { is: "string" } : { is: "undecided", reason: "string that may be code" };
  }

  /** Whether it is a whole string, and the symbol is a member of a type whose members are named by strings. */
  private isKeyString({ offset }: Word): boolean {
    const { declarations, resolver, name } = this.group;
    const { types } = resolver;
    const [first] = declarations;
    const base = first.unit.resolution.rename?.stringKeyedBase;
    if (!base || !/^(["'])\1$/.test(`${this.text[offset - 1]}${this.text[offset + name.length]}`))
      return false;
    return [...types.ancestryOfMember(first).types].some((type) =>
      types.unseenSupertypes(type).includes(base),
    );
  }

  /** `import name from …` and `exports.name = name` bind the name anew, and its uses are renamed with the rest. */
  private isBoundByImport(word: Word): boolean {
    return this.bindings.some((fact) => {
      const isBinding = (one: Word): boolean =>
        !this.uses.has(keyOf(one)) && binds(one, fact, this.text, this.group.name);
      return fact.line === word.line && this.words.find(isBinding) === word;
    });
  }
}

function unless(reason: string | undefined): SiteDecision {
  return reason ? { is: "undecided", reason } : SOMETHING_ELSE;
}

/** Whether it is a local variable that holds the symbol, rather than the symbol itself. */
export function isAlias({ site, receiver }: ReferenceFact): boolean {
  return (
    site === "alias" || (site === "shorthand" && receiver !== undefined && !/^(\?|@\d+)$/.test(receiver))
  );
}

function binds(word: Word, fact: ImportFact, text: string, name: string): boolean {
  const { line, offset } = word;
  const after = text.slice(offset + name.length, offset + name.length + 80);
  if (line !== fact.line || isInText(word) || !AFTER_BINDING.test(after)) return false;
  // Where one word is both what is taken and what is bound, another on the line is something else.
  return (
    fact.name !== name ||
    /^\s*[:=]/.test(after) ||
    /\bas\s+$/.test(text.slice(Math.max(0, offset - 20), offset))
  );
}
