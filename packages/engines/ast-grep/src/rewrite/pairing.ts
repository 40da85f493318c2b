import { bracketPartners, isCloser, isOpener, type Token } from "./template.ts";

/**
 * Which token of the replacement each token of the pattern becomes, by index. Runs of equal tokens are paired first,
 * the most telling ones before the others and in any order, since a replacement may move things.
 */
export function pairTokens(pattern: readonly Token[], template: readonly Token[]): Map<number, number> {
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

const WEIGHTS = { word: 20, variable: 10, opener: 1, closer: 1, separator: 1, operator: 1 };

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
