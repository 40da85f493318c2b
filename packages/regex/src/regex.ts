import { DowseError } from "@dowse/base";
import { allOf, anyOf, type Needles, NO_NEEDLES, type TextQuery } from "@dowse/engine";
import { canMatchEmpty } from "./analysis.ts";
import { parseRegex } from "./parse.ts";
import { type CharSet, NEWLINE, nodesOf, type RegexNode } from "./syntax.ts";

/** More strings than this cost the filter more than they save. */
const MAX_STRINGS = 16;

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
    needles: requiredText(root, query.wordMatch),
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

/** Either every string that a node can match, or only what any match of it must hold. */
type Knowledge = string[] | Needles;

/** Invariant: a text that the regex matches satisfies the result. When unsure, require less. */
function requiredText(root: RegexNode, wordMatch: boolean): Needles {
  const ignoreCase = [...nodesOf(root)].some((node) => "fold" in node && node.fold);

  // Line ends are saved in more than one way, so no needle holds one.
  const needlesOf = (text: string): Needles =>
    allOf((text.match(/[^\r\n]+/g) ?? []).map((piece) => ({ text: piece, ignoreCase })));
  const weaken = (known: Knowledge): Needles => (Array.isArray(known) ? anyOf(known.map(needlesOf)) : known);

  const ofSequence = (items: RegexNode[]): Knowledge => {
    const finished: Needles[] = [];
    let run = [""];
    for (const known of items.map(learn)) {
      if (Array.isArray(known) && known.length * run.length <= MAX_STRINGS) {
        run = run.flatMap((before) => known.map((after) => before + after));
      } else {
        finished.push(weaken(run));
        if (!Array.isArray(known)) finished.push(known);
        run = Array.isArray(known) ? known : [""];
      }
    }
    return finished.length === 0 ? run : allOf([...finished, weaken(run)]);
  };

  const learn = (node: RegexNode): Knowledge => {
    switch (node.type) {
      case "literal":
        return [String.fromCodePoint(node.codePoint)];
      case "class":
        return fewMembers(node.set) ?? NO_NEEDLES;
      case "anchor":
      case "look":
        return [""];
      case "backreference":
        return NO_NEEDLES;
      case "capture":
        return learn(node.body);
      case "sequence":
        return ofSequence(node.items);
      case "choice": {
        const branches = node.items.map(learn);
        return branches.every((known) => Array.isArray(known))
          ? branches.flat()
          : anyOf(branches.map(weaken));
      }
      case "repeat": {
        const known = learn(node.body);
        if (node.min > 0) return weaken(known);
        return node.max === 1 && Array.isArray(known) ? ["", ...known] : NO_NEEDLES;
      }
    }
  };

  const known = learn(root);
  const isEachAWord = wordMatch && Array.isArray(known) && known.every((text) => /^\w+$/.test(text));
  return isEachAWord ? anyOf(known.map((text) => ({ text, ignoreCase, isWord: true }))) : weaken(known);
}

function fewMembers(set: CharSet): string[] | undefined {
  if (set.type !== "union" || set.items.length === 0 || set.items.length > 3) return undefined;
  const members = set.items.map((item) =>
    item.type === "range" && item.from === item.to ? String.fromCodePoint(item.from) : undefined,
  );
  return members.every((member) => member !== undefined) ? members : undefined;
}
