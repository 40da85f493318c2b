import { deflateSync, inflateSync } from "node:zlib";
import type { FileFacts, SymbolFact } from "@dowse/engine";

/** The part of a file's facts that an outline, a scope or a lookup needs. It is stored, and loads, on its own. */
export type FileSymbols = Pick<FileFacts, "symbols" | "heuristic">;

export interface Blobs {
  symbols: Uint8Array;
  /** Null until something needs more than the outline. */
  rest: Uint8Array | null;
}

type Columns = Record<string, unknown[]>;

/** In the `nameAt` column: the signature does not hold the name. */
const NO_NAME = -1;

/**
 * zlib keeps a checksum of the data, and one of the dictionary, which here is the content's `key`. So a damaged
 * blob, or another file's, throws rather than decoding to something else.
 */
export function encodeFacts(facts: FileFacts, key: string): Blobs {
  const { symbols, heuristic, outline, limitedTo, ...rest } = facts;
  const listed = outline ?? symbols;
  return {
    symbols: compress([heuristic, listed.length, toColumns(listed)], key),
    rest: limitedTo ? null : compress(outline ? { ...rest, symbols } : rest, key),
  };
}

export function symbolsIn({ symbols, heuristic, outline }: FileFacts): FileSymbols {
  return { symbols: outline ?? symbols, heuristic };
}

export function decodeSymbols(blob: Uint8Array, key: string): FileSymbols {
  const [heuristic, count, columns] = expand(blob, key) as [boolean, number, Columns];
  return { symbols: fromColumns(count, columns), heuristic };
}

export function decodeRest(blob: Uint8Array, key: string): Partial<FileFacts> {
  return expand(blob, key) as Partial<FileFacts>;
}

/** A list per field, with lines as differences and the name cut out of the signature: like values compress well. */
function toColumns(symbols: readonly SymbolFact[]): Columns {
  const columns: Columns = {};
  const put = (field: string, index: number, value: unknown): void => {
    columns[field] ??= [];
    columns[field][index] = value;
  };
  let previousLine = 0;
  for (const [index, symbol] of symbols.entries()) {
    for (const field in symbol) put(field, index, symbol[field as keyof SymbolFact]);
    const { name, line, signature } = symbol;
    const nameAt = signature.indexOf(name);
    put("line", index, line - previousLine);
    put("endLine", index, symbol.endLine - line);
    put("nameLine", index, symbol.nameLine - line);
    put("nameAt", index, nameAt);
    if (nameAt !== NO_NAME)
      put("signature", index, signature.slice(0, nameAt) + signature.slice(nameAt + name.length));
    previousLine = line;
  }
  return columns;
}

function fromColumns(count: number, columns: Columns): SymbolFact[] {
  const { name, kind, line, endLine, nameLine, nameColumn, signature, nameAt, ...optional } = columns;
  const symbols: SymbolFact[] = [];
  for (let index = 0, start = 0; index < count; index++) {
    start += line?.[index] as number;
    const own = name?.[index] as string;
    const cut = signature?.[index] as string;
    const at = nameAt?.[index] as number;
    symbols.push({
      name: own,
      kind: kind?.[index] as string,
      line: start,
      endLine: start + (endLine?.[index] as number),
      nameLine: start + (nameLine?.[index] as number),
      nameColumn: nameColumn?.[index] as number,
      signature: at === NO_NAME ? cut : cut.slice(0, at) + own + cut.slice(at),
    });
  }
  for (const [field, values] of Object.entries(optional)) {
    for (let index = 0; index < values.length; index++) {
      if (values[index] !== null)
        (symbols[index] as unknown as Record<string, unknown>)[field] = values[index];
    }
  }
  return symbols;
}

function compress(value: unknown, key: string): Uint8Array {
  return deflateSync(JSON.stringify(value), { level: 4, dictionary: Buffer.from(key) });
}

function expand(blob: Uint8Array, key: string): unknown {
  return JSON.parse(inflateSync(blob, { dictionary: Buffer.from(key) }).toString());
}
