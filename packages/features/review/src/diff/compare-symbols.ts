import { groupBy } from "@dowse/base";
import { CALLABLE_KINDS, type SymbolFact } from "@dowse/engine";
import { qualifiedName } from "@dowse/symbols";
import { declarationOf, type Version } from "../symbol-text.ts";
import type { DiffSymbol } from "./operation.ts";
import { narrowed } from "./truncation.ts";

/**
 * What became of each symbol between two versions of a file: those that were removed, then the rest in source
 * order. It compares text rather than hunks, so code that only moved is no change.
 */
export function compareSymbols(before: Version, after: Version): DiffSymbol[] {
  const partners = pair(before, after);
  const kept = new Set(partners.values());
  const removed = before.symbols
    .filter((old) => !kept.has(old))
    .map((old) => ({ ...describe(old, "removed"), oldSignature: old.signature }));
  const rest = after.symbols.flatMap((symbol): DiffSymbol[] => {
    const old = partners.get(symbol);
    if (!old) return [{ ...describe(symbol, "added"), signature: symbol.signature }];
    const [oldSignature, signature] = [declarationOf(old, before), declarationOf(symbol, after)];
    if (withoutLayout(oldSignature) !== withoutLayout(signature))
      return [narrowed({ ...describe(symbol, "signature"), oldSignature, signature })];
    return before.ownTextOf(old) === after.ownTextOf(symbol) ? [] : [describe(symbol, "body")];
  });
  return [...removed, ...rest];
}

/** Without the members that came or went with their container. */
export function withoutCarriedMembers(symbols: readonly DiffSymbol[]): DiffSymbol[] {
  const whole = symbols.filter(
    ({ change, kind }) => (change === "added" || change === "removed") && kind !== "impl",
  );
  const containers = new Set(whole.map((symbol) => `${symbol.change} ${qualifiedName(symbol)}`));
  return symbols.filter(({ change, container }) => !containers.has(`${change} ${container}`));
}

/** Each new symbol's old self. Among overloads, the most alike are paired first. */
function pair(before: Version, after: Version): Map<SymbolFact, SymbolFact> {
  const likenesses: ((version: Version, symbol: SymbolFact) => string)[] = [
    (version, symbol) => symbol.kind + version.ownTextOf(symbol),
    (version, symbol) => withoutLayout(declarationOf(symbol, version)),
    (_, { kind }) => (CALLABLE_KINDS.has(kind) ? "callable" : kind),
    () => "",
  ];
  const partners = new Map<SymbolFact, SymbolFact>();
  let [olds, news] = [before.symbols, after.symbols];
  for (const likeness of likenesses) {
    const waiting = groupBy(olds, (old) => `${qualifiedName(old)}\0${likeness(before, old)}`);
    news = news.filter((symbol) => {
      const old = waiting.get(`${qualifiedName(symbol)}\0${likeness(after, symbol)}`)?.shift();
      if (old) partners.set(symbol, old);
      return !old;
    });
    olds = [...waiting.values()].flat().sort((a, b) => a.line - b.line);
  }
  return partners;
}

function describe(
  { name, container, kind, line, endLine }: SymbolFact,
  change: DiffSymbol["change"],
): DiffSymbol {
  return { name, ...(container ? { container } : {}), kind, change, line, endLine };
}

/** What a formatter may change without changing the meaning. */
export function withoutLayout(signature: string): string {
  return signature
    .replace(/\s+/g, "")
    .replace(/,(?=[)\]>}])/g, "")
    .replaceAll("'", '"');
}
