import type { Span } from "@dowse/base";
import type { StructureMatch } from "@dowse/engine";
import { countUpTo } from "./lines.ts";

/** A match by its place in the file's text, in UTF-16 units. */
export interface MatchSpan extends Span {
  captures: Record<string, string>;
}

/** Matches nest, so their texts can add up to the square of the file's size. */
const MAX_MATCHED_CHARACTERS = 64 * 2 ** 20;
const MAX_BESIDE = 256;

/** In source order, an outer match first. `undefined` for none. Throws the reason if the file must be skipped. */
export function locateSpans(text: string, spans: MatchSpan[]): StructureMatch[] | undefined {
  if (spans.length === 0) return undefined;
  if (spans.reduce((sum, { start, end }) => sum + end - start, 0) > MAX_MATCHED_CHARACTERS) {
    throw new Error("its matches hold more than 64 MB of text");
  }
  const lineStarts = [0];
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) lineStarts.push(at + 1);
  // Looked up rather than counted for each match, since one line may hold megabytes.
  const pairEnds = Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), ({ index }) => index + 2);
  const position = (offset: number): [number, number] => {
    const line = countUpTo(lineStarts, offset);
    const lineStart = lineStarts[line - 1] as number;
    return [line, offset - lineStart + 1 - (countUpTo(pairEnds, offset) - countUpTo(pairEnds, lineStart))];
  };
  return spans
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .map(({ start, end, captures }) => {
      const [line, column] = position(start);
      const [endLine, endColumn] = position(end);
      const leading = text.slice(Math.max(lineStarts[line - 1] as number, start - MAX_BESIDE), start);
      const trailing = text.slice(
        end,
        Math.min((lineStarts[endLine] ?? text.length + 1) - 1, end + MAX_BESIDE),
      );
      return { line, column, endLine, endColumn, text: text.slice(start, end), leading, trailing, captures };
    });
}

/** In source order, each with the line and column at which it starts. */
export function withPlaces<Item extends { start: number }>(
  text: string,
  items: readonly Item[],
): (Item & { line: number; column: number })[] {
  const sorted = items.toSorted((a, b) => a.start - b.start);
  const places = locateSpans(
    text,
    sorted.map(({ start }) => ({ start, end: start, captures: {} })),
  );
  return places?.map(({ line, column }, index) => ({ line, column, ...(sorted[index] as Item) })) ?? [];
}
