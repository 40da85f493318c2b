import { stemmer } from "stemmer";
import { ABBREVIATIONS, SYNONYMS } from "./english.ts";

/** One word to look for. */
export interface Term {
  word: string;
  stem: string;
  /** The start that its inflections share, so that a text filter can look for it. */
  needle: string;
  /** How much it counts as a word of English, before its rarity is known. */
  weight: number;
  /** How often each part of the question has it. */
  counts: PartCounts;
  /** Other words that may stand for it, by stem, each with how surely. */
  related: ReadonlyMap<string, number>;
}

export interface PartCounts {
  title: number;
  prose: number;
  code: number;
}

const ABBREVIATED = 0.85;
const SYNONYMOUS = 0.4;

/** What the question's own stress makes a word worth. Each repetition adds less. */
export function emphasisOf({ title, prose, code }: PartCounts): number {
  const repeated = (count: number): number => (count > 0 ? 1 + Math.log(count) : 0);
  return 3 * Math.sign(title) + repeated(prose) + 0.5 * repeated(code);
}

export function stemOf(word: string): string {
  if (word.length <= 3) return word;
  // The stemmer knows only the American ending, and leaves "-ion" on a short word such as "creation".
  return stemmer(word.replace(/(?<=..[^aeiou])is(?=e[drs]?$|ation|ing$)/, "iz")).replace(/(?<=...t)ion$/, "");
}

export function termOf(word: string, weight: number, stem: string = stemOf(word)): Term {
  let shared = 0;
  while (shared < stem.length && stem[shared] === word[shared]) shared++;
  // "copies" has the stem "copi", which "copy" does not start with.
  const needle = word.slice(
    0,
    shared > 3 && shared === stem.length && stem.endsWith("i") ? shared - 1 : shared,
  );
  return { word, stem, needle, weight, counts: { title: 0, prose: 0, code: 0 }, related: relatedTo(stem) };
}

let groups: { stems: string[]; strength: number }[] | undefined;

function relatedTo(stem: string): Map<string, number> {
  groups ??= [
    ...SYNONYMS.map((words) => ({ stems: words.map(stemOf), strength: SYNONYMOUS })),
    ...ABBREVIATIONS.map((words) => ({ stems: words.map(stemOf), strength: ABBREVIATED })),
  ];
  const own = groups.filter(({ stems }) => stems.includes(stem));
  return new Map(own.flatMap(({ stems, strength }) => stems.map((other) => [other, strength])));
}
