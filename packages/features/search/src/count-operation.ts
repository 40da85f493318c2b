import { counted } from "@dowse/base";
import {
  defineOperation,
  encoding,
  flag,
  queryFields,
  queryFlags,
  querySwitches,
  queryText,
  textOrJson,
} from "@dowse/core";
import * as z from "zod";

const input = z.object({
  ...queryFields,
  query: queryText,
  countLines: flag.describe("Count matching lines, not occurrences"),
  perFile: flag,
  encoding,
  outputFormat: textOrJson,
});

function output() {
  return z.object({
    total: z.int(),
    totalExact: z.boolean().describe("False if time ran out, which makes total a lower bound"),
    unit: z.enum(["lines", "occurrences"]),
    fileCount: z.int(),
    files: z.array(z.object({ path: z.string(), count: z.int() })).optional(),
    engine: z.string(),
  });
}

export type CountInput = z.output<typeof input>;
export type CountOutput = z.output<ReturnType<typeof output>>;

export const count = defineOperation({
  name: "count",
  toolset: "code",
  description: "Count what search would match, exactly, in total or per file.",
  effect: "read",
  targets: "several",
  input,
  output,
  help: { perFile: "Give each file's count" },
  cli: [{ name: "count", positionals: ["query", "path"], flags: queryFlags, switches: querySwitches }],
  examples: [{ query: "lookupPrice", perFile: true }],
  run: async (given, request) => (await import("./count.ts")).runCount(given, request),
  render: ({ total, totalExact, unit, fileCount, files = [] }, _input, style) =>
    [
      `${totalExact ? "" : "at least "}${counted(total, unit === "lines" ? "line" : "occurrence")} in ${counted(fileCount, "file")}`,
      ...files.map((file) => `${style.path(file.path)}: ${file.count}`),
    ].join("\n"),
  found: ({ total }) => total > 0,
});
