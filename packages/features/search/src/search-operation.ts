import {
  defineOperation,
  encoding,
  flag,
  grepFields,
  matchSchema,
  type Operation,
  pageOutputFields,
  pagingFields,
  queryFields,
} from "@dowse/core";
import * as z from "zod";
import { grepFlags, grepSwitches } from "./command-line.ts";
import { count } from "./count-operation.ts";
import { listFiles } from "./list-files-operation.ts";
import { plainFields } from "./plain-lines.ts";
import { renderSearch, searchLines } from "./render-matches.ts";

const contextLines = z.int().min(0).max(100).optional();

const layoutFields = {
  ...plainFields,
  lineNumbers: flag.describe("Number plain lines. Other layouts always do"),
  columns: flag.describe("Give the column in plain lines"),
  onlyMatching: flag.describe("Give only the matched part of plain lines"),
  eachOccurrence: flag.describe("Give every occurrence on a line, and not just its first"),
};

/** Programs need whole lines, so plain ones are cut only if a flag says so. */
function plainly(layout: object) {
  return (_value: string, { maxLineLength = Number.MAX_SAFE_INTEGER }: Record<string, unknown>) => ({
    plain: true,
    maxLineLength,
    ...layout,
  });
}

const ONLY_MATCHING = plainly({ onlyMatching: true, eachOccurrence: true });
const COUNT_FILES = { plain: true, perFile: true };

const input = z.object({
  ...queryFields,
  context: contextLines,
  before: contextLines,
  after: contextLines,
  maxLineLength: z.int().min(1).default(500),
  encoding: encoding.describe("Of non-UTF-8 files, e.g. gbk"),
  outputFormat: z.enum(["content", "compact", "files_only", "json"]).optional(),
  ...pagingFields,
  ...layoutFields,
});

function output() {
  return z.object({
    matches: z.array(matchSchema()),
    ...pageOutputFields(),
    fileCount: z.int(),
    engine: z.string(),
  });
}

export type SearchInput = z.output<typeof input>;
export type SearchOutput = z.output<ReturnType<typeof output>>;

export const search = defineOperation({
  name: "search",
  toolset: "code",
  description:
    "Find code by regex (ripgrep syntax), literal text or syntax. Type ast takes an ast-grep pattern such as f($A, $$$REST); ast_rule, a YAML rule. Always fresh. Source comes before tests and vendored files. Continue with searchId and offset.",
  effect: "read",
  targets: "several",
  input,
  output,
  help: { target: undefined },
  unlisted: Object.keys({ ...grepFields, ...layoutFields }) as (keyof SearchInput)[],
  cli: [
    {
      name: "search",
      positionals: ["query", "paths"],
      flags: {
        ...grepFlags,
        context: "-C, --context",
        before: "-B, --before",
        after: "-A, --after",
        maxLineLength: "-M, --max-line-length",
        lineNumbers: "-n, --line-number",
      },
      switches: [
        ...grepSwitches,
        {
          flags: "-l, --files-with-matches",
          description: "Print only paths",
          sets: { outputFormat: "files_only" },
        },
        {
          flags: "--files-without-match",
          description: "Print the paths that have no match",
          sets: { withoutMatch: true },
          runs: count as Operation,
        },
        {
          flags: "--files",
          description: "Print the paths that would be searched",
          runs: listFiles as Operation,
        },
        {
          flags: "-c, --count",
          description: "Print how many lines of each file match",
          sets: (_value, { onlyMatching }) => ({ ...COUNT_FILES, countLines: !onlyMatching }),
          runs: count as Operation,
        },
        {
          flags: "--count-matches",
          description: "Print how many matches each file has",
          sets: COUNT_FILES,
          runs: count as Operation,
        },
        { flags: "--no-heading", description: "Print plain lines, as path:text", sets: plainly({}) },
        {
          flags: "-o, --only-matching",
          description: "Print each match alone, as a plain line",
          // With -c, before or after it, ripgrep counts those matches.
          sets: (value, earlier: Record<string, unknown>) => ({
            ...ONLY_MATCHING(value, earlier),
            ...(earlier.countLines === true && { countLines: false }),
          }),
        },
        {
          flags: "--vimgrep",
          description: "Print each match as path:line:column:text",
          sets: plainly({ withPath: true, lineNumbers: true, columns: true, eachOccurrence: true }),
        },
        { flags: "--column", sets: plainly({ lineNumbers: true, columns: true }) },
        { flags: "-N, --no-line-number", sets: plainly({ lineNumbers: false }) },
        {
          flags: "-I, --no-filename",
          description: "Print plain lines with no path",
          sets: plainly({ withPath: false }),
        },
        { flags: "--heading", sets: { plain: false } },
        { flags: "--after-context <n>", sets: (after) => ({ after }) },
        { flags: "--before-context <n>", sets: (before) => ({ before }) },
        { flags: "--max-columns <n>", sets: (maxLineLength) => ({ maxLineLength }) },
      ],
      foreignFlags: async () => (await import("./ripgrep-flags.ts")).RIPGREP_FLAGS,
      searchesStdin: plainly({})("", {}),
      // Whoever asks for line numbers or paths, which the grouped layout has anyway, expects ripgrep's lines.
      onPipe: ({ lineNumbers, withPath }) => (lineNumbers || withPath ? plainly({})("", {}) : undefined),
      keepEmpty: ["query", "alternatives"],
    },
  ],
  examples: [
    { query: "fmt.Println($A)", type: "ast" },
    { query: "lookupPrice\\(" },
    { query: "TODO", type: "text", filePattern: ["*.ts"], context: 1 },
  ],
  run: async (given, request) => (await import("./search.ts")).runSearch(given, request),
  render: renderSearch,
  list: {
    when: ({ plain, nullAfterPath, outputFormat }) =>
      plain || nullAfterPath ? "always" : outputFormat === "files_only" ? "piped" : undefined,
    lines: ({ matches }, given) => searchLines(matches, given),
  },
  found: ({ total }) => total > 0,
});
