import { type Request, type Strategy, startSearch } from "@dowse/core";
import { explainEmptySearch, listCandidates, noteMoreHiddenMatches, noteWithheld } from "@dowse/core/planner";
import type { CountInput, CountOutput } from "./count-operation.ts";

export async function runCount(input: CountInput, request: Request): Promise<CountOutput> {
  const unit = input.countLines ? "lines" : "occurrences";
  let strategy: Strategy | undefined;
  const files: { path: string; count: number }[] = [];
  const ending = await request.report.untilDeadline(async () => {
    strategy = await startSearch(request, input);
    for await (const [path, count] of strategy.counts(unit)) files.push({ path, count });
    if (files.length === 0) return explainEmptySearch(request, input, strategy);
    await noteMoreHiddenMatches(request, input);
    await noteWithheld(request, { ...input, includeHidden: true });
  });
  const total = files.reduce((sum, { count }) => sum + count, 0);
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
  const paths = names.map(({ path }) => source.shown(path));
  return paths
    .filter((path) => !matched.has(path) && !request.report.hasSkipped(path))
    .map((path) => ({ path, count: 0 }));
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
