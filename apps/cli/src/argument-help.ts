// A model pays for each word of a tool's schema, so most arguments have no description there. These are for people.
import type { ArgumentSchema, Operation } from "@dowse/library";

/** By argument, for every operation that has it. */
const SHARED: Record<string, string> = {
  after: "Lines to show after each match",
  before: "Lines to show before each match",
  budget: "The most tokens to print",
  caseSensitive: "Match case. Otherwise it is matched only if the query has a capital",
  context: "Lines to show on both sides of each match",
  context_lines: "Unchanged lines to show around each change",
  encoding: "Read files that have no byte-order mark in this encoding, such as windows-1252 or shift_jis",
  excludePattern: "Leave out files and folders that match this glob",
  filePattern: "Only files that match this glob, such as *.{ts,tsx}",
  fileType: "Only files of this ripgrep type, such as ts or py",
  includeHidden: "Include hidden files",
  intent: "Only files that, going by their path, are for this",
  language: "Only files in this language",
  limit: "The most results on a page",
  maxLineLength: "Cut longer lines around the match",
  multiline: "Let a match span lines",
  noIgnore: "Include files that .gitignore and the like name",
  offset: "Continue from this position, as the last page said",
  outputFormat: "How to print the result",
  path: "Only this folder or file",
  query: "The text or pattern to look for",
  searchId: "Page through a stored result, with --offset",
  target: "Look elsewhere, such as in git:v1.2, github:OWNER/REPO or npm:zod. search lists every form",
  type: "How to read the query",
  wordMatch: "Match whole words only",
};

/** For the `--no-` flag of an argument that is on by default. */
const OPPOSITES: Record<string, string> = {
  caseSensitive: "Ignore case",
  dryRun: "The same as --write",
  fast_forward_only: "Allow a merge commit",
  recursive: "Leave out subfolders",
};

export function describeOpposite(name: string): string {
  return OPPOSITES[name] ?? `Turn off ${name}`;
}

/** What an argument means, in a sentence or two. */
export function describeArgument({ help }: Operation, name: string, schema: ArgumentSchema): string {
  return (help && name in help ? help[name] : SHARED[name]) ?? schema.description ?? "";
}
