import type { StructureQuery } from "./structure.ts";

/** Puts `text` in place of a stretch of a file's text, in UTF-16 units. */
export interface Edit {
  start: number;
  end: number;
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
  spans: readonly { start: number; end: number }[];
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
