import type { FactsRequest, FileFacts } from "./facts.ts";
import type { Needles } from "./needles.ts";
import type { Rewrite, RewriteRequest } from "./rewrite.ts";
import type {
  PreparedStructure,
  PrepareRequest,
  StructureMatch,
  StructureRequest,
  TreeRequest,
} from "./structure.ts";
import type { Mention, MentionsRequest, SyntaxFault, SyntaxRequest } from "./syntax.ts";
import type { DefinitionSite, DefinitionsRequest, TypeFault, TypesRequest } from "./types.ts";

/**
 * An engine offers any of the optional jobs. It never chooses files for a query, orders, pages, formats or
 * writes: the planner does, so that every engine gives the same answer.
 *
 * A job ends in one of three ways. It answers; it returns `Declined`, and the planner quietly asks the next
 * engine; or it throws, and the planner asks the next with a warning. A `DowseError` whose code is
 * `bad_pattern` is the user's fault and goes to them.
 */
export interface Engine {
  readonly name: string;
  /** Whether it really works on this machine. Called once, before the first job. */
  probe(): Promise<Probe>;
  listFiles?(request: ListRequest): Promise<Listing | Declined>;
  matchText?(request: TextRequest): Promise<Scan<TextMatch[]> | Declined>;
  /** A faster way to what `matchText` would add up to. Never asked for a multiline query. */
  countText?(request: CountRequest): Promise<Scan<number> | Declined>;
  prepareStructure?(request: PrepareRequest): Promise<PreparedStructure[] | Declined>;
  matchStructure?(request: StructureRequest): Promise<Scan<StructureMatch[]> | Declined>;
  rewriteStructure?(request: RewriteRequest): Promise<Scan<Rewrite> | Declined>;
  checkSyntax?(request: SyntaxRequest): Promise<Scan<SyntaxFault[]> | Declined>;
  findMentions?(request: MentionsRequest): Promise<Scan<Mention[]> | Declined>;
  dumpTree?(request: TreeRequest): Promise<{ tree: string } | Declined>;
  extractFacts?(request: FactsRequest): Promise<Scan<FileFacts> | Declined>;
  /** For each position of a file, all that it may mean; nothing if that is not known. A file with no result was not reached. */
  findDefinitions?(request: DefinitionsRequest): Promise<Scan<DefinitionSite[][]> | Declined>;
  /** A file with no result was not checked. */
  checkTypes?(request: TypesRequest): Promise<Scan<TypeFault[]> | Declined>;
  close?(): Promise<void> | void;
}

export type Probe =
  { available: true; version: string; path?: string } | { available: false; reason: string; install: string };

export interface Declined {
  declined: string;
}

/** A file that should have been looked at and was not. Any of these makes a result incomplete. */
export interface Skipped {
  path: string;
  reason: string;
}

/** Results by the path given in the request. A file with nothing to report may be left out. */
export interface Scan<Result> {
  results: Map<string, Result>;
  skipped: Skipped[];
}

export interface ListRequest {
  /** An absolute path. Listed paths are relative to it and use `/`. */
  root: string;
  /** The folder to list, relative to `root`; `""` for all of it. It is listed even if ignored or hidden. */
  folder: string;
  includeHidden: boolean;
  noIgnore: boolean;
  /** A hint: the engine may leave out files that cannot satisfy it, in whatever encoding they are. */
  containing?: Needles | undefined;
  signal: AbortSignal;
}

/** Regular files only, in any order: no symlinks, and nothing inside `.git`. */
export interface Listing {
  paths: string[];
  skipped: Skipped[];
  /** Whether `containing` was applied. */
  narrowed?: boolean;
}

export interface TextQuery {
  /** In ripgrep's syntax, plus look-around and back-references. Already known to be valid. */
  regex: string;
  ignoreCase: boolean;
  /** No word character may touch either end of a match. */
  wordMatch: boolean;
  /** Matches may span lines. */
  multiline: boolean;
}

export interface TextRequest {
  root: string;
  /**
   * Never empty, and relative to `root`. Each is to be searched as text, and is UTF-8 with LF line ends and
   * no byte-order mark: the planner matches all other files itself.
   */
  paths: readonly string[];
  /** Set only when the planner matches those other files, with the built-in engine. */
  encoding?: string | undefined;
  query: TextQuery;
  /** A hint: matches of a file after this many are not needed. */
  maxPerFile?: number | undefined;
  signal: AbortSignal;
}

export interface CountRequest extends TextRequest {
  unit: "lines" | "occurrences";
}

/** One line on which at least one occurrence starts. A file's matches are in line order. */
export interface TextMatch {
  /** From 1. */
  line: number;
  /** The whole of each line that the first occurrence touches, without the last line end. */
  text: string;
  /** Where the first occurrence lies in `text`, in UTF-16 units. */
  start: number;
  end: number;
  occurrences: number;
}

export function isDeclined(answer: object): answer is Declined {
  return "declined" in answer;
}
