import { sourceFile, Tier } from "@dowse/sources";
import type { DiffFile, DiffSymbol } from "./operation.ts";

type Economy = (symbol: DiffSymbol, file: DiffFile) => DiffSymbol;

/** What a reviewer misses least comes first. None loses a symbol, or the count of its callers. */
const ECONOMIES: Economy[] = [
  (symbol, { path }) =>
    sourceFile(path).tier === Tier.source || symbol.change === "signature" ? symbol : unsigned(symbol),
  (symbol) => withCallers(symbol, 3),
  (symbol) => (isRetyped(symbol) ? withCallers(unsigned(symbol), 0) : symbol),
  (symbol) => (symbol.change === "signature" ? symbol : unsigned(symbol)),
  (symbol) => ({
    ...symbol,
    ...(symbol.callers && { callers: symbol.callers.map(({ text: _, ...place }) => place) }),
  }),
  (symbol) => narrowed(symbol, 60, 12),
  (symbol) => withCallers(symbol, 1),
  (symbol) => withCallers(unsigned(symbol), 0),
];

/** Gives up detail, from the last file to the first, until all of them take at most `room` or none is left. */
export function economise(
  all: readonly DiffFile[],
  room: number,
  sizeOf: (file: DiffFile) => number,
): { files: DiffFile[]; isLeaner: boolean } {
  const files = [...all];
  const sizes = files.map(sizeOf);
  const whole = sizes.reduce((sum, size) => sum + size, 0);
  let total = whole;
  for (const economy of ECONOMIES) {
    for (let index = files.length - 1; index >= 0 && total > room; index--) {
      const file = files[index] as DiffFile;
      if (!file.symbols) continue;
      files[index] = { ...file, symbols: file.symbols.map((symbol) => economy(symbol, file)) };
      const size = sizeOf(files[index] as DiffFile);
      total += size - (sizes[index] as number);
      sizes[index] = size;
    }
  }
  return { files, isLeaner: total < whole };
}

function unsigned({ signature: _, oldSignature: __, ...symbol }: DiffSymbol): DiffSymbol {
  return symbol;
}

function withCallers(symbol: DiffSymbol, most: number): DiffSymbol {
  return symbol.callers ? { ...symbol, callers: symbol.callers.slice(0, most) } : symbol;
}

/** Only the annotations changed, so it still takes the same arguments. */
function isRetyped({ oldSignature, signature }: DiffSymbol): boolean {
  const parameters = (text: string): string => {
    let list = text.slice(text.indexOf("(") + 1);
    for (let last = ""; last !== list; )
      [last, list] = [list, list.replace(/\[[^[\]]*\]|<[^<>]*>|\([^()]*\)/g, "")];
    return list.replace(/\).*|:[^,=)]*|\s/g, "");
  };
  if (!oldSignature || !signature) return false;
  return !(oldSignature + signature).includes("(") || parameters(oldSignature) === parameters(signature);
}

/** Two signatures longer than `longest` lose the stretches that they share, rather than the part that changed. */
export function narrowed(symbol: DiffSymbol, longest: number, context: number): DiffSymbol {
  const { oldSignature: old, signature: now } = symbol;
  if (!old || !now || Math.max(old.length, now.length) <= longest) return symbol;
  const shortest = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === now[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const shorten = (text: string): string => {
    const start = Math.max(0, head - context);
    const end = Math.min(text.length - tail + context, start + longest * 2);
    return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`.toWellFormed();
  };
  return { ...symbol, oldSignature: shorten(old), signature: shorten(now) };
}
