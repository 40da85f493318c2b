import type { SgNode } from "@ast-grep/napi";
import {
  type FileFacts,
  type ImportFact,
  packReferences,
  type Region,
  type SymbolFact,
  TYPE_KINDS,
} from "@dowse/engine";
import type { FactRules, MarkRule } from "@dowse/languages/facts";
import type { Lines } from "@dowse/sources";
import { lastStartingBy, spanOf } from "../syntax/tree.ts";
import { readBindings, readNarrowing } from "./bindings.ts";
import { extendChain } from "./chains.ts";
import { Declarations } from "./declarations.ts";
import { readImports } from "./imports.ts";
import type { Span } from "./node.ts";
import { planFor } from "./plan.ts";
import { IGNORE, type Reading, startReading } from "./reading.ts";
import { readUses } from "./references.ts";
import { applies, select } from "./select.ts";
import { type FoundNode, type Survey, surveyOf, type Trees, withRepairs } from "./survey.ts";
import { Symbols } from "./symbols.ts";
import { Tokens } from "./tokens.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** A file's facts, with what was learned on the way to them. */
export interface Extraction {
  facts: FileFacts;
  trees: Trees;
  reading: Reading;
  /** Its comments and literals. */
  opaque: Survey["opaque"];
  /** Code whose meaning the grammar cannot know, such as a macro's arguments. */
  uncertain: Span[];
  errors: Span[];
}

/** The facts of `text`. `code` is what to parse, if that is only part of it. */
export function readFacts(language: string, text: string, rules: FactRules, code: string = text): Extraction {
  return withRepairs(language, code, rules, { uses: true }, (trees) => extractFacts(trees, text, rules));
}

/**
 * Each question to a node costs 1 to 3 µs and a megabyte has over
 * 200,000 nodes, so one search finds the few that the rules name, and all the rest is read from the text.
 */
function extractFacts(trees: Trees, text: string, rules: FactRules): Extraction {
  const { matcher, words } = planFor(rules, trees.root);
  const survey = surveyOf(trees, text, rules, matcher);
  const { found, opaque, errors } = survey;

  const tokens = new Tokens(rules.syntax ? text : "", words, rules.syntax ? opaque : []);
  const reading = startReading(text, rules, words, tokens);
  const { frames } = reading;
  const symbols = new Symbols(reading, new Declarations(reading, survey));
  const facts: FileFacts = { symbols: symbols.all, heuristic: false };
  const imports: ImportFact[] = [];
  const uncertain: Span[] = [];

  for (const one of found) {
    const { node, duties } = one;
    const isUsesOnly = one.start < (lastStartingBy(trees.repaired?.usesOnly ?? [], one.start)?.end ?? 0);
    const isSymbol = symbols.enter(isUsesOnly ? { ...one, duties: { ...duties, symbols: [] } } : one);
    const { symbol, parent } = frames.current;
    const isMethod = symbol !== parent?.symbol && symbols.all[symbol ?? -1]?.kind === "method";
    if (duties.roles.has("rebindsSelf") && !isMethod) {
      for (const name of words.self)
        frames.bind(frames.current, name, { at: one.start, from: 0, chain: () => undefined });
    }
    for (const rule of duties.imports) {
      if (applies(rule, node)) imports.push(...readImports(reading, rule, node, one));
    }
    const binding = isSymbol ? undefined : duties.bindings.find((rule) => applies(rule, node));
    if (binding) readBindings(reading, binding, node, one);
    for (const rule of duties.narrowings) if (applies(rule, node)) readNarrowing(reading, rule, node, one);
    for (const rule of duties.marks) {
      if (!applies(rule, node)) continue;
      if (rule.as === "uncertain") uncertain.push(select(node, rule.at)[0]?.span() ?? one);
      else if (rule.as === "notMember") tokens.texts[tokens.from(one.start)] = ":";
      else mark(reading, rule, one);
    }
    if (duties.roles.has("namespace") && rules.namespace && applies(rules.namespace, node)) {
      const [name] = select(node, rules.namespace.name);
      if (name) facts.namespace ??= name.text();
      const [first, last] = name ? tokens.within(name.span()) : [0, -1];
      for (let token = first; token <= last; token++) reading.marks.set(token, IGNORE);
    }
  }
  uncertain.sort((a, b) => a.start - b.start);
  noteOwnNames(reading.words, symbols.all, imports);
  for (const assign of reading.assignments) assign();
  const declared = new Set([...symbols.all.map(({ name }) => name), ...imports.map(({ as }) => as)]);
  for (const name of words.syntax.hoisted ? reading.globalValues.keys() : [])
    if (!declared.has(name)) reading.variables.undeclared.add(name);
  for (const work of reading.deferred) work();
  // An alias of an unknown type is still an alias, and not a type with no members.
  for (const symbol of symbols.all)
    if (symbol.type === "?" && !TYPE_KINDS.has(symbol.kind)) delete symbol.type;

  if (rules.syntax) facts.references = packReferences(readUses(reading, uncertain, declared, imports));
  if (imports.length > 0) facts.imports = imports;
  facts.regions = regionsOf(trees.root, reading.lines, errors);
  return { facts, trees, reading, opaque, uncertain, errors };
}

function noteOwnNames(
  { own, syntax }: Vocabulary,
  symbols: readonly SymbolFact[],
  imports: readonly ImportFact[],
): void {
  for (const { as, module, exported } of imports)
    if (as && exported !== "only" && !syntax.standardModules?.test(module)) own.set(as, "imported");
  for (const { name, kind, parent, stub } of symbols) {
    const isMember = TYPE_KINDS.has(symbols[parent ?? -1]?.kind ?? "") && !TYPE_KINDS.has(kind);
    if (!stub && !isMember) own.set(name, "declared");
  }
}

function regionsOf(root: SgNode, lines: Lines, errors: readonly Span[]): Region[] {
  const regions: Region[] = [];
  const isAllLost = errors.length > 0 && root.kind() === "ERROR";
  for (const node of root.children()) {
    const { start, end } = spanOf(node);
    const line = lines.lineOf(start);
    if ((regions.at(-1)?.[1] ?? 0) < line) regions.push([line, line]);
    const region = regions.at(-1) as Region;
    region[1] = lines.lineOf(Math.max(start, end - 1));
    if (isAllLost || (errors.length > 0 && node.kind() === "ERROR")) region[2] = true;
  }
  return regions;
}

function mark({ tokens, marks, chains }: Reading, rule: MarkRule, found: FoundNode): void {
  for (const span of rule.at ? select(found.node, rule.at).map((node) => node.span()) : [found]) {
    let [first, token] = tokens.within(span);
    while (token >= first && !tokens.isName[token]) token--;
    if (token < first || marks.has(token)) continue;
    if (rule.as === "ignore") marks.set(token, IGNORE);
    else if (rule.as === "looseKey") marks.set(token, { ignore: true, site: "key" });
    else if (rule.as === "shorthand") marks.set(token, { kind: "read", site: "shorthand" });
    else if (rule.as === "label") {
      const receiver = (): string =>
        select(found.node, rule.of).map((value) => chains.value(value.span()))[0] ?? "?";
      marks.set(token, { kind: "read", site: "label", receiver });
    } else if (rule.as === "key" || rule.as === "member") {
      const receiver = (): string => {
        const [owner] = select(found.node, rule.of);
        if (owner && rule.through !== undefined) {
          const value = chains.type(owner.text(), found.start);
          return rule.through ? extendChain(value, rule.through) : value;
        }
        return owner ? extendChain(chains.leadingName(owner.span())?.chain ?? "?", "!") : "?";
      };
      marks.set(token, { kind: "write", site: rule.as === "key" ? "key" : "plain", receiver });
    } else if (rule.as !== "uncertain" && rule.as !== "notMember") marks.set(token, { kind: rule.as });
  }
}
