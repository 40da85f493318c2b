import { counted, DowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import { MAX_PARSED_BYTES, type SymbolFact } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { decodeText, readListedFile, splitLines, textView } from "@dowse/sources";
import { kindsNamed } from "../definition.ts";
import { eachSymbols } from "../facts/facts.ts";
import { symbolId } from "../symbol-ids.ts";
import type { OutlinedFile, OutlinedSymbol, OutlineInput, OutlineOutput } from "./operation.ts";
import { symbolRow } from "./render.ts";

/** For the heading and a note. */
const RESERVED_CHARACTERS = 220;

export async function outlineFile(input: OutlineInput, request: Request): Promise<OutlineOutput> {
  const { source, path: own } = request.access.locate(input.path);
  const path = source.shown(own);
  const file: OutlinedFile = { path, symbols: [] };
  const read = readListedFile(source.absolute(own), MAX_PARSED_BYTES);
  if ("bytes" in read) {
    const text = decodeText(read.bytes, request.encoding);
    if (text === undefined)
      throw new DowseError("bad_input", `${path} is a binary file`, "Only text has an outline.");
    file.totalLines = text === "" ? 0 : splitLines(textView(own, text)).length;
  }

  let symbols: OutlinedSymbol[] | undefined;
  for await (const [loaded] of eachSymbols(request, source, [{ path: own }])) {
    if (!loaded) continue;
    const facts = loaded.value.symbols;
    const depths: number[] = [];
    symbols = facts.map((symbol, index) => {
      depths[index] = (depths[symbol.parent ?? -1] ?? -1) + 1;
      return outlined(symbolId(path, facts, index), symbol, depths[index]);
    });
    if (loaded.value.heuristic) file.heuristic = loaded.engine;
  }
  if (!symbols && request.report.complete) {
    const language = languageOfPath(path)?.title ?? "this kind of file";
    request.report.add(
      "unsupported",
      `dowse knows no symbols for ${language}. read and search work on any text.`,
    );
  }
  const wanted = filtered(symbols ?? [], input);
  file.symbols = fit(request, wanted, path);
  return { files: [file], fileCount: 1, symbolCount: wanted.length };
}

export function symbolFilter({
  name = "",
  kinds,
}: OutlineInput): (symbol: { name: string; kind: string }) => boolean {
  const wanted = kinds && kindsNamed(kinds);
  return (symbol) =>
    (wanted?.has(symbol.kind) ?? true) && symbol.name.toLowerCase().includes(name.toLowerCase());
}

/** The symbols that pass the filters, and those around them, without which a member would lose its meaning. */
function filtered(symbols: readonly OutlinedSymbol[], input: OutlineInput): OutlinedSymbol[] {
  const isWanted = symbolFilter(input);
  const kept = new Set<OutlinedSymbol>();
  const around: OutlinedSymbol[] = [];
  for (const symbol of symbols) {
    around.splice(symbol.depth, around.length, symbol);
    if (isWanted(symbol)) for (const one of around) kept.add(one);
  }
  return [...kept];
}

export function outlined(id: string, symbol: SymbolFact, depth: number): OutlinedSymbol {
  const { name, kind, line, endLine, container, signature } = symbol;
  return { id, name, kind, line, endLine, ...(container && { container }), signature, depth };
}

/** Gives up signatures first, then the most deeply nested symbols, and only then the end of the file. */
function fit(request: Request, all: OutlinedSymbol[], path: string): OutlinedSymbol[] {
  const budget = request.budget.less(path.length + RESERVED_CHARACTERS);
  if (budget.holds(all, symbolRow)) return all;
  const named = all.map((symbol) => ({ ...symbol, signature: `${symbol.kind} ${symbol.name}` }));
  const kept = new Set(
    budget.fit(
      named.toSorted((a, b) => a.depth - b.depth),
      symbolRow,
      1,
    ),
  );
  const lost = all.length - kept.size;
  request.report.add(
    "shortened",
    lost > 0
      ? `Signatures and ${counted(lost, "symbol")} did not fit the budget. find_symbols with this path pages through them all.`
      : "Signatures did not fit the budget.",
  );
  return named.filter((symbol) => kept.has(symbol));
}
