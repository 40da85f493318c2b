import type { Needles } from "./needles.ts";

/** An ast-grep pattern, or a whole ast-grep YAML rule document. */
export type StructureQuery = { pattern: string } | { rule: string };

export interface PrepareRequest {
  query: StructureQuery;
  /** Language ids. Those that a rule is not written for are left out of the answer. */
  languages: readonly string[];
  signal: AbortSignal;
}

/** What a query means in one language: the text that its matches must hold, or why it means nothing there. */
export type PreparedStructure =
  | {
      language: string;
      needles: Needles;
      /** It parses only with errors. It may still match, and this is the likely cause if it does not. */
      doubt?: Problem;
      /** The language cannot be parsed here, so files that hold the needles will be skipped. */
      unavailable?: Problem;
    }
  | { language: string; invalid: Problem };

export interface Problem {
  message: string;
  hint: string;
}

export interface StructureRequest {
  root: string;
  /**
   * Paths are relative to `root`, and may be in any encoding that dowse reads. Each comes with the languages
   * to search in it: its own, those of its `<script>` and `<style>` elements, or both C and C++ for a header
   * whose text is to decide.
   */
  files: readonly { path: string; languages: readonly string[] }[];
  /** The WHATWG name of the encoding of files that have no byte-order mark, if it is not UTF-8. */
  encoding?: string | undefined;
  query: StructureQuery;
  signal: AbortSignal;
}

/** One node. Lines and columns start at 1, columns count code points, and the end is exclusive. */
export interface StructureMatch {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  text: string;
  /** What else is on its first and last lines. Of a very long line, the nearest part is enough. */
  leading: string;
  trailing: string;
  captures: Record<string, string>;
}

export interface TreeRequest {
  code: string;
  language: string;
  format: "cst" | "ast" | "pattern";
  signal: AbortSignal;
}
