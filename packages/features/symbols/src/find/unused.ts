import { listed } from "@dowse/base";
import type { Request, Unused } from "@dowse/core";
import { Tier } from "@dowse/sources";
import { isInDocument } from "../definition.ts";
import type { FindSymbolsInput } from "./operation.ts";
import type { Hit, SymbolSearch } from "./symbol-search.ts";

/** Serialization, reflection and positional arguments use these with no name, so they are listed only on request. */
const DATA_KINDS = new Set(["field", "property", "variant"]);

/** The search's hits that nothing uses, and then those that only tests use. */
export async function unusedHits(
  request: Request,
  search: SymbolSearch,
  { path, kinds, intent }: FindSymbolsInput,
): Promise<Unused<Hit>[]> {
  const symbols: (Hit & { name: string; line: number })[] = [];
  const unparsed = new Set<string>();
  for await (const hits of search.hits(Number.POSITIVE_INFINITY)) {
    for (const hit of hits) {
      const { name, line, kind } = hit.symbol;
      // Tools, not code, read the definitions in a settings file of the docs or in an example.
      if (isInDocument(hit.path) || (hit.file.tier !== Tier.source && path === undefined && !intent))
        continue;
      if (hit.heuristic) unparsed.add(hit.path);
      else if (kinds || !DATA_KINDS.has(kind)) symbols.push({ ...hit, name, line });
    }
  }
  if (unparsed.size > 0)
    request.report.add(
      "unsupported",
      `Uses cannot be told without a grammar, so these were left out: ${listed([...unparsed])}.`,
    );
  const unused = await request.resolver.unusedAmong(request, path, symbols);
  return unused.sort((a, b) => Number(a.usedBy === "tests") - Number(b.usedBy === "tests"));
}
