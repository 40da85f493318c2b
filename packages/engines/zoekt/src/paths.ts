// A path is `REPOSITORY@COMMIT/FILE`, so every result says where it is from and a downloaded file never changes.
import { isUnfitForWindows } from "@dowse/base";

export interface Revision {
  repository: string;
  /** Twelve digits of the commit; or, for an index that was not made from git, `t` and the time it was made. */
  commit: string;
}

const PINNED = /^(.+?)@([\da-f]{12}|t\d+)(?:\/(.*))?$/s;

export function folderOf({ repository, commit }: Revision): string {
  return `${repository}@${commit}`;
}

/** `undefined` for a path that names no commit. */
export function splitPath(path: string): (Revision & { name: string }) | undefined {
  const [, repository, commit, name = ""] = PINNED.exec(path) ?? [];
  return repository && commit ? { repository, commit, name } : undefined;
}

export function abbreviate(version: string | undefined): string | undefined {
  return /^[\da-f]{12}/.exec(version ?? "")?.[0];
}

/** A server chooses these names, so none may lead out of the mirror or plant a repository in it. */
export function isSafePath(path: string): boolean {
  if (process.platform === "win32" && isUnfitForWindows(path)) return false;
  return path.split("/").every((part) => !/^(\.{0,2}|\.git)$|\0/i.test(part));
}
