import type { PatternReader } from "./reader.ts";
import { type CharSet, single } from "./syntax.ts";

/** Pairs of first and last characters. */
const ASCII_CLASSES: Record<string, string> = {
  alnum: "09AZaz",
  alpha: "AZaz",
  ascii: "\x00\x7f",
  blank: "\t\t  ",
  cntrl: "\x00\x1f\x7f\x7f",
  digit: "09",
  graph: "!~",
  lower: "az",
  print: " ~",
  punct: "!/:@[`{~",
  space: "\t\r  ",
  upper: "AZ",
  word: "09AZ__az",
  xdigit: "09AFaf",
};
const POSIX_CLASS = new RegExp(`\\[:(\\^?)(${Object.keys(ASCII_CLASSES).join("|")}):\\]`, "y");
const NAMED = { d: "digit", s: "space", w: "word" } as const;
const CONTROLS: Record<string, number> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13 };

/** Parses what follows `[`. */
export function parseBracket(reader: PatternReader): CharSet {
  return reader.nested(() => {
    const opening = reader.position - 1;
    reader.skipSpace();
    const negated = reader.take("^");
    let set = parseUnion(reader, opening, true);
    while (!reader.take("]")) {
      reader.deepen();
      const operator = reader.next() + reader.next();
      const right = parseUnion(reader, opening, false);
      if (operator === "&&") set = { type: "both", left: set, right };
      else if (operator === "--") set = without(set, right);
      else set = { type: "union", items: [without(set, right), without(right, set)] };
    }
    return negate(set, negated);
  });
}

function parseUnion(reader: PatternReader, opening: number, first: boolean): CharSet {
  const items: CharSet[] = [];
  while (first && reader.take("-")) items.push(single(0x2d));
  if (first && items.length === 0 && reader.take("]")) items.push(single(0x5d));
  for (reader.skipSpace(); !["]", "&&", "--", "~~"].some((end) => reader.sees(end)); reader.skipSpace()) {
    if (reader.done) reader.fail("[ is never closed", opening);
    const posix = reader.takeMatch(POSIX_CLASS);
    if (posix) items.push(negate(asciiClass(posix[2] as string), posix[1] === "^"));
    else if (reader.take("[")) items.push(parseBracket(reader));
    else items.push(parseRange(reader));
  }
  return { type: "union", items };
}

function parseRange(reader: PatternReader): CharSet {
  const start = reader.position;
  const from = parseCharacter(reader);
  if (!reader.takeMatch(/-(?![\]-]|$)/y)) return typeof from === "number" ? single(from) : from;
  const to = parseCharacter(reader);
  if (typeof from !== "number" || typeof to !== "number" || to < from)
    reader.fail("the range is not valid", start);
  return { type: "range", from, to };
}

/** One character or one escape: a code point, or the set that an escape such as `\d` names. */
export function parseCharacter(reader: PatternReader): number | CharSet {
  const value = reader.take("\\") ? parseEscape(reader) : (reader.next().codePointAt(0) as number);
  if (typeof value === "number") reader.written += String.fromCodePoint(value);
  return value;
}

function parseEscape(reader: PatternReader): number | CharSet {
  const start = reader.position - 1;
  const hex = reader.takeMatch(
    /[xuU]\{([\da-fA-F]{1,8})\}|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})/y,
  );
  if (hex) {
    const codePoint = Number.parseInt(hex.slice(1).join(""), 16);
    const isCharacter = codePoint <= 0x10ffff && (codePoint < 0xd800 || codePoint > 0xdfff);
    return isCharacter ? codePoint : reader.fail("that is not a Unicode character", start);
  }
  const property = reader.takeMatch(/([pP])(?:\{([^}]*)\}|([A-Za-z]))/y);
  if (property) {
    const written = property[2] ?? (property[3] as string);
    const name = propertyName(written) ?? reader.fail(`${written} is not a known Unicode property`, start);
    return negate({ type: "property", name }, (property[1] === "P") !== written.includes("!="));
  }
  const letter = reader.next();
  const name = NAMED[letter.toLowerCase() as keyof typeof NAMED];
  if (name && letter <= "z")
    return negate(reader.flags.u ? { type: "named", name } : asciiClass(name), letter <= "Z");
  if (/[^\da-zA-Z<>\u0080-\u{10ffff}]/u.test(letter)) return letter.charCodeAt(0);
  return CONTROLS[letter] ?? reader.fail(`\\${letter} is not a known escape`, start);
}

/** ripgrep reads property names loosely, and JavaScript does not. */
function propertyName(written: string): string | undefined {
  const [key, value = key] = written.split(/!?=|:/) as [string, string?];
  const titled = value
    .trim()
    .split(/[ _-]+/)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase())
    .join("_");
  const script = /^(scx|script.?extensions)$/i.test(key) ? "Script_Extensions" : "Script";
  return [value, titled, value.toUpperCase(), `${script}=${titled}`].find((name) => {
    try {
      return /^[\w=]+$/.test(name) && new RegExp(`\\p{${name}}`, "u");
    } catch {
      return false;
    }
  });
}

function asciiClass(name: string): CharSet {
  const pairs = (ASCII_CLASSES[name] as string).match(/../gs) as string[];
  return {
    type: "union",
    items: pairs.map((pair) => ({ type: "range", from: pair.charCodeAt(0), to: pair.charCodeAt(1) })),
  };
}

function negate(set: CharSet, negated: boolean): CharSet {
  return negated ? { type: "not", set } : set;
}

function without(left: CharSet, right: CharSet): CharSet {
  return { type: "both", left, right: { type: "not", set: right } };
}
