// Zoekt's query language (query/parse.go). Nothing that a user wrote reaches it except through `escapeRe2`, inside
// quotes. A filter is only ever weaker than what it stands for, and `undefined` requires nothing.
import {
  allOf,
  asciiNeedles,
  mapNeedles,
  type Needle,
  type Needles,
  NO_NEEDLES,
  rarestAlternatives,
} from "@dowse/engine";
import type { Regex } from "@dowse/regex";
import { escapeRe2, toRe2 } from "./re2.ts";
import { type Omission, SENTENCES } from "./unindexed.ts";

/** Letters whose other forms are in everyday use, or which are too rare to be worth looking up. */
const IRREGULAR = /[μσβθφπκρειṡꙋ\u0390\u1fd3\u03b0\u1fe3\ufb05\ufb06]/iu;
/** The long s and old Cyrillic. They are rare, and the letters that they equal are too common to leave out. */
const ARCHAIC = /[ſ\u1c80-\u1c87]/u;
const HAS_ARCHAIC_FORM = new RegExp(ARCHAIC, "iu");
/** Each costs a few look-ups, and a needle with so many is long enough to be cut. */
const MAX_ARCHAIC = 6;
/** Past the Kelvin and Angstrom signs, a letter has only an upper and a lower case. */
const LAST_THIRD_FORM = 0x212b;

let alphabet: string | undefined;

export type Filter = string | undefined;

const MAX_NEEDLE = 200;
/** Go reads each byte that is not UTF-8 as U+FFFD. A class keeps Zoekt from looking that up in its index. */
const NOT_UTF8 = atom("content", "[\\x{fffd}\\x{fffe}]");
/** To Zoekt, a file whose lines end in CR is one line. */
const LONE_CR = atom("content", "\\r[^\\n]|\\r\\z");

/** The first branch of each repository, or all of one that was not indexed from git and so has none. */
export const MAIN_BRANCH: string = "(branch:HEAD or -( type:repo branch:HEAD ))";

export function and(...filters: Filter[]): Filter {
  const given = filters.filter((filter) => filter !== undefined);
  // Without the space, Zoekt would read the bracket as part of a regex.
  return given.length > 1 ? `( ${given.join(" ")} )` : given[0];
}

export function or(...filters: Filter[]): Filter {
  if (filters.includes(undefined)) return undefined;
  return filters.length > 1 ? `( ${filters.join(" or ")} )` : filters[0];
}

/**
 * Files that may hold this text in UTF-8, or among invalid bytes that could be Latin-1, so that the answer can name
 * them. For other scripts no ASCII is left to look up, and Zoekt would have to read every file.
 */
export function holding(needles: Needles): Filter {
  if ("all" in needles) {
    const selective = needles.all.filter((part) => !isShort(part));
    return and(...(selective.length > 0 ? selective : needles.all).map(holding));
  }
  if ("any" in needles) return or(...needles.any.map(holding));
  const inUtf8 = spelled(mapNeedles(needles, findable), "content");
  const canBeLatin1 = [...needles.text].every((one) =>
    (needles.ignoreCase ? /[\0-\xff]/iu : /[\0-\xff]/).test(one),
  );
  if (!canBeLatin1 || !/[^\0-\x7f]/.test(needles.text)) return inUtf8;
  const ascii = mapNeedles(asciiNeedles(needles), (run) => (isShort(run) ? NO_NEEDLES : findable(run)));
  return or(inUtf8, and(spelled(ascii, "content"), NOT_UTF8));
}

/** Too short for Zoekt's index, so it would have to read files to look for it. */
function isShort(needles: Needles): boolean {
  return "text" in needles && needles.text.length < 3;
}

/** Files that may match. Zoekt has to read a file to tell, so this costs it far more than `holding`. */
export function matching(regex: Regex): Filter {
  const source = toRe2(regex);
  return source && or(atom("content", unsimplified(source)), NOT_UTF8, LONE_CR);
}

/** Files in which Zoekt's ctags saw a definition with this text in its name. It may miss some. */
export function defining(needles: Needles): Filter {
  const names = rarestAlternatives(needles)?.map(({ text }) => [...text].slice(0, MAX_NEEDLE).join(""));
  return names && or(...names.map((name) => atom("sym", unsimplified(`(?i:${escapeRe2(name)})`))));
}

export function pathHolding(needle: Needle): Filter {
  return spelled(findable(needle), "file");
}

export function unindexed(omission: Omission): Filter {
  return atom("content", escapeRe2(SENTENCES[omission]));
}

/** `pattern` is RE2, from the user's own config. */
export function repositoriesMatching(pattern: string | undefined): Filter {
  return pattern && atom("repo", pattern);
}

export function repositories(names: readonly string[]): Filter {
  return atom("repo", `\\A(?:${names.map(escapeRe2).join("|")})\\z`);
}

export function repositoriesUnder(folder: string): Filter {
  return atom("repo", `\\A${escapeRe2(`${folder}/`)}`);
}

export function files(names: readonly string[]): Filter {
  return atom("file", `\\A(?:${names.map(escapeRe2).join("|")})\\z`);
}

/** The file of this name, or the files in the folder. */
export function filesAt(name: string): Filter {
  return name === "" ? undefined : atom("file", `\\A${escapeRe2(name)}(?:/|\\z)`);
}

/** Files whose own name may match the last part of one of these globs, in any case. */
export function filesNamed(globs: readonly string[]): Filter {
  const endings = globs.map(endingOf);
  if (endings.includes(undefined)) return undefined;
  return atom("file", `(?i:(?:\\A|/)(?:${[...new Set(endings)].join("|")})\\z)`);
}

/** Files whose name ends in none of these, in any case. */
export function filesWithout(extensions: readonly string[]): Filter {
  return `-${atom("file", `(?i:\\.(?:${extensions.map(escapeRe2).join("|")})\\z)`)}`;
}

function endingOf(glob: string): string | undefined {
  const name = glob.slice(glob.lastIndexOf("/") + 1);
  const isPlain = /^(?:[\w.*?+-]|\[[!^]?[\w-]+\]|\{[\w*-]*(?:\.[\w*-]+)*(?:,[\w.*-]*)+\})+$/.test(name);
  if (!isPlain || name.includes("**")) return undefined;
  const parts: Record<string, string> = { "{": "(?:", "}": ")", ",": "|", ".": "\\.", "+": "\\+" };
  return name.replace(/\[.*?\]|[^\w-]/g, (found) => parts[found] ?? "[^/]*");
}

/** The parts of a needle that Zoekt is sure to find. */
function findable({ text, ignoreCase = false }: Needle): Needles {
  const start = [...text].slice(0, MAX_NEEDLE).join("");
  const pieces = ignoreCase ? splitAtIrregular(start) : [start];
  return allOf(pieces.filter(Boolean).map((piece) => ({ text: piece, ignoreCase })));
}

function spelled(needles: Needles, field: string): Filter {
  if ("all" in needles) return and(...needles.all.map((part) => spelled(part, field)));
  if ("any" in needles) return or(...needles.any.map((part) => spelled(part, field)));
  if (!needles.ignoreCase) return atom(field, escapeRe2(needles.text));
  const characters = [...needles.text].map(escapeRe2);
  // Short text goes to Zoekt's regex engine, which misses a case that has another length in bytes, except in a class.
  const source = characters.map((one) => (characters.length < 3 ? `[${one}\\x{fffe}]` : one)).join("");
  const archaic = archaicTrigrams(needles.text).map((trigram) => atom(field, escapeRe2(trigram)));
  return or(atom(field, unsimplified(`(?i:${source})`)), ...archaic);
}

/** Zoekt turns a pattern that is one literal into a substring, and forgets that it ignored case. */
function unsimplified(source: string): string {
  return `(?:${source})+`;
}

function atom(field: string, pattern: string): string {
  return `${field}:"${pattern.replace(/["\\]/g, "\\$&")}"`;
}

// To ignore case, Zoekt's index compares lower case (caseFoldingEqualsRunes in index/bits.go). That tells apart some
// letters which are equal locally, such as s and the long s.

/** Pieces of `text` that Zoekt finds in any case, with the help of `archaicTrigrams`. */
function splitAtIrregular(text: string): string[] {
  let archaic = 0;
  const kept = [...text].filter((one) => (HAS_ARCHAIC_FORM.test(one) ? ++archaic : archaic) <= MAX_ARCHAIC);
  return kept.join("").split(IRREGULAR);
}

/** Text that equals this but for case, and has an archaic letter, holds one of these exactly. */
function archaicTrigrams(text: string): string[] {
  const characters = [...text];
  if (characters.length < 3) return [];
  const trigrams = characters.flatMap((character, at) => {
    if (!HAS_ARCHAIC_FORM.test(character)) return [];
    const start = Math.min(at, characters.length - 3);
    return characters
      .slice(start, start + 3)
      .map((one, offset) => formsOf(one).filter((form) => start + offset !== at || ARCHAIC.test(form)))
      .reduce((heads, forms) => heads.flatMap((head) => forms.map((form) => head + form)));
  });
  return [...new Set(trigrams)];
}

function formsOf(character: string): string[] {
  alphabet ??= String.fromCharCode(...Array(LAST_THIRD_FORM + 1).keys());
  const same = new RegExp(`\\u{${character.codePointAt(0)?.toString(16)}}`, "giu");
  return [
    ...new Set(`${character}${character.toLowerCase()}${character.toUpperCase()}${alphabet}`.match(same)),
  ];
}
