// A symbol as the `path` of a diff.
import { DowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import type { SymbolFact } from "@dowse/engine";
import { dottedName, parseLocator, qualifiedName, symbolAsPath, symbolsOfText } from "@dowse/symbols";
import { diffArrays } from "diff";
import { hunksBetween } from "../hunks.ts";
import type { Change } from "./change.ts";

export interface DiffedSymbol {
  path: string;
  name: string;
  /** Why the working tree does not have it. That is an error only if neither side has it. */
  absence?: DowseError;
}

interface Side {
  /** With their ends. */
  lines: string[];
  /** The symbol's declarations. */
  parts: SymbolFact[];
}

export async function diffedSymbol(
  request: Request,
  written: string | undefined,
): Promise<DiffedSymbol | undefined> {
  try {
    return await symbolAsPath(request, written);
  } catch (error) {
    const { path, symbol, at } = parseLocator(request, written as string);
    const isAbsent = error instanceof DowseError && (error.code === "not_found" || error.code === "bad_path");
    if (!isAbsent || path === undefined || symbol === undefined || at) throw error;
    return { path, name: dottedName(symbol), absence: error };
  }
}

/** The part of one file's change that lies in the symbol. */
export async function narrowToSymbol(
  request: Request,
  change: Change,
  { name, absence }: DiffedSymbol,
): Promise<Change> {
  const [file] = change.files;
  const [texts] = file ? await change.texts([file]) : [];
  const sideOf = async (path = "", text = ""): Promise<Side> => {
    const symbols = (text && (await symbolsOfText(request, path, text))?.symbols) || [];
    const named = symbols.filter((symbol) => qualifiedName(symbol) === name);
    const isEnding = (symbol: SymbolFact): boolean =>
      absence !== undefined && qualifiedName(symbol).endsWith(`.${name}`);
    return {
      lines: text.match(/[^\n]*\n|[^\n]+/g) ?? [],
      parts: named.length > 0 ? named : symbols.filter(isEnding),
    };
  };
  const before = await sideOf(file?.oldPath ?? file?.path, texts?.before);
  const after = await sideOf(file?.path, texts?.after);
  const names = [...before.parts, ...after.parts].map(qualifiedName);
  if (absence && names.length === 0) throw absence;
  // A file whose text is not compared has no smaller part to show.
  if (!file || !texts) return change;

  const hunks = hunksBetween(withSymbolUnchanged(before, after), after.lines.join(""));
  if (hunks.length === 0) return { files: [], texts: async () => [], patches: async () => [] };
  const count = (sign: string): number =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  return {
    files: [{ ...file, added: count("+"), removed: count("-") }],
    texts: async (files) => files.map(() => texts),
    async patches() {
      const [whole = ""] = await change.patches();
      const body = hunks.flatMap(({ header, lines }) => [header, ...lines]);
      return [`${[whole.split("\n@@ ", 1)[0], ...body].join("\n")}\n`];
    },
    tree: async (side) => change.tree?.(side),
    covers: (symbol) => names.some((one) => `${qualifiedName(symbol)}.`.startsWith(`${one}.`)),
  };
}

/** The new file with only the symbol's changes undone. Hunks from it have the new file's line numbers. */
function withSymbolUnchanged(before: Side, after: Side): string {
  const holds = ({ parts }: Side, at: number): boolean =>
    parts.some(({ line, endLine }) => line <= at && at <= endLine);
  const kept: string[] = [];
  let [oldLine, newLine] = [1, 1];
  for (const { value, added, removed } of diffArrays(before.lines, after.lines)) {
    for (const line of value) {
      if (removed ? holds(before, oldLine) : !added || !holds(after, newLine)) kept.push(line);
      if (!added) oldLine++;
      if (!removed) newLine++;
    }
  }
  return kept.join("");
}
