import { counted } from "@dowse/base";
import {
  defineOperation,
  filterFields,
  filterFlags,
  pageOutputFields,
  pagingFields,
  paths,
  textOrJson,
} from "@dowse/core";
import * as z from "zod";
import { fileSwitches } from "./command-line.ts";
import { pathLines, plainFields } from "./plain-lines.ts";

const input = z.object({
  ...filterFields,
  paths,
  nullAfterPath: plainFields.nullAfterPath,
  recursive: z.boolean().default(true),
  outputFormat: textOrJson,
  ...pagingFields,
});

function output() {
  return z.object({ files: z.array(z.object({ path: z.string() })), ...pageOutputFields() });
}

export type ListFilesInput = z.output<typeof input>;
export type ListFilesOutput = z.output<ReturnType<typeof output>>;

export const listFiles = defineOperation({
  name: "list_files",
  toolset: "code",
  description: "List files by glob, type, language or intent, leaving out ignored ones.",
  effect: "read",
  input,
  output,
  help: { recursive: "Go into subfolders" },
  unlisted: ["nullAfterPath"],
  cli: [
    {
      name: "files",
      positionals: ["paths"],
      flags: { ...filterFlags, nullAfterPath: "-0, --null" },
      switches: fileSwitches,
    },
  ],
  examples: [{ filePattern: ["*.test.ts"] }],
  run: async (given, request) => (await import("./list-files.ts")).runListFiles(given, request),
  render: ({ files, total, totalExact }, _input, style) =>
    [
      `${totalExact ? "" : "at least "}${counted(total, "file")}`,
      ...files.map(({ path }) => style.path(path)),
    ].join("\n"),
  list: {
    when: ({ nullAfterPath }) => (nullAfterPath ? "always" : "piped"),
    lines: ({ files }, given) => pathLines(files, given),
  },
  found: ({ total }) => total > 0,
});
