import { listed } from "@dowse/base";
import { excerpt, paginate, type Request, Style, type Unused } from "@dowse/core";
import { explainEmptyListing, noteHiddenDefinitions, noteUnseen } from "@dowse/core/planner";
import { Tier } from "@dowse/sources";
import { isInDocument } from "../definition.ts";
import { parseLocator, splitId } from "../lookup/locator.ts";
import { followNameInProject, whereImported } from "../lookup/name-at.ts";
import { compactLine, type FindSymbolsInput, type FindSymbolsOutput, type FoundSymbol } from "./operation.ts";
import { type Hit, SymbolSearch } from "./symbol-search.ts";

/** Serialization, reflection and positional arguments use these with no name, so they are listed only on request. */
const DATA_KINDS = new Set(["field", "property", "variant"]);

const PAGE = 100;
/** Words match loosely and the best come first, so a long page is mostly noise. */
const PAGE_FOR_WORDS = 20;
const DOC_LENGTH = 120;
const LEAN_SIGNATURE_LENGTH = 60;

type Summary = Pick<FindSymbolsOutput, "engine" | "suggestions">;

export async function runFindSymbols(input: FindSymbolsInput, request: Request): Promise<FindSymbolsOutput> {
  const exact = input.exactMatch ?? false;
  const search = new SymbolSearch(request, {
    ...input,
    ...splitId(request, await withNameFollowed(request, input.name ?? "")),
    exact,
    matchCase: exact,
  });
  const style = new Style("terminal");
  let suggestions: string[] = [];
  const paging = { ...input, limit: input.limit ?? input.maxResults };
  const isFirstPage = !request.snapshot && (input.offset ?? 1) === 1;
  const { printed, budgeted, all } = request.options;
  const isText = (printed || budgeted) && input.outputFormat !== "json";
  const stopsAfterExact = isFirstPage && isText && paging.limit === undefined && !all;
  let exactCount: number | undefined;
  const { items, info, summary } = await paginate<FoundSymbol, Summary>(request, paging, {
    defaultLimit: isText && /\S\s+\S/.test(input.name ?? "") ? PAGE_FOR_WORDS : PAGE,
    resumable: true,
    // More results for a common name mean many more files.
    window: input.name?.trim() ? PAGE : undefined,
    async enrich(page) {
      const firstLoose = page.findIndex(({ matched }) => matched !== "exact");
      if (!stopsAfterExact || firstLoose < 1) return page;
      exactCount = firstLoose;
      return page.slice(0, firstLoose);
    },
    ranked: Boolean(input.name),
    async *produce(earlier, wanted) {
      const known = new Set(earlier.map(({ id }) => id));
      if (input.unused) {
        const unused = (await unusedHits(request, search, input)).filter(({ at }) => !known.has(at.id));
        yield unused.map(({ at, ...verdict }) => ({ ...toSymbol(at), ...verdict }));
        return;
      }
      let found = earlier.length;
      for await (const hits of search.hits(earlier.length + wanted)) {
        found += hits.length;
        yield hits.filter(({ id }) => !known.has(id)).map(toSymbol);
      }
      if (found > 0) return;
      await noteUnseen(request, input);
      const imported = input.name && (await whereImported(request, input.name, input));
      if (imported) request.report.add("hint", imported);
      suggestions = await search.explainEmptiness();
      if (input.filePattern || input.fileType || input.language || input.path)
        await explainEmptyListing(request, input);
    },
    summary: () => ({
      engine: [...search.engines].join(", ") || "none",
      ...(suggestions.length > 0 && { suggestions }),
    }),
    asText(symbol) {
      if (input.outputFormat === "compact") return compactLine(symbol, style);
      return symbol.id.length + symbol.signature.length + (symbol.doc?.length ?? 0) + 48;
    },
    truncationSteps: [
      {
        lost: "signatures were shortened",
        apply: (symbol) => ({ ...symbol, signature: excerpt(symbol.signature, LEAN_SIGNATURE_LENGTH) }),
      },
    ],
    lines: (symbols) => style.finish(symbols.map((symbol) => compactLine(symbol, style)).join("\n")),
  });
  if (input.name && !request.snapshot) await noteHiddenDefinitions(request, input.name, input, exact);
  return { symbols: items, ...info, ...summary, ...(exactCount && { looser: info.total - exactCount }) };
}

async function withNameFollowed(request: Request, name: string): Promise<string> {
  const locator = /:\d+#/.test(name) ? parseLocator(request, name) : undefined;
  if (!locator?.at) return name;
  const { path, symbol = locator.symbol } = await followNameInProject(request, locator);
  return `${path}#${symbol}`;
}

function toSymbol({ id, path, symbol, matched, heuristic }: Hit): FoundSymbol {
  const { name, kind, line, endLine, container, signature, doc } = symbol;
  return {
    id,
    name,
    kind,
    path,
    line,
    endLine,
    ...(container && { container }),
    signature,
    ...(matched && { matched }),
    ...(doc && matched?.endsWith("doc") && { doc: excerpt(doc, DOC_LENGTH) }),
    ...(heuristic && { heuristic }),
  };
}

/** The search's hits that nothing uses, and then those that only tests use. */
async function unusedHits(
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
