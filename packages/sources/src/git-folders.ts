import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

/** In a submodule or a linked worktree, `.git` is a file that leads to its own folder, and that to the one it shares. */
export function gitFoldersOf(top: string): { own: string; common: string } {
  const pointer = /^gitdir: (.*)/.exec(readSmallFile(join(top, ".git")))?.[1];
  if (!pointer) return { own: join(top, ".git"), common: join(top, ".git") };
  const own = resolve(top, pointer);
  return { own, common: resolve(own, readSmallFile(join(own, "commondir")).trim()) };
}

/** Empty if it is not a file that can be read. */
export function readSmallFile(path: string): string {
  try {
    return statSync(path).isFile() ? readFileSync(path, "utf8").replace(/^\ufeff/, "") : "";
  } catch {
    return "";
  }
}
