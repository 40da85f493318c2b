// How much of a question some hits hold, measured in the same ways for files and for passages. Pure.
import { sumBy } from "@dowse/base";
import type { NameHit, PairHit } from "../words/quotes.ts";
import type { TermHit } from "../words/scanner.ts";

/** A run of this many terms is surely a quotation, and one of three may be chance. */
const SURE_QUOTE = 8;

export function countsOf(hits: readonly TermHit[], termCount: number): number[] {
  const counts = new Array<number>(termCount).fill(0);
  for (const { term, strength } of hits) (counts[term] as number) += strength * strength;
  return counts;
}

export function strongestOf(hits: readonly TermHit[], termCount: number): number[] {
  const strengths = new Array<number>(termCount).fill(0);
  for (const { term, strength } of hits) strengths[term] = Math.max(strengths[term] as number, strength);
  return strengths;
}

/** The share of a name's words that are terms. */
export function purityOf(hits: readonly TermHit[], wordCount: number): number {
  const byWord = new Map<number, number>();
  for (const { position, strength } of hits)
    byWord.set(position, Math.max(byWord.get(position) ?? 0, strength));
  return sumBy(byWord.values(), (strength) => strength) / Math.max(1, wordCount);
}

export function weighted(values: readonly number[], weights: readonly number[]): number {
  return weights.reduce((sum, weight, term) => sum + weight * (values[term] ?? 0), 0);
}

/** BM25, scaled to lie between 0 and 1. `half` is the count that earns half of a term's weight. */
export function saturated(counts: readonly number[], weights: readonly number[], half: number): number {
  return weighted(
    counts.map((count) => count / (count + half)),
    weights,
  );
}

/** As a root, since no file holds much of a report, and the first few identifiers tell most. So is the next. */
export function shareOfNames(mentions: readonly NameHit[], weights: readonly number[], half: number): number {
  const counts = new Array<number>(weights.length).fill(0);
  for (const { name } of mentions) (counts[name] as number)++;
  return Math.sqrt(saturated(counts, weights, half));
}

export function shareOfPairs(pairings: readonly PairHit[], weights: readonly number[]): number {
  const pairs = new Set(pairings.map(({ pair }) => pair));
  return Math.sqrt(sumBy(pairs, (pair) => weights[pair] ?? 0));
}

/** From 0 to 1: how surely the question quotes this text. */
export function quotationOf(pairings: readonly PairHit[]): number {
  const longest = pairings.reduce((most, { run }) => Math.max(most, run), 2);
  return (Math.min(longest, SURE_QUOTE) - 2) / (SURE_QUOTE - 2);
}
