/** From 1. Columns count code points. */
export interface Position {
  line: number;
  column: number;
}

export interface FileText {
  path: string;
  text: string;
}

/** A question for a type checker, about files of one project. Paths are relative to `root`. */
export interface TypesRequest<File = FileText> {
  root: string;
  files: readonly File[];
  /** Other files whose text is to be taken in place of what is on disk. */
  unsaved: readonly FileText[];
  /** The answer must reflect every change that was made on disk before this moment of `performance.now()`. */
  asOf: number;
  /** When it aborts, what has been found so far is the answer. */
  signal: AbortSignal;
}

export type DefinitionsRequest = TypesRequest<FileText & { positions: readonly Position[] }>;

/** Where a definition's name starts. */
export interface DefinitionSite {
  /** Absolute. It may lie outside the project. */
  path: string;
  /** From 1. */
  line: number;
  /** From the start of the line, in UTF-16 units. */
  offset: number;
}

export interface TypeFault extends Position {
  message: string;
}
