import type { SgNode } from "@ast-grep/napi";
import type { SymbolFact } from "@dowse/engine";
import { type FactRules, factRules } from "@dowse/languages/facts";
import { Lines } from "../lines.ts";
import { parse } from "../native.ts";
import { Declarations } from "./declarations.ts";
import { nodesOver } from "./descend.ts";
import { Node, type Span } from "./node.ts";
import { planFor } from "./plan.ts";
import { startReading } from "./reading.ts";
import { select } from "./select.ts";
import { type Found, Survey } from "./survey.ts";
import { Symbols } from "./symbols.ts";
import { Tokens } from "./tokens.ts";

/** With more nodes than one in this many characters, the walk costs as much as reading all the file's facts. */
const CHARACTERS_A_NODE = 10;
const MIN_NODES = 2_000;

/**
 * The symbols that hold any of these lines and their earlier namesakes, which are all that naming a scope needs, with
 * no docs or types. It visits only the nodes above those places. `undefined` where that is not enough, or not cheaper.
 */
export function symbolsAround(
  language: string,
  root: SgNode,
  text: string,
  wanted: readonly number[],
): SymbolFact[] | undefined {
  const rules = factRules[language];
  // Such a symbol reaches past its node.
  if (!rules || rules.symbols.some((rule) => rule.until)) return undefined;
  const { duties, words } = planFor(rules, root);
  const repair = rules.repair?.(text);
  const original = new Node(root, text);
  let repaired: Node | undefined;
  const lines = new Lines(text);
  const limit = MIN_NODES + text.length / CHARACTERS_A_NODE;

  const symbolsOver = (spans: readonly Span[]): SymbolFact[] | undefined => {
    const nodes = nodesOver(original, spans, rules, limit);
    if (!nodes) return undefined;
    const survey = new Survey(duties, repair?.spans);
    for (const node of nodes) survey.add(node, false);
    const reached = [...spans, ...nodes.slice(1).map((node) => node.span())];
    if (repair?.spans.some((one) => reached.some((span) => overlap(one, span)))) {
      repaired ??= new Node(parse(language, repair.text), repair.text);
      const more = nodesOver(repaired, spans, rules, limit);
      if (!more) return undefined;
      for (const node of more) survey.add(node, true);
    }
    survey.sort();
    const tokens = new Tokens(text, words, allButPatterns(survey.found, rules, text.length));
    const reading = startReading(text, rules, words, tokens, lines);
    const symbols = new Symbols(reading, new Declarations(reading, [], survey.decorators));
    for (const found of survey.found) symbols.enter(found);
    return symbols.all;
  };

  const spans = wanted.map((line) => ({ start: lines.startOf(line), end: lines.startOf(line + 1) }));
  const symbols = symbolsOver(spans);
  const mentions = new Map<number, Span>();
  for (const { name, line, endLine, nameLine } of symbols ?? []) {
    if (!wanted.some((one) => line <= one && one <= endLine)) continue;
    const word = name.match(/\w+/g)?.at(-1);
    if (!word || !text.includes(name)) return undefined;
    for (const { index } of text.slice(0, lines.startOf(nameLine)).matchAll(new RegExp(`\\b${word}\\b`, "g")))
      mentions.set(index, { start: index, end: index + word.length });
  }
  return mentions.size > 0 ? symbolsOver([...spans, ...mentions.values()]) : symbols;
}

function overlap(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Only the names in a destructuring pattern are read from tokens, so all else is passed over as a comment. */
function allButPatterns(found: Found[], rules: FactRules, length: number): (Span & { comment: true })[] {
  const patterns = found
    .flatMap(({ node, duties }) => duties.symbols.flatMap((rule) => select(node, rule.name ?? "name")))
    .filter((name) => rules.patterns?.[name.kind()])
    .map((name) => name.span())
    .sort((a, b) => a.start - b.start);
  let passed = 0;
  return [...patterns, { start: length, end: length }].map(({ start, end }) => {
    const gap = { start: passed, end: Math.max(passed, start), comment: true } as const;
    passed = Math.max(passed, end);
    return gap;
  });
}
