// Orders passages by how well they answer. Pure.
import { groupBy, sumBy } from "@dowse/base";
import { languageOfPath } from "@dowse/languages";
import { isTestModule } from "@dowse/languages/facts";
import type { TermHit } from "../words/scanner.ts";
import { priorOf, type RankContext } from "./files.ts";
import { Model, SHARPNESS, scoreOf } from "./model.ts";
import { type Document, type Passage, shareALine, within } from "./passages.ts";
import { type Signals, signalsOf } from "./signals.ts";
import { PASSAGE_WEIGHTS } from "./weights.ts";

export interface Candidate {
  document: Document;
  passage: Passage;
  hits: readonly TermHit[];
  /** By term, its share of the question. */
  weights: readonly number[];
  signals: Signals;
  /** What its signals add up to. Unlike the score, nothing changes it later. */
  logOdds: number;
  /** Its file's, unless it is a test among production code. */
  prior: number;
  score: number;
  /** How a better passage leads to it, such as "calls Cart.add". */
  lead?: string;
  /** A judge's probability that it answers. */
  verdict?: number;
}

/** The least that a file's later passages keep of their scores, so that one file does not crowd out the rest. */
export const REPEAT = 0.88;
const FILE_SAY = 0.7;

export interface Ranking {
  /** Best first. */
  ranked: Candidate[];
  /** By path as shown, the chance that the answer is in that file rather than in another. Best first. */
  chances: Map<string, number>;
}

/** `keeps` decides which passages take part; by default, those with a hit. */
export function rankPassages(
  documents: readonly Document[],
  context: RankContext,
  keeps: (document: Document, passage: Passage) => boolean = isMatched,
): Ranking {
  const byFile = documents.map((document) => {
    const kept = document.passages.filter((passage) => keeps(document, passage));
    return candidatesOf(document, kept, context);
  });
  const all = byFile.flat().sort(byScore);
  const chances = chancesOfFiles(all);
  const [topChance = 1] = chances.values();
  const topScore = all[0]?.score ?? 1;
  // A question is often about a whole file, so its best passage stands for all of it. A report is about one place.
  for (const candidates of byFile) {
    const best = candidates.reduce((most, { score }) => Math.max(most, score), 0);
    const chance = chances.get(candidates[0]?.document.shown ?? "") ?? 0;
    const gain = (topScore * (chance / topChance) ** (1 / SHARPNESS)) / best;
    for (const candidate of candidates) candidate.score *= gain ** (1 - context.wording.length);
  }
  return { ranked: all.sort(byScore), chances };
}

export function candidatesOf(
  document: Document,
  passages: readonly Passage[],
  context: RankContext,
): Candidate[] {
  const { weights } = context;
  const model = new Model(PASSAGE_WEIGHTS, context.wording.length);
  const { path } = document.file;
  const language = languageOfPath(path)?.id ?? "";
  const tests = document.symbols.filter((symbol) => isTestModule(language, symbol));
  return passages.map((passage) => {
    const isTest = tests.some((module) => shareALine(module, passage));
    const prior = isTest ? priorOf({ intent: "test", path }, context.wording) : document.prior;
    const hits = within(document.hits, passage);
    const signals = signalsOf(document, passage, hits, context);
    const logOdds = model.logOdds(signals);
    return { document, passage, hits, weights, signals, logOdds, prior, score: scoreOf(logOdds, prior) };
  });
}

/** What the chances of files depend on. */
export interface Scored {
  document: { shown: string; score: number };
  score: number;
}

/** The two stages err in different ways, so both have a say: the file's own odds, and the sum of its passages'. */
export function chancesOfFiles(candidates: readonly Scored[]): Map<string, number> {
  const odds = [...groupBy(candidates, ({ document }) => document)].map(([document, own]) => {
    const ofPassages = sumBy(own, ({ score }) => score ** SHARPNESS);
    return [document.shown, document.score ** (SHARPNESS * FILE_SAY) * ofPassages ** (1 - FILE_SAY)] as const;
  });
  const total = sumBy(odds, ([, one]) => one);
  return new Map(odds.sort(([, a], [, b]) => b - a).map(([path, one]) => [path, one / total]));
}

/** Lowers the later passages of each file, towards `kept` of their scores. `ranked` is best first, and so is the result. */
export function diversify<One extends Candidate>(ranked: readonly One[], kept: number = REPEAT): One[] {
  const seen = new Map<string, number>();
  return ranked
    .map((candidate) => {
      const earlier = seen.get(candidate.document.shown) ?? 0;
      seen.set(candidate.document.shown, earlier + 1);
      return { ...candidate, score: candidate.score * (kept + (1 - kept) * 0.5 ** earlier) };
    })
    .sort(byScore);
}

export function byScore(a: Candidate, b: Candidate): number {
  if (a.score !== b.score) return b.score - a.score;
  if (a.document === b.document) return a.passage.line - b.passage.line;
  return a.document.shown < b.document.shown ? -1 : 1;
}

/** A file whose name alone matches is represented by its declarations. */
function isMatched(document: Document, passage: Passage): boolean {
  return (
    within(document.hits, passage).length > 0 ||
    document.pointer.frames.length > 0 ||
    (document.path.name > 0 && (passage.declares || document.passages.length === 1))
  );
}
