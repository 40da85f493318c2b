// Compares a report with the subjects of commits, and credits the files that they changed. Pure.
import { sumBy } from "@dowse/base";
import type { Change } from "@dowse/git";
import { SAME_WORD, type TermScanner } from "../words/scanner.ts";
import { emphasisOf, type Term } from "../words/terms.ts";

/** A subject is taken to have this many words more, so that a very short one is not similar by chance. */
const PADDING = 1.5;
/** That of a usual word of a subject. */
const USUAL_RARITY = 4.5;
/** A file's most similar commits count for most of its sum. */
const POWER = 3;

/** By path, from 0 to about 1. It goes by the cosine of the two texts' words, weighted by how rare they are among the subjects. */
export function commitSimilarityOf(
  changes: readonly Change[],
  terms: readonly Term[],
  scanner: TermScanner,
): Map<string, number> {
  const counts = terms.map(() => 0);
  const commits = changes.map(({ subject, paths }) => {
    const held = new Set(
      scanner.hitsIn(subject).flatMap(({ term, strength }) => (strength >= SAME_WORD ? term : [])),
    );
    for (const term of held) (counts[term] as number)++;
    return { paths, held, wordCount: scanner.wordCount };
  });
  const rarities = counts.map((count) => (count > 0 ? Math.log((commits.length + 1) / (count + 0.5)) : 0));
  const worths = terms.map(
    (term, index) => term.weight * emphasisOf(term.counts) * (rarities[index] as number),
  );
  const norm = Math.hypot(...worths) || 1;

  const sums = new Map<string, number>();
  for (const { paths, held, wordCount } of commits) {
    const shared = sumBy(held, (term) => (worths[term] as number) * (rarities[term] as number));
    const cosine = shared / (norm * USUAL_RARITY * Math.sqrt(wordCount + PADDING));
    for (const path of paths)
      sums.set(path, (sums.get(path) ?? 0) + cosine ** POWER / Math.sqrt(paths.length));
  }
  return new Map([...sums].map(([path, sum]) => [path, sum ** (1 / POWER)]));
}
