import { asciiNeedles, holdsNeedles } from "@dowse/engine";
import { REPLACEMENT_CHARACTER } from "@dowse/sources";
import { setsOf } from "./analysis.ts";
import { Matcher } from "./matcher.ts";
import type { Regex } from "./regex.ts";
import { type CharSet, nodesOf, type RegexNode } from "./syntax.ts";

const INVALID_RUN = /\ufffd+/g;
const SOME_LETTER = "ª";

/** Makes a test of whether the matches in a text could be others, if its invalid bytes were read as what they mean. */
export function invalidBytesMatter(regex: Regex): (text: string) => boolean {
  const ascii = asciiNeedles(regex.needles);
  const isNonAscii = [...nodesOf(regex.root)].some(namesNonAscii);
  const matcher = new Matcher(regex);
  const matches = (text: string): string =>
    JSON.stringify(matcher.occurrences(text).map(([match]) => match.replace(INVALID_RUN, SOME_LETTER)));
  return (text) => {
    const doubtful = (regex.query.multiline ? [text] : text.split("\n")).filter(
      (part) => part.includes(REPLACEMENT_CHARACTER) && holdsNeedles(part, ascii),
    );
    if (isNonAscii || doubtful.length === 0) return doubtful.length > 0;
    // An ASCII regex can still tell a letter from what is none, with `\w` or `\b`, or count characters.
    const joined = doubtful.join("\n");
    return matches(joined) !== matches(joined.replace(INVALID_RUN, SOME_LETTER));
  };
}

function namesNonAscii(node: RegexNode): boolean {
  return node.type === "literal" ? node.codePoint > 0x7f : node.type === "class" && splitsNonAscii(node.set);
}

/** Whether the set is written with some characters beyond ASCII, as opposed to all of them or none. */
function splitsNonAscii(set: CharSet): boolean {
  return setsOf(set).some((part) =>
    part.type === "range"
      ? part.from > 0x80 || (part.to > 0x7f && part.to < 0x10ffff)
      : part.type === "property",
  );
}
