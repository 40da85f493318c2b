// What each term, name and pair of words is worth, going by how rare it is in the scanned files. Pure.
import { languageOfPath } from "@dowse/languages";
import type { SourceFile } from "@dowse/sources";
import type { NameHit, PairHit, Quotes } from "../words/quotes.ts";
import { SURE, type TermHit, type TermScanner } from "../words/scanner.ts";
import { emphasisOf } from "../words/terms.ts";
import type { Wording } from "../words/wording.ts";

export interface ScannedFile {
  file: SourceFile;
  text: string;
  wordCount: number;
  hits: TermHit[];
  mentions: NameHit[];
  pairings: PairHit[];
}

export interface Statistics {
  /** By term, its share of the question. They add up to 1, as do the other weights. */
  weights: number[];
  /** The same for the title alone. */
  titleWeights: number[];
  /** By term, false if it occurs nowhere. */
  found: boolean[];
  nameWeights: number[];
  pairWeights: number[];
  /** By name, how many files seem to define it. */
  definers: number[];
  /** By language, how many words are in it. */
  languageSizes: Map<string | undefined, number>;
  averageWords: number;
}

/** About the length of a function, in lines. Rarity is counted in blocks, since a small project has few files. */
export const BLOCK = 24;
/** What a term loses for being in every file. */
const UBIQUITY = 0.6;

/** `rarities` are those in the whole tree, where the scanned files are only a part of it. */
export function statisticsOf(
  scanned: readonly ScannedFile[],
  { terms, names }: Wording,
  { scanner, quotes }: { scanner: TermScanner; quotes: Quotes },
  rarities: readonly (number | undefined)[],
): Statistics {
  const holding = terms.map(() => 0);
  const found = terms.map(() => false);
  const inFiles = terms.map(() => 0);
  const languageSizes: Statistics["languageSizes"] = new Map();
  let [blocks, words] = [1, 1];
  for (const { file, hits, wordCount } of scanned) {
    blocks += Math.ceil(wordCount / (BLOCK * 5));
    words += wordCount;
    const language = languageOfPath(file.path)?.id;
    languageSizes.set(language, (languageSizes.get(language) ?? 0) + wordCount);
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
  const worths = terms.map(({ weight }, term) => {
    // A word that occurs once or never is more likely the asker's own than the key to the answer.
    const local = Math.log(1 + blocks / ((holding[term] as number) + 2 + blocks / 400));
    // One that nearly every file has, such as the project's own name, tells none apart, however seldom each has it.
    const spread = rarities.length > 0 ? 0 : (inFiles[term] as number) / (scanned.length + 2);
    return ((weight * (local + Math.min(rarities[term] ?? local, 8))) / 2) * (1 - UBIQUITY * spread ** 2);
  });

  /** By index, how many files have it. */
  const fileCounts = (count: number, indexesIn: (file: ScannedFile) => number[]): number[] => {
    const counts = new Array<number>(count).fill(0);
    for (const file of scanned) for (const index of new Set(indexesIn(file))) (counts[index] as number)++;
    return counts;
  };
  const rarityOf = (files: number = 0): number =>
    files > 0 ? Math.log((scanned.length + 1) / (files + 0.5)) : 0;
  const mentioning = fileCounts(names.length, ({ mentions }) => mentions.map(({ name }) => name));
  const pairing = fileCounts(quotes.pairs.length, ({ pairings }) => pairings.map(({ pair }) => pair));
  return {
    weights: sharesOf(terms.map(({ counts }, term) => (worths[term] as number) * emphasisOf(counts))),
    titleWeights: sharesOf(
      terms.map(({ counts }, term) => (worths[term] as number) * Math.sign(counts.title)),
    ),
    found,
    languageSizes,
    averageWords: words / (scanned.length || 1),
    nameWeights: sharesOf(
      names.map(
        ({ counts, isCode }, name) => rarityOf(mentioning[name]) * emphasisOf(counts) * (isCode ? 1 : 0.4),
      ),
    ),
    pairWeights: sharesOf(quotes.pairs.map((counts, pair) => rarityOf(pairing[pair]) * emphasisOf(counts))),
    definers: fileCounts(names.length, ({ mentions }) =>
      mentions.flatMap(({ name, defines }) => (defines ? name : [])),
    ),
  };
}

function sharesOf(worths: readonly number[]): number[] {
  const total = worths.reduce((sum, worth) => sum + worth, 0) || 1;
  return worths.map((worth) => worth / total);
}
