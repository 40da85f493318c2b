import { stemmer } from "stemmer";
import { SYNONYMS } from "./english.ts";

/** One word to look for. */
export interface Term {
  word: string;
  stem: string;
  /** The start that its inflections share, so that a text filter can look for it. */
  needle: string;
  /** How much it counts as a word of English, before its rarity is known. */
  weight: number;
  /** How often each part of the question has it. */
  counts: Counts;
  /** The stems of other words that may stand for it. */
  synonyms: readonly string[];
}

export interface Counts {
  title: number;
  prose: number;
  code: number;
}

/** What the question's own stress makes a word worth. Each repetition adds less. */
export function emphasisOf({ title, prose, code }: Counts): number {
  const repeated = (count: number): number => (count > 0 ? 1 + Math.log(count) : 0);
  return 3 * Math.sign(title) + repeated(prose) + 0.5 * repeated(code);
}

export function stemOf(word: string): string {
  // The stemmer knows only the American ending.
  return word.length > 3 ? stemmer(word.replace(/(?<=..[^aeiou])is(?=e[drs]?$|ation|ing$)/, "iz")) : word;
}

export function termOf(word: string, weight: number, stem: string = stemOf(word)): Term {
  let shared = 0;
  while (shared < stem.length && stem[shared] === word[shared]) shared++;
  // "copies" has the stem "copi", which "copy" does not start with.
  const needle = word.slice(
    0,
    shared > 3 && shared === stem.length && stem.endsWith("i") ? shared - 1 : shared,
  );
  return { word, stem, needle, weight, counts: { title: 0, prose: 0, code: 0 }, synonyms: synonymsOf(stem) };
}

let synonymStems: string[][] | undefined;

function synonymsOf(stem: string): string[] {
  synonymStems ??= SYNONYMS.map((group) => group.map(stemOf));
  return synonymStems.filter((stems) => stems.includes(stem)).flat();
}
