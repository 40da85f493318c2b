// Places that may hold code and that no listing enters, for an empty answer to name.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { isInside, realPath } from "@dowse/base";
import { sourceFile, Tier } from "./source-file.ts";
import { TrackedFiles } from "./tracked.ts";
import { childPath, parentPath, readFolder } from "./walk.ts";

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

/** Reading every folder of a large tree again would cost an empty answer a second walk. */
const MAX_FOLDERS_READ = 500;
/** Clones are kept in an ignored folder such as `repos/`, which holds few other things. */
const MAX_CHILDREN_TRIED = 100;

/** Works it out from a listing's paths, for the shallowest folders. */
export function passedBy(root: string, folder: string, listed: readonly string[]): PassedBy {
  const entered = new Set([folder]);
  for (const path of listed)
    for (let parent = parentPath(path); !entered.has(parent); parent = parentPath(parent))
      entered.add(parent);
  const passed: PassedBy = { folders: [], links: [] };
  const pending = [folder];
  for (let next = 0; next < Math.min(pending.length, MAX_FOLDERS_READ); next++) {
    const parent = pending[next] as string;
    const { entries, links } = readFolder(join(root, parent), undefined);
    for (const name of links) passed.links.push(childPath(parent, name));
    for (const { name, isFolder } of entries) {
      const path = childPath(parent, name);
      if (isFolder) (entered.has(path) ? pending : passed.folders).push(path);
    }
  }
  return passed;
}

export function unenteredAmong(root: string, folder: string, passed: PassedBy): Unentered {
  const { links, absent } = new TrackedFiles(root).linksAndAbsent(folder);
  const isRepository = (path: string): boolean => existsSync(join(root, path, ".git"));
  const repositories = passed.folders.filter(mayHoldOwnCode).flatMap((path) => {
    if (isRepository(path)) return path;
    const children = readFolder(join(root, path), undefined).entries.filter(({ isFolder }) => isFolder);
    return children
      .slice(0, MAX_CHILDREN_TRIED)
      .map(({ name }) => childPath(path, name))
      .filter(isRepository);
  });
  const linkedFolders = [...new Set([...passed.links, ...links])].filter(
    (path) =>
      mayHoldOwnCode(path) &&
      leadsToFolder(join(root, path)) &&
      !isInside(join(root, folder), realPath(join(root, path))),
  );
  return { repositories: repositories.sort(), linkedFolders: linkedFolders.sort(), absent };
}

/** Nobody is surprised that `node_modules` was not searched. */
function mayHoldOwnCode(folder: string): boolean {
  return sourceFile(`${folder}/`).tier !== Tier.foreign;
}

function leadsToFolder(link: string): boolean {
  try {
    return statSync(link).isDirectory();
  } catch {
    return false;
  }
}
