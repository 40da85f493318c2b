// Finds what a text repeats of a question word for word: its identifiers, and runs of its words, such as an error
// message or a pasted line of code. Pure.
import { addTo } from "@dowse/base";
import { SAME_WORD, type TermHit } from "./scanner.ts";
import type { PartCounts } from "./terms.ts";
import type { Wording } from "./wording.ts";

export interface NameHit {
  /** An index into the wording's names. */
  name: number;
  line: number;
  /** The line looks like its definition. Only a parse can tell for sure. */
  defines: boolean;
}

/** Two terms that follow each other, here as in the question. */
export interface PairHit {
  pair: number;
  line: number;
  /** The terms of the whole run that ends here. */
  run: number;
}

/** Up to two stop words may lie between a pair. */
const PAIR_REACH = 3;

const INTRODUCER =
  "\\b(?:class|struct|enum|union|interface|trait|type|module|def|define|fn|fun|func|function|const|let|var|val)\\*? ";
const NOT_A_VARIABLE = "(?! [*\\w]+[;,)=])";
const BODY = "(?:<[^>\\n]*>)?\\([^;{}]{0,400}\\)[^;{}()\\n]{0,80}\\s\\{";
const DEFINITION = new RegExp(`(?<=${INTRODUCER})\\w+\\b${NOT_A_VARIABLE}|(?<=[ \\t*&\\n])\\w+${BODY}`, "y");

/** Matches a line that probably defines this name, in any language and casing. */
export function definitionPattern(written: string): RegExp {
  const name = (written.match(/[\p{L}\p{N}_]+/gu)?.at(-1) ?? "").replaceAll("_", "_?");
  return new RegExp(`${INTRODUCER}${name}\\b${NOT_A_VARIABLE}|[ \\t*&\\n]${name}${BODY}`, "i");
}

export class Quotes {
  /** By pair, how often each part of the question has it. */
  readonly pairs: PartCounts[] = [];
  readonly nameIndexes: ReadonlyMap<string, number>;
  private readonly namePattern: RegExp | undefined;
  private readonly termCount: number;
  /** By two terms, one more than their pair's index. */
  private readonly pairOf: Int32Array;
  /** By pair, where it ends in the question, counting terms. */
  private readonly places = new Map<number, number[]>();

  constructor({ names, terms, lines }: Wording) {
    this.nameIndexes = new Map(names.map(({ text }, index) => [text, index]));
    // Names are letters, digits and underscores, so there is nothing to escape.
    const alternatives = names.map(({ text }) => text).join("|");
    this.namePattern = alternatives ? new RegExp(`\\b(?:${alternatives})\\b`, "g") : undefined;
    this.termCount = terms.length;
    this.pairOf = new Int32Array(terms.length ** 2);
    let place = 0;
    for (const line of lines) {
      for (const [index, term] of line.terms.entries()) {
        place++;
        const before = line.terms[index - 1];
        if (before === undefined || before === term) continue;
        const key = before * terms.length + term;
        this.pairOf[key] ||= this.pairs.push({ title: 0, prose: 0, code: 0 });
        const pair = (this.pairOf[key] as number) - 1;
        // A log that repeats a line a thousand times must not make each hit cost a thousand steps.
        if ((this.pairs[pair] as PartCounts)[line.part]++ < 4) addTo(this.places, pair, place);
      }
    }
  }

  mentionsIn(text: string): NameHit[] {
    if (!this.namePattern) return [];
    const mentions: NameHit[] = [];
    let [line, lineEnd] = [1, text.indexOf("\n")];
    for (const { 0: name, index } of text.matchAll(this.namePattern)) {
      for (; lineEnd >= 0 && lineEnd < index; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
      DEFINITION.lastIndex = index;
      mentions.push({ name: this.nameIndexes.get(name) as number, line, defines: DEFINITION.test(text) });
    }
    return mentions;
  }

  pairingsIn(hits: readonly TermHit[]): PairHit[] {
    const pairings: PairHit[] = [];
    let last: TermHit | undefined;
    /** By place in the question, the length of the run that ended there at the last hit. */
    let runs: Map<number, number> | undefined;
    for (const hit of hits) {
      if (hit.strength < SAME_WORD || hit.position === last?.position) continue;
      const isNear = last !== undefined && hit.position - last.position <= PAIR_REACH;
      const pair = last && isNear ? (this.pairOf[last.term * this.termCount + hit.term] as number) - 1 : -1;
      const earlier = runs;
      runs = undefined;
      last = hit;
      if (pair < 0) continue;
      runs = new Map(this.places.get(pair)?.map((place) => [place, (earlier?.get(place - 1) ?? 1) + 1]));
      pairings.push({ pair, line: hit.line, run: Math.max(...runs.values()) });
    }
    return pairings;
  }
}
