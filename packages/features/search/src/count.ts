import { pacer, sumBy } from "@dowse/base";
import type { Request, Strategy } from "@dowse/core";
import { explainEmptySearch, listCandidates, noteMoreHiddenMatches, noteWithheld } from "@dowse/core/planner";
import { isBinaryFile } from "@dowse/sources";
import type { CountInput, CountOutput } from "./count-operation.ts";
import { searchWithin, withSymbolAsPath } from "./within-symbol.ts";

export async function runCount(given: CountInput, request: Request): Promise<CountOutput> {
  const [input, lines] = await withSymbolAsPath(request, given);
  const unit = input.countLines ? "lines" : "occurrences";
  let strategy: Strategy | undefined;
  const files: { path: string; count: number }[] = [];
  const ending = await request.report.untilDeadline(async () => {
    strategy = await searchWithin(request, input, lines);
    for await (const [path, count] of strategy.counts(unit)) files.push({ path, count });
    if (input.withoutMatch) return noteWithheld(request, input);
    if (files.length === 0) return explainEmptySearch(request, input, strategy);
    await noteMoreHiddenMatches(request, input);
    await noteWithheld(request, { ...input, includeHidden: true });
  });
  const total = sumBy(files, ({ count }) => count);
  const listed = input.withoutMatch ? await filesWithout(files, input, request) : input.perFile && files;
  return {
    total,
    totalExact: ending === "finished",
    unit,
    fileCount: files.length,
    ...(listed && { files: fit(listed, request) }),
    engine: strategy?.engine ?? "none",
  };
}

async function filesWithout(
  matching: readonly { path: string }[],
  input: CountInput,
  request: Request,
): Promise<{ path: string; count: number }[]> {
  // A file that was not reached must not pass for one with no match.
  request.signal.throwIfAborted();
  const matched = new Set(matching.map(({ path }) => path));
  const { source, names } = await listCandidates(request, input);
  const pause = pacer(request.signal);
  const files: { path: string; count: number }[] = [];
  for (const file of names) {
    const path = source.shown(file.path);
    if (matched.has(path) || request.report.hasSkipped(path)) continue;
    await pause();
    // Nor must a binary one, which is never searched.
    if (!isBinaryFile(source.absolute(file.path), request.encoding)) files.push({ path, count: 0 });
  }
  return files;
}

/** When not every file fits the reply, those with the most matches are the ones worth naming. */
function fit(files: { path: string; count: number }[], request: Request): { path: string; count: number }[] {
  const mostFirst = files.toSorted((a, b) => b.count - a.count);
  const kept = new Set(request.budget.fit(mostFirst, ({ path, count }) => `${path}: ${count}`));
  if (kept.size < files.length) {
    request.report.add(
      "shortened",
      `Only the ${kept.size} files with the most matches are listed; the totals cover all. Narrow path to see others.`,
    );
  }
  return files.filter((file) => kept.has(file));
}
