import { join } from "node:path";
import { isWithin, repositoryAround, wayTo } from "@dowse/base";
import {
  childPath,
  type FolderContents,
  type FolderEntry,
  type GitIndex,
  gitIndexOf,
  type PassedBy,
} from "@dowse/sources";

interface VisitedFolder {
  /** Its repository, and its path within that. */
  home: { top: string; path: string } | undefined;
  ignored: FolderEntry[];
  tracked: Set<FolderEntry>;
  links: string[];
}

/**
 * What the ignore rules leave out of each folder of a tree. Entries that git tracks are kept all the same, and
 * `git add -f` changes which those are without touching the folder, so each query has the git indexes checked.
 */
export class LeftOut {
  private readonly folders = new Map<string, VisitedFolder>();
  private readonly indexes = new Map<string, GitIndex>();

  constructor(private readonly root: string) {}

  /** Records a visit to a folder, and returns its entries that are in the file set. */
  admit(path: string, isIgnored: boolean, contents: FolderContents): FolderEntry[] {
    const entries = isIgnored ? [] : contents.entries;
    const ignored = isIgnored
      ? [...contents.entries.map((entry) => ({ ...entry, ignored: true })), ...contents.ignored]
      : contents.ignored;
    this.folders.delete(path);
    if (ignored.length + contents.links.length === 0) return entries;
    const absolute = join(this.root, path);
    const top = repositoryAround(absolute);
    const home = top === undefined ? undefined : { top, path: wayTo(top, absolute) };
    if (top !== undefined && !this.indexes.has(top)) this.indexes.set(top, gitIndexOf(top));
    const tracked = new Set(ignored.filter((entry) => this.isTracked(home, entry)));
    this.folders.set(path, { home, ignored, tracked, links: contents.links });
    return [...entries, ...tracked];
  }

  forget(path: string): void {
    this.folders.delete(path);
  }

  /** The folders with an ignored entry that git has begun or ceased to track since their visit. */
  outdated(): string[] {
    let hasChanged = false;
    for (const [top, known] of this.indexes) {
      const index = gitIndexOf(top);
      hasChanged ||= index !== known;
      this.indexes.set(top, index);
    }
    if (!hasChanged) return [];
    return [...this.folders].flatMap(([path, { home, ignored, tracked }]) =>
      ignored.some((entry) => this.isTracked(home, entry) !== tracked.has(entry)) ? path : [],
    );
  }

  passedBy(within: string): PassedBy {
    const folders = [...this.folders].filter(([path]) => isWithin(path, within));
    return {
      folders: folders.flatMap(([path, { ignored, tracked }]) =>
        ignored.flatMap((entry) =>
          entry.isFolder && !tracked.has(entry) ? childPath(path, entry.name) : [],
        ),
      ),
      links: folders.flatMap(([path, { links }]) => links.map((name) => childPath(path, name))),
    };
  }

  private isTracked(home: VisitedFolder["home"], { name }: FolderEntry): boolean {
    return home !== undefined && this.indexes.get(home.top)?.has(childPath(home.path, name)) === true;
  }
}
