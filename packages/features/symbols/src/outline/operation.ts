import { defineOperation, encoding, list, textOrJson } from "@dowse/core";
import * as z from "zod";
import { heuristicField, symbolFields } from "../symbol-fields.ts";
import { renderOutline } from "./render.ts";

const input = z.object({
  path: z.string().optional().describe("File or folder"),
  name: z.string().optional(),
  kinds: list,
  budget: z.int().min(1).max(16_000).optional().describe("Tokens"),
  encoding,
  outputFormat: textOrJson,
});

function output() {
  const symbol = z.object({
    ...symbolFields(),
    depth: z.int().describe("How many listed symbols enclose it"),
    usedIn: z.int().optional().describe("In a map: how many other files use its name"),
  });
  const file = z.object({
    path: z.string(),
    symbols: z.array(symbol),
    totalLines: z.int().optional(),
    heuristic: heuristicField(),
  });
  const call = z.object({
    name: z.string(),
    to: z.string().describe("The file that defines it, or else the module that it is imported from"),
    count: z.int(),
  });
  const member = z.object({
    name: z.string(),
    path: z.string(),
    purpose: z.string().optional(),
    fileCount: z.int().describe("Its source files, without tests"),
    entries: z.array(z.string()).describe("Where it starts, relative to its folder"),
    dependsOn: z.array(z.string()).describe("Among the packages of this repository"),
  });
  return z.object({
    packages: z.array(member).optional().describe("In the map of a root: its largest packages"),
    packageCount: z.int().optional(),
    files: z.array(file),
    fileCount: z.int(),
    symbolCount: z.int().describe("Shown or not. In a map, the top-level definitions"),
    calls: z
      .array(call)
      .optional()
      .describe("In a map: the calls that leave the folder, matched by name and import"),
    unlisted: z
      .array(z.object({ path: z.string(), fileCount: z.int() }))
      .optional()
      .describe("In a map: the folders of the files that did not fit"),
  });
}

export type OutlineInput = z.output<typeof input>;
export type OutlineOutput = z.output<ReturnType<typeof output>>;
export type OutlinedPackage = NonNullable<OutlineOutput["packages"]>[number];
export type OutlinedFile = OutlineOutput["files"][number];
export type OutlinedSymbol = OutlinedFile["symbols"][number];

export const outline = defineOperation({
  name: "outline",
  toolset: "code",
  description:
    "List a file's signatures with line ranges, or map a folder. A map has a root's packages, files, most-used definitions and outgoing calls.",
  effect: "read",
  input,
  output,
  help: {
    path: "A file to outline, or a folder to map",
    name: "Only symbols whose name holds this, in any case",
    kinds: "Only symbols of these kinds",
  },
  cli: [{ name: "outline", positionals: ["path"], flags: { budget: "-b, --budget", kinds: "-k, --kind" } }],
  examples: [{ path: "src/cart.ts" }, { path: "src", budget: 1000 }],
  run: async (given, request) =>
    request.access.locate(given.path).isFile
      ? (await import("./outline-file.ts")).outlineFile(given, request)
      : (await import("./folder-map.ts")).mapFolder(given, request),
  render: renderOutline,
  found: ({ fileCount }) => fileCount > 0,
});
