import type { Span } from "@dowse/base/spans";
import type { StructureQuery } from "./structure.ts";

/** Puts `text` in place of a stretch of a file's text, in UTF-16 units. */
export interface Edit extends Span {
  text: string;
}

/**
 * Which of a file's matches to rewrite.
 * - `inside`: those that lie in a span.
 * - `spelled`: each span is a name, and picks the match whose pattern spells it there, outside any variable.
 * - `captured`: the same, or the match whose first variable ends with it.
 */
export interface Restriction {
  rule: "inside" | "spelled" | "captured";
  spans: readonly Span[];
}

export interface RewriteRequest {
  /** The text is passed in, so that the edits fit exactly the content that the caller read. */
  files: readonly {
    path: string;
    languages: readonly string[];
    text: string;
    only?: Restriction | undefined;
  }[];
  query: StructureQuery;
  /** With `$A` and `$$$A`. If it is empty or absent, a rule's own `fix` is used. */
  replacement: string | undefined;
  /** Otherwise a match is left if its result does not parse. */
  allowSyntaxErrors: boolean;
  signal: AbortSignal;
}

export interface Rewrite {
  /** In source order, and never overlapping. */
  edits: Edit[];
  /** The matches that were not rewritten, because that would lose or change code, or would not parse (`hasError`). */
  left: { line: number; column: number; reason: string; hasError?: boolean | undefined }[];
  /** The places that may hold a match, but that the parser cannot read. */
  unreadable: { line: number; column: number }[];
  /** How many matches were passed over because they lie inside another. */
  nested: number;
  /** The indices of the names in `only` that picked a match. */
  matched: number[];
}

/** The edit without the text at either end that it leaves as it is. */
export function trimEdit({ start, end, text }: Edit, source: string): Edit {
  const most = Math.min(end - start, text.length);
  let [head, tail] = [0, 0];
  while (head < most && source[start + head] === text[head]) head++;
  if (head > 0 && startsInPair(source, start + head)) head--;
  while (head + tail < most && source[end - 1 - tail] === text[text.length - 1 - tail]) tail++;
  if (tail > 0 && startsInPair(source, end - tail)) tail--;
  return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
}

/** Half of a surrogate pair cannot be encoded. */
function startsInPair(text: string, offset: number): boolean {
  return (text.charCodeAt(offset) & 0xfc00) === 0xdc00;
}

/** Why a file is named as skipped, though the rest of it was searched. */
export function unreadableLine(line: number): string {
  return `the parser cannot read line ${line}, which may hold a match`;
}
