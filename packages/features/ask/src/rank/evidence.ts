// Estimates the chance that some passages answer a question, rather than being the best of a bad lot. Pure.
import { sumBy } from "@dowse/base";
import type { SourceFile } from "@dowse/sources";
import { priorOf, type RankContext } from "./files.ts";
import { weighted } from "./measures.ts";
import { Model } from "./model.ts";
import type { Document } from "./passages.ts";
import type { Candidate } from "./rank.ts";
import { EVIDENCE_WEIGHTS } from "./weights.ts";

export interface Asked {
  /** The share of the question whose words occur anywhere. */
  known: number;
  termCount: number;
  fileCount: number;
  /** The highest prior of any file that could have answered. */
  bestPrior: number;
  /** The wording's. */
  length: number;
}

export interface EvidenceSignals {
  always: number;
  /** The passage's log odds. */
  fit: number;
  /** The chance that the answer is in these files, if it is anywhere. */
  share: number;
  known: number;
  /** The longer a question, the less of it any passage holds. The larger a tree, the more one holds by chance. */
  terms: number;
  files: number;
}

/** What evidence depends on. */
export interface Rated extends Pick<Candidate, "signals" | "logOdds" | "prior"> {
  document: Pick<Document, "shown" | "isProse">;
}

/** With less of a question than this in the code's vocabulary, it is about something else, whatever matches. */
const LEAST_KNOWN = 0.33;
/** Large, so that its weight is small and the fit does not pull it towards 0. */
const CONSTANT = 10;

export function askedOf({ found, weights, wording }: RankContext, files: readonly SourceFile[]): Asked {
  return {
    known: weighted(found.map(Number), weights),
    termCount: weights.filter(Boolean).length,
    fileCount: files.length,
    bestPrior: files.reduce((best, file) => Math.max(best, Math.min(1, priorOf(file, wording))), 0),
    length: wording.length,
  };
}

/** From 0 to 1. `chances` are those of the files. */
export function evidenceOf(
  candidates: readonly Rated[],
  chances: ReadonlyMap<string, number>,
  asked: Asked,
): number {
  const model = new Model(EVIDENCE_WEIGHTS, asked.length);
  // A report may be in any language, and still name the code.
  const onTopic = Math.min(1, asked.known / LEAST_KNOWN) ** (4 * (1 - asked.length));
  const ratings = candidates.map((candidate) => {
    const logOdds = model.logOdds(evidenceSignalsOf(candidate, candidates, chances, asked));
    // Tests and examples repeat a question's words and seldom answer it, unless nothing else was there to search.
    const standing = candidate.document.isProse ? 1 : Math.min(1, candidate.prior / asked.bestPrior);
    return Math.max(onTopic / (1 + Math.exp(-logOdds)), floorOf(candidate)) * standing ** 2;
  });
  return Math.max(0, ...ratings);
}

/** For one of the passages that are shown together. */
export function evidenceSignalsOf(
  { logOdds }: Rated,
  together: readonly Rated[],
  chances: ReadonlyMap<string, number>,
  { known, termCount, fileCount }: Asked,
): EvidenceSignals {
  const paths = new Set(together.map(({ document }) => document.shown));
  return {
    always: CONSTANT,
    fit: logOdds,
    share: sumBy(paths, (path) => chances.get(path) ?? 0),
    known,
    terms: Math.log(termCount),
    files: Math.log10(Math.min(Math.max(fileCount, 10), 10_000)),
  };
}

/** Worth showing whatever else was asked: a passage with every word, one that is pointed at, or one that is named. */
function floorOf({ signals: { coverage, innermost, definition, pairs, namePurity } }: Rated): number {
  const isSpelledOut = pairs > 0 && namePurity > 0.9;
  return Math.max(
    0.5 * Math.max(coverage ** 3, innermost, definition > 0.75 ? 1 : 0),
    isSpelledOut ? 0.3 : 0,
  );
}
