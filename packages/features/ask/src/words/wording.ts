// Reads a question as the terms and names to look for. Pure.
import type { Intent } from "@dowse/sources";
import { wordsOf } from "@dowse/symbols";
import { STOP_WORDS, WEAK_WORDS } from "./english.ts";
import { linesOf, type ReportPart } from "./report.ts";
import { emphasisOf, type PartCounts, stemOf, type Term, termOf } from "./terms.ts";

/** A word of the question or a keyword, as written. `parseHeader` is one keyword and two terms. */
export interface Keyword {
  text: string;
  /** Its words, in lower case. */
  words: string[];
  /** Those run together, which is the same in any casing. */
  joined: string;
  terms: number[];
  /** It is written as code is, or was given as a keyword, or is the whole question: so it may name a symbol. */
  isName: boolean;
  /** The caller gave it as a keyword. */
  isGiven: boolean;
}

/** What may be an identifier, exactly as it is spelled. `Cart.add` is two. */
export interface WrittenName {
  text: string;
  counts: PartCounts;
  /** Somewhere it is written as code is, and so is more than a word of English. */
  isCode: boolean;
}

export interface Wording {
  text: string;
  terms: Term[];
  keywords: Keyword[];
  names: WrittenName[];
  /** The terms of each line, in order. */
  lines: { terms: number[]; part: ReportPart }[];
  /** From 0 for a short question to 1 for a whole report. Weights are blended by it. */
  length: number;
  /** The kinds of file, other than production source, that it asks for. */
  wants: ReadonlySet<Intent>;
  /** It has the small words of a sentence, and so is more than a topic. */
  isSentence: boolean;
  /** How many terms there was no room for. */
  dropped: number;
}

const MAX_TERMS = 400;
const MAX_NAMES = 150;
/** Together they fit one bit mask. */
const MAIN_TERMS = 24;
const MAIN_NAMES = 6;
/** In terms. */
const QUESTION_LENGTH = 10;
const REPORT_LENGTH = 25;
const WEAK = 0.35;

const TOKEN = /[\p{L}\p{N}_$]+(?:(?:\.|::|->|#)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const IDENTIFIER = /[\p{L}_][\p{L}\p{N}_]{2,}/gu;
const CODE_LIKE = /[_$.:#>]|[\p{Ll}\p{N}]\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u;
/** One word, though it splits like two: `ETag`, `OAuth`. */
const LONE_INITIAL = /^\p{Lu}{2}\p{Ll}{2,}$/u;
/** Its last letter is no plural ending: `HTTPS` is not `HTTP`. */
const ACRONYM = /^[A-Z][B-DF-HJ-NP-TV-Z]{2,3}S$/;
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
  const reader = new WordingBuilder();
  const written = linesOf(question);
  const title = written.flatMap(({ text, part }) => (part === "title" ? text : [])).join(" ");
  for (const keyword of given) reader.add(keyword, "title", true);
  for (const keyword of reader.keywords.values()) keyword.isGiven = true;
  const givenTerms = reader.terms.length;
  // If there is no room for all the words, it is a long log that loses some, and not what the writer says after it.
  const lines = [
    ...written.filter(({ part }) => part !== "code"),
    ...written.filter(({ part }) => part === "code"),
  ].map(({ text, part }) => ({ terms: reader.addLine(text, part, written.length === 1), part }));
  const ownTerms = reader.terms.length - givenTerms;
  const length = Math.log(ownTerms / QUESTION_LENGTH) / Math.log(REPORT_LENGTH / QUESTION_LENGTH);
  const wants = ASKS_FOR.filter(([, pattern]) => pattern.test([title, ...given].join(" ")));
  return {
    text: question,
    terms: reader.terms,
    keywords: [...reader.keywords.values()],
    names: [...reader.names.values()]
      .sort((a, b) => emphasisOf(b.counts) - emphasisOf(a.counts))
      .slice(0, MAX_NAMES),
    lines,
    length: Math.min(1, Math.max(0, length)),
    wants: new Set(wants.map(([intent]) => intent)),
    isSentence: written.length > 1 || SENTENCE.test(question),
    dropped: reader.dropped.size,
  };
}

export function isReport({ length }: Wording): boolean {
  return length >= 0.5;
}

/** The few terms that files are chosen by where they cannot all be read, most stressed first. */
export function mainTermsOf({ terms }: Wording): Term[] {
  const stressOf = ({ weight, counts }: Term): number => weight * emphasisOf(counts);
  return terms.toSorted((a, b) => stressOf(b) - stressOf(a)).slice(0, MAIN_TERMS);
}

/** The same for the names of several words, each as the ways in which code joins those. */
export function mainNamesOf({ keywords }: Wording): string[][] {
  const names = keywords.filter(({ isName, words }) => isName && words.length > 1).slice(0, MAIN_NAMES);
  return names.map(({ words }) => ["", "_", "-"].map((joint) => words.join(joint)));
}

class WordingBuilder {
  readonly terms: Term[] = [];
  readonly keywords = new Map<string, Keyword>();
  readonly names = new Map<string, WrittenName>();
  readonly dropped = new Set<string>();
  private readonly byStem = new Map<string, number>();

  addLine(line: string, part: ReportPart, isAlone: boolean): number[] {
    const tokens = [...line.matchAll(TOKEN)];
    return tokens.flatMap(({ 0: token, index }) => {
      const isMarked = line[index - 1] === "`" || line[index + token.length] === "(";
      const isCodeLike = CODE_LIKE.test(token) && !/^(e\.g|i\.e)$/i.test(token);
      return this.add(token, part, (isAlone && tokens.length === 1) || isMarked || isCodeLike);
    });
  }

  /** Returns its terms. */
  add(text: string, part: ReportPart, isName: boolean): number[] {
    const inTitle = part === "title";
    const words = LONE_INITIAL.test(text)
      ? [text.toLowerCase()]
      : wordsOf(text.replace(/(?<=\p{Lu}{2})s$/u, ""));
    // The numbers of a report's body are mostly those of lines and of its data.
    const significant = words.filter(
      (word) => !STOP_WORDS.has(word) && word.length > 1 && (inTitle || !/^\d/.test(word)),
    );
    const terms = (significant.length === 0 && isName && inTitle ? words : significant).flatMap((word) => {
      const weight = isName || !WEAK_WORDS.has(word) ? 1 : WEAK;
      return this.count(termOf(word, weight, ACRONYM.test(text) ? word : stemOf(word)), part);
    });
    if (terms.length === 0) return terms;
    const known = this.keywords.get(text);
    if (known) known.isName ||= isName;
    else this.keywords.set(text, { text, words, joined: words.join(""), terms, isName, isGiven: false });
    if (isName || part !== "prose" || /^\p{Lu}/u.test(text)) this.addNames(text, part, isName);
    return terms;
  }

  private count(term: Term, part: ReportPart): number[] {
    if (!this.byStem.has(term.stem) && this.terms.length < MAX_TERMS)
      this.byStem.set(term.stem, this.terms.push(term) - 1);
    const index = this.byStem.get(term.stem);
    if (index === undefined) {
      this.dropped.add(term.stem);
      return [];
    }
    (this.terms[index] as Term).counts[part]++;
    return [index];
  }

  private addNames(token: string, part: ReportPart, isCode: boolean): void {
    for (const text of token.match(IDENTIFIER) ?? []) {
      if (STOP_WORDS.has(text.toLowerCase())) continue;
      const name = this.names.get(text) ?? { text, counts: { title: 0, prose: 0, code: 0 }, isCode };
      name.counts[part]++;
      name.isCode ||= isCode;
      this.names.set(text, name);
    }
  }
}
