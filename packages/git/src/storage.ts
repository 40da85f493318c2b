import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readableNamesIn, realPath } from "@dowse/base";
import type { Repository } from "./repository.ts";

/** Each may be a link to somewhere else, as in the folders that `git-new-workdir` makes. */
const PARTS = [
  "HEAD",
  "index",
  "config",
  "objects",
  "objects/pack",
  "refs",
  "refs/heads",
  "packed-refs",
  "reftable",
  "logs",
];

/** Every real path where git would read or write this repository's data, borrowed object stores included. */
export async function storageOf(repository: Repository): Promise<string[]> {
  const { gitDir, commonDir } = repository.layout;
  const parts = [...new Set([gitDir, commonDir])].flatMap((folder) => [
    folder,
    ...PARTS.map((part) => join(folder, part)),
  ]);
  const borrows = existsSync(join(commonDir, "objects/info/alternates"));
  const report = borrows ? await repository.text(["count-objects", "--verbose"]) : "";
  // A path that git had to quote stays quoted, and so lies inside no folder.
  const borrowed = [...report.matchAll(/^alternate: (.*)$/gm)].map(([, path = ""]) =>
    path.startsWith('"') ? `/${path}` : path,
  );
  return [...parts.filter(existsSync).map((path) => realpathSync.native(path)), ...borrowed];
}

/** Whether `git worktree add` made this work tree. Anyone can point at a repository; only its owner can make it point back. */
export function isLinkedWorktree({ layout: { workTree, gitDir, commonDir } }: Repository): boolean {
  if (dirname(gitDir) !== join(commonDir, "worktrees")) return false;
  try {
    const pointer = resolve(gitDir, readFileSync(join(gitDir, "gitdir"), "utf8").trimEnd());
    return realpathSync.native(dirname(pointer)) === workTree && lstatSync(pointer).isFile();
  } catch {
    return false;
  }
}

// A repository's work trees, read from its folder of git data. git is not run, since every write asks.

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
