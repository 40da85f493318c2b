import { pacer, tallyBy } from "@dowse/base";
import { excerpt, type Match, type Query, type Request, type Strategy } from "@dowse/core";
import { satisfies, TOO_LARGE_TO_PARSE } from "@dowse/engine";
import { columnAt, INTENTS, type SourceFile } from "@dowse/sources";
import { FileSet } from "../file-set.ts";
import { declaredIn } from "../rank/passages.ts";
import { type Candidate, diversify, rankPassages } from "../rank/rank.ts";
import { Retrieval } from "../retrieve.ts";
import type { Wording } from "../words/wording.ts";
import { Criteria } from "./criteria.ts";
import { leavesOf, parseQuery } from "./query.ts";

/** Every file that is ranked must be parsed, so past this much text the likeliest are chosen. */
const MAX_BYTES = 16 * 2 ** 20;

/** `search` type `ranked`: a match is the most telling line of a passage that meets the query, best passage first. */
export function rankedStrategy(query: Query, request: Request): Strategy {
  const expression = parseQuery(query.query);
  const criteria = new Criteria(expression);
  if (query.caseSensitive || query.wordMatch || query.multiline)
    request.report.add(
      "no_effect",
      "caseSensitive, wordMatch and multiline do not apply to a ranked search.",
    );
  return {
    engine: "builtin",
    async *matches({ earlier, wanted, maxLineLength }) {
      // One match a file is how `files_only` asks.
      const placeOf = ({ path, line }: Match): string => (wanted === 1 ? path : `${line}:${path}`);
      const known = new Set(earlier.map(placeOf));
      for (const candidate of await rank(request, query, criteria)) {
        const match = matchOf(candidate, criteria.wording, maxLineLength);
        if (known.has(placeOf(match))) continue;
        known.add(placeOf(match));
        yield [match];
      }
    },
    async *counts() {
      yield* tallyBy(await rank(request, query, criteria), ({ document }) => document.shown);
    },
    hintAtEmptiness() {
      request.report.add(
        "hint",
        "Every word must be in one declaration or section. Join them with OR, or use ask.",
      );
      if (leavesOf(expression).some(({ leaf }) => leaf.field === "kind"))
        request.report.add(
          "hint",
          "kind: takes a kind as outline prints it, such as function, method or class; category: is wider.",
        );
    },
  };
}

async function rank(request: Request, query: Query, criteria: Criteria): Promise<Candidate[]> {
  const intent = query.intent ?? (criteria.namesIntent ? [...INTENTS] : undefined);
  const set = (await FileSet.of(request, { ...query, intent })).within((file) => criteria.admitsFile(file));
  const mayHold = await set.mayHold(criteria.needles);
  const holders = new Set<SourceFile>();
  const pause = pacer(request.signal);
  for (const [index, file] of set.files.entries()) {
    const text = mayHold[index] ? set.read(file)?.toLowerCase() : undefined;
    if (text && satisfies(criteria.needles, (needle) => text.includes(needle.text))) holders.add(file);
    await pause();
  }
  request.report.skip(
    set.source,
    [...set.oversized].map((path) => ({ path, reason: TOO_LARGE_TO_PARSE })),
  );

  const narrowed = set.within((file) => holders.has(file));
  const retrieval = await Retrieval.scan(request, narrowed, criteria.wording, {
    bytes: MAX_BYTES,
    everyFile: true,
  });
  if (retrieval.cutAt !== undefined)
    request.report.add(
      "limit",
      `Only the likeliest ${retrieval.cutAt} of ${holders.size} files were ranked. Add a word, or narrow it with path.`,
    );
  await retrieval.parseBest(Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY);
  const { documents, context } = retrieval;
  return diversify(
    rankPassages(documents, context, (document, passage) =>
      criteria.admits(document, passage, context.scanner),
    ).ranked,
  );
}

function matchOf(
  { document, passage, hits, signals }: Candidate,
  { terms }: Wording,
  maxLineLength: number,
): Match {
  const termsByLine = new Map<number, Set<number>>();
  for (const { line, term } of hits)
    termsByLine.set(line, (termsByLine.get(line) ?? new Set<number>()).add(term));
  const [richest] = [...termsByLine].sort(([, a], [, b]) => b.size - a.size);
  const head = declaredIn(document, passage)?.nameLine;
  const isAboutName =
    head !== undefined &&
    (signals.definition > 0 || (termsByLine.get(head)?.size ?? 0) >= (richest?.[1].size ?? 0));
  const line = (isAboutName ? head : richest?.[0]) ?? passage.line;
  const text = document.lines[line - 1] ?? "";
  const needles = terms.flatMap(({ needle, weight }) => (weight > 0 ? needle : []));
  const found = needles.length > 0 ? new RegExp(needles.join("|"), "i").exec(text) : null;
  const start = found?.index ?? Math.max(0, text.search(/\S/));
  const column = columnAt(text, 0, start);
  const endColumn = columnAt(text, 0, found ? start + found[0].length : text.length);
  const shown = excerpt(text, maxLineLength, start);
  return { path: document.shown, line, column, endLine: line, endColumn, text: shown };
}
