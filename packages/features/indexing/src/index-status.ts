import { DowseError } from "@dowse/base";
import type { Call } from "@dowse/core";
import { TextIndexes } from "@dowse/core/planner";
import { sizeOnDisk } from "@dowse/index";
import { listCached } from "@dowse/targets";
import { censusOf } from "./fill.ts";
import type { IndexStatus } from "./operations.ts";

export async function statusOf(call: Call): Promise<IndexStatus> {
  const { workspace, signal } = call;
  const roots: IndexStatus["roots"] = [];
  for (const source of workspace.indexing ? workspace.roots.sources : []) {
    const index = workspace.open(TextIndexes).of(source);
    await index.update(signal);
    roots.push({ root: source.root, ...index.status(), facts: await censusOf(call, source) });
  }
  const { cacheDir } = workspace.host;
  return {
    enabled: workspace.indexing,
    roots,
    engines: await enginesInUse(call),
    targets: listCached(cacheDir).map(({ name, files, bytes }) => ({ target: name, files, bytes })),
    cacheDir,
    cacheBytes: await sizeOnDisk(cacheDir),
  };
}

async function enginesInUse(call: Call): Promise<IndexStatus["engines"]> {
  const quiet = call.aside();
  const inUse: IndexStatus["engines"] = {};
  for (const job of ["listing", "text", "structure", "symbols"] as const) {
    inUse[job] = await call.workspace.engines
      .ask(quiet, job, async () => ({}))
      .then(
        ({ engine }) => engine,
        (error: unknown) => {
          if (error instanceof DowseError && error.code === "no_engine") return "none";
          throw error;
        },
      );
  }
  quiet.end();
  return inUse;
}
