import { excerpt, type Match, type Query, type Request, type Strategy } from "@dowse/core";
import { splitLines } from "@dowse/sources";
import { codeOf } from "../facts/select-code.ts";
import { type Hit, SymbolSearch } from "./symbol-search.ts";

/** `search` type `symbol`: a match is the name in a definition, and the order is that of `find_symbols`. */
export function symbolStrategy(query: Query, request: Request): Strategy {
  const search = new SymbolSearch(request, {
    ...query,
    name: query.query,
    exact: query.wordMatch ?? false,
    matchCase: query.caseSensitive ?? false,
  });
  let open = { path: "", lines: [] as string[] };
  const toMatch = ({ path, source, file, symbol }: Hit, maxLineLength: number): Match => {
    if (open.path !== path) open = { path, lines: splitLines(codeOf(request, source, file.path)) };
    const { name, nameLine: line, nameColumn: column, signature } = symbol;
    const text = excerpt(open.lines[line - 1] ?? signature, maxLineLength, column - 1);
    return { path, line, column, endLine: line, endColumn: column + [...name].length, text };
  };

  return {
    get engine() {
      return [...search.engines].join(", ") || "none";
    },
    async *matches({ earlier, wanted, maxLineLength }) {
      // One match a file is how `files_only` asks, and ranking may come back to a file.
      const isPerFile = wanted === 1;
      const placeOf = (path: string, line: number, column: number): string =>
        isPerFile ? path : `${line}:${column}:${path}`;
      const known = new Set(earlier.map(({ path, line, column }) => placeOf(path, line, column)));
      const count = isPerFile ? Number.POSITIVE_INFINITY : (earlier.length + wanted) * 2;
      for await (const hits of search.hits(count)) {
        for (const hit of hits) {
          const place = placeOf(hit.path, hit.symbol.nameLine, hit.symbol.nameColumn);
          if (known.has(place)) continue;
          known.add(place);
          if (hit.heuristic)
            request.report.add(
              "fallback",
              `Some definitions are heuristic: ${hit.heuristic} found them without a grammar.`,
            );
          yield [toMatch(hit, maxLineLength)];
        }
      }
    },
    async *counts(unit) {
      const places = new Map<string, Set<string>>();
      for await (const hits of search.hits(Number.POSITIVE_INFINITY)) {
        for (const { path, symbol } of hits) {
          const place = unit === "lines" ? `${symbol.nameLine}` : `${symbol.nameLine}:${symbol.nameColumn}`;
          places.set(path, (places.get(path) ?? new Set<string>()).add(place));
        }
      }
      for (const [path, { size }] of places) yield [path, size];
    },
    async hintAtEmptiness() {
      await search.explainEmptiness();
    },
  };
}
