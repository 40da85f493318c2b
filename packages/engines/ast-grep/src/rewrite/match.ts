import { DowseError, getOrInsert, type Span } from "@dowse/base";
import { TreeNode } from "../syntax/tree.ts";
import { type AlignedPart, align, type PatternShape } from "./align.ts";
import type { Rewriter } from "./prepare.ts";
import { bracketPartners, isCloser, isOpener, type Token, tokenize, withoutEmptyLists } from "./template.ts";

const WEIGHTS = { word: 20, variable: 10, opener: 1, closer: 1, separator: 1, operator: 1 };

/** What a variable stands for. One that a `transform` made has only its text, and the place of what it came from. */
export interface Capture extends Span {
  nodes: TreeNode[];
  transformed?: string;
}

/** The source between two neighbouring tokens of the pattern. */
export interface MatchGap extends Span {
  /** What lies in it besides white space. */
  unnamed: TreeNode[];
  /** The indices in the replacement of the tokens on each side, if it keeps them. */
  left?: number;
  right?: number;
  /** The white space that the pattern has here. */
  space?: string;
}

/** One match, divided into what the pattern spells, what it captures and what it leaves unnamed. */
export interface PatternMatch {
  node: TreeNode;
  /** The replacement, without the lists that are empty in this match. */
  template: Token[];
  captures: Map<string, Capture>;
  /** Every place where a variable that the replacement uses stands in the match. */
  variables: (Span & { name: string })[];
  gaps: MatchGap[];
  /** Where in the source each token that the replacement keeps was, by its index. */
  origins: Map<number, number>;
}

interface Pairing {
  pattern: Token[];
  template: Token[];
  pairs: Map<number, number>;
}

/** Reads the matches of one file. */
export class MatchReader {
  private readonly pairings = new Map<string, Pairing>();

  constructor(
    private readonly rewriter: Rewriter,
    private readonly template: readonly Token[],
    /** The path and line of an offset. */
    private readonly placeOf: (offset: number) => string,
  ) {}

  /** `undefined` if the node cannot be lined up with the pattern that matched it. */
  read(node: TreeNode): PatternMatch | undefined {
    const pattern = this.patternOf(node);
    const aligned = this.partsOf(node, pattern);
    if (!aligned) return undefined;
    const parts = aligned.flatMap((part) => this.withoutListEdges(part));
    const captures = new Map<string, Capture>();
    for (const { variable: name } of this.template)
      if (name !== undefined && !captures.has(name)) captures.set(name, this.capture(node, name, parts));
    const variables = parts.flatMap(({ by, nodes }) =>
      by?.variable && nodes.length > 0 && captures.has(by.variable.name)
        ? { name: by.variable.name, ...extentOf(nodes) }
        : [],
    );
    const pairing = this.pairing(pattern?.shape ?? WHOLE, parts, captures);
    const divided = divide(node, pattern?.shape ?? WHOLE, parts, pairing);
    return divided && { node, template: pairing.template, captures, variables, ...divided };
  }

  /** A rule with no pattern for the node itself names all of it. */
  partsOf(node: TreeNode, pattern = this.patternOf(node)): AlignedPart[] | undefined {
    return pattern ? align(pattern.shape, node) : [{ by: WHOLE, nodes: [node] }];
  }

  private patternOf(node: TreeNode): Rewriter["patterns"][number] | undefined {
    return this.rewriter.patterns.find(({ onlyIf }) => !onlyIf || node.matched.matches(onlyIf));
  }

  /** The comments at the ends of a list, and its last comma, belong to the layout around it. */
  private withoutListEdges(part: AlignedPart): AlignedPart[] {
    const { by, nodes } = part;
    const at = this.template.findIndex(({ variable }) => variable === by?.variable?.name);
    if (!by?.variable?.isList || at === -1) return [part];
    const next = this.template[at + 1];
    const needsComma = !isCloser(next) && !/^[,;>|]?$/.test(next?.text ?? "");
    const end = nodes.findLastIndex((one) => !one.isComment && (needsComma || one.kind !== ",")) + 1;
    const start = end === 0 ? 0 : nodes.findIndex((one) => !one.isComment);
    return [
      { nodes: nodes.slice(0, start) },
      { by, nodes: nodes.slice(start, end) },
      { nodes: nodes.slice(end) },
    ];
  }

  private capture(match: TreeNode, name: string, parts: AlignedPart[]): Capture {
    const { variables, config } = this.rewriter;
    if (variables.transformed.includes(name)) {
      const transform = JSON.stringify((config.transform as Record<string, unknown>)[name]);
      const source = /"source":"\$+(\w+)"|\(\s*\$+(\w+)/.exec(transform);
      const { start, end } = nodesOf(match, source?.[1] ?? source?.[2] ?? "")[0] ?? match;
      return { start, end, nodes: [], transformed: match.matched.getTransformed(name) ?? "" };
    }
    // A variable may also come from elsewhere in a rule, as from its `has` or `inside`.
    const own = parts.find(({ by }) => by?.variable?.name === name);
    if (!own && this.rewriter.unboundLists?.includes(name))
      throw new DowseError(
        "bad_pattern",
        `$$$${name} is a whole body, which only the match's own pattern can capture in this language`,
        "Make the statement that has that body the match.",
      );
    const nodes = own?.nodes ?? nodesOf(match, name);
    if (nodes.length > 0 || variables.multiple.includes(name)) return { ...extentOf(nodes), nodes };
    throw new DowseError(
      "bad_pattern",
      `The match at ${this.placeOf(match.start)} did not capture $${name}`,
      "Capture it in every branch of the rule, or run the branches one at a time.",
    );
  }

  /** It depends only on which lists are empty, so most matches share one. */
  private pairing(shape: PatternShape, parts: AlignedPart[], captures: Map<string, Capture>): Pairing {
    const absent = parts.flatMap(({ by, nodes }) => (by?.variable && nodes.length === 0 ? by.start : []));
    const empty = [...captures].flatMap(([name, one]) =>
      one.nodes.length === 0 && !("transformed" in one) ? name : [],
    );
    return getOrInsert(this.pairings, JSON.stringify([shape.text, absent, empty]), () => {
      const isAbsent = ({ variable, start }: Token): boolean =>
        variable !== undefined && absent.includes(start);
      const isEmpty = ({ variable }: Token): boolean => variable !== undefined && empty.includes(variable);
      const pattern = withoutEmptyLists(tokenize(shape.text), isAbsent, false);
      const template = withoutEmptyLists(this.template, isEmpty, this.rewriter.commaMakesTuple);
      return { pattern, template, pairs: pairTokens(pattern, template) };
    });
  }
}

const WHOLE: PatternShape = { kind: "", named: true, text: "$_", start: 0, end: 2, children: [] };

/** `undefined` if a gap holds text that is in no node, as part of a string may be, and the pattern has other text there. */
function divide(
  node: TreeNode,
  shape: PatternShape,
  parts: AlignedPart[],
  { pattern, pairs }: Pairing,
): Pick<PatternMatch, "gaps" | "origins"> | undefined {
  const gaps: MatchGap[] = [];
  const origins = new Map<number, number>();
  let gap: MatchGap = { start: node.start, end: node.start, unnamed: [], left: 0 };
  let patternEnd = 0;
  const close = (end: number, patternStart: number, next: number): boolean => {
    const spelled = shape.text.slice(patternEnd, patternStart).trim();
    if (spelled !== "" && spelled === node.source.slice(gap.start, end).trim()) return true;
    gaps.push({ ...gap, end, right: pairs.get(next), space: pattern[next]?.space });
    const edges = [gap.start, ...gap.unnamed.flatMap((one) => [one.start, one.end]), end];
    return edges.every(
      (edge, at) => at % 2 === 1 || /^[\s\\]*$/.test(node.source.slice(edge, edges[at + 1])),
    );
  };
  for (const { by, nodes } of parts) {
    if (!by) gap.unnamed = gap.unnamed.concat(nodes);
    if (!by || nodes.length === 0) continue;
    const { start, end } = extentOf(nodes);
    const first = pattern.findIndex((token) => token.text !== "" && token.start === by.start);
    const last = pattern.findIndex((token) => token.text !== "" && token.end === by.end);
    if (!close(start, by.start, first)) return undefined;
    if (pairs.has(first)) origins.set(pairs.get(first) as number, start);
    gap = { start: end, end, unnamed: [], left: pairs.get(last) };
    patternEnd = by.end;
  }
  return close(node.end, shape.text.length, pattern.length - 1) ? { gaps, origins } : undefined;
}

function nodesOf(match: TreeNode, name: string): TreeNode[] {
  const single = match.matched.getMatch(name);
  const nodes = single ? [single] : match.matched.getMultipleMatches(name);
  return nodes.map((node) => new TreeNode(node, match.source));
}

function extentOf(nodes: readonly TreeNode[]): Span {
  return { start: nodes[0]?.start ?? 0, end: nodes.at(-1)?.end ?? 0 };
}

/**
 * Which token of the replacement each token of the pattern becomes, by index. Runs of equal tokens are paired first,
 * the most telling ones before the others and in any order, since a replacement may move things.
 */
function pairTokens(pattern: readonly Token[], template: readonly Token[]): Map<number, number> {
  const pairs = new Map<number, number>();
  const taken = new Set<number>();
  const [patternPartners, templatePartners] = [bracketPartners(pattern), bracketPartners(template)];
  const link = (from: number, to: number): void => {
    pairs.set(from, to);
    taken.add(to);
  };
  /** Brackets go in twos, and only to those that hold some of the same variables. */
  const pair = (from: number, to: number): void => {
    if (pairs.has(from) || taken.has(to)) return;
    const [fromPartner, toPartner] = [patternPartners.get(from), templatePartners.get(to)];
    if (fromPartner !== undefined && toPartner !== undefined) {
      const held = variablesBetween(pattern, from, fromPartner);
      const stillHeld = variablesBetween(template, to, toPartner);
      if (held.length > 0 && !held.some((name) => stillHeld.includes(name))) return;
      link(fromPartner, toPartner);
    }
    link(from, to);
  };

  link(0, 0);
  link(pattern.length - 1, template.length - 1);
  for (const { from, to, length } of commonRuns(pattern, template))
    for (let step = 0; step < length; step++) pair(from + step, to + step);
  // What stands in another's place is its new spelling, as `g` is in `f($A)` to `g($A)` and `[` in `f($A)` to `[$A]`.
  for (const step of [-1, 1]) {
    for (const [from, to] of pairs) {
      const [old, fresh] = [pattern[from + step], template[to + step]];
      if (old && fresh && classOf(old) === classOf(fresh) && classOf(old) !== "variable")
        pair(from + step, to + step);
    }
  }
  return pairs;
}

function commonRuns(
  pattern: readonly Token[],
  template: readonly Token[],
): { from: number; to: number; length: number; weight: number }[] {
  const same = (from: number, to: number): boolean => {
    const [old, fresh] = [pattern[from], template[to]];
    if (!old?.text || !fresh) return false;
    return old.variable ? old.variable === fresh.variable : old.text === fresh.text && !fresh.variable;
  };
  const runs = [];
  for (const from of pattern.keys()) {
    for (const to of template.keys()) {
      if (!same(from, to) || same(from - 1, to - 1)) continue;
      let [length, weight] = [0, 0];
      for (; same(from + length, to + length); length++)
        weight += WEIGHTS[classOf(pattern[from + length] as Token)];
      runs.push({ from, to, length, weight });
    }
  }
  return runs.sort((a, b) => b.weight - a.weight);
}

function classOf(token: Token): keyof typeof WEIGHTS {
  if (token.variable !== undefined) return "variable";
  if (isOpener(token)) return "opener";
  if (isCloser(token)) return "closer";
  if (token.text === "," || token.text === ";") return "separator";
  return /[\p{L}\p{N}]/u.test(token.text) ? "word" : "operator";
}

function variablesBetween(tokens: readonly Token[], one: number, other: number): string[] {
  return tokens.slice(Math.min(one, other), Math.max(one, other)).flatMap(({ variable }) => variable ?? []);
}
