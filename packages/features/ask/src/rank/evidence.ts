import type { Candidate } from "./rank.ts";
import type { Signals } from "./signals.ts";

/** Below this, what matched is chance, and showing it would mislead. */
export const NOTHING = 0.1;
export const WEAK = 0.4;

interface Asked {
  /** The share of the question whose words occur anywhere. */
  known: number;
  termCount: number;
  fileCount: number;
}

/** With less of a question than this in the code's vocabulary, it is about something else, whatever matches. */
const LEAST_KNOWN = 0.3;

/**
 * From 0 to 1: the chance that the best of these passages answers. The odds were fitted to questions with known
 * answers, and to questions about another project. The longer a question, the less of it any passage is expected to
 * hold; the larger a tree, the more of it some passage holds by chance.
 */
export function evidenceOf(candidates: readonly Candidate[], { known, termCount, fileCount }: Asked): number {
  const size = Math.log10(Math.min(Math.max(fileCount, 10), 10_000));
  const base = -7.8 + 2.5 * known + 2.1 * Math.log(Math.min(termCount, 8)) - 0.7 * size;
  const best = candidates.reduce(
    (most, { signals }) => Math.max(most, 1 / (1 + Math.exp(-base - fitOf(signals))), floorOf(signals)),
    0,
  );
  return best * Math.min(1, known / LEAST_KNOWN) ** 2;
}

function fitOf({ coverage, body, phrase, nameFit, namePurity, fileNameFit, definition }: Signals): number {
  const text = 2.5 * coverage + 0.9 * body + 1.7 * phrase;
  return text + 1.7 * nameFit + 1.4 * namePurity + 1.6 * fileNameFit + 2 * definition;
}

/** Worth showing whatever else was asked: a passage with every word, or one whose whole name the question spells out. */
function floorOf({ coverage, phrase, namePurity }: Signals): number {
  return Math.max(0.5 * coverage ** 3, phrase > 0 && namePurity > 0.9 ? 0.3 : 0);
}
