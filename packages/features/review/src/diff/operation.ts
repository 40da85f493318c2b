import { DowseError } from "@dowse/base";
import { defineOperation, encoding, flag, gitName, list, positionFields, textOrJson } from "@dowse/core";
import * as z from "zod";
import { renderDiff } from "./render.ts";

const VIEWS = ["symbols", "stat", "name-status", "name-only", "patch"] as const;

const input = z.object({
  from: gitName.optional().describe("Default HEAD; or a..b, a...b"),
  to: gitName.optional().describe("Default: working tree"),
  mergeBase: flag,
  staged: flag,
  view: z.enum(VIEWS).optional(),
  path: z.string().optional(),
  filePattern: list,
  budget: z.int().min(1).max(1_000_000).optional().describe("Tokens"),
  offset: z.int().min(1).optional(),
  encoding,
  outputFormat: textOrJson,
});

function output() {
  const symbol = z.object({
    name: z.string(),
    container: z.string().optional(),
    kind: z.string(),
    change: z.enum(["added", "removed", "signature", "body"]),
    line: z.int().describe("In the old file for a removed symbol"),
    endLine: z.int(),
    signature: z.string().optional(),
    oldSignature: z.string().optional(),
    callers: z
      .array(
        z.object({
          path: z.string(),
          line: z.int(),
          text: z.string().optional(),
          confidence: z.enum(["resolved", "possible"]),
        }),
      )
      .optional()
      .describe("The first uses of a changed signature or removed symbol that the change left as they were"),
    callerCount: z.int().optional(),
  });
  const file = z.object({
    path: z.string(),
    oldPath: z.string().optional(),
    status: z.enum(["added", "deleted", "modified", "renamed", "unmerged"]),
    added: z.int(),
    removed: z.int(),
    note: z
      .string()
      .optional()
      .describe("Such as binary, lockfile, generated, link, submodule or a change of mode"),
    symbols: z.array(symbol).optional(),
    topLevel: z.boolean().optional().describe("Lines outside every symbol changed too"),
  });
  return z.object({
    fileCount: z.int(),
    added: z.int(),
    removed: z.int(),
    exports: z
      .array(
        symbol.extend({
          path: z.string(),
          module: z.string().optional().describe("The module that offered it"),
          movedTo: z.string().optional(),
          details: z.array(z.string()).optional().describe("Such as which parameters changed"),
        }),
      )
      .optional()
      .describe(
        "With a target: the first exports that were removed or changed; callers are this project's uses that break",
      ),
    exportCount: z.int().optional(),
    files: z.array(file),
    patch: z.string().optional(),
    tests: z.array(z.string()).optional().describe("The nearest test files that reach the changed code"),
    testCount: z.int().optional(),
    testDepth: z.int().optional().describe("How many calls away tests were looked for"),
    ...positionFields(),
  });
}

export type DiffInput = z.output<typeof input>;
export type DiffOutput = z.output<ReturnType<typeof output>>;
export type DiffFile = DiffOutput["files"][number];
export type DiffExport = NonNullable<DiffOutput["exports"]>[number];
export type DiffSymbol = NonNullable<DiffFile["symbols"]>[number];

export const diff = defineOperation({
  name: "diff",
  toolset: "code",
  description:
    "Review a git change by symbol. Lists changed functions and signatures, callers not updated, and tests that reach them.",
  effect: "read",
  targets: "versions",
  input,
  output,
  help: {
    from: "The older revision (default: HEAD), or a range: a..b, a...b",
    to: "The newer revision (default: the working tree)",
    mergeBase: "Compare from where the two diverged, as a...b does",
    staged: "Compare with the index, not the working tree",
    view: "What to show of each file",
    target: "A package or repository, such as npm:express, whose versions FROM..TO are compared",
  },
  cli: [
    {
      name: "diff",
      words: { usage: "[FROM | FROM..TO | FROM...TO] [-- PATH]", parse: parseWords },
      flags: { filePattern: "-g, --file-pattern", budget: "-b, --budget", staged: "--cached, --staged" },
      switches: VIEWS.slice(1).map((view) => ({
        flags: view === "patch" ? "-p, --patch" : `--${view}`,
        description: `The same as --view ${view}`,
        sets: { view },
      })),
    },
  ],
  examples: [{}, { from: "main", mergeBase: true, view: "stat" }],
  run: async (given, request) => (await import("./diff.ts")).runDiff(given, request),
  render: renderDiff,
});

function parseWords(revisions: string[], paths: string[]): Partial<DiffInput> {
  if (revisions.length <= 2 && paths.length <= 1)
    return { from: revisions[0], to: revisions[1], path: paths[0] };
  throw new DowseError(
    "bad_input",
    "Too many arguments",
    "Usage: dowse diff [FROM..TO] [-- PATH]. Use -g for several paths.",
  );
}
