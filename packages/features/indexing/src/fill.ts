import { lstatSync } from "node:fs";
import { DowseError, hasCode, statsOf } from "@dowse/base";
import { aside, type Idleness, type Request, type Store } from "@dowse/core";
import { MAX_PARSED_BYTES } from "@dowse/engine";
import type { FactsEntry } from "@dowse/index/facts";
import { mayHaveLanguage } from "@dowse/languages";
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

/** Up to this, the background also extracts references. Otherwise the first query that needs a file's does. */
const REFERENCES_AHEAD_BYTES = 32 * 2 ** 20;

type CountsPart = Part<Pick<FactsEntry, "symbolCount" | "referenceCount">>;

const OUTLINES: CountsPart = {
  stored: (_store, entry) => entry,
  parsed: (facts, entry) => entry ?? { symbolCount: facts.symbols.length, referenceCount: 0 },
  isOutline: true,
  wanted: false,
};

const WHOLE_FACTS: CountsPart = {
  ...OUTLINES,
  stored: (_store, entry) => (entry.referenceCount === null ? undefined : entry),
  isOutline: false,
};

/** Outlines every file of the roots that is not stored yet, on all cores. */
export async function fill(request: Request, afresh: boolean): Promise<void> {
  const { store, access, options } = request;
  const problem = storeProblem(store);
  if (problem)
    return request.report.add(
      "unavailable",
      `Symbols cannot be stored (${problem}), so each query parses what it needs.`,
    );
  // It stops in time to report how far it got.
  const timeoutMs = options.timeoutMs && options.timeoutMs / 2;
  const work = { ...aside(request, timeoutMs), progress: request.progress };
  try {
    for (const source of access.sources)
      await tally(work, source, await parsedFiles(work, source), { afresh });
  } catch (error) {
    if (!hasCode(error, "timeout")) throw error;
    request.report.add(
      "deadline",
      "Parsing ran out of time. Repeat without rebuild to go on, or run `dowse index` in a terminal.",
    );
  } finally {
    request.report.include(work.report, ({ code }) => code === "skipped");
  }
}

export async function fillInBackground(request: Request, { yieldToQueries }: Idleness): Promise<void> {
  request.signal.throwIfAborted();
  if (storeProblem(request.store)) return;
  try {
    let room = BACKGROUND_BYTES;
    for (const source of request.access.sources) {
      const files: SourceFile[] = [];
      for (const file of await parsedFiles(request, source)) {
        if (room <= 0) break;
        await yieldToQueries();
        room -= Math.min(MAX_PARSED_BYTES, sizeOf(source, file));
        files.push(file);
      }
      const isSmall = BACKGROUND_BYTES - room <= REFERENCES_AHEAD_BYTES;
      await tally(request, source, files, { yieldToQueries }, isSmall ? WHOLE_FACTS : OUTLINES);
    }
  } catch (error) {
    // The next pass may do better.
    if (!(error instanceof DowseError)) throw error;
  }
}

/** What is stored of the files as they are now. Parses nothing. */
export async function censusOf(request: Request, source: Source): Promise<FactsCensus> {
  const { facts } = request.store.open(FactsIndex);
  facts.begin();
  const hashed = facts.pathsUnder(source.root);
  let [pending, bytes] = [0, 0];
  // A server is asked often, and its background fill will soon recognise the files that another checkout shares.
  let room = request.store.longLived ? CENSUS_BYTES : Number.POSITIVE_INFINITY;
  const files = (await parsedFiles(request, source)).filter((file) => {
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
  const stored = await tally(request, source, files, { worthParsing });
  return { ...stored, files: stored.files + pending, pending, bytes };
}

function storeProblem(store: Store): string | undefined {
  const { facts } = store.open(FactsIndex);
  facts.begin();
  return facts.state.problem;
}

async function parsedFiles(request: Request, source: Source): Promise<SourceFile[]> {
  const { files } = await selectCode(request, { path: source.root, includeHidden: true });
  return files.filter(({ path }) => mayHaveLanguage(path));
}

async function tally(
  request: Request,
  source: Source,
  files: readonly SourceFile[],
  options: LoadOptions,
  part: CountsPart = OUTLINES,
): Promise<Omit<FactsCensus, "pending" | "bytes">> {
  const sums = { files: 0, symbols: 0, references: 0 };
  const engines = new Set<string>();
  for await (const batch of new Loader(request, source, part, options).files(files)) {
    for (const { value, engine } of batch) {
      sums.files++;
      sums.symbols += value.symbolCount;
      sums.references += value.referenceCount ?? 0;
      engines.add(engine);
    }
  }
  return { ...sums, engines: [...engines].sort() };
}

function sizeOf(source: Source, { path, size }: SourceFile): number {
  return size ?? statsOf(source.absolute(path), lstatSync)?.size ?? 0;
}
