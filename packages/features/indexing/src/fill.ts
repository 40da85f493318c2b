import { lstatSync } from "node:fs";
import { DowseError } from "@dowse/base";
import { Call, type Idleness, type Workspace } from "@dowse/core";
import { MAX_PARSED_BYTES } from "@dowse/engine";
import type { Entry } from "@dowse/index/facts";
import { languageOfPath } from "@dowse/languages";
import type { Source, SourceFile } from "@dowse/sources";
import { FactsIndex, Loader, type LoadOptions, type Part, selectCode } from "@dowse/symbols";

interface FactsCensus {
  files: number;
  /** Files that have not been parsed as they are now. */
  pending: number;
  bytes: number;
  symbols: number;
  references: number;
  engines: string[];
}

/** Past this, only `dowse index` parses ahead of need. */
const BACKGROUND_BYTES = 200 * 2 ** 20;
const CENSUS_BYTES = 16 * 2 ** 20;

const COUNTS: Part<Pick<Entry, "symbolCount" | "referenceCount">> = {
  stored: (_store, entry) => entry,
  parsed: (facts, entry) => entry ?? { symbolCount: facts.symbols.length, referenceCount: 0 },
  wanted: false,
};

/** Parses every file of the roots that is not stored yet, on all cores. */
export async function fill(call: Call, afresh: boolean): Promise<void> {
  const { workspace, options } = call;
  const problem = storeProblem(workspace);
  if (problem)
    return call.fallShort(`Symbols cannot be stored (${problem}), so each query parses what it needs.`);
  // It stops in time to report how far it got.
  const timeoutMs = options.timeoutMs && options.timeoutMs / 2;
  const work = call.aside({ ...options, timeoutMs });
  try {
    for (const source of workspace.roots.sources)
      await tally(work, source, await parsedFiles(work, source), { afresh });
  } catch (error) {
    if (!(error instanceof DowseError && error.code === "timeout")) throw error;
    call.fallShort(
      "Parsing ran out of time. Repeat without rebuild to go on, or run `dowse index` in a terminal.",
    );
  } finally {
    call.plan.push(...work.plan);
    for (const [path, reason] of work.skipped) call.skipped.set(path, reason);
    work.end();
  }
}

export async function fillInBackground(workspace: Workspace, { signal, giveWay }: Idleness): Promise<void> {
  signal.throwIfAborted();
  if (storeProblem(workspace)) return;
  const call = new Call(workspace, "background", { signal });
  try {
    let room = BACKGROUND_BYTES;
    for (const source of workspace.roots.sources) {
      const files: SourceFile[] = [];
      for (const file of await parsedFiles(call, source)) {
        if (room <= 0) break;
        await giveWay();
        room -= Math.min(MAX_PARSED_BYTES, sizeOf(source, file));
        files.push(file);
      }
      await tally(call, source, files, { giveWay });
    }
  } catch (error) {
    // The next pass may do better.
    if (!(error instanceof DowseError)) throw error;
  } finally {
    call.end();
  }
}

/** What is stored of the files as they are now. Parses nothing. */
export async function censusOf(call: Call, source: Source): Promise<FactsCensus> {
  const { store } = call.workspace.open(FactsIndex);
  store.begin();
  const hashed = store.pathsUnder(source.root);
  let [pending, bytes] = [0, 0];
  // A server is asked often, and its background fill will soon recognise the files that another checkout shares.
  let room = call.workspace.options.longLived ? CENSUS_BYTES : Number.POSITIVE_INFINITY;
  const files = (await parsedFiles(call, source)).filter((file) => {
    const size = sizeOf(source, file);
    if (size > MAX_PARSED_BYTES) return false;
    bytes += size;
    if (hashed.has(file.path)) return true;
    room -= size;
    if (room < 0) pending++;
    return room >= 0;
  });
  const worthParsing = (): boolean => {
    pending++;
    return false;
  };
  const stored = await tally(call, source, files, { worthParsing });
  return { ...stored, files: stored.files + pending, pending, bytes };
}

function storeProblem(workspace: Workspace): string | undefined {
  const { store } = workspace.open(FactsIndex);
  store.begin();
  return store.state.problem;
}

async function parsedFiles(call: Call, source: Source): Promise<SourceFile[]> {
  const { files } = await selectCode(call, { path: source.root, includeHidden: true });
  return files.filter(({ path }) => languageOfPath(path));
}

async function tally(
  call: Call,
  source: Source,
  files: readonly SourceFile[],
  options: LoadOptions,
): Promise<Omit<FactsCensus, "pending" | "bytes">> {
  const sums = { files: 0, symbols: 0, references: 0 };
  const engines = new Set<string>();
  for await (const batch of new Loader(call, source, COUNTS, options).files(files)) {
    for (const { value, engine } of batch) {
      sums.files++;
      sums.symbols += value.symbolCount;
      sums.references += value.referenceCount;
      engines.add(engine);
    }
  }
  return { ...sums, engines: [...engines].sort() };
}

function sizeOf(source: Source, { path, size }: SourceFile): number {
  try {
    return size ?? lstatSync(source.absolute(path)).size;
  } catch {
    return 0;
  }
}
