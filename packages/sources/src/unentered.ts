// Places that may hold code and that no listing enters, for an empty answer to name.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { isInside, realPath, statsOf } from "@dowse/base";
import { sourceFile, Tier } from "./source-file.ts";
import { TrackedFiles } from "./tracked.ts";
import { childPath, readFolder, rulesAbove } from "./walk.ts";

/** The folders and symbolic links that a listing passed by. */
export interface PassedBy {
  folders: string[];
  links: string[];
}

export interface Unentered {
  /** Repositories of their own that an ignore rule leaves out. */
  repositories: string[];
  linkedFolders: string[];
  /** What a sparse checkout leaves out. */
  absent: string[];
}

/** Reading all of a large tree again would cost each query a second walk. */
const MAX_ENTRIES_READ = 5_000;
/** Clones are kept in an ignored folder such as `repos/`, which holds few other things. */
const MAX_CHILDREN_TRIED = 100;

/** What an engine's listing does not tell of: where it stopped, and the repositories that it entered. Shallowest first. */
export function surveyTop(
  root: string,
  folder: string,
  noIgnore: boolean,
): PassedBy & { repositories: string[] } {
  const found = { folders: [] as string[], links: [] as string[], repositories: [] as string[] };
  const pending = [{ path: folder, rules: noIgnore ? undefined : rulesAbove(root, folder) }];
  let room = MAX_ENTRIES_READ;
  for (const { path, rules: inherited } of pending) {
    if (path !== folder && existsSync(`${root}/${path}/.git`)) found.repositories.push(path);
    if (room <= 0) continue;
    const { entries, ignored, links, rules } = readFolder(join(root, path), inherited);
    room -= entries.length + ignored.length;
    for (const name of links) found.links.push(childPath(path, name));
    for (const { name, isFolder } of ignored) if (isFolder) found.folders.push(childPath(path, name));
    for (const { name, isFolder } of entries)
      if (isFolder) pending.push({ path: childPath(path, name), rules });
  }
  return found;
}

export function unenteredAmong(root: string, folder: string, passed: PassedBy): Unentered {
  const tracked = new TrackedFiles(root);
  const { links, absent } = tracked.linksAndAbsent(folder);
  const isRepository = (path: string): boolean => existsSync(join(root, path, ".git")) && !tracked.has(path);
  const repositories = passed.folders.filter(mayHoldOwnCode).flatMap((path) => {
    if (isRepository(path)) return path;
    const children = readFolder(join(root, path), undefined).entries.filter(({ isFolder }) => isFolder);
    return children
      .slice(0, MAX_CHILDREN_TRIED)
      .map(({ name }) => childPath(path, name))
      .filter(isRepository);
  });
  const isEntered = (real: string): boolean =>
    isInside(join(root, folder), real) &&
    !passed.folders.some((ignored) => mayHoldOwnCode(ignored) && isInside(join(root, ignored), real));
  const linkedFolders = [...new Set([...passed.links, ...links])].filter(
    (path) =>
      mayHoldOwnCode(path) &&
      statsOf(join(root, path))?.isDirectory() &&
      !isEntered(realPath(join(root, path))),
  );
  return { repositories: repositories.sort(), linkedFolders: linkedFolders.sort(), absent };
}

/** Nobody is surprised that `node_modules` was not searched. */
function mayHoldOwnCode(folder: string): boolean {
  return sourceFile(`${folder}/`).tier !== Tier.foreign;
}
