import { setFlagsFromString } from "node:v8";
import { DowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import { TextIndexes } from "@dowse/core/planner";
import { fill } from "./fill.ts";
import { statusOf } from "./index-status.ts";
import type { IndexStatus } from "./operations.ts";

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
