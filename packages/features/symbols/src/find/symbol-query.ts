import type { Needles, SymbolFact } from "@dowse/engine";
import { mayHold, probeFor, type Sketch } from "@dowse/index/facts";
import { dottedName, holdsAll, needlesOf, patternOf, runsOf, wordsOf } from "../names.ts";

export type Matched = "exact" | "prefix" | "substring" | "name" | "name and doc" | "doc";

interface Fit {
  /** Lower is better. */
  rank: number;
  matched: Matched;
}

/** What a caller's `name` asks for, with the cheap tests that rule files out first. */
export interface SymbolQuery {
  /** The run of word characters that ends a name; empty for a phrase. */
  name: string;
  needles: Needles;
  worthParsing(text: string): boolean;
  mayDefine?: ((sketch: Sketch) => boolean) | undefined;
  /** Matches every name that fits, both alone and where it is written. Absent if the doc comment counts too. */
  names?: RegExp | undefined;
  fit(symbol: SymbolFact): Fit | undefined;
}

const EXACT: Fit = { rank: 0, matched: "exact" };
const OTHER_CASE: Fit = { rank: 1, matched: "exact" };
const PREFIX: Fit = { rank: 2, matched: "prefix" };
const SUBSTRING: Fit = { rank: 3, matched: "substring" };
/** The best rank of a name that is not the one asked for. */
export const LOOSE_RANK: number = PREFIX.rank;
const FILLERS = new Set("a an and by for from in of on or that the to with".split(" "));
const MAX_WORDS = 32;

export function symbolQuery(written: string, options: { exact: boolean; matchCase: boolean }): SymbolQuery {
  const text = written.trim();
  const isPhrase = !options.exact && /\s/.test(text) && wordsOf(text).length > 0;
  return isPhrase ? phraseQuery(text) : nameQuery(text, options);
}

function nameQuery(text: string, { exact, matchCase }: { exact: boolean; matchCase: boolean }): SymbolQuery {
  const dotted = dottedName(text);
  const dot = dotted.lastIndexOf(".");
  const [owner, member] = [dotted.slice(0, Math.max(0, dot)), dotted.slice(dot + 1)];
  const runs = runsOf(dotted).slice(0, MAX_WORDS);
  const probes = [text, member].map((name) => probeFor(name, exact));

  const fitterOf = (wanted: string): ((name: string) => Fit | undefined) => {
    const folded = matchCase ? wanted : wanted.toLowerCase();
    return (name) => {
      if (name === wanted) return EXACT;
      if (name.length < wanted.length) return undefined;
      const own = matchCase ? name : name.toLowerCase();
      if (own === folded) return OTHER_CASE;
      const at = exact ? -1 : own.indexOf(folded);
      return at === -1 ? undefined : at === 0 ? PREFIX : SUBSTRING;
    };
  };
  // A heading or a selector may itself hold what looks like a qualifier.
  const [fitWhole, fitMember] = [fitterOf(text), fitterOf(member)];
  const fold = (name: string): string => (matchCase ? name : name.toLowerCase());
  const isOwned = ({ container = "" }: SymbolFact): boolean =>
    owner === "" || fold(`.${container}`).endsWith(fold(`.${owner}`));
  return {
    name: runs.at(-1) ?? "",
    needles: needlesOf(runs, !matchCase),
    worthParsing: holdsAll(runs, !matchCase, exact),
    mayDefine: (sketch) => probes.some((probe) => mayHold(sketch, probe)),
    names: runs.length > 0 ? patternOf(runs.at(-1) as string, !matchCase, exact) : undefined,
    fit(symbol) {
      const whole = fitWhole(symbol.name);
      if (whole || member === text) return whole;
      const fit = fitMember(symbol.name);
      return fit && isOwned(symbol) ? fit : undefined;
    },
  };
}

/** Every word must start a word of the name, of its container or of its doc comment. */
function phraseQuery(text: string): SymbolQuery {
  const all = wordsOf(text);
  const telling = all.filter((word) => !FILLERS.has(word));
  const stems = [...new Set((telling.length > 0 ? telling : all).map(stemOf))].slice(0, MAX_WORDS);
  const holds = (words: readonly string[], stem: string): boolean =>
    words.some((word) => word.startsWith(stem));
  const mentionsAll = holdsAll(stems, true);
  return {
    name: "",
    needles: needlesOf(stems, true),
    worthParsing: mentionsAll,
    fit({ name, container = "", doc = "" }) {
      if (!mentionsAll(`${name} ${container} ${doc}`)) return undefined;
      const own = wordsOf(name);
      const notInName = stems.filter((stem) => !holds(own, stem));
      const notInId = notInName.filter((stem) => !holds(wordsOf(container), stem));
      if (!notInId.every((stem) => holds(wordsOf(doc), stem))) return undefined;
      const isNamed = notInName.length < stems.length;
      // Otherwise every member of a class would match along with it.
      if (!isNamed && notInId.length === 0) return undefined;
      const spare = own.filter((word) => !stems.some((stem) => word.startsWith(stem))).length;
      return {
        rank: notInId.length * 1_000 + notInName.length * 20 + Math.min(spare, 19),
        matched: notInId.length === 0 ? "name" : isNamed ? "name and doc" : "doc",
      };
    },
  };
}

/** A prefix of the word, so that a text filter can look for it: "parsing" finds `parse` and `parser`. */
function stemOf(word: string): string {
  return word.replace(/(?<=.{4})(?:ing|ies|ed|es|e|y)$|(?<=.{2}[^s])s$/, "");
}
