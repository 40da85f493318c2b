// Scores whole files from their text alone, which decides the few that are worth parsing. Pure.

import { posix } from "node:path";
import { sumBy } from "@dowse/base";
import { languageOfPath, modulePathOf } from "@dowse/languages";
import type { Intent, SourceFile } from "@dowse/sources";
import type { Quotes } from "../words/quotes.ts";
import type { TermHit, TermScanner } from "../words/scanner.ts";
import type { Wording } from "../words/wording.ts";
import {
  countsOf,
  purityOf,
  quotationOf,
  saturated,
  shareOfNames,
  shareOfPairs,
  strongestOf,
  weighted,
} from "./measures.ts";
import { Model, scoreOf } from "./model.ts";
import { BLOCK, type ScannedFile, type Statistics } from "./statistics.ts";
import { FILE_WEIGHTS } from "./weights.ts";

/** What can be said for a file. Each signal lies between 0 and about 1. */
export interface FileSignals {
  /** BM25 of its whole text, for the title. */
  title: number;
  /** The most of the question that one stretch of its lines holds. */
  densest: number;
  /** How much of its name is in the question. */
  namePurity: number;
  /** Its name is all that the question says. */
  nameFit: number;
  folder: number;
  /** It has the question's identifiers, its pairs of words, or a long run of them. */
  names: number;
  pairs: number;
  quoted: number;
  /** It seems to define the question's identifiers. */
  defines: number;
  /** The question gives its path, or its name as a module. */
  named: number;
  /** How near it is to the innermost frame of a stack trace. */
  innermost: number;
  /** Commits that sound like the question changed it. */
  commits: number;
  size: number;
  isCode: number;
  /** How much of the project is in its language. */
  mainLanguage: number;
}

export interface ScoredFile extends ScannedFile {
  signals: FileSignals;
  /** What the signals add up to. The score also has the prior. */
  logOdds: number;
  path: PathMatch;
  pointer: Pointer;
  prior: number;
  score: number;
}

/** How a question points at a file. */
export interface Pointer {
  /** How surely a path or a dotted name means this file. */
  named: number;
  /** `depth` is 0 for the innermost of the project's frames. A link to a line is no call. */
  frames: { line: number; depth: number; isCall: boolean }[];
}

/** All that is known of a question before any file is scored. */
export interface RankContext extends Statistics {
  wording: Wording;
  scanner: TermScanner;
  quotes: Quotes;
  pointers: ReadonlyMap<string, Pointer>;
  commitSimilarity: ReadonlyMap<string, number>;
}

/** `name` and `folder` add up the weights of the terms found there. `purity` is the share of the name that matched. */
interface PathMatch {
  name: number;
  folder: number;
  purity: number;
  /** By term, its strongest hit anywhere in the path. */
  strengths: readonly number[];
}

/** These are not fitted, since the labels of reports and questions seldom name such files. */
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
  /@generated|generated\b[\s\S]{0,200}\b(do|should) ?n[o']t (edit|modify)\b|\bdo not (edit|modify)\b[\s\S]{0,200}generated\b/i;
/** Translations, data and styles repeat the words of the code without explaining it. */
const DATA = /\.(po|pot|json|jsonl|csv|tsv|xml|txt|log|html?|s?css|less)$/;
const DATA_PRIOR = 0.6;
const NO_MATCH: PathMatch = { name: 0, folder: 0, purity: 0, strengths: [] };
const NO_POINTER: Pointer = { named: 0, frames: [] };

/** A report speaks of tests and docs in passing, and its samples look like them, so there they count for less still. */
export function priorOf(
  { intent, path }: Pick<SourceFile, "intent" | "path">,
  { wants, length }: Wording,
): number {
  if (intent === "production") return DATA.test(path) ? DATA_PRIOR ** (1 + length) : 1;
  return wants.has(intent) ? ASKED_FOR * PRIORS[intent] ** length : PRIORS[intent] ** (1 + length);
}

/** Best first. */
export function scoreFiles(scanned: readonly ScannedFile[], context: RankContext): ScoredFile[] {
  const { wording, scanner, weights, pointers } = context;
  const model = new Model(FILE_WEIGHTS, wording.length);
  return scanned
    .map((one) => {
      const { file, text } = one;
      const path = pathMatch(file.path, scanner, weights);
      const pointer = pointers.get(file.path) ?? NO_POINTER;
      const signals = fileSignalsOf(one, path, pointer, context);
      const isGenerated = file.intent === "production" && GENERATED.test(text.slice(0, 1_000));
      const prior = priorOf(isGenerated ? { intent: "generated", path: file.path } : file, wording);
      const logOdds = model.logOdds(signals);
      return { ...one, signals, logOdds, path, pointer, prior, score: scoreOf(logOdds, prior) };
    })
    .sort((a, b) => b.score - a.score || (a.file.path < b.file.path ? -1 : 1));
}

function fileSignalsOf(
  { file, hits, mentions, pairings, wordCount }: ScannedFile,
  path: PathMatch,
  { named, frames }: Pointer,
  context: RankContext,
): FileSignals {
  const { weights, titleWeights, nameWeights, definers, languageSizes } = context;
  const counts = countsOf(hits, weights.length);
  const half = 2 * (0.4 + (0.6 * wordCount) / context.averageWords);
  const defined = new Set(mentions.flatMap(({ name, defines }) => (defines ? name : [])));
  const definedShare = sumBy(defined, (name) => (nameWeights[name] ?? 0) / Math.sqrt(definers[name] || 1));
  const language = languageOfPath(file.path);
  const isInTrace = frames.some(({ isCall }) => isCall);
  return {
    title: saturated(counts, titleWeights, half),
    densest: densestOf(hits, weights),
    namePurity: path.purity,
    nameFit: Math.sqrt(path.name) * path.purity,
    folder: path.folder,
    names: shareOfNames(mentions, nameWeights, half / 2),
    pairs: shareOfPairs(pairings, context.pairWeights),
    quoted: quotationOf(pairings),
    defines: Math.sqrt(definedShare),
    // A trace gives the path of every file that it passes through.
    named: isInTrace ? 0 : named,
    innermost: innermostOf(frames),
    commits: context.commitSimilarity.get(file.path) ?? 0,
    size: Math.log2(1 + wordCount) / 16,
    isCode: Number(language?.patterns !== undefined),
    mainLanguage: Math.sqrt((languageSizes.get(language?.id) ?? 0) / Math.max(1, ...languageSizes.values())),
  };
}

/** 1 for the innermost frame, and soon less. A line that is linked to counts as much. */
export function innermostOf(frames: Pointer["frames"]): number {
  return Math.max(0, ...frames.map(({ depth, isCall }) => (isCall ? 1 / (1 + depth) : 1)));
}

export function pathMatch(path: string, scanner: TermScanner, weights: readonly number[]): PathMatch {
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

/** The most of the question that any function-sized stretch of lines holds. */
function densestOf(hits: readonly TermHit[], weights: readonly number[]): number {
  const counts = new Float64Array(weights.length);
  let [best, sum, oldest] = [0, 0, 0];
  const change = ({ term, strength }: TermHit, sign: number): void => {
    const before = counts[term] as number;
    const after = Math.max(0, before + sign * strength * strength);
    counts[term] = after;
    sum += (weights[term] as number) * (after / (after + 0.4) - before / (before + 0.4));
  };
  for (const hit of hits) {
    change(hit, 1);
    while ((hits[oldest] as TermHit).line <= hit.line - BLOCK) change(hits[oldest++] as TermHit, -1);
    best = Math.max(best, sum);
  }
  return best;
}
