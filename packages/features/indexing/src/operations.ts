import { counted, megabytes } from "@dowse/base";
import { defineOperation, flag, textOrJson } from "@dowse/core";
import * as z from "zod";

function statusOutput() {
  const root = z.object({
    root: z.string(),
    files: z.int(),
    pending: z.int().describe("Files that the text filter does not cover yet; queries read them instead"),
    sourceBytes: z.int(),
    filterBytes: z.int(),
    watchedFolders: z.int(),
    watchMode: z.enum(["events", "marker", "stamps"]).describe("How it learns of changes"),
    watchFault: z.string().optional().describe("Why it checks stamps rather than watch"),
    unwatched: z.string().optional().describe("Why queries scan this root rather than use its index"),
    facts: z.object({
      files: z.int().describe("Those in a language that has symbols"),
      pending: z.int().describe("Not parsed as they are now; a query parses those it needs"),
      bytes: z.int().describe("The size of the files"),
      symbols: z.int(),
      references: z.int().describe("Those extracted so far: a file's are read when first needed"),
      engines: z.array(z.string()),
    }),
  });
  return z.object({
    enabled: z.boolean(),
    roots: z.array(root),
    engines: z.record(z.string(), z.string()).describe("By job, the first engine that works here"),
    targets: z
      .array(z.object({ target: z.string(), files: z.int(), bytes: z.int() }))
      .describe("Those in the cache"),
    cacheDir: z.string(),
    cacheBytes: z.int(),
  });
}

export type IndexStatus = z.output<ReturnType<typeof statusOutput>>;

function renderStatus({ enabled, roots, engines, targets, cacheDir, cacheBytes }: IndexStatus): string {
  const lines = roots.flatMap(
    ({ root, files, pending, sourceBytes, filterBytes, watchedFolders, watchFault, unwatched, facts }) => [
      root,
      `  text filter: ${files - pending} of ${counted(files, "file")}, ${megabytes(sourceBytes)} in ${megabytes(filterBytes)}`,
      `  parsed: ${facts.files - facts.pending} of ${counted(facts.files, "file")}, ${counted(facts.symbols, "symbol")}`,
      ...(watchedFolders > 0 ? [`  watching ${counted(watchedFolders, "folder")}`] : []),
      ...(watchFault ? [`  each query checks every file's stamp, because ${watchFault}`] : []),
      ...(unwatched ? [`  queries scan, because ${unwatched}`] : []),
    ],
  );
  return [
    ...(enabled ? lines : ["The index is off (DOWSE_INDEX=off)"]),
    `engines: ${Object.entries(engines)
      .map(([job, name]) => `${name} (${job})`)
      .join(", ")}`,
    `cache: ${megabytes(cacheBytes)} in ${cacheDir}`,
    ...targets.map(
      ({ target, files, bytes }) => `  ${target}: ${counted(files, "file")}, ${megabytes(bytes)}`,
    ),
  ].join("\n");
}

export const indexStatus = defineOperation({
  name: "index_status",
  toolset: "admin",
  description: "Report how much is indexed. Answers never depend on it; only their speed does.",
  effect: "read",
  input: z.object({ outputFormat: textOrJson }),
  output: statusOutput,
  cli: [],
  examples: [{}],
  run: async (_input, request) => (await import("./maintenance.ts")).statusOf(request),
  render: renderStatus,
});

export const reindex = defineOperation({
  name: "reindex",
  toolset: "admin",
  description: "Build the index now. It is never required: a server builds it in the background.",
  effect: "read",
  input: z.object({ rebuild: flag.describe("Read every file again"), outputFormat: textOrJson }),
  output: statusOutput,
  cli: [
    {
      name: "index",
      switches: [{ flags: "--status", description: "Only report what is indexed", runs: indexStatus }],
    },
  ],
  examples: [{}],
  run: async ({ rebuild = false }, request) =>
    (await import("./maintenance.ts")).runReindex(rebuild, request),
  render: renderStatus,
});

export const clean = defineOperation({
  name: "clean",
  description: "Remove dowse's caches. Settings, grammar packs and undo data stay.",
  effect: "read",
  input: z.object({}),
  output: () => z.object({ freedBytes: z.int() }),
  cli: [{ name: "clean" }],
  examples: [{}],
  run: async (_input, request) => (await import("./maintenance.ts")).runClean(request),
  render: ({ freedBytes }) => `Freed ${megabytes(freedBytes)}`,
});
