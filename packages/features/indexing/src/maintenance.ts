import { setFlagsFromString } from "node:v8";
import { DowseError, sizeOnDisk } from "@dowse/base";
import { aside, PageStore, type Request } from "@dowse/core";
import { TextIndexes } from "@dowse/core/planner";
import { clearCache } from "@dowse/index";
import { listCached } from "@dowse/targets";
import { censusOf, fill } from "./fill.ts";
import type { IndexStatus } from "./operations.ts";

export async function statusOf(request: Request): Promise<IndexStatus> {
  const { store, signal } = request;
  const roots: IndexStatus["roots"] = [];
  for (const source of store.indexing ? request.access.sources.filter(({ only }) => !only) : []) {
    const index = store.open(TextIndexes).of(source);
    await index.update(signal);
    roots.push({ root: source.root, ...index.status(), facts: await censusOf(request, source) });
  }
  const { cacheDir } = store.host;
  return {
    enabled: store.indexing,
    roots,
    engines: await enginesInUse(request),
    targets: listCached(cacheDir).map(({ name, files, bytes }) => ({ target: name, files, bytes })),
    cacheDir,
    cacheBytes: await sizeOnDisk(cacheDir),
  };
}

async function enginesInUse(request: Request): Promise<IndexStatus["engines"]> {
  const quiet = aside(request);
  const inUse: IndexStatus["engines"] = {};
  for (const job of ["listing", "text", "structure", "symbols"] as const)
    inUse[job] = (await request.store.engines.tryAsk(quiet, job, async () => ({})))?.engine ?? "none";
  return inUse;
}

export async function runReindex(rebuild: boolean, request: Request): Promise<IndexStatus> {
  const { store, signal } = request;
  if (!store.indexing)
    throw new DowseError("setup", "The index is off, because DOWSE_INDEX=off", "Unset DOWSE_INDEX.");
  // With memory to spare, V8 would let garbage grow to several times what is in use. A library's host is not ours to tune.
  if (!store.longLived) setFlagsFromString("--heap-growing-percent=30");
  for (const source of request.access.sources.filter(({ only }) => !only)) {
    const onProgress = (done: number, total: number): void =>
      request.progress("Building the text filter", done, total);
    await store.open(TextIndexes).of(source).update(signal, { afresh: rebuild, onProgress });
    request.report.explain(`built the text filter of ${source.root}`);
  }
  await fill(request, rebuild);
  return statusOf(request);
}

export async function runClean({ store }: Request): Promise<{ freedBytes: number }> {
  return { freedBytes: store.open(PageStore).clear() + (await clearCache(store.host.cacheDir)) };
}
