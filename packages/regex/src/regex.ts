import { DowseError } from "@dowse/base";
import type { Needles, TextQuery } from "@dowse/engine";
import { canMatchEmpty } from "./analysis.ts";
import { parseRegex } from "./parse.ts";
import { requiredText } from "./required-text.ts";
import { NEWLINE, nodesOf, type RegexNode } from "./syntax.ts";

/** A valid query in the one dialect, and what is known about it. */
export interface Regex {
  query: TextQuery;
  /** With word matching already applied. */
  root: RegexNode;
  groupNames: (string | undefined)[];
  needles: Needles;
  /** It has look-around or a back-reference, which ripgrep's default engine lacks. */
  needsBacktracking: boolean;
  /** It may match without taking a character. */
  matchesEmpty: boolean;
  /** It asks for a carriage return by name, so it must see CRLF line ends as they were saved. */
  seeksCarriageReturn: boolean;
}

export interface QueryOptions {
  /** Every character stands for itself. */
  literal?: boolean | undefined;
  /** Unset means smart case: ignore case if the pattern spells out characters, none of them upper case. */
  caseSensitive?: boolean | undefined;
  wordMatch?: boolean | undefined;
  multiline?: boolean | undefined;
  /** More patterns, of which any may match. */
  alternatives?: readonly string[] | undefined;
  /** A match must be a whole line. It takes the place of `wordMatch`. */
  lineMatch?: boolean | undefined;
  /** Match each whole line in which the pattern does not. */
  invert?: boolean | undefined;
}

const compiled = new WeakMap<TextQuery, Regex>();

/** Checks what a user typed, and settles smart case so that no engine has to. */
export function compileRegex(pattern: string, options: QueryOptions = {}): Regex {
  const patterns = [pattern, ...(options.alternatives ?? [])];
  const regexes = patterns.map((one) =>
    options.literal
      ? escapeRegex(one.toWellFormed().replaceAll("\r\n", "\n"))
      : one.toWellFormed().replaceAll("\0", "\\x00"),
  );
  // Each is parsed alone, so that an error's position is one in what the user wrote.
  const written = regexes.map((one) => parseRegex(one, false).written).join("");
  const ignoreCase =
    options.caseSensitive === undefined ? /^\P{Uppercase}+$/u.test(written) : !options.caseSensitive;
  const multiline = Boolean(
    options.multiline || (options.literal && patterns.some((one) => one.includes("\n"))),
  );
  const wordMatch = Boolean(options.wordMatch && !options.lineMatch);
  const any = regexes.length === 1 ? (regexes[0] as string) : regexes.map((one) => `(?:${one})`).join("|");
  const regex = options.lineMatch ? `^(?:${any})$` : any;
  if (!options.invert) return regexOf({ regex, ignoreCase, wordMatch, multiline });
  if (multiline)
    throw new DowseError(
      "bad_input",
      "invert works on single lines",
      "Leave out multiline (-U), or invert (-v).",
    );
  const unwanted = wordMatch ? `\\b{start-half}(?:${regex})\\b{end-half}` : `(?:${regex})`;
  return regexOf({ regex: `^(?!.*${unwanted}).*$`, ignoreCase, wordMatch: false, multiline });
}

export function regexOf(query: TextQuery): Regex {
  const known = compiled.get(query);
  if (known) return known;
  const { root, groupNames } = parseRegex(query.regex, query.ignoreCase);
  const nodes = [...nodesOf(root)];
  const spells = (codePoint: number): boolean =>
    nodes.some((node) => node.type === "literal" && node.codePoint === codePoint);
  if (!query.multiline && spells(NEWLINE)) {
    const hint = "Set multiline (-U) to match across lines, or use $ for the end of a line.";
    throw new DowseError(
      "bad_pattern",
      "The regex holds a line end, but lines are matched one at a time",
      hint,
    );
  }
  const asWord: RegexNode[] = [
    { type: "anchor", kind: "start-half" },
    root,
    { type: "anchor", kind: "end-half" },
  ];
  const regex: Regex = {
    query,
    root: query.wordMatch ? { type: "sequence", items: asWord } : root,
    groupNames,
    needles: requiredText(root),
    needsBacktracking: nodes.some(({ type }) => type === "look" || type === "backreference"),
    matchesEmpty: canMatchEmpty(root),
    seeksCarriageReturn: spells(13),
  };
  compiled.set(query, regex);
  return regex;
}

export function escapeRegex(text: string): string {
  return text
    .replace(/[\\.+*?()|[\]{}^$]/g, "\\$&")
    .replaceAll("\n", "\\n")
    .replaceAll("\0", "\\x00");
}
