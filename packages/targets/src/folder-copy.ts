import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pacer } from "@dowse/base";
import type { TreeWriter } from "./tree-writer.ts";

/** `files` maps each path in the target to its path in `root`. */
export async function copyFiles(
  root: string,
  files: ReadonlyMap<string, string>,
  writer: TreeWriter,
  signal: AbortSignal,
): Promise<void> {
  const pause = pacer(signal);
  for (const [path, from] of files) writer.reserve(path, lstatSync(join(root, from)).size);
  for (const [path, from] of files) {
    writer.write(path, readFileSync(join(root, from)));
    await pause();
  }
}
