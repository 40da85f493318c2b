import { fstatSync, lstatSync, type Stats } from "node:fs";
import { stampOf, withListedFile } from "@dowse/sources";

export interface StampBatch {
  root: string;
  /** On a network disk. */
  isRemote: boolean;
  /** Each joined by NUL, since one string crosses to a thread far faster than many. */
  paths: string;
  stamps: string;
}

/** The positions of the paths that no longer have their stamps. */
export function checkStamps({ root, isRemote, paths, stamps }: StampBatch): number[] {
  const expected = stamps.split("\0");
  const changed: number[] = [];
  for (const [index, path] of paths.split("\0").entries()) {
    const stats = statsOf(`${root}/${path}`, isRemote);
    if (!stats || stampOf(stats) !== expected[index]) changed.push(index);
  }
  return changed;
}

function statsOf(path: string, isRemote: boolean): Stats | undefined {
  try {
    // NFS answers `lstat` from a cache that may be a minute old, but asks the server when a file is opened.
    return isRemote
      ? withListedFile(path, (descriptor) => fstatSync(descriptor))
      : lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
