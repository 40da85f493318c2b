// Estimates the chance that some passages answer a question, rather than being the best of a bad lot. Pure.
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
  /** The best passage's log odds, and the most of the question that one holds. */
  fit: number;
  coverage: number;
  /** The chance that the answer is in these files, if it is anywhere. */
  share: number;
  known: number;
  /** The longer a question, the less of it any passage holds. The larger a tree, the more one holds by chance. */
  terms: number;
  files: number;
}

/** What evidence depends on. */
export interface Rated extends Pick<Candidate, "signals" | "logOdds"> {
  document: Pick<Document, "shown" | "prior" | "isProse">;
}

/** With less of a question than this in the code's vocabulary, it is about something else, whatever matches. */
const LEAST_KNOWN = 0.45;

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
  if (candidates.length === 0) return 0;
  const logOdds = new Model(EVIDENCE_WEIGHTS, asked.length).logOdds(
    evidenceSignalsOf(candidates, chances, asked),
  );
  const chance = Math.max(1 / (1 + Math.exp(-logOdds)), ...candidates.map(floorOf));
  // Tests and examples repeat a question's words and seldom answer it, unless nothing else was there to search.
  const standing = Math.max(
    ...candidates.map(({ document }) => (document.isProse ? 1 : document.prior / asked.bestPrior)),
  );
  return chance * Math.min(1, standing) ** 2 * Math.min(1, asked.known / LEAST_KNOWN) ** 2;
}

export function evidenceSignalsOf(
  candidates: readonly Rated[],
  chances: ReadonlyMap<string, number>,
  { known, termCount, fileCount }: Asked,
): EvidenceSignals {
  const paths = new Set(candidates.map(({ document }) => document.shown));
  return {
    always: 10,
    fit: Math.max(...candidates.map(({ logOdds }) => logOdds)) / 5,
    coverage: Math.max(...candidates.map(({ signals }) => signals.coverage)),
    share: [...paths].reduce((sum, path) => sum + (chances.get(path) ?? 0), 0),
    known,
    terms: Math.log(termCount),
    files: Math.log10(Math.min(Math.max(fileCount, 10), 10_000)),
  };
}

/** Worth showing whatever else was asked: a passage with every word, or one whose whole name the question spells out. */
function floorOf({ signals: { coverage, pairs, namePurity } }: Rated): number {
  return Math.max(0.5 * coverage ** 3, pairs > 0 && namePurity > 0.9 ? 0.3 : 0);
}
