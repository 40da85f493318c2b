import { setFlagsFromString } from "node:v8";
import { DowseError } from "@dowse/base";
import type { Call } from "@dowse/core";
import { TextIndexes } from "@dowse/core/planner";
import { fill } from "./fill.ts";
import { statusOf } from "./index-status.ts";
import type { IndexStatus } from "./operations.ts";

export async function runReindex(rebuild: boolean, call: Call): Promise<IndexStatus> {
  const { workspace, signal } = call;
  if (!workspace.indexing)
    throw new DowseError("setup", "The index is off, because DOWSE_INDEX=off", "Unset DOWSE_INDEX.");
  // With memory to spare, V8 would let garbage grow to several times what is in use. A library's host is not ours to tune.
  if (!workspace.options.longLived) setFlagsFromString("--heap-growing-percent=30");
  for (const source of workspace.roots.sources) {
    const onProgress = (done: number, total: number): void =>
      call.progress("Building the text filter", done, total);
    await workspace.open(TextIndexes).of(source).update(signal, { afresh: rebuild, onProgress });
    call.explain(`built the text filter of ${source.root}`);
  }
  await fill(call, rebuild);
  return statusOf(call);
}
