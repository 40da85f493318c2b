import { DowseError, groupBy } from "@dowse/base";
import { aside, type Filters, type Request } from "@dowse/core";
import type { Focus, SymbolFact } from "@dowse/engine";
import { mayHaveLanguage } from "@dowse/languages";
import { currentStamp, sourceFile } from "@dowse/sources";
import { eachSymbols } from "./facts/facts.ts";
import { parsesFile } from "./facts/select-code.ts";
import { type Scope, type SymbolLocation, scopeAt } from "./symbol-ids.ts";

/** Larger files are generated, and parsing one would cost a search seconds. The same with or without an index. */
const MAX_FILE_BYTES = 2 ** 20;
/** Asking for every match must not parse a whole tree. */
const MAX_FILES = 100;

/**
 * The innermost symbol around each position, all of which `filters` selected. Scopes only add to an answer, so
 * a file that cannot be parsed has none and nothing is reported.
 */
export async function scopesOf(
  request: Request,
  positions: readonly SymbolLocation[],
  filters: Filters,
): Promise<(Scope | undefined)[]> {
  const symbolsByPath = new Map<string, readonly SymbolFact[]>();
  const quiet = aside(request);
  try {
    const { source } = request.access.locate(filters.path);
    const parses = parsesFile(request, filters);
    const stored = request.snapshot?.stamps ?? {};
    const files = [...new Set(positions.map(({ path }) => path))]
      .filter((path) => mayHaveLanguage(path))
      .map((path) => sourceFile(source.unshown(path)))
      .filter(parses)
      // The lines of a stored page mean nothing in a file that has changed since.
      .filter(({ path }) => {
        const shown = source.shown(path);
        return !Object.hasOwn(stored, shown) || stored[shown] === currentStamp(source.absolute(path));
      });
    if (files.length > MAX_FILES)
      request.report.add("shortened", `Scopes are shown for the first ${MAX_FILES} source files of a page.`);
    const byPath = groupBy(positions, ({ path }) => path);
    const focus = (path: string): Focus => ({
      lines: byPath.get(source.shown(path))?.map(({ line }) => line) ?? [],
    });
    const scoped = files.slice(0, MAX_FILES);
    for await (const batch of eachSymbols(quiet, source, scoped, { maxBytes: MAX_FILE_BYTES, focus })) {
      for (const { file, value } of batch) symbolsByPath.set(source.shown(file.path), value.symbols);
    }
  } catch (error) {
    if (!(error instanceof DowseError) || error.code === "cancelled") throw error;
  }
  request.report.include(quiet.report, () => false);
  return positions.map((position) => scopeAt(position, symbolsByPath.get(position.path) ?? []));
}
