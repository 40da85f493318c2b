import { boundedText, defineOperation, textOrJson } from "@dowse/core";
import * as z from "zod";

const input = z.object({
  code: boundedText(2 ** 20),
  language: z.string(),
  format: z.enum(["cst", "ast", "pattern"]).default("cst"),
  outputFormat: textOrJson,
});

export type DumpTreeInput = z.output<typeof input>;

export const dumpTree = defineOperation({
  name: "dump_tree",
  toolset: "code",
  description: "Show the syntax tree of code or a pattern. Gives the kinds and fields for an ast_rule.",
  effect: "read",
  targets: "none",
  input,
  output: () => z.object({ tree: z.string() }),
  help: {
    code: "The code or pattern to parse. Default: standard input",
    language: "The language to parse it as",
    format: "Every token (cst), named nodes only (ast), or as a search pattern",
  },
  cli: [{ name: "tree", positionals: ["code"], stdin: "code" }],
  examples: [{ code: "fmt.Println($A)", language: "go", format: "pattern" }],
  run: async (given, request) => (await import("./dump-tree.ts")).runDumpTree(given, request),
  render: ({ tree }) => tree,
});
