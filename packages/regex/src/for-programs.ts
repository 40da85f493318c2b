// No program is given a pattern as the user wrote it: each gets one written from the parsed tree.
import { setsOf } from "./analysis.ts";
import { prefilterOf } from "./prefilter.ts";
import type { Regex } from "./regex.ts";
import { type AnchorKind, type CharSet, nodesOf, type RegexNode } from "./syntax.ts";
import { holdsNewline, PCRE2, quantifier, translate } from "./translate.ts";

/** For PCRE2 in UTF mode, with case and word matching written in. `undefined` if PCRE2 would read it otherwise. */
export function toPcre2({ root, query }: Regex): string | undefined {
  // Before 10.45, PCRE2 does not ignore case in `\p{Lu}`.
  const foldsProperty = [...nodesOf(root)].some(
    (node) => node.type === "class" && node.fold && setsOf(node.set).some(({ type }) => type === "property"),
  );
  return foldsProperty ? undefined : writePcre2(root, query.multiline);
}

function writePcre2(root: RegexNode, multiline: boolean): string {
  const { source, ignoreCase } = translate(root, PCRE2, multiline);
  return (ignoreCase ? "(?i)" : "") + source;
}

/** For ripgrep's own engine, with case and word matching written in. It must not need backtracking. */
export function toRipgrep({ root, query: { multiline } }: Regex): string {
  const character = (codePoint: number): string =>
    /\w/.test(String.fromCodePoint(codePoint))
      ? String.fromCodePoint(codePoint)
      : `\\x{${codePoint.toString(16)}}`;
  const bracket = (set: CharSet): string => {
    switch (set.type) {
      case "range":
        return `[${character(set.from)}-${character(set.to)}]`;
      case "named":
        return `\\${set.name[0]}`;
      case "property":
        return `\\p{${set.name}}`;
      case "union":
        return `[${set.items.map(bracket).join("") || "a&&b"}]`;
      case "both":
        return `[${bracket(set.left)}&&${bracket(set.right)}]`;
      case "not":
        return `[^${bracket(set.set)}]`;
    }
  };
  const anchors: Partial<Record<AnchorKind, string>> = {
    lineStart: "^",
    lineEnd: "$",
    textStart: multiline ? "\\A" : "^",
    textEnd: multiline ? "\\z" : "$",
    boundary: "\\b",
    notBoundary: "\\B",
  };
  const anchor = (kind: AnchorKind): string =>
    kind.startsWith("ascii:")
      ? `(?-u:${anchor(kind.slice("ascii:".length) as AnchorKind)})`
      : (anchors[kind] ?? `\\b{${kind}}`);
  const write = (node: RegexNode): string => {
    switch (node.type) {
      case "literal":
        return node.fold ? `(?i:${character(node.codePoint)})` : character(node.codePoint);
      case "class": {
        const set = multiline || !holdsNewline(node.set) ? bracket(node.set) : `[${bracket(node.set)}--\\n]`;
        return node.fold ? `(?i:${set})` : set;
      }
      case "anchor":
        return anchor(node.kind);
      case "sequence":
        return node.items.map(write).join("");
      case "choice":
        return `(?:${node.items.map(write).join("|")})`;
      case "capture":
        return `(${write(node.body)})`;
      case "repeat":
        return `(?:${write(node.body)})${quantifier(node)}`;
      default:
        throw new Error(`ripgrep's own engine has no ${node.type}`);
    }
  };
  return write(root) || "(?:)";
}

const MAX_FILTER_LENGTH = 16_000;

/**
 * A PCRE2 pattern that matches every line that the regex does, and few others: the regex itself, or else its most
 * selective part that cannot backtrack far. ugrep reports "no match" when PCRE2 gives up, so it must never give up.
 * `undefined` if no such part has to take a character.
 */
export function toLineFilter({ root }: Regex): string | undefined {
  const part = prefilterOf(root);
  const source = part && writePcre2(part, false);
  return source && source.length <= MAX_FILTER_LENGTH ? source : undefined;
}
