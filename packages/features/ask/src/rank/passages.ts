// Divides a file into passages that follow its declarations or sections. Pure.
import { addTo, getOrInsert, type LineRange, partitionPoint } from "@dowse/base";
import { CALLABLE_KINDS, type SymbolFact } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { splitLines } from "@dowse/sources";
import type { ScoredFile } from "./files.ts";

export function shareALine(a: LineRange, b: LineRange): boolean {
  return a.line <= b.endLine && b.line <= a.endLine;
}

/** Passages never overlap, and each starts at its doc comment. */
export interface Passage extends LineRange {
  /** The index of the symbol that it declares, or else lies inside. */
  symbol: number | undefined;
  /** It holds the start of that symbol. */
  declares: boolean;
  /** The symbols declared in it that have no passage of their own, such as fields and constants. */
  minor: number[];
}

/** A type longer than this, or with methods, is divided among its members. A function is, among its inner ones, only if it is long. */
const WHOLE_TYPE = 16;
const WHOLE_FUNCTION = 90;
/** Lines between declarations are divided at the first blank line after this many, and at twice as many regardless. */
const STRETCH = 20;
const PREAMBLE = /^\s*(\/\/|\/\*|\*|#(?!\s*(include|define|if|else|endif|pragma|undef))|--|@\w|template\s*<)/;

export function passagesOf(
  lines: readonly string[],
  symbols: readonly SymbolFact[],
  isProse: boolean,
): Passage[] {
  const children = new Map<number | undefined, number[]>();
  for (const [index, { parent }] of symbols.entries()) addTo(children, parent, index);
  const symbolAt = (index: number): SymbolFact => symbols[index] as SymbolFact;
  const isBlank = (line: number): boolean => !/[\p{L}\p{N}]/u.test(lines[line - 1] ?? "");
  const passages: Passage[] = [];

  const startOf = (symbol: SymbolFact, floor: number): number => {
    let line = symbol.line;
    while (!isProse && line > floor && PREAMBLE.test(lines[line - 2] ?? "")) line--;
    return line;
  };

  const standsAlone = (index: number): boolean => {
    const { kind, line, endLine, local, parent } = symbolAt(index);
    if (CALLABLE_KINDS.has(kind)) return !local || endLine > line + 1;
    return (
      isProse ||
      (!local && (endLine > line + 2 || (parent === undefined && startOf(symbolAt(index), 1) < line)))
    );
  };

  /** Lines of `owner` that belong to none of its larger members. */
  const addStretches = (from: number, to: number, owner: number | undefined, minor: number[]): void => {
    const head = owner === undefined ? 0 : symbolAt(owner).nameLine;
    for (let line = from; line <= to; line++) {
      if (isBlank(line) && line !== head && !PREAMBLE.test(lines[line - 1] ?? "")) continue;
      const counted = head >= line && head <= to ? head : line;
      let endLine = counted;
      const isFull = (): boolean =>
        endLine - counted >= STRETCH * 2 || (endLine - counted >= STRETCH && lines[endLine]?.trim() === "");
      while (endLine < to && !isFull()) endLine++;
      while (endLine > line && lines[endLine - 1]?.trim() === "") endLine--;
      const holds = (at: number): boolean => at >= line && at <= endLine;
      passages.push({
        line,
        endLine,
        symbol: owner,
        declares: holds(head),
        minor: minor.filter((index) => holds(symbolAt(index).nameLine)),
      });
      line = endLine;
    }
  };

  const divide = (owner: number | undefined, from: number, to: number): void => {
    let next = from;
    let minor: number[] = [];
    for (const index of children.get(owner) ?? []) {
      const symbol = symbolAt(index);
      if (symbol.line < next) continue;
      if (!standsAlone(index)) {
        if (!symbol.local) minor.push(index);
        continue;
      }
      const line = startOf(symbol, next);
      const endLine = Math.min(symbol.endLine, to);
      addStretches(next, line - 1, owner, minor);
      minor = [];
      const inner = children.get(index) ?? [];
      const isCallable = CALLABLE_KINDS.has(symbol.kind);
      const hasMethods =
        !isCallable &&
        inner.some(
          (one) => CALLABLE_KINDS.has(symbolAt(one).kind) && symbolAt(one).endLine > symbolAt(one).line,
        );
      const isLong =
        isProse || hasMethods || endLine - symbol.line >= (isCallable ? WHOLE_FUNCTION : WHOLE_TYPE);
      const isSprawling = !isCallable && endLine - symbol.line >= WHOLE_FUNCTION;
      if (isSprawling || (isLong && inner.some(standsAlone))) divide(index, line, endLine);
      else
        passages.push({
          line,
          endLine,
          symbol: index,
          declares: true,
          minor: inner.filter((one) => !symbolAt(one).local),
        });
      next = endLine + 1;
    }
    addStretches(next, to, owner, minor);
  };

  divide(undefined, 1, lines.length);
  return passages;
}

/** A file that has been scanned and parsed. */
export interface Document extends ScoredFile {
  /** Its path as results show it. */
  shown: string;
  lines: string[];
  isProse: boolean;
  symbols: readonly SymbolFact[];
  passages: Passage[];
}

/** Stored symbols are shared for as long as the content is the same, and so can its passages be. */
const divided = new WeakMap<readonly SymbolFact[], Passage[]>();

export function documentOf(scored: ScoredFile, shown: string, symbols: readonly SymbolFact[] = []): Document {
  const lines = splitLines(scored.text);
  const isProse = languageOfPath(scored.file.path)?.prose === true;
  const passages = getOrInsert(divided, symbols, () => passagesOf(lines, symbols, isProse));
  return { ...scored, shown, lines, isProse, symbols, passages };
}

/** The symbol whose start a passage holds. */
export function declaredIn({ symbols }: Document, { symbol, declares }: Passage): SymbolFact | undefined {
  return declares ? symbols[symbol ?? -1] : undefined;
}

/** Those on the range's lines. `spots` are in the order of their lines. */
export function within<Spot extends { line: number }>(
  spots: readonly Spot[],
  { line, endLine }: LineRange,
): Spot[] {
  return spots.slice(
    partitionPoint(spots, (spot) => spot.line < line),
    partitionPoint(spots, (spot) => spot.line <= endLine),
  );
}
