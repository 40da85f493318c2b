// Writes a regex of our dialect for Go's engine, which has no look-around and whose \w, \d and \b know only ASCII.
// Invariant: it matches every UTF-8 file that the original does, with LF or CRLF and with or without a byte-order
// mark. It may match more, since dowse matches each file again itself.
import type { CharSet, Regex, RegexNode } from "@dowse/regex";

const MAX_LENGTH = 8_000;
/** Go refuses counts whose product, through nesting, is over 1,000. */
const MAX_COUNT = 200;
const ASCII = Array.from({ length: 128 }, (_, codePoint) => codePoint);
const BEYOND_ASCII = "\\x{80}-\\x{10ffff}";
const NAMED = { word: /\w/, digit: /\d/, space: /\s/ };
/** The Kelvin sign and the long s. */
const FOREIGN_CASES: Record<string, number> = { k: 0x212a, s: 0x17f };

/** Every character but letters and digits is written as its number, so that none can be taken for syntax. */
export function escapeRe2(text: string): string {
  return text.replace(/[^a-zA-Z\d_]/gu, (character) => `\\x{${character.codePointAt(0)?.toString(16)}}`);
}

/** `undefined` if it would rule out no more files than the regex's required text does. */
export function toRe2({ root, matchesEmpty, query: { multiline } }: Regex): string | undefined {
  if (matchesEmpty || flatten(root).every(({ type }) => type === "literal")) return undefined;

  const write = (node: RegexNode, place: RegexPosition): string => {
    switch (node.type) {
      case "literal":
        if (!node.fold && node.codePoint !== 10) return escapeRe2(String.fromCodePoint(node.codePoint));
        return bracket({ type: "range", from: node.codePoint, to: node.codePoint }, node.fold, multiline);
      case "class":
        return bracket(node.set, node.fold, multiline);
      case "anchor":
        return anchor(node.kind, place);
      case "look":
        return "";
      case "backreference":
        return multiline ? "(?s:.*)" : ".*";
      case "choice":
        return `(?:${node.items.map((item) => write(item, place)).join("|")})`;
      case "repeat": {
        const body = write(node.body, { isRepeated: true });
        const most = place.isRepeated ? 1 : MAX_COUNT;
        return `(?:${body}){${Math.min(node.min, most)},${node.max > most ? "" : node.max}}`;
      }
      case "capture":
      case "sequence":
        return flatten(node)
          .map((item, index, items) =>
            write(item, {
              isRepeated: place.isRepeated,
              isFirst: place.isFirst && index === 0,
              isLast: place.isLast && index === items.length - 1,
              besideWord: isWordCharacter(items[index - 1]) || isWordCharacter(items[index + 1]),
            }),
          )
          .join("");
    }
  };
  const source = write(root, { isFirst: true, isLast: true });
  return source !== "" && source.length <= MAX_LENGTH ? source : undefined;
}

interface RegexPosition {
  isFirst?: boolean | undefined;
  isLast?: boolean | undefined;
  isRepeated?: boolean | undefined;
  besideWord?: boolean | undefined;
}

function flatten(node: RegexNode): RegexNode[] {
  if (node.type === "capture") return flatten(node.body);
  return node.type === "sequence" ? node.items.flatMap(flatten) : [node];
}

/** Each takes characters, which is harmless only at an end of the whole pattern. Anywhere else it is dropped. */
function anchor(kind: string, { isFirst, isLast, besideWord }: RegexPosition): string {
  if (isFirst && /^(line|text)Start$/.test(kind)) return "(?m:^)\\x{feff}?";
  if (isLast && /^(line|text)End$/.test(kind)) return "\\r?(?m:$)";
  const isEdge = kind.endsWith("boundary") && besideWord;
  if (isFirst && (isEdge || /start(-half)?$/.test(kind))) return "(?:\\A|\\W)";
  if (isLast && (isEdge || /end(-half)?$/.test(kind))) return "(?:\\z|\\W)";
  return "";
}

function isWordCharacter(node: RegexNode | undefined): boolean {
  if (node?.type !== "literal") return false;
  const character = String.fromCodePoint(node.codePoint);
  return /\w/.test(character) && !(node.fold && character.toLowerCase() in FOREIGN_CASES);
}

/** Exact for ASCII. Beyond it, all or nothing. */
function bracket(set: CharSet, fold: boolean, multiline: boolean): string {
  const members = ASCII.filter(
    (one) => (multiline || one !== 10) && (holds(set, [one]) || (fold && holds(set, casesOf(one)))),
  );
  const reachesBeyond =
    mayLeaveAscii(set) ||
    (fold && Object.keys(FOREIGN_CASES).some((one) => members.includes(one.charCodeAt(0))));
  const write = (codePoint: number): string => escapeRe2(String.fromCharCode(codePoint));
  // A run of neighbours is written as its two ends.
  const ranges = members.map((one) => {
    if (!members.includes(one - 1)) return write(one);
    return members.includes(one + 1) ? "" : `-${write(one)}`;
  });
  const inside = ranges.join("") + (reachesBeyond ? BEYOND_ASCII : "");
  if (inside === "") return ".";
  return members.includes(10) ? `(?:[${inside}]|\\r\\n)` : `[${inside}]`;
}

function casesOf(codePoint: number): number[] {
  const lower = String.fromCharCode(codePoint).toLowerCase();
  return [lower.charCodeAt(0), lower.toUpperCase().charCodeAt(0), FOREIGN_CASES[lower] ?? codePoint];
}

/** Whether the set holds a character that has these forms. */
function holds(set: CharSet, forms: number[]): boolean {
  switch (set.type) {
    case "range":
      return forms.some((one) => set.from <= one && one <= set.to);
    case "named":
      return NAMED[set.name].test(String.fromCharCode(...forms));
    case "property":
      return new RegExp(`\\p{${set.name}}`, "u").test(String.fromCharCode(...forms));
    case "union":
      return set.items.some((item) => holds(item, forms));
    case "both":
      return holds(set.left, forms) && holds(set.right, forms);
    case "not":
      return !holds(set.set, forms);
  }
}

function mayLeaveAscii(set: CharSet): boolean {
  if (set.type === "union") return set.items.some(mayLeaveAscii);
  if (set.type === "both") return mayLeaveAscii(set.left) && mayLeaveAscii(set.right);
  return set.type !== "range" || set.to > 127;
}
