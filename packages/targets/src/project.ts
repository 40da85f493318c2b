import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Host, isInside, realPath } from "@dowse/base";
import { type Roots, readListedText } from "@dowse/sources";

const MAX_MANIFEST_BYTES = 64 * 2 ** 20;

/** The project being searched, as far as it tells which version of a package it uses. Nothing in it is trusted. */
export class Project {
  /** Nearest first: each root, and the folders above it up to the top of its repository. */
  readonly folders: readonly string[];
  readonly notes: string[] = [];

  constructor(
    private readonly roots: Roots,
    readonly env: Host["env"],
  ) {
    this.folders = [...new Set([roots.base, ...roots.folders].flatMap(upToRepository))];
  }

  /** The first answer that a reader gives for its file, in the nearest folder. A file that it cannot parse is named. */
  async find<Found>(
    readers: Record<string, (text: string, folder: string) => Found | undefined | Promise<Found | undefined>>,
  ): Promise<(Found & { origin: string }) | undefined> {
    for (const folder of this.folders) {
      for (const [origin, reader] of Object.entries(readers)) {
        const text = readText(join(folder, origin));
        try {
          const found = text === undefined ? undefined : await reader(text, folder);
          if (found) return { ...found, origin };
        } catch {
          this.notes.push(`${origin} could not be parsed, so it did not choose the version.`);
        }
      }
    }
    return undefined;
  }

  /** The real path of a folder that the project points to, unless that would lead a confined caller out of the roots. */
  reach(folder: string): string | undefined {
    if (!existsSync(folder)) return undefined;
    const real = realpathSync.native(folder);
    const { confined, folders } = this.roots;
    if (!confined || folders.some((root) => isInside(root, real))) return real;
    this.notes.push("The installed copy lies outside the roots, so this is the published one.");
    return undefined;
  }
}

export function readText(path: string): string | undefined {
  return readListedText(realPath(path), MAX_MANIFEST_BYTES, undefined);
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

export function newest(versions: readonly string[]): string | undefined {
  return versions.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true })).at(-1);
}

function upToRepository(folder: string): string[] {
  const isTop = existsSync(join(folder, ".git")) || dirname(folder) === folder;
  return isTop ? [folder] : [folder, ...upToRepository(dirname(folder))];
}
