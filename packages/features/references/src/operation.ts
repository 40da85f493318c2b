import {
  boundedText,
  defineOperation,
  encoding,
  pageOutputFields,
  pagingFields,
  textOrJson,
} from "@dowse/core";
import * as z from "zod";
import { renderReferences } from "./render.ts";

const input = z.object({
  symbol: boundedText(4096)
    .optional()
    .describe("name, Type.name, path#Type.name, or a file for its importers"),
  relation: z.enum(["all", "callers", "callees", "implementations", "supertypes"]).default("all"),
  from: boundedText(4096).optional().describe("A symbol: show how its calls reach this one"),
  depth: z.int().min(1).max(5).default(1).describe("Follow callers upward, to the tests that reach it"),
  path: z.string().optional().describe("Report only this folder or file"),
  encoding,
  outputFormat: textOrJson,
  ...pagingFields,
});

function output() {
  const reference = z.object({
    path: z.string(),
    line: z.int(),
    column: z.int(),
    text: z.string().describe("The line; a long one is cut around the name"),
    kind: z
      .string()
      .describe(
        "call, new, read, write, type, import, export, extends, implements, implementation or supertype",
      ),
    scope: z.string().optional().describe("The id of the enclosing symbol"),
    scopeLine: z.int().optional(),
    scopeEndLine: z.int().optional(),
    confidence: z.enum(["resolved", "possible"]),
    via: z
      .enum(["base", "override"])
      .optional()
      .describe("Set if it names the member that this one overrides, or one that overrides it"),
    doubt: z.string().optional().describe("Why it is only possible"),
    decidedBy: z.string().optional().describe("The language server that resolved it, where syntax could not"),
    depth: z.int().optional().describe("Steps from the symbol, if more than one"),
    target: z
      .string()
      .optional()
      .describe("The id of what is used there, for callees and past depth 1. In a tree, its parent"),
    names: z.array(z.string()).optional().describe("For an import of a file: which of its names are taken"),
    chain: z
      .int()
      .optional()
      .describe("With from: which chain this hop belongs to. One of kind read passes a value"),
    outside: z.string().optional().describe("The name of a supertype that the project does not declare"),
  });
  const definition = z.object({
    id: z.string(),
    kind: z.string(),
    path: z.string(),
    line: z.int(),
    endLine: z.int(),
    signature: z.string(),
  });
  return z.object({
    references: z.array(reference),
    definitions: z.array(definition),
    file: z.string().optional().describe("Set if these are the imports of a file"),
    resolved: z.int().describe("How many of the total are resolved; they come first"),
    viaRelatives: z.int().describe("How many of the resolved have a via"),
    namesakes: z.int().describe("Uses left out because they mean another symbol of this name"),
    namesakeFiles: z
      .array(z.string())
      .optional()
      .describe("The first 50 files that use or declare such a symbol"),
    otherUses: z
      .int()
      .describe(
        "Left out: for callers, uses that are not calls; for callees, calls out of the project; with from, uses not followed",
      ),
    unreadFiles: z
      .array(z.string())
      .optional()
      .describe(
        "The first 50 files that hold the name but cannot use the symbol: documents, data and other languages",
      ),
    unreadFileCount: z.int().optional(),
    tests: z
      .array(z.string())
      .optional()
      .describe("Past depth 1: the first 50 test files that reach the symbol"),
    testCount: z.int().optional(),
    direct: z
      .object({ total: z.int(), resolved: z.int(), viaRelatives: z.int(), fileCount: z.int() })
      .optional()
      .describe("Past depth 1: the same counts for depth 1 alone"),
    ...pageOutputFields(),
    fileCount: z.int(),
  });
}

export type ReferencesInput = z.output<typeof input>;
export type ReferencesOutput = z.output<ReturnType<typeof output>>;
export type Reference = ReferencesOutput["references"][number];

export const findReferences = defineOperation({
  name: "find_references",
  toolset: "code",
  description:
    "Find a symbol's uses, callers, callees or implementations. Follows imports, aliases and types, and leaves out namesakes. Each is resolved (shown to be it) or possible.",
  effect: "read",
  input,
  output,
  help: {
    relation: "Which uses to list",
    path: undefined,
    from: "Show the shortest chains of calls from this symbol",
  },
  cli: [
    { name: "refs", positionals: ["symbol", "path"] },
    {
      name: "callers",
      summary: "Find the calls of a function or method.",
      positionals: ["symbol", "path"],
      defaults: { relation: "callers" },
    },
  ],
  examples: [{ symbol: "Cart.add", relation: "callers", depth: 3 }, { symbol: "src/prices.ts#lookupPrice" }],
  run: async (given, call) => (await import("./find-references.ts")).runFindReferences(given, call),
  render: renderReferences,
  found: ({ total }) => total > 0,
});
