// What a change reaches beyond its own lines.

import type { Request, SymbolAt } from "@dowse/core";
import { CALLABLE_KINDS } from "@dowse/engine";
import { findStaleUses, findTestsReaching, type ProjectVersion } from "@dowse/references";
import { sourceFile, Tier } from "@dowse/sources";
import { isInDocument } from "@dowse/symbols";
import type { ChangeSet } from "./change.ts";
import { withoutCarriedMembers } from "./compare-symbols.ts";
import type { DiffFile, DiffOutput, DiffSymbol } from "./operation.ts";

const MAX_CALLERS = 10;
const MAX_TESTS = 20;

/** Sets `callers` on each symbol that was removed or has a new signature. */
export async function addCallers(
  request: Request,
  files: readonly DiffFile[],
  change: ChangeSet,
  after: ProjectVersion,
): Promise<void> {
  const changed = changedSymbols(files);
  const altered = changed.filter(
    ({ symbol }) => symbol.change === "signature" && CALLABLE_KINDS.has(symbol.kind),
  );
  const removed = changed.filter(({ symbol }) => symbol.change === "removed");
  // The old version is every changed file read from git, which most pages of a wide change can do without.
  const before = altered.length + removed.length > 0 && (await change.tree?.("before"));
  if (!before) return;
  const moves = files.flatMap(({ path, oldPath }) => (oldPath ? { from: oldPath, to: path } : []));
  const stale = findStaleUses(request, { before, after, moves, altered, removed });
  for await (const [{ symbol }, uses] of stale) {
    if (uses.length === 0) continue;
    symbol.callerCount = uses.length;
    symbol.callers = uses.slice(0, MAX_CALLERS);
  }
}

export async function findTests(
  request: Request,
  files: readonly DiffFile[],
  after: ProjectVersion,
): Promise<Pick<DiffOutput, "tests" | "testCount" | "testDepth">> {
  const changed = changedSymbols(files).filter(
    ({ symbol, path }) => symbol.change !== "removed" && sourceFile(path).tier === Tier.source,
  );
  const { tests, depth } = await findTestsReaching(request, after, changed, MAX_TESTS);
  return depth === 0 ? {} : { tests: tests.slice(0, MAX_TESTS), testCount: tests.length, testDepth: depth };
}

/** Each with its place in the version that has it. */
function changedSymbols(files: readonly DiffFile[]): (SymbolAt & { symbol: DiffSymbol })[] {
  return files
    .filter(({ path }) => !isInDocument(path))
    .flatMap(({ path, oldPath = path, symbols = [] }) =>
      withoutCarriedMembers(symbols).map((symbol) => ({
        symbol,
        path: symbol.change === "removed" ? oldPath : path,
        name: symbol.name,
        line: symbol.line,
      })),
    );
}
