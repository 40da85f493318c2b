import type { TruncationStep } from "@dowse/core";
import { trimEdit } from "@dowse/engine";
import { sourceFile, Tier } from "@dowse/sources";
import type { DiffFile, DiffSymbol } from "./operation.ts";

/** What a reviewer misses least comes first. None loses a symbol, or the count of its callers. */
const SYMBOL_STEPS: ((symbol: DiffSymbol, file: DiffFile) => DiffSymbol)[] = [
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

export const TRUNCATION_STEPS: TruncationStep<DiffFile>[] = SYMBOL_STEPS.map(
  (step) => (file) =>
    file.symbols ? { ...file, symbols: file.symbols.map((one) => step(one, file)) } : file,
);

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
export function narrowed(symbol: DiffSymbol, longest: number = 400, context: number = 60): DiffSymbol {
  const { oldSignature: old, signature: now } = symbol;
  if (!old || !now || Math.max(old.length, now.length) <= longest) return symbol;
  const changed = trimEdit({ start: 0, end: old.length, text: now }, old);
  const [head, tail] = [changed.start, old.length - changed.end];
  const shorten = (text: string): string => {
    const start = Math.max(0, head - context);
    const end = Math.min(text.length - tail + context, start + longest * 2);
    return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`.toWellFormed();
  };
  return { ...symbol, oldSignature: shorten(old), signature: shorten(now) };
}
