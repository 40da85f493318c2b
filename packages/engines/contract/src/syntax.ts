export interface SyntaxRequest {
  /** The scripts and styles of a language that embeds them are checked too. */
  files: readonly { path: string; language: string; text: string }[];
  signal: AbortSignal;
}

/** Text that the grammar cannot place, or a token that it had to invent. A file's are in source order. */
export interface SyntaxFault {
  /** From 1. Columns count code points. */
  line: number;
  column: number;
  /** In UTF-16 units of the given text. Equal for a missing token. */
  start: number;
  end: number;
  message: string;
}

export interface LiteralsRequest extends SyntaxRequest {
  /** Only those that hold this text are wanted. */
  holding: string;
}

/** A string or a comment, or code inside a string. In a file's list, an outer one comes before those inside it. */
export interface Literal {
  start: number;
  end: number;
  kind: "string" | "comment" | "code";
}
