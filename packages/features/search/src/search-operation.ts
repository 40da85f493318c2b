import {
  defineOperation,
  encoding,
  matchSchema,
  pageOutputFields,
  pagingFields,
  queryFields,
  queryFlags,
  querySwitches,
} from "@dowse/core";
import * as z from "zod";
import { renderSearch } from "./render-matches.ts";

const contextLines = z.int().min(0).max(100).optional();

const input = z.object({
  ...queryFields,
  context: contextLines,
  before: contextLines,
  after: contextLines,
  maxLineLength: z.int().min(1).default(500),
  encoding: encoding.describe("Of non-UTF-8 files, e.g. gbk"),
  outputFormat: z.enum(["content", "compact", "files_only", "json"]).optional(),
  ...pagingFields,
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
  cli: [
    {
      name: "search",
      positionals: ["query", "path"],
      flags: { ...queryFlags, context: "-C, --context", before: "-B, --before", after: "-A, --after" },
      switches: [
        ...querySwitches,
        {
          flags: "-l, --files-with-matches",
          description: "Print only paths",
          sets: { outputFormat: "files_only" },
        },
      ],
    },
  ],
  examples: [
    { query: "fmt.Println($A)", type: "ast" },
    { query: "lookupPrice\\(" },
    { query: "TODO", type: "text", filePattern: ["*.ts"], context: 1 },
  ],
  run: async (given, request) => (await import("./search.ts")).runSearch(given, request),
  render: renderSearch,
  found: ({ total }) => total > 0,
});
