// A repository's work trees, read from its folder of git data. git is not run, since every write asks.

import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readableNamesIn, realPath } from "@dowse/base";

export interface Worktrees {
  /** The tops of those that `git worktree add` made. */
  linked: string[];
  /** False for a bare repository. */
  hasMain: boolean;
}

/**
 * The work trees of the repository that is checked out at `top`. A linked one counts only if it and the repository
 * point at each other, since files in one folder could claim any other.
 */
export function worktreesOf(top: string): Worktrees {
  const none = { linked: [], hasMain: true };
  const gitDir = gitDirOf(top);
  if (!gitDir) return none;
  const commonDir = follow(join(gitDir, "commondir")) ?? gitDir;
  const linked = readableNamesIn(join(commonDir, "worktrees")).flatMap((name) => {
    const record = join(commonDir, "worktrees", name);
    const pointer = follow(join(record, "gitdir"));
    return pointer && gitDirOf(dirname(pointer)) === record ? [dirname(pointer)] : [];
  });
  if (gitDir === join(top, ".git")) return commonDir === gitDir ? { linked, hasMain: true } : none;
  return linked.includes(top) ? { linked, hasMain: basename(commonDir) === ".git" } : none;
}

function gitDirOf(top: string): string | undefined {
  const path = join(top, ".git");
  return follow(path, "gitdir: ") ?? (readableNamesIn(path).length > 0 ? realPath(path) : undefined);
}

/** The real path that one of git's one-line files names. */
function follow(file: string, prefix: string = ""): string | undefined {
  try {
    const line = statSync(file).isFile() ? readFileSync(file, "utf8").trimEnd() : undefined;
    return line?.startsWith(prefix) ? realPath(resolve(dirname(file), line.slice(prefix.length))) : undefined;
  } catch {
    return undefined;
  }
}
