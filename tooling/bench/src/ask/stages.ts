// The three things that ask's weights decide, each as a choice among rows of signals: which files to parse, which
// passage answers, and whether any does.

import { chancesOfFiles, evidenceSignalsOf, RATED, SHARPNESS, scoreOf } from "@dowse/ask/fitting";
import { tallyBy } from "@dowse/base";
import type { Seen, SeenFile, SeenPassage } from "./collect.ts";
import { isIn } from "./examples.ts";
import { type Choice, type Fit, logOddsOf } from "./softmax.ts";

/** A repository with more examples than this counts for more, but not in proportion. */
const USUAL_EXAMPLES = 30;
/** Most questions are asked of the right tree. */
const STRAY_IMPORTANCE = 0.5;

export function importanceIn(all: readonly Seen[]): (seen: Seen) => number {
  const keyOf = ({ example }: Seen): string => `${example.set} ${example.repository}`;
  const counts = tallyBy(all, keyOf);
  return (seen) =>
    Math.min(1, Math.sqrt(USUAL_EXAMPLES / (counts.get(keyOf(seen)) ?? 1))) *
    (seen.example.files.length === 0 ? STRAY_IMPORTANCE : 1);
}

export function fileChoice({ example, asked, files }: Seen, importance: number): Choice {
  return {
    length: asked.length,
    importance,
    rows: files.map(({ signals }) => Float64Array.from(Object.values(signals))),
    offsets: files.map(offsetOf),
    targets: rowsOf(files, example.files, ({ shown }, path) => shown === path),
  };
}

/** What was seen, with its files as these weights would score them. */
export function rescored(seen: Seen, fileFit: Fit): Seen {
  const withPriors = logOddsOf(fileChoice(seen, 1), fileFit);
  const logOdds = new Map(
    seen.files.map((file, index) => [file, (withPriors[index] as number) - offsetOf(file)]),
  );
  const passages = seen.passages.map((passage) => ({
    ...passage,
    signals: { ...passage.signals, file: logOdds.get(passage.document) as number },
  }));
  return { ...seen, passages };
}

export function passageChoice({ example, asked, passages }: Seen, importance: number): Choice {
  return {
    length: asked.length,
    importance,
    rows: passages.map(({ signals }) => Float64Array.from(Object.values(signals))),
    offsets: passages.map(offsetOf),
    targets: [
      ...rowsOf(passages, example.files, ({ document }, path) => document.shown === path),
      ...rowsOf(passages, example.functions, ({ id }, wanted) => isIn(id, wanted)),
    ],
  };
}

/** The passages as these weights would order them, and the chances of their files. */
export function rankedBy(seen: Seen, fit: Fit): { passages: Seen["passages"]; chances: Map<string, number> } {
  const withPriors = logOddsOf(passageChoice(seen, 1), fit);
  const documents = new Map(
    seen.passages.map(({ document, signals }) => [
      document,
      { ...document, score: scoreOf(signals.file, document.prior) },
    ]),
  );
  const passages = seen.passages
    .map((passage, index) => {
      const document = documents.get(passage.document) as SeenFile & { score: number };
      const logOdds = (withPriors[index] as number) - offsetOf(passage);
      return { ...passage, document, logOdds, score: scoreOf(logOdds, passage.prior) };
    })
    .sort((a, b) => b.score - a.score);
  return { passages, chances: chancesOfFiles(passages) };
}

/** Between "a labelled file is among the best passages", with the signals, and "none is", with none. */
export function evidenceChoice(seen: Seen, importance: number, fit: Fit): Choice & { names: string[] } {
  const { passages, chances } = rankedBy(seen, fit);
  const best = passages.slice(0, RATED);
  const signals = evidenceSignalsOf(best[0] as SeenPassage, best, chances, seen.asked);
  const isRight = best.some(({ document }) => seen.example.files.includes(document.shown));
  const row = Object.values(signals);
  return {
    length: seen.asked.length,
    importance,
    names: Object.keys(signals),
    rows: [row, row.map(() => 0)],
    offsets: [0, 0],
    targets: [[isRight ? 0 : 1]],
  };
}

function offsetOf({ prior }: { prior: number }): number {
  return SHARPNESS * Math.log(prior);
}

/** For each label that has any, the indexes of its rows. */
function rowsOf<Row>(
  rows: readonly Row[],
  labels: readonly string[],
  matches: (row: Row, label: string) => boolean,
): number[][] {
  return labels
    .map((label) => rows.flatMap((row, index) => (matches(row, label) ? index : [])))
    .filter((indexes) => indexes.length > 0);
}
