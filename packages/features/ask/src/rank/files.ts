// Scores whole files from their text alone, which decides the few that are worth parsing. Pure.
import { posix } from "node:path";
import { modulePathOf } from "@dowse/languages";
import type { Intent, SourceFile } from "@dowse/sources";
import { type Hit, type Scanner, SURE } from "../words/scanner.ts";
import type { Wording } from "../words/terms.ts";

export interface ScannedFile {
  file: SourceFile;
  text: string;
  hits: Hit[];
  wordCount: number;
}

export interface ScoredFile extends ScannedFile {
  /** BM25 of the whole text, from 0 to 1. */
  content: number;
  path: PathMatch;
  prior: number;
  score: number;
}

/** `name` and `folder` add up the weights of the terms found there. `purity` is the share of the name that matched. */
interface PathMatch {
  name: number;
  folder: number;
  purity: number;
  /** By term, its strongest hit anywhere in the path. */
  strengths: readonly number[];
}

export interface TermStatistics {
  /** By term, its share of the question, by rarity. They add up to 1. */
  weights: number[];
  /** By term, false if it occurs nowhere. */
  found: boolean[];
}

const PRIORS: Record<Intent, number> = {
  production: 1,
  docs: 0.65,
  build: 0.7,
  example: 0.6,
  test: 0.55,
  benchmark: 0.5,
  generated: 0.5,
  fixture: 0.45,
  vendor: 1,
};
const ASKED_FOR = 1.15;
const GENERATED =
  /@generated|\b(auto-?generated|generated (by|from|code|file))\b[\s\S]{0,200}\bdo not (edit|modify)\b|\bdo not (edit|modify)\b[\s\S]{0,200}generated\b/i;
/** Translations, data and styles repeat the words of the code without explaining it. */
const DATA = /\.(po|pot|json|jsonl|csv|tsv|xml|txt|log|html?|s?css|less)$/;
const DATA_PRIOR = 0.6;
/** About the length of a function, in lines. Rarity is counted in blocks, since a small project has few files. */
const BLOCK = 24;
/** What a term loses for being in every file. */
const UBIQUITY = 0.6;
const NO_MATCH: PathMatch = { name: 0, folder: 0, purity: 0, strengths: [] };

export function priorOf({ intent, path }: Pick<SourceFile, "intent" | "path">, { wants }: Wording): number {
  if (intent === "production") return DATA.test(path) ? DATA_PRIOR : 1;
  return wants.has(intent) ? ASKED_FOR : PRIORS[intent];
}

/** `rarities` are those in the whole tree, where the scanned files are only a part of it. */
export function statisticsOf(
  scanned: readonly ScannedFile[],
  { terms }: Wording,
  scanner: Scanner,
  rarities: readonly (number | undefined)[],
): TermStatistics {
  const holding = terms.map(() => 0);
  const found = terms.map(() => false);
  const inFiles = terms.map(() => 0);
  let blocks = 1;
  for (const { file, hits, wordCount } of scanned) {
    blocks += Math.ceil(wordCount / (BLOCK * 5));
    const lastBlock = terms.map(() => -1);
    for (const { term, strength, line } of hits) {
      const block = Math.floor(line / BLOCK);
      if (strength >= SURE) found[term] = true;
      if (strength < 0.5 || lastBlock[term] === block) continue;
      if (lastBlock[term] === -1) (inFiles[term] as number)++;
      lastBlock[term] = block;
      (holding[term] as number)++;
    }
    for (const { term, strength } of scanner.hitsIn(file.path)) if (strength >= SURE) found[term] = true;
  }
  const worths = terms.map(({ weight, isGuess }, term) => {
    if (isGuess && (holding[term] as number) < 2) return 0;
    // A word that occurs once or never is more likely the asker's own than the key to the answer.
    const local = Math.log(1 + blocks / ((holding[term] as number) + 2 + blocks / 400));
    // One that nearly every file has, such as the project's own name, tells none apart, however seldom each has it.
    const spread = rarities.length > 0 ? 0 : (inFiles[term] as number) / (scanned.length + 2);
    return ((weight * (local + Math.min(rarities[term] ?? local, 8))) / 2) * (1 - UBIQUITY * spread ** 2);
  });
  const total = worths.reduce((sum, worth) => sum + worth, 0) || 1;
  return { weights: worths.map((worth) => worth / total), found };
}

/** Best first. */
export function scoreFiles(
  scanned: readonly ScannedFile[],
  wording: Wording,
  scanner: Scanner,
  { weights }: TermStatistics,
): ScoredFile[] {
  const averageWords = scanned.reduce((sum, { wordCount }) => sum + wordCount, 1) / scanned.length;
  const definitions = wording.keywords
    .filter(({ isName }) => isName)
    .map((name) => ({ name, pattern: definitionPattern(name.text) }));
  return scanned
    .map((one) => {
      const { file, text, hits, wordCount } = one;
      const path = pathMatch(file.path, scanner, weights);
      const counts = countsOf(hits, weights.length);
      const content = saturated(counts, weights, 2 * (0.4 + (0.6 * wordCount) / averageWords));
      const defines = definitions.some(
        ({ name, pattern }) => name.terms.every((term) => counts[term]) && pattern.test(text),
      );
      const isGenerated = file.intent === "production" && GENERATED.test(text.slice(0, 1_000));
      const prior = priorOf(isGenerated ? { intent: "generated", path: file.path } : file, wording);
      const sum = content + 1.5 * densestOf(hits, weights) + path.name + path.folder / 2 + (defines ? 1 : 0);
      return { ...one, content, path, prior, score: sum * prior };
    })
    .sort((a, b) => b.score - a.score || (a.file.path < b.file.path ? -1 : 1));
}

export function pathMatch(path: string, scanner: Scanner, weights: readonly number[]): PathMatch {
  const dot = path.lastIndexOf(".");
  const bare = dot > path.lastIndexOf("/") + 1 ? path.slice(0, dot) : path;
  const all = scanner.hitsIn(bare);
  if (all.length === 0) return NO_MATCH;
  const name = posix.basename(modulePathOf(path));
  const inName = scanner.hitsIn(name);
  const purity = purityOf(inName, scanner.wordCount);
  const strengths = strongestOf(all, weights.length);
  const nameWeight = weighted(strongestOf(inName, weights.length), weights);
  return { name: nameWeight, folder: weighted(strengths, weights) - nameWeight, purity, strengths };
}

/** Matches a line that probably defines this name, in any language. Only a parse can tell for sure. */
export function definitionPattern(written: string): RegExp {
  const name = (written.match(/[\p{L}\p{N}_]+/gu)?.at(-1) ?? "").replaceAll("_", "_?");
  const introduced = `\\b(?:class|struct|enum|union|interface|trait|type|module|def|define|fn|fun|func|function|const|let|var|val)\\*? ${name}\\b(?! [*\\w]+[;,)=])`;
  const withBody = `[ \\t*&\\n]${name}(?:<[^>\\n]*>)?\\([^;{}]{0,400}\\)[^;{}()\\n]{0,80}\\s\\{`;
  return new RegExp(`${introduced}|${withBody}`, "i");
}

export function countsOf(hits: readonly Hit[], termCount: number): number[] {
  const counts = new Array<number>(termCount).fill(0);
  for (const { term, strength } of hits) (counts[term] as number) += strength * strength;
  return counts;
}

export function strongestOf(hits: readonly Hit[], termCount: number): number[] {
  const strengths = new Array<number>(termCount).fill(0);
  for (const { term, strength } of hits) strengths[term] = Math.max(strengths[term] as number, strength);
  return strengths;
}

/** The share of a name's words that are terms. */
export function purityOf(hits: readonly Hit[], wordCount: number): number {
  const byWord = new Map<number, number>();
  for (const { position, strength } of hits)
    byWord.set(position, Math.max(byWord.get(position) ?? 0, strength));
  return [...byWord.values()].reduce((sum, strength) => sum + strength, 0) / Math.max(1, wordCount);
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

/** The most of the question that any function-sized stretch of lines holds. */
function densestOf(hits: readonly Hit[], weights: readonly number[]): number {
  const counts = new Float64Array(weights.length);
  let [best, sum, oldest] = [0, 0, 0];
  const change = ({ term, strength }: Hit, sign: number): void => {
    const before = counts[term] as number;
    const after = Math.max(0, before + sign * strength * strength);
    counts[term] = after;
    sum += (weights[term] as number) * (after / (after + 0.4) - before / (before + 0.4));
  };
  for (const hit of hits) {
    change(hit, 1);
    while ((hits[oldest] as Hit).line <= hit.line - BLOCK) change(hits[oldest++] as Hit, -1);
    best = Math.max(best, sum);
  }
  return best;
}
