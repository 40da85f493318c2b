import { posix } from "node:path";
import { counted } from "@dowse/base";
import { defineOperation, encoding, flag, grepFields, queryFields, queryText, textOrJson } from "@dowse/core";
import * as z from "zod";
import { grepFlags, grepSwitches } from "./command-line.ts";
import { pathLines, pathPrefix, plainFields } from "./plain-lines.ts";

const input = z.object({
  ...queryFields,
  query: queryText,
  countLines: flag.describe("Count matching lines, not occurrences"),
  perFile: flag,
  withoutMatch: flag.describe("List the files that have no match, in place of the counts"),
  ...plainFields,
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
  unlisted: [...Object.keys({ ...grepFields, ...plainFields }), "withoutMatch"] as (keyof CountInput)[],
  cli: [
    {
      name: "count",
      positionals: ["query", "paths"],
      flags: grepFlags,
      switches: grepSwitches,
      searchesStdin: {},
      keepEmpty: ["query", "alternatives"],
    },
  ],
  examples: [{ query: "lookupPrice", perFile: true }],
  run: async (given, request) => (await import("./count.ts")).runCount(given, request),
  render({ total, totalExact, unit, fileCount, files = [] }, { withoutMatch }, style) {
    if (withoutMatch)
      return [
        `${counted(files.length, "file")} with no match`,
        ...files.map(({ path }) => style.path(path)),
      ].join("\n");
    const found = counted(total, unit === "lines" ? "line" : "occurrence");
    return [
      `${totalExact ? "" : "at least "}${found} in ${counted(fileCount, "file")}`,
      ...files.map((file) => `${style.path(file.path)}: ${file.count}`),
    ].join("\n");
  },
  list: {
    when: ({ plain, nullAfterPath, withoutMatch }) =>
      plain || nullAfterPath ? "always" : withoutMatch ? "piped" : undefined,
    lines({ files = [], total }, given) {
      if (given.withoutMatch) return pathLines(files, given);
      if (!given.perFile) return String(total);
      const isOneFile =
        files.length === 1 && given.path !== undefined && posix.normalize(given.path) === files[0]?.path;
      const layout = { ...given, withPath: given.withPath ?? !isOneFile };
      return files.map((file) => pathPrefix(file.path, ":", layout) + file.count).join("\n");
    },
  },
  found: ({ total, files }) => (files ? files.length : total) > 0,
});
