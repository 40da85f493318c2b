import type { Chain } from "@dowse/engine";
import { Tokens } from "./tokens.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** Stands for a type that has no name, until the symbol that it is written in is known. */
export const IN_PLACE = "{}";

const MAX_TYPE_LENGTH = 400;
const MAX_ALTERNATIVES = 6;
const COMMENT = /\/\*[\s\S]*?\*\/|\s\/\/.*/g;
const LEADING = new Set([":", "->", "&", "&&", "*", "|", "?", "..."]);
const TRAILING = new Set(["?", "!", "*", "&", "&&"]);

/** The chain of a value of the type written as `text`, such as `Cart ! *` for `readonly Cart[] | null`. */
export function typeChain(text: string, words: Vocabulary): Chain {
  const { inPlaceType } = words.syntax;
  const body = inPlaceType ? text.search(new RegExp(`(?<=^[^{(]*\\b${inPlaceType})\\s*\\{`)) : -1;
  const head = (body < 0 ? text : text.slice(0, body)).replace(COMMENT, "");
  if (head.length > MAX_TYPE_LENGTH) return "?";
  // Quotes mark a forward reference in Python. A lifetime or an annotation says nothing about members.
  const unquoted = words.syntax.lifetimes ? head : head.replace(/(["'])([^"']*)\1/g, "$2");
  const bare = unquoted.replace(/'\w+\s*,?|@\w+/g, "");
  const tokens = new Tokens(bare, words);
  return readUnion(tokens, split(tokens, 0, tokens.texts.length - 1, "|"), words);
}

/** One of several values. `undefined` stands for null and its like, which have no members to choose from. */
export function eitherChain(alternatives: Iterable<Chain | undefined>): Chain | undefined {
  const distinct = [...new Set(alternatives)].filter((chain) => chain !== undefined);
  if (distinct.length <= 1) return distinct[0];
  const isVague = distinct.length > MAX_ALTERNATIVES || distinct.includes("?") || distinct.includes("#");
  const chain = `( ${distinct.join(" | ")} )`;
  return isVague || chain.length > MAX_TYPE_LENGTH ? "?" : chain;
}

export function tupleOf(places: readonly Chain[]): Chain {
  return `( ${places.join(" | ")} ) ,`;
}

export function resultsOf(results: readonly Chain[]): Chain {
  return results.length > 1 ? `( ${results.join(" | ")} ) ;` : (results[0] ?? "?");
}

type TokenRange = [first: number, last: number];

function readUnion(tokens: Tokens, members: TokenRange[], words: Vocabulary): Chain {
  // `A & B` has the members of either, which is all that a chain says of a union too.
  const chains = members
    .flatMap((range) => (words.syntax.intersections ? split(tokens, ...range, "&") : [range]))
    .filter(([first, last]) => first < last || (first === last && !isBlank(tokens.text(first), words)))
    .map((range) => readType(tokens, range, words));
  return eitherChain(chains) ?? "?";
}

function isBlank(token: string, words: Vocabulary): boolean {
  return words.nulls.has(token) || LEADING.has(token);
}

function readType(tokens: Tokens, [first, last]: TokenRange, words: Vocabulary): Chain {
  while (first < last && (LEADING.has(tokens.text(first)) || words.transparent.has(tokens.text(first))))
    first++;
  const result = resultStart(tokens, first, words);
  if (result > 0) return result <= last ? wrapped(readType(tokens, [result, last], words), "=>") : "?";
  if (tokens.text(first + 1) === "is" && tokens.text(first) !== "this")
    return wrapped(readType(tokens, [first + 2, last], words), "is");
  while (first < last && TRAILING.has(tokens.text(last))) last--;
  const inner = (from: number, to: number): Chain => readUnion(tokens, split(tokens, from, to, "|"), words);
  const mate = tokens.mate(first);
  const tuple = (places: TokenRange[]): Chain => tupleOf(places.map((place) => inner(...place)));
  if (tokens.text(first) === "(" && mate === last) {
    const places = split(tokens, first + 1, last - 1, ",");
    return places.length > 1 && words.tuples.has("(") ? tuple(places) : inner(first + 1, last - 1);
  }
  if (tokens.text(first) === "[" && mate > 0) {
    if (words.tuples.has("[")) {
      const places = split(tokens, first + 1, mate - 1, ",");
      const isFixed = places.every(([start]) => tokens.text(start) !== "...");
      if (mate === last) return isFixed ? tuple(places) : collectionOf("?");
    } else if (mate < last) return collectionOf(inner(mate + 1, last));
    else return collectionOf(inner(first + 1, split(tokens, first + 1, last - 1, ";")[0]?.[1] ?? last));
  }
  if (tokens.text(first) === "{" && mate === last && words.syntax.recordType)
    return readRecord(tokens, first, words);
  if (tokens.text(last) === "]" && tokens.mate(last) === last - 1)
    return collectionOf(inner(first, last - 2));
  // `typeof a.b` stands for that value itself, not for an instance of it.
  const isQuery = first < last && tokens.text(first) === "typeof";
  if (isQuery) first++;
  if (!tokens.isName[first]) return "?";

  let end = first;
  let chain = tokens.text(first);
  for (; end + 2 <= last && words.members.has(tokens.text(end + 1)) && tokens.isName[end + 2]; end += 2)
    chain += ` .${tokens.text(end + 2)}`;
  if (isQuery) return end === last ? chain : "?";
  const name = tokens.text(end);
  if (words.unknownTypes.has(name) || (end === last && words.functionTypes.has(name))) return "?";
  if (name === words.syntax.inPlaceType) return IN_PLACE;
  if (end === last) {
    // Python's may be written `typing.Self`.
    if (words.self.has(name)) return "this";
    return words.keywords.has(chain) || words.softKeywords.has(chain) ? "#" : `${chain} !`;
  }
  const opener = tokens.text(end + 1);
  if (opener === "{") return words.keywords.has(name) ? "?" : `${chain} !`;
  const closer = opener === "<" ? tokens.angleMate(end + 1) : opener === "[" ? tokens.mate(end + 1) : -1;
  if (closer < 0) return "?";
  if (opener === "[" && words.syntax.indexedTypes) {
    if (last !== end + 3 || !tokens.isName[end + 2]) return "?";
    return `${chain} ! ${tokens.text(end + 2) === "number" ? "[]" : `.${tokens.text(end + 2)}`}`;
  }
  // Go writes the element type after the brackets: `map[string]Cart`.
  if (closer < last)
    return opener === "[" && words.holdsLast.has(name) ? collectionOf(inner(closer + 1, last)) : "?";
  const own = words.redeclared.has(name) ? undefined : words.own.get(tokens.text(first));
  // What is imported may be the project's own type, or the standard one passed on.
  if (own && takesArguments(name, words)) return own === "declared" ? `${chain} <> !` : "?";
  const typeArguments = split(tokens, end + 2, last - 1, ",");
  const argument = (index: number): Chain => inner(...(typeArguments.at(index) as TokenRange));
  if (words.transparentTypes.has(name))
    return readUnion(
      tokens,
      typeArguments.flatMap((range) => split(tokens, ...range, "|")),
      words,
    );
  // `tuple[Cart, ...]` has any number of one type, and `*Ts` stands for any number of places.
  if (words.tuples.has(name)) {
    if (tokens.text(last - 1) === "...") return collectionOf(argument(0));
    const isOpen = typeArguments.some(([start]) => ["*", "Unpack"].includes(tokens.text(start)));
    return isOpen ? collectionOf("?") : tuple(typeArguments);
  }
  if (name === words.syntax.recordType) return recordOf([["*", argument(-1)]]);
  if (words.functionTypes.has(name)) return wrapped(argument(-1), "=>");
  if (words.mappings.has(name) && typeArguments.length === 2) return `( ${argument(0)} | ${argument(1)} ) :`;
  if (words.holdsFirst.has(name)) return collectionOf(argument(0));
  if (words.holdsLast.has(name)) return collectionOf(argument(-1));
  // With only lifetimes or built-in types for arguments, it holds nothing of the project's.
  const isPlain = typeArguments.every(([from, to], index) => from > to || argument(index) === "#");
  return isPlain ? `${chain} !` : `${chain} <> !`;
}

/** Whether the lists say what a type of this name does with its arguments. */
function takesArguments(name: string, words: Vocabulary): boolean {
  const { transparentTypes, tuples, mappings, functionTypes, holdsFirst, holdsLast, syntax } = words;
  return (
    name === syntax.recordType ||
    [transparentTypes, tuples, mappings, functionTypes, holdsFirst, holdsLast].some((list) => list.has(name))
  );
}

/** Where the result's type starts, if the type at `first` is a function's. Otherwise -1. */
function resultStart(tokens: Tokens, first: number, words: Vocabulary): number {
  const isNamed = words.functionTypes.has(tokens.text(first));
  const opener = isNamed ? first + 1 : first;
  const closer = tokens.text(opener) === "(" ? tokens.mate(opener) : -1;
  if (closer < 0) return -1;
  if (isNamed) return closer + 1;
  return tokens.text(closer + 1) === "=>" ? closer + 2 : -1;
}

/** `{ a: A; b?: B }` or `{ [key: string]: A }`. A line end may stand for the semicolon. */
function readRecord(tokens: Tokens, opener: number, words: Vocabulary): Chain {
  const closer = tokens.mate(opener);
  const heads: { name: string; start: number; colon: number }[] = [];
  for (
    let at = opener + 1;
    at < closer;
    at = tokens.text(at) === "<" ? Math.max(at, tokens.angleMate(at)) + 1 : tokens.after(at)
  ) {
    if (!["{", ";", ","].includes(tokens.text(at - 1)) && !tokens.startsLine(at)) continue;
    const key = words.transparent.has(tokens.text(at)) && tokens.isName[at + 1] ? at + 1 : at;
    const next = tokens.after(key) + Number(tokens.text(tokens.after(key)) === "?");
    const isIndex = tokens.text(key) === "[" && tokens.text(key + 2) === ":";
    if (tokens.isName[key] || tokens.text(key) === "[")
      heads.push({ name: isIndex ? "*" : tokens.text(key), start: at, colon: next });
  }
  return recordOf(
    heads.map(({ name, colon }, index) => {
      const end = (heads[index + 1]?.start ?? closer) - 1;
      const last = [";", ","].includes(tokens.text(end)) ? end - 1 : end;
      const isTyped = tokens.text(colon) === ":" && name !== "[";
      return [name, isTyped ? readUnion(tokens, split(tokens, colon + 1, last, "|"), words) : "?"];
    }),
  );
}

function recordOf(all: readonly [name: string, type: Chain][]): Chain {
  // A member of unknown type need only be listed to tell it from all the others.
  const members = all.some(([name]) => name === "*") ? all : all.filter(([, type]) => type !== "?");
  if (members.every(([, type]) => type === "?")) return "?";
  return `( ${members.map(([, type]) => type).join(" | ")} ) {${members.map(([name]) => name).join(",")}}`;
}

function wrapped(chain: Chain, step: string): Chain {
  return chain === "?" ? chain : `${chain} ${step}`;
}

function collectionOf(element: Chain): Chain {
  return `${element} *`;
}

/** The ranges between the separators that lie outside all brackets. */
function split(tokens: Tokens, first: number, last: number, separator: string): TokenRange[] {
  const ranges: TokenRange[] = [];
  let start = first;
  for (let at = first; at <= last; at++) {
    if (tokens.text(at) === separator) {
      ranges.push([start, at - 1]);
      start = at + 1;
    } else {
      at = Math.max(at, tokens.text(at) === "<" ? tokens.angleMate(at) : tokens.mate(at));
    }
  }
  return [...ranges, [start, last]];
}
