import { counted } from "@dowse/base";
import {
  defineOperation,
  encoding,
  filterFields,
  filterFlags,
  flag,
  list,
  pageOutputFields,
  pagingFields,
  queryText,
  type Style,
} from "@dowse/core";
import * as z from "zod";
import { heuristicField, lineRange, symbolFields } from "../symbol-fields.ts";

const input = z.object({
  name: queryText.optional().describe("Name, Type.name, or words from names and docs. Empty lists all"),
  kinds: list.describe("function, method, class, type, variable…"),
  exactMatch: flag,
  unused: flag,
  ...filterFields,
  encoding,
  outputFormat: z.enum(["table", "compact", "json"]).optional(),
  maxResults: pagingFields.limit,
  ...pagingFields,
});

function output() {
  const symbol = z.object({
    ...symbolFields(),
    path: z.string(),
    matched: z.enum(["exact", "prefix", "substring", "name", "name and doc", "doc"]).optional(),
    doc: z.string().optional().describe("The start of its doc comment, if that matched"),
    heuristic: heuristicField(),
    usedBy: z.enum(["nothing", "tests"]).optional().describe("With unused"),
    exported: z.boolean().optional().describe("With unused: other projects may use it"),
  });
  return z.object({
    symbols: z.array(symbol),
    ...pageOutputFields(),
    engine: z.string(),
    looser: z
      .int()
      .optional()
      .describe("In text, the prefixes and substrings that follow a page of exact matches"),
    suggestions: z.array(z.string()).optional().describe("Close names, if nothing matched"),
  });
}

export type FindSymbolsInput = z.output<typeof input>;
export type FindSymbolsOutput = z.output<ReturnType<typeof output>>;
export type FoundSymbol = FindSymbolsOutput["symbols"][number];

export const findSymbols = defineOperation({
  name: "find_symbols",
  toolset: "code",
  description: "Find definitions by name. Exact matches come first, then prefixes, then substrings.",
  effect: "read",
  targets: "several",
  input,
  output,
  help: {
    exactMatch: "Match the whole name, in its case",
    unused: "List only what nothing uses, and what only tests use",
    maxResults: "The same as --limit",
  },
  cli: [
    {
      name: "symbols",
      positionals: ["name", "path"],
      flags: { ...filterFlags, kinds: "-k, --kinds" },
    },
  ],
  examples: [{ name: "Cart.add" }, { name: "price lookup", kinds: ["function"] }],
  run: async (given, request) => (await import("./find-symbols.ts")).runFindSymbols(given, request),
  render,
  found: ({ total }) => total > 0,
});

export function compactLine({ path, line, kind, name, heuristic }: FoundSymbol, style: Style): string {
  return `${style.path(path)}:${line}: [${kind}] ${style.paint("symbol", name)}${heuristic ? " (heuristic)" : ""}`;
}

function render(
  { symbols, total, totalExact, looser }: FindSymbolsOutput,
  given: FindSymbolsInput,
  style: Style,
): string {
  if (given.unused) return renderUnused(symbols, total, totalExact, style);
  if (total === 0) return totalExact ? "No symbols" : "No symbols so far";
  const atLeast = totalExact ? "" : "at least ";
  const heading = looser
    ? `${counted(total - looser, "symbol")} of that name, then ${atLeast}${looser} whose ${looser === 1 ? "name holds" : "names hold"} it`
    : `${atLeast}${counted(total, "symbol")}`;
  if (given.outputFormat === "compact")
    return [heading, ...symbols.map((symbol) => compactLine(symbol, style))].join("\n");
  const byWords = symbols.some(({ matched }) => matched?.startsWith("name") || matched === "doc");
  const row = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  const titles = ["Symbol", "Kind", "Lines", "Signature", ...(byWords ? ["Matched"] : [])];
  const rows = symbols.map((symbol) =>
    row([
      style.path(symbol.id),
      symbol.heuristic ? `${symbol.kind} (heuristic)` : symbol.kind,
      lineRange(symbol),
      symbol.signature,
      ...(byWords ? [[symbol.matched, symbol.doc].filter(Boolean).join(": ")] : []),
    ]),
  );
  return [heading, row(titles), `|${"---|".repeat(titles.length)}`, ...rows].join("\n");
}

function renderUnused(
  symbols: readonly FoundSymbol[],
  total: number,
  isExact: boolean,
  style: Style,
): string {
  const rows = symbols.flatMap((symbol, index) => [
    ...(symbol.usedBy === "tests" && symbols[index - 1]?.usedBy !== "tests" ? ["Used only by tests:"] : []),
    `  ${style.path(symbol.id)} ${lineRange(symbol)} ${symbol.kind}${symbol.exported ? ", exported" : ""}`,
  ]);
  return [`${isExact ? "" : "at least "}${counted(total, "unused symbol")}`, ...rows].join("\n");
}
