// A symbol as the `path` of a search: its file is searched, and the matches that lie in its lines are kept.
import type { LineRange } from "@dowse/base";
import { type Match, type Query, type Request, type Strategy, startSearch } from "@dowse/core";

/** The query with the symbol's file as its path, and the symbol's lines. Any other query stays as it is. */
export async function withSymbolAsPath<Input extends Query>(
  request: Request,
  input: Input,
): Promise<[Input, LineRange | undefined]> {
  const symbol = input.path?.includes("#")
    ? await (await import("@dowse/symbols")).symbolAsPath(request, input.path)
    : undefined;
  return [symbol ? { ...input, path: symbol.path } : input, symbol];
}

export async function searchWithin(
  request: Request,
  query: Query,
  lines: LineRange | undefined,
): Promise<Strategy> {
  if (!lines) return startSearch(request, query);
  const { maxCount, ...unlimited } = query;
  const whole = await startSearch(request, unlimited);
  const inside = async (strategy: Strategy, maxLineLength: number): Promise<Match[]> => {
    const options = { earlier: [], wanted: Number.POSITIVE_INFINITY, maxLineLength };
    const found: Match[][] = [];
    for await (const matches of strategy.matches(options)) found.push(matches);
    const kept = found.flat().filter(({ line, endLine }) => lines.line <= line && endLine <= lines.endLine);
    const first = new Set([...new Set(kept.map(({ line }) => line))].slice(0, maxCount));
    return kept.filter(({ line }) => first.has(line));
  };
  return {
    get engine() {
      return whole.engine;
    },
    async *matches({ earlier, maxLineLength }) {
      yield (await inside(whole, maxLineLength)).slice(earlier.length);
    },
    async *counts(unit) {
      const isText = query.type === "regex" || query.type === "text";
      const apart = isText && unit === "occurrences" && !query.invert;
      const matches = await inside(
        apart ? await startSearch(request, { ...unlimited, eachOccurrence: true }) : whole,
        1,
      );
      const count = unit === "lines" ? new Set(matches.map(({ line }) => line)).size : matches.length;
      if (matches[0]) yield [matches[0].path, count];
    },
    hintAtEmptiness() {
      request.report.add("hint", `Only lines ${lines.line}-${lines.endLine} of ${query.path} were searched.`);
    },
  };
}
