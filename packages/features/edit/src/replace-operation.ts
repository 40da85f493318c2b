import {
  boundedText,
  defineOperation,
  encoding,
  filterFields,
  flag,
  list,
  paths,
  queryFlags,
  querySwitches,
  queryText,
  requireQuery,
  textOrJson,
} from "@dowse/core";
import * as z from "zod";
import { renderReplace } from "./render-replace.ts";

const input = z.object({
  query: queryText.optional(),
  replacement: boundedText(2 ** 20)
    .optional()
    .describe("ast: $A, $$$A, \\$. regex: $1, $$"),
  type: z.enum(["ast", "ast_rule", "regex", "text", "symbol"]).default("ast"),
  ...filterFields,
  paths,
  caseSensitive: z.boolean().default(true),
  wordMatch: flag,
  multiline: flag,
  dryRun: z.boolean().default(true),
  maxReplacements: z.int().min(1).default(50),
  previewId: z.string().optional(),
  usesOf: boundedText(4096).optional().describe("Only matches that use this symbol"),
  undecided: list.describe("rename, skip, or path:line to rename"),
  allowSyntaxErrors: flag,
  undo: flag.describe("Revert the last write"),
  encoding,
  outputFormat: textOrJson,
});

function output() {
  const leftover = z.object({
    path: z.string(),
    line: z.int(),
    column: z.int(),
    kind: z.enum(["possible", "string", "comment", "docs", "match"]),
    text: z.string(),
    reason: z.string().optional().describe("Why a match was not rewritten, or a use could not be decided"),
  });
  return z.object({
    total: z.int().describe("Every replacement, shown or not"),
    fileCount: z.int(),
    files: z.array(z.object({ path: z.string(), count: z.int(), movedTo: z.string().optional() })),
    diff: z.string().describe("A unified diff of the first maxReplacements"),
    applied: z.boolean(),
    previewId: z.string(),
    leftovers: z
      .array(leftover)
      .optional()
      .describe("Where a rename left the old name, or a rewrite a match"),
    undecided: z
      .int()
      .optional()
      .describe("How many of the possible uses must be decided before it is written"),
  });
}

export type GivenReplaceInput = z.output<typeof input>;
/** If `path` was given as a symbol, that is `symbolPath`, and `path` is its file. */
export type ReplaceInput = GivenReplaceInput & { query: string; symbolPath?: string | undefined };
export type ReplaceOutput = z.output<ReturnType<typeof output>>;
export type Leftover = NonNullable<ReplaceOutput["leftovers"]>[number];

export const replace = defineOperation({
  name: "replace",
  toolset: "code",
  description:
    "Rewrite code by pattern, rule, regex or text, or rename a symbol. Gives a diff; repeat with dryRun=false and its previewId to write all or nothing.",
  effect: "write",
  input,
  output,
  keepEmpty: ["replacement"],
  help: {
    query: "The pattern, rule, regex or text to replace, or the symbol to rename",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the syntax being described
    replacement: "The new text or name. A pattern's takes $A, $$$A and \\$; a regex's $1, ${name} and $$",
    path: "Only this folder, file or symbol. For a rename, where the symbol is defined",
    paths: "Only these folders or files. One alone is taken as path",
    caseSensitive: "Match case",
    dryRun: "Only show the diff",
    maxReplacements: "Write nothing if there are more changes than this",
    previewId: "Write only if the changes are still those of this preview",
    undo: "Revert the last replacement instead, as `dowse undo` does. With previewId, only if it is that one",
    undecided:
      "What to do with undecided uses: rename, skip, or each PATH:LINE to rename. For a pattern, skip leaves the lines that cannot be parsed",
    allowSyntaxErrors: "Write even if the result does not parse",
  },
  cli: [
    {
      name: "replace",
      positionals: ["query", "replacement", "paths"],
      flags: queryFlags,
      switches: [
        ...querySwitches,
        { flags: "--write", description: "Write the changes", sets: { dryRun: false } },
      ],
      interactive: { dryRun: false },
    },
  ],
  examples: [
    { query: "Cart.add", replacement: "addItem", type: "symbol" },
    { query: "console.log($$$ARGS)", replacement: "logger.info($$$ARGS)" },
    { query: "v(\\d+)\\.x", replacement: "v$1.0", type: "regex", filePattern: ["*.md"] },
  ],
  run: async (given, request) =>
    given.undo
      ? (await import("./undo.ts")).replaceByUndo(given, request)
      : (await import("./replace.ts")).runReplace(requireQuery(given), request),
  render: renderReplace,
  verbatim: true,
  found: ({ fileCount, applied }) => fileCount > 0 || applied,
});
