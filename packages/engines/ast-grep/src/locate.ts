import { type Span, sumBy } from "@dowse/base";
import type { Position, StructureMatch } from "@dowse/engine";
import { Lines } from "@dowse/sources";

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
  if (sumBy(spans, ({ start, end }) => end - start) > MAX_MATCHED_CHARACTERS) {
    throw new Error("its matches hold more than 64 MB of text");
  }
  const lines = new Lines(text);
  return spans
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .map(({ start, end, captures }) => {
      const [line, endLine] = [lines.lineOf(start), lines.lineOf(end)];
      return {
        line,
        column: lines.columnOf(start, line),
        endLine,
        endColumn: lines.columnOf(end, endLine),
        text: text.slice(start, end),
        leading: text.slice(Math.max(lines.startOf(line), start - MAX_BESIDE), start),
        trailing: text.slice(end, Math.min(lines.endOf(endLine), end + MAX_BESIDE)),
        captures,
      };
    });
}

/** In source order, each with the line and column at which it starts. */
export function withPlaces<Item extends { start: number }>(text: string, items: Item[]): (Item & Position)[] {
  if (items.length === 0) return [];
  const lines = new Lines(text);
  return items
    .toSorted((a, b) => a.start - b.start)
    .map((item) => ({ line: lines.lineOf(item.start), column: lines.columnOf(item.start), ...item }));
}
