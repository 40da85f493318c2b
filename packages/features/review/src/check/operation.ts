import { counted, groupBy } from "@dowse/base";
import { defineOperation, encoding, flag, type Style, textOrJson } from "@dowse/core";
import * as z from "zod";

const input = z.object({
  path: z.string().optional().describe("Default: the files git reports as changed"),
  newOnly: flag.describe("Leave out errors already at HEAD"),
  encoding,
  outputFormat: textOrJson,
});

function output() {
  return z.object({
    ok: z.boolean(),
    total: z.int(),
    /** Of the total, those that the files already had at HEAD. */
    atHead: z.int(),
    filesChecked: z.int(),
    typesChecked: z
      .record(z.string(), z.int())
      .optional()
      .describe("How many files each language server checked"),
    errors: z.array(
      z.object({
        path: z.string(),
        line: z.int(),
        column: z.int(),
        message: z.string(),
        excerpt: z.string(),
        atHead: z.boolean(),
        engine: z.string().optional().describe("For a type error, the language server that found it"),
      }),
    ),
  });
}

export type CheckInput = z.output<typeof input>;
export type CheckOutput = z.output<ReturnType<typeof output>>;

const OLD_ERRORS_QUOTED = 3;

export const check = defineOperation({
  name: "check",
  toolset: "code",
  description: "Find syntax errors after an edit, and type errors if a language server is installed.",
  effect: "read",
  input,
  output,
  help: { path: "A folder or file. Default: the files that git reports as changed" },
  cli: [{ name: "check", positionals: ["path"] }],
  examples: [{}, { path: "src/cart.ts" }],
  run: async (given, request) => (await import("./check.ts")).runCheck(given, request),
  render,
  found: ({ ok }) => ok,
});

function render(
  { total, atHead, filesChecked, typesChecked, errors }: CheckOutput,
  given: CheckInput,
  style: Style,
): string {
  const files = counted(filesChecked, given.path === undefined ? "changed file" : "file");
  if (filesChecked === 0) return "No file was checked";
  const error = typesChecked ? "error" : "syntax error";
  const checkers = Object.entries(typesChecked ?? {}).map(([engine, count]) => `${count} by ${engine}`);
  const types = typesChecked ? ` (types checked: ${checkers.join(", ")})` : "";
  if (total === 0) return `No ${given.newOnly ? "new " : ""}${error}s in ${files}${types}`;
  const old = atHead > 0 ? `: ${total - atHead} new, ${atHead} already at HEAD` : "";
  // A grammar that cannot read a file's macros finds dozens there on every check, so past a few their places are enough.
  const unquoted = errors.filter((one) => one.atHead).slice(OLD_ERRORS_QUOTED);
  const places = Array.from(
    groupBy(unquoted, ({ path }) => path),
    ([path, inFile]) => `${style.path(path)}:${[...new Set(inFile.map(({ line }) => line))].join(",")}`,
  );
  return [
    `${counted(total, error)} in ${files}${types}${old}`,
    ...errors
      .slice(0, errors.length - unquoted.length)
      .flatMap(({ path, line, column, message, excerpt, atHead: isOld }) => [
        `${style.path(path)}:${line}:${column}: ${message}${isOld ? style.paint("faint", " (already at HEAD)") : ""}`,
        ...(excerpt ? [`  ${excerpt}`] : []),
      ]),
    ...(places.length > 0 ? [`More already at HEAD: ${places.join(" ")}`] : []),
    ...(errors.length < total
      ? [`Showing ${errors.length} of ${total}, new ones first. Narrow the path for the rest.`]
      : []),
  ].join("\n");
}
