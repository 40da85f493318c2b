import { DowseError } from "@dowse/base";
import { aside, type Request } from "@dowse/core";
import { TextIndexes } from "@dowse/core/planner";
import { sizeOnDisk } from "@dowse/index";
import { listCached } from "@dowse/targets";
import { censusOf } from "./fill.ts";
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
  for (const job of ["listing", "text", "structure", "symbols"] as const) {
    inUse[job] = await request.store.engines
      .ask(quiet, job, async () => ({}))
      .then(
        ({ engine }) => engine,
        (error: unknown) => {
          if (error instanceof DowseError && error.code === "no_engine") return "none";
          throw error;
        },
      );
  }
  return inUse;
}
