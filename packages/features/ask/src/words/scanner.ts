// Finds a question's terms in text. Identifiers are split into words, and each distinct word is compared with the
// terms only once, so a scan costs the same few nanoseconds a character however many terms there are.
import { addTo } from "@dowse/base";
import { stemOf, type Term } from "./terms.ts";

/** One word of the text that stands for a term. */
export interface TermHit {
  term: number;
  /** 1 for the same word in any inflection; less for an abbreviation, a synonym or part of a longer word. */
  strength: number;
  /** From 1. */
  line: number;
  /** From 0, in code units. */
  column: number;
  /** How many words come before it. */
  position: number;
}

/** A hit at least this strong shows that the term itself is there. */
export const SURE = 0.6;
/** And one this strong is the same word, in some inflection. */
export const SAME_WORD = 0.95;

interface WordSense {
  term: number;
  strength: number;
  /** The word only starts the term, and is all of it if this comes next, as in `fileName` for "filename". */
  rest?: string;
}

const OTHER = 0;
const LOWER = 1;
const UPPER = 2;
const DIGIT = 3;
const NO_MEANINGS: WordSense[] = [];
const LONGEST_WORD = 40;

const CLASSES = new Uint8Array(0x10000)
  .fill(LOWER, 0xc0, 0x2000)
  .fill(LOWER, 0x3040, 0xd800)
  .fill(LOWER, 97, 123)
  .fill(UPPER, 65, 91)
  .fill(DIGIT, 48, 58);

export class TermScanner {
  /** Every distinct word seen, in lower case. */
  readonly vocabulary: string[] = [];
  /** How many words the last text had. */
  wordCount = 0;
  private readonly meanings: WordSense[][] = [];
  /** An open hash table. Each entry is two hashes of a word, then one more than its index in `vocabulary`. */
  private table = new Int32Array(3 << 14);

  /** By two letters, the terms with a spelling that starts so. A word that lacks them cannot stand for those terms. */
  private readonly byStart = new Map<number, number[]>();
  /** The terms too short for that. */
  private readonly short: number[] = [];
  private readonly words: ReadonlySet<string>;
  private readonly stems: ReadonlySet<string>;

  constructor(private readonly terms: readonly Term[]) {
    this.words = new Set(terms.map(({ word }) => word));
    this.stems = new Set(terms.map(({ stem }) => stem));
    for (const [index, { word, needle, related }] of terms.entries()) {
      if (needle.length < 2) this.short.push(index);
      for (const spelling of [word, ...related.keys()]) addTo(this.byStart, lettersAt(spelling, 0), index);
    }
  }

  /** In text order. */
  hitsIn(text: string): TermHit[] {
    const hits: TermHit[] = [];
    const { length } = text;
    let line = 1;
    let lineStart = 0;
    let position = 0;
    const codes = codesOf(text);
    const classes = CLASSES;
    for (let at = 0; at < length; ) {
      let code = codes[at] as number;
      let kind = classes[code] as number;
      if (kind === OTHER) {
        at++;
        if (code === 10) {
          line++;
          lineStart = at;
        }
        continue;
      }
      const start = at;
      let first = 0;
      let second = 0;
      for (;;) {
        const folded = kind === UPPER ? code + 32 : code;
        first = Math.imul(first ^ folded, 0x01000193);
        second = ((second << 5) - second + folded) | 0;
        code = codes[++at] as number;
        const next = classes[code] as number;
        if (next === kind) {
          // The last capital of `HTTPServer` starts the next word.
          if (kind === UPPER && classes[codes[at + 1] as number] === LOWER) break;
        } else if (kind === UPPER && next === LOWER) kind = LOWER;
        else break;
      }
      position++;
      if (at - start > LONGEST_WORD && text.charCodeAt(start) < 0x3040) continue;
      const meanings = this.lookUp(first, second, text, start, at);
      if (meanings === NO_MEANINGS) continue;
      for (const { term, strength, rest } of meanings) {
        const isWhole = rest !== undefined && continuesWith(text, at, rest);
        if (isWhole || strength > 0)
          hits.push({ term, strength: isWhole ? 1 : strength, line, column: start - lineStart, position });
      }
    }
    this.wordCount = position;
    return hits;
  }

  private lookUp(first: number, second: number, text: string, start: number, end: number): WordSense[] {
    const slot = slotOf(this.table, first, second);
    const known = this.table[slot + 2] as number;
    if (known > 0) return this.meanings[known - 1] as WordSense[];
    // Copied, since a slice would keep the whole text alive.
    const word = ` ${text.slice(start, end)}`.toLowerCase().slice(1);
    const meanings = this.meaningsOf(word);
    this.vocabulary.push(word);
    this.table[slot] = first;
    this.table[slot + 1] = second;
    this.table[slot + 2] = this.meanings.push(meanings);
    if (this.meanings.length * 6 > this.table.length) this.grow();
    return meanings;
  }

  private grow(): void {
    const old = this.table;
    this.table = new Int32Array(old.length * 4);
    for (let slot = 0; slot < old.length; slot += 3) {
      if (old[slot + 2] === 0) continue;
      this.table.set(old.subarray(slot, slot + 3), slotOf(this.table, old[slot] ?? 0, old[slot + 1] ?? 0));
    }
  }

  private meaningsOf(word: string): WordSense[] {
    let meanings = NO_MEANINGS;
    for (const index of this.termsLike(word)) {
      const term = this.terms[index] as Term;
      const strength = this.strengthOf(word, index);
      const isStart =
        word.length < term.needle.length - (word.length > 1 ? 1 : 2) && term.needle.startsWith(word);
      if (strength === 0 && !isStart) continue;
      const rest = isStart ? { rest: term.needle.slice(word.length) } : {};
      meanings = [...meanings, { term: index, strength, ...rest }];
    }
    return meanings;
  }

  private termsLike(word: string): Iterable<number> {
    if (word.length < 2) return this.terms.keys();
    const like = new Set(this.short);
    for (let at = 0; at < word.length - 1; at++)
      for (const index of this.byStart.get(lettersAt(word, at)) ?? [])
        if (at === 0 || word.startsWith((this.terms[index] as Term).needle, at)) like.add(index);
    return like;
  }

  private strengthOf(word: string, index: number): number {
    const term = this.terms[index] as Term;
    const { needle, related } = term;
    if (word === term.word) return 1;
    const isAlike =
      word.charCodeAt(0) === needle.charCodeAt(0) && word.charCodeAt(1) === needle.charCodeAt(1);
    // Stemming is the slow part, so it is kept for words that could pass.
    if (isAlike && stemOf(word) === term.stem) return SAME_WORD;
    for (const [stem, strength] of related)
      if (lettersAt(stem, 0) === lettersAt(word, 0) && stemOf(word) === stem) return strength;
    if (isAlike && word.length >= 3 && term.word.startsWith(word.replace(/(?<=....)s$/, "")))
      return word.length === 3 ? 0.25 : 0.5;
    const at = word.indexOf(needle);
    if (at < 0) return 0;
    if (this.joinsTerms(word, at, term)) return SAME_WORD;
    // Scripts without spaces have no word boundaries to go by.
    if (needle.charCodeAt(0) >= 0x3040) return 1;
    if (needle.length < 3) return 0;
    const isAtEdge = at === 0 || word.length - at <= term.word.length + 1;
    if (needle.length === 3) return isAtEdge && word.length > 5 ? 0.25 : 0;
    return isAtEdge ? SURE : 0.3;
  }

  /** Whether a word is this term and another run together, as `realip` is for "real IP". */
  private joinsTerms(word: string, at: number, term: Term): boolean {
    return at === 0
      ? word.startsWith(term.word) && this.stems.has(stemOf(word.slice(term.word.length)))
      : this.words.has(word.slice(0, at)) && stemOf(word.slice(at)) === term.stem;
  }
}

function lettersAt(text: string, at: number): number {
  return (text.charCodeAt(at) << 14) ^ text.charCodeAt(at + 1);
}

let scratch = new Uint16Array(0);

/** The text's code units and then a zero, until the next call. A typed array reads several times faster than a string. */
function codesOf(text: string): Uint16Array {
  if (scratch.length < text.length + 2) scratch = new Uint16Array(Math.max(2 ** 16, text.length * 2));
  if (text.length > 200) Buffer.from(scratch.buffer).write(text, "utf16le");
  else for (let at = 0; at < text.length; at++) scratch[at] = text.charCodeAt(at);
  scratch[text.length] = 0;
  return scratch;
}

function slotOf(table: Int32Array, first: number, second: number): number {
  const mask = table.length / 3 - 1;
  for (let entry = (first ^ (first >>> 15)) & mask; ; entry = (entry + 1) & mask) {
    const slot = entry * 3;
    if (table[slot + 2] === 0 || (table[slot] === first && table[slot + 1] === second)) return slot;
  }
}

function continuesWith(text: string, at: number, rest: string): boolean {
  const start = text[at] === "_" || text[at] === "-" ? at + 1 : at;
  return text.slice(start, start + rest.length).toLowerCase() === rest;
}
