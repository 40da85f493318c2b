import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { DowseError } from "@dowse/base";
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
import { decodePieces, decodeText, readListedFile, reasonOf, splitLines, textView } from "@dowse/sources";
import { searchLines } from "./render-matches.ts";
import type { SearchInput, SearchOutput } from "./search-operation.ts";
import { searchWithin, withSymbolAsPath } from "./within-symbol.ts";

/** A larger file is read a piece at a time. */
const MAX_WHOLE_BYTES = 128 * 2 ** 20;
const PIECE_BYTES = 2 ** 20;

const LEAN_LINE_LENGTH = 160;
const LEAN_LINES = 12;

const TRUNCATION_STEPS: Pager<Match, unknown>["truncationSteps"] = [
  { lost: "context lines were left out", apply: ({ before: _before, after: _after, ...match }) => match },
  { lost: "long matches were shortened", apply: shorten },
];

type Summary = Pick<Strategy, "engine" | "reached">;

export async function runSearch(given: SearchInput, request: Request): Promise<SearchOutput> {
  const [query, lines] = await withSymbolAsPath(request, requireQuery(given));
  const input = withPlainDefaults(query, request);
  // Later pages must find the symbol again.
  const stored = lines ? { ...input, path: given.path } : input;
  const filesOnly = (request.snapshot?.input ?? input).outputFormat === "files_only";
  const isStreamed = typeof request.options.all === "function";
  const showsScopes = !isStreamed && input.outputFormat !== "compact" && input.outputFormat !== "files_only";
  const from = (request.snapshot?.summary as Summary | undefined)?.reached;
  let strategy: Strategy | undefined;

  const { items, info, summary, fileCount } = await paginate<Match, Summary>(request, stored, {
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
  return parts.reduce((size, part) => size + part.length, numbering);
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

/** A line's text by its number, or `undefined` past either end of the file. */
type LineAt = (line: number) => string | undefined;

/** Gives the matches of the file shown as `path` their `before` and `after` lines, if any were asked for. */
async function addContext(
  request: Request,
  path: string,
  matches: Match[],
  input: SearchInput,
): Promise<void> {
  const before = input.before || input.context || 0;
  const after = input.after || input.context || 0;
  if (before + after === 0) return;
  const above = ({ line }: Match): number[] => numbersFrom(line - before, before);
  const below = ({ endLine }: Match): number[] => numbersFrom(endLine + 1, after);

  const absolute = resolve(request.access.base, path);
  const file = readListedFile(absolute, MAX_WHOLE_BYTES);
  let lineAt: LineAt;
  try {
    if ("bytes" in file) {
      const lines = splitLines(textView(path, decodeText(file.bytes, request.encoding) ?? ""));
      lineAt = (line) => lines[line - 1];
    } else if ("tooLarge" in file) {
      const wanted = new Set(matches.flatMap((match) => [...above(match), ...below(match)]));
      lineAt = await pickLines(absolute, wanted, input.maxLineLength, request);
    } else throw new Error("unreadable" in file ? file.unreadable : "it was deleted just now");
  } catch (error) {
    if (error instanceof DowseError) throw error;
    return request.report.add("truncated", `There are no context lines for ${path}: ${reasonOf(error)}.`);
  }
  const take = (numbers: number[]): string[] =>
    numbers.flatMap((line) => lineAt(line) ?? []).map((text) => excerpt(text, input.maxLineLength));
  for (const match of matches) {
    if (before > 0) match.before = take(above(match));
    if (after > 0) match.after = take(below(match));
  }
}

function numbersFrom(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => first + index);
}

/** Reads as far as the last wanted line, and keeps of each only enough to show that it is over `maxLength`. */
async function pickLines(
  path: string,
  wanted: ReadonlySet<number>,
  maxLength: number,
  { signal, encoding }: Request,
): Promise<LineAt> {
  const last = [...wanted].reduce((most, line) => Math.max(most, line), 0);
  // One more is for the CR of a CRLF.
  const enough = maxLength + 2;
  const picked = new Map<number, string>();
  let line = 1;
  for await (const piece of decodePieces(createReadStream(path, { highWaterMark: PIECE_BYTES }), encoding)) {
    signal.throwIfAborted();
    for (let start = 0; start < piece.length; line++) {
      const end = piece.indexOf("\n", start);
      const held = wanted.has(line) ? (picked.get(line) ?? "") : undefined;
      if (held !== undefined && held.length < enough) {
        const stop = Math.min(end === -1 ? piece.length : end, start + enough - held.length);
        // A slice would keep the whole piece alive.
        picked.set(line, held + Buffer.from(piece.slice(start, stop)).toString());
      }
      if (end === -1) break;
      start = end + 1;
    }
    if (line > last) break;
  }
  return (number) => picked.get(number)?.replace(/\r$/, "");
}
