import { sumBy } from "@dowse/base";
import {
  excerpt,
  type Match,
  type Pager,
  paginate,
  type Query,
  type Request,
  requireQuery,
  type Strategy,
} from "@dowse/core";
import { explainEmptySearch, noteMoreHiddenMatches } from "@dowse/core/planner";
import { addContext } from "./context-lines.ts";
import { searchLines } from "./render-matches.ts";
import type { SearchInput, SearchOutput } from "./search-operation.ts";
import { searchWithin, withSymbolAsPath } from "./within-symbol.ts";

const LEAN_LINE_LENGTH = 160;
const LEAN_LINES = 12;

const TRUNCATION_STEPS: Pager<Match, unknown>["truncationSteps"] = [
  { lost: "context lines were left out", apply: ({ before: _before, after: _after, ...match }) => match },
  { lost: "long matches were shortened", apply: shorten },
];

type SearchSummary = Pick<Strategy, "engine" | "reached">;

export async function runSearch(given: SearchInput, request: Request): Promise<SearchOutput> {
  const [query, lines] = await withSymbolAsPath(request, requireQuery(given));
  const input = withPlainDefaults(query, request);
  // Later pages must find the symbol again.
  const stored = lines ? { ...input, path: given.path } : input;
  const filesOnly = (request.snapshot?.input ?? input).outputFormat === "files_only";
  const isStreamed = typeof request.options.all === "function";
  const showsScopes = !isStreamed && input.outputFormat !== "compact" && input.outputFormat !== "files_only";
  const from = (request.snapshot?.summary as SearchSummary | undefined)?.reached;
  let strategy: Strategy | undefined;

  const { items, info, summary, fileCount } = await paginate<Match, SearchSummary>(request, stored, {
    defaultLimit: 50,
    resumable: true,
    ranked: input.type === "symbol" || input.type === "ranked",
    async *produce(earlier, wanted) {
      strategy = await searchWithin(request, input, lines);
      const options = {
        earlier,
        from,
        wanted: filesOnly ? 1 : wanted,
        maxLineLength: input.maxLineLength,
      };
      let found = earlier.length > 0;
      for await (const matches of strategy.matches(options)) {
        const [first] = matches;
        if (!first || (filesOnly && first.path === earlier.at(-1)?.path)) continue;
        found = true;
        if (!filesOnly) await addContext(request, first.path, matches, input);
        yield filesOnly ? [first] : matches;
      }
      if (!found) await explainEmptySearch(request, input, strategy);
    },
    summary: () => ({ engine: strategy?.engine ?? "none", reached: strategy?.reached ?? from }),
    asText: (match) => textLengthOf(match, input),
    async enrich(page) {
      const scopes =
        showsScopes && page.length > 0
          ? await (await import("@dowse/symbols/scopes")).scopesOf(request, page, input)
          : [];
      return page.map((match, index): Match => {
        const scope = scopes[index];
        return scope ? { ...match, scope: scope.id, scopeLines: [scope.line, scope.endLine] } : match;
      });
    },
    truncationSteps: TRUNCATION_STEPS,
    lines: (matches) => searchLines(matches, input),
  });
  if (strategy && !request.snapshot && info.total > 0) await noteMoreHiddenMatches(request, input);
  if (filesOnly && input.outputFormat !== "files_only") {
    request.report.add(
      "interpretation",
      "This searchId is from a files_only search, so it holds only the first match of each file.",
    );
  }
  return { matches: items, ...info, fileCount, engine: summary.engine };
}

/** Plain lines lack the path if one file was named. A structural search gives each node apart in any case. */
function withPlainDefaults(input: SearchInput & Query, { access }: Request): SearchInput & Query {
  if (!input.plain) return input;
  const isText = input.type === "regex" || input.type === "text";
  return {
    ...input,
    withPath: input.withPath ?? !access.locate(input.path).isFile,
    eachOccurrence: isText && input.eachOccurrence,
  };
}

function textLengthOf(match: Match, { outputFormat }: SearchInput): number {
  if (outputFormat === "compact" || outputFormat === "files_only") return match.path.length + 8;
  const { path, text, leading = "", trailing = "", before = [], after = [] } = match;
  const numbering = (match.endLine - match.line + 1 + before.length + after.length) * 8;
  const parts = [match.scope ?? path, leading, text, trailing, ...before, ...after];
  return numbering + sumBy(parts, ({ length }) => length);
}

function shorten(match: Match): Match {
  const [first = "", ...others] = match.text.split("\n");
  // In a line that was already cut, the match starts a quarter of the way along.
  const inLine = match.leading === undefined ? match.column - 1 : 0;
  const start = first.startsWith("…") ? Math.floor(first.length / 4) : inLine;
  const kept = others.slice(0, LEAN_LINES).map((line) => excerpt(line, LEAN_LINE_LENGTH));
  const text = [excerpt(first, LEAN_LINE_LENGTH, start), ...kept].join("\n");
  if (!match.captures) return { ...match, text };
  const captures = Object.entries(match.captures).map(([name, value]) => [
    name,
    excerpt(value, LEAN_LINE_LENGTH),
  ]);
  return { ...match, text, captures: Object.fromEntries(captures) };
}
