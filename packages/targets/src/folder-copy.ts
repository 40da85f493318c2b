import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pacer } from "@dowse/base";
import { walk } from "@dowse/sources";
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

/** Every file in `folder` of `root`, by its path from `root`. */
export async function filesIn(root: string, folder: string, signal: AbortSignal): Promise<string[]> {
  return (await walk({ root, folder, includeHidden: true, noIgnore: true, signal })).paths.sort();
}

/** For `copyFiles`, where each file keeps its path. */
export function inPlace(paths: readonly string[]): Map<string, string> {
  return new Map(paths.map((path) => [path, path]));
}
