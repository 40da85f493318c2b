import type { Intent } from "@dowse/sources";
import { wordsOf } from "@dowse/symbols";
import { stemmer } from "stemmer";
import { ABBREVIATIONS, PLAIN_FORMS, STOP_WORDS, SYNONYMS, WEAK_WORDS } from "./english.ts";

/** One word to look for. */
export interface Term {
  word: string;
  stem: string;
  /** The start that its inflections share, so that a text filter can look for it. */
  needle: string;
  /** The irregular form that was written, such as "sent" where `word` is "send". */
  irregular?: string;
  /** It was not written, but the code may run a verb and its particle together: "login" for "logged in". */
  isGuess?: boolean;
  /** How much it counts, before its rarity is known. */
  weight: number;
  /** Other words that may stand for it, by stem, each with how surely. */
  related: ReadonlyMap<string, number>;
}

/** A word of the question or a keyword, as written. `parseHeader` is one keyword and two terms. */
export interface Keyword {
  text: string;
  /** Its words, in lower case. */
  words: string[];
  terms: number[];
  /** It is written as code is, or was given as a keyword, or is the whole question: so it may name a symbol. */
  isName: boolean;
}

export interface Wording {
  terms: Term[];
  keywords: Keyword[];
  /** The kinds of file, other than production source, that it asks for. */
  wants: ReadonlySet<Intent>;
  /** It has the small words of a sentence, and so is more than a topic. */
  isSentence: boolean;
  isAboutCreation: boolean;
  /** How many terms there was no room for. */
  dropped: number;
}

/** A file's terms fit one bit mask, with room for the names. */
const MAX_TERMS = 24;
const WEAK = 0.35;
const ABBREVIATED = 0.85;
const SYNONYMOUS = 0.4;

const TOKEN = /[\p{L}\p{N}_$]+(?:(?:\.|::|->|#)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const CODE_LIKE = /[_$.:#>]|[\p{Ll}\p{N}]\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u;
/** One word, though it splits like two: `ETag`, `OAuth`. */
const LONE_INITIAL = /^\p{Lu}{2}\p{Ll}{2,}$/u;
/** Its last letter is no plural ending: `HTTPS` is not `HTTP`. */
const ACRONYM = /^[A-Z][B-DF-HJ-NP-TV-Z]{2,3}S$/;
const PHRASAL = /\b([a-z]{3,}) (in(?! (?:the|an?)\b)|out|up|down|back|off)\b/g;

const CREATION = /\b(construct|creat|initiali[sz]|instantiat|new\b)/i;
const SENTENCE = /\b(the|a|an|this|that|it|if|when)\b|\.$/i;

const ASKS_FOR: [Intent, RegExp][] = [
  ["test", /\b(tests|tested|testing|specs|(a|the|which|what|unit|integration) test)\b/i],
  ["fixture", /\b(fixtures?|mocks?)\b/i],
  ["example", /\b(examples?|samples?|demos?)\b/i],
  ["benchmark", /\bbenchmarks?\b/i],
  ["docs", /\b(docs|documentation|documented|readme|changelog|guide|tutorial|how (do|can) (i|we|you))\b/i],
  ["generated", /\bgenerated (code|files?)\b/i],
  ["build", /\b(makefile|dockerfile|cmake|gradle|build (script|file|system))\b/i],
];

/** Each of the caller's keywords may be a list with commas. */
export function splitKeywords(lists: readonly string[]): string[] {
  return lists.flatMap((list) => list.split(",")).flatMap((one) => one.trim() || []);
}

/** `given` are the caller's own keywords, which count in full however common they are in English. */
export function wordingOf(question: string, given: readonly string[] = []): Wording {
  // In "how does it get parsed", nothing is being got.
  const tokens = question.replace(/\bgets? (?=\w+(ed|en)\b)/g, "").match(TOKEN) ?? [];
  const terms: Term[] = [];
  const keywords: Keyword[] = [];
  const dropped = new Set<string>();

  const add = (text: string, isName: boolean): void => {
    const words = LONE_INITIAL.test(text)
      ? [text.toLowerCase()]
      : wordsOf(text.replace(/(?<=\p{Lu}{2})s$/u, ""));
    const significant = words.filter((word) => !STOP_WORDS.has(word) && word.length > 1);
    const indexes = (significant.length === 0 && isName ? words : significant).flatMap((word) => {
      const plain = isName ? undefined : PLAIN_FORMS.get(word);
      const weight = isName || !WEAK_WORDS.has(plain ?? word) ? 1 : WEAK;
      const term = plain
        ? { ...termOf(plain, weight), irregular: word }
        : termOf(word, weight, ACRONYM.test(text) ? word : stemOf(word));
      const known = terms.findIndex(({ stem }) => stem === term.stem);
      if (known >= 0) return known;
      if (terms.length < MAX_TERMS) return terms.push(term) - 1;
      dropped.add(term.stem);
      return [];
    });
    if (indexes.length > 0 && !keywords.some((known) => known.text === text))
      keywords.push({ text, words, terms: indexes, isName });
  };

  for (const keyword of given) add(keyword, true);
  for (const token of tokens) {
    const isMarked = question.includes(`\`${token}`) || question.includes(`${token}()`);
    add(token, tokens.length === 1 || isMarked || (CODE_LIKE.test(token) && !/^(e\.g|i\.e)$/i.test(token)));
  }
  for (const [, verb = "", particle] of question.toLowerCase().matchAll(PHRASAL)) {
    if (STOP_WORDS.has(verb) || WEAK_WORDS.has(verb) || terms.length === MAX_TERMS) continue;
    const verbStem = stemOf(PLAIN_FORMS.get(verb) ?? verb);
    const guess = termOf(`${verbStem}${particle}`, 1);
    const own = terms.find(({ stem }) => stem === verbStem);
    if (own) own.related = new Map([...own.related, [guess.stem, ABBREVIATED]]);
    if (!terms.some(({ stem }) => stem === guess.stem)) terms.push({ ...guess, isGuess: true });
  }
  const wants = ASKS_FOR.filter(([, pattern]) => pattern.test([question, ...given].join(" ")));
  return {
    terms,
    keywords,
    wants: new Set(wants.map(([intent]) => intent)),
    isSentence: SENTENCE.test(question),
    isAboutCreation: CREATION.test(question),
    dropped: dropped.size,
  };
}

export function stemOf(word: string): string {
  // The stemmer knows only the American ending.
  return word.length > 3 ? stemmer(word.replace(/(?<=..[^aeiou])is(?=e[drs]?$|ation|ing$)/, "iz")) : word;
}

function termOf(word: string, weight: number, stem: string = stemOf(word)): Term {
  let shared = 0;
  while (shared < stem.length && stem[shared] === word[shared]) shared++;
  // "copies" has the stem "copi", which "copy" does not start with.
  const needle = word.slice(
    0,
    shared > 3 && shared === stem.length && stem.endsWith("i") ? shared - 1 : shared,
  );
  return { word, stem, needle, weight, related: relatedTo(stem) };
}

let relations: Map<string, Map<string, number>> | undefined;

function relatedTo(stem: string): ReadonlyMap<string, number> {
  if (!relations) {
    relations = new Map();
    for (const [groups, strength] of [
      [SYNONYMS, SYNONYMOUS],
      [ABBREVIATIONS, ABBREVIATED],
    ] as const) {
      for (const stems of groups.map((group) => group.map(stemOf))) {
        for (const one of stems) {
          const related = relations.get(one) ?? new Map<string, number>();
          for (const other of stems) related.set(other, strength);
          relations.set(one, related);
        }
      }
    }
  }
  return relations.get(stem) ?? new Map();
}
