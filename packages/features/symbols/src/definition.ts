import type { SymbolFact } from "@dowse/engine";
import type { FileSymbols } from "@dowse/index/facts";
import { languageOfPath } from "@dowse/languages";
import type { Source, SourceFile } from "@dowse/sources";
import { symbolId } from "./symbol-ids.ts";

/** One symbol of one file. */
export interface Definition {
  id: string;
  source: Source;
  file: SourceFile;
  /** The file's path as shown. */
  path: string;
  symbol: SymbolFact;
  /** Where `symbol` is among the file's `symbols`. */
  index: number;
  symbols: readonly SymbolFact[];
  /** The engine that guessed at it, if no grammar found it. */
  heuristic: string | undefined;
}

export function definitionOf(
  source: Source,
  { file, value: { symbols, heuristic }, engine }: { file: SourceFile; value: FileSymbols; engine?: string },
  index: number,
): Definition {
  const path = source.shown(file.path);
  return {
    id: symbolId(path, symbols, index),
    source,
    file,
    path,
    symbol: symbols[index] as SymbolFact,
    index,
    symbols,
    heuristic: heuristic ? engine : undefined,
  };
}

/** Kinds that repeat the name of something defined elsewhere. */
const ECHO_KINDS = new Set(["impl", "extension", "prototype", "declaration"]);

/** Whether it is a key or a heading, rather than code. */
export function isInDocument(path: string): boolean {
  const language = languageOfPath(path);
  return Boolean(language?.prose || language?.data);
}

/** Among symbols of one name, the lowest is what someone who gives only the name means. */
export function definitionRank(symbol: SymbolFact, path: string): number {
  if (isInDocument(path)) return 3;
  const isNamedAfterType =
    symbol.kind === "constructor" && symbol.container?.split(".").at(-1) === symbol.name;
  const isEcho = symbol.stub || isNamedAfterType || ECHO_KINDS.has(symbol.kind);
  if (symbol.local) return isEcho ? 2.5 : 2;
  return isEcho ? 1 : 0;
}

/** Languages disagree on what to call these. */
const KIN = new Map([
  ["variable", "constant"],
  ["field", "property"],
  ["property", "field"],
  ["module", "namespace"],
  ["namespace", "module"],
]);

/** The kinds that a caller's `kinds` asks for. */
export function kindsNamed(written: readonly string[]): Set<string> {
  const kinds = written.flatMap((some) => some.toLowerCase().split(/[\s,]+/));
  return new Set(kinds.flatMap((kind) => [kind, KIN.get(kind) ?? kind]));
}
