import type { SgNode } from "@ast-grep/napi";
import { type FileFacts, type ImportFact, packReferences } from "@dowse/engine";
import type { FactRules, MarkRule } from "@dowse/languages/facts";
import { readBindings } from "./bindings.ts";
import { Blocks } from "./blocks.ts";
import { extendChain } from "./chains.ts";
import { Declarations } from "./declarations.ts";
import { readImports } from "./imports.ts";
import { Node, type Span } from "./node.ts";
import { planFor } from "./plan.ts";
import { IGNORE, type Reading, startReading } from "./reading.ts";
import { readUses } from "./references.ts";
import { regionsOf } from "./regions.ts";
import { applies, select } from "./select.ts";
import { type Found, Survey } from "./survey.ts";
import { Symbols } from "./symbols.ts";
import { Tokens } from "./tokens.ts";

/** A second tree, which is believed inside `spans`. Regions always come from the first, which searches see. */
interface Repaired {
  root: SgNode;
  text: string;
  spans: readonly Span[];
}

/** A file's facts, with what was learned on the way to them. */
export interface Extraction {
  facts: FileFacts;
  root: SgNode;
  reading: Reading;
  /** Its comments and literals. */
  opaque: Survey["opaque"];
  /** Code whose meaning the grammar cannot know, such as a macro's arguments. */
  uncertain: Span[];
}

/**
 * The facts of `text`, whose tree is `root`. Each question to a node costs 1 to 3 µs and a megabyte has over
 * 200,000 nodes, so one search finds the few that the rules name, and all the rest is read from the text.
 */
export function extractFacts(
  root: SgNode,
  text: string,
  rules: FactRules,
  { repaired, blocks }: { repaired?: Repaired | undefined; blocks?: readonly string[] | undefined } = {},
): Extraction {
  const { duties, matcher, words } = planFor(rules, root);
  const survey = new Survey(duties, repaired?.spans, rules.syntax?.unparsed?.literal);
  const isAllRepaired = repaired?.spans.some(({ start, end }) => end - start >= text.length);
  for (const node of root.findAll(isAllRepaired ? { rule: { kind: "ERROR" } } : matcher))
    survey.add(new Node(node, text), false);
  if (repaired)
    for (const node of repaired.root.findAll(matcher)) survey.add(new Node(node, repaired.text), true);
  if (repaired || rules.syntax?.interpolations) survey.sort();
  const { found, opaque, decorators, errors } = survey;

  const tokens = new Tokens(rules.syntax ? text : "", words, rules.syntax ? opaque : []);
  const reading = startReading(text, rules, words, tokens);
  const { frames, lines } = reading;
  const comments = opaque.filter(({ comment }) => comment);
  const symbols = new Symbols(reading, new Declarations(reading, comments, decorators));
  const facts: FileFacts = { symbols: symbols.all, heuristic: false };
  const imports: ImportFact[] = [];
  const uncertain: Span[] = [];

  for (const one of found) {
    const { node, duties } = one;
    const isSymbol = symbols.enter(one);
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
    for (const rule of duties.marks) {
      if (!applies(rule, node)) continue;
      if (rule.as === "uncertain") uncertain.push(one);
      else mark(reading, rule, one);
    }
    if (duties.roles.has("namespace") && rules.namespace && applies(rules.namespace, node)) {
      const [name] = select(node, rules.namespace.name);
      if (name) facts.namespace ??= name.text();
      const [first, last] = name ? tokens.within(name.span()) : [0, -1];
      for (let token = first; token <= last; token++) reading.marks.set(token, IGNORE);
    }
  }
  for (const work of reading.deferred) work();
  for (const symbol of symbols.all) if (symbol.type === "?") delete symbol.type;

  if (rules.syntax) facts.references = packReferences(readUses(reading, uncertain, symbols.all, imports));
  if (imports.length > 0) facts.imports = imports;
  facts.regions = regionsOf(root, lines, errors, blocks && new Blocks(text, lines, blocks, errors));
  return { facts, root, reading, opaque, uncertain };
}

function mark({ tokens, marks, chains }: Reading, rule: MarkRule, found: Found): void {
  for (const span of rule.at ? select(found.node, rule.at).map((node) => node.span()) : [found]) {
    let [first, token] = tokens.within(span);
    while (token >= first && !tokens.isName[token]) token--;
    if (token < first || marks.has(token)) continue;
    if (rule.as === "ignore") marks.set(token, IGNORE);
    else if (rule.as === "looseKey") marks.set(token, { ignore: true, site: "key" });
    else if (rule.as === "shorthand") marks.set(token, { kind: "read", site: "shorthand" });
    else if (rule.as === "key") {
      const receiver = (): string => {
        const [owner] = select(found.node, rule.of);
        return owner ? extendChain(chains.leadingName(owner.span())?.chain ?? "?", "!") : "?";
      };
      marks.set(token, { kind: "write", site: "key", receiver });
    } else if (rule.as !== "uncertain") marks.set(token, { kind: rule.as });
  }
}
