// A file that git tracks is part of the project, whatever an ignore rule says and whatever its folder is called.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { getOrInsert, isWithin, repositoryAround, wayTo } from "@dowse/base";
import { type GitIndex, gitIndexOf } from "./git-index.ts";
import { childPath, parentPath, readFolder, rulesByFolder } from "./walk.ts";

/** A repository's index, as seen from a root that holds the repository or lies inside it. */
interface IndexView {
  index: GitIndex;
  /** The way from the root down to the repository, or from the repository down to the root. One of them is empty. */
  below: string;
  above: string;
}

/** What the repositories around and inside one root track. It remembers what it has seen, so make one for each query. */
export class TrackedFiles {
  private readonly repositories = new Map<string, IndexView | undefined>();
  private readonly contents = new Map<string, Map<string, boolean>>();

  constructor(private readonly root: string) {}

  has(path: string): boolean {
    const repository = this.repositoryOf(parentPath(path));
    if (!repository) return false;
    const { index, above, below } = repository;
    return index.has(childPath(above, below === "" ? path : path.slice(below.length + 1)));
  }

  /**
   * The files in `folder` that an ignore rule names and git tracks, in the repository around it, in those `nested`
   * in it, and in their submodules. Judging the index's paths is several times quicker than a second walk.
   */
  ignoredIn(folder: string, nested: readonly string[]): string[] {
    const rulesIn = rulesByFolder(this.root, folder);
    const found = new Set<string>();
    const tops = new Set([folder, ...nested]);
    let [lastParent, rules] = [folder, rulesIn(folder)];
    for (const top of tops) {
      const repository = this.repositoryOf(top);
      for (const { path, kind } of repository ? entriesWithin(repository, folder) : []) {
        if (kind === "submodule" && this.isOnDisk(path, true)) tops.add(path);
        if (kind !== "file" && !this.isOnDisk(path, false)) continue;
        const parent = parentPath(path);
        if (path === folder) continue;
        if (parent !== lastParent) [lastParent, rules] = [parent, rulesIn(parent)];
        const isIgnored =
          !rules || rules.judge(path.slice(parent ? parent.length + 1 : 0), false) === "ignored";
        if (isIgnored && this.isOnDisk(path, false)) found.add(path);
      }
    }
    return [...found];
  }

  /** The symbolic links in `folder` that its repository tracks, and what a sparse checkout leaves out of it. */
  linksAndAbsent(folder: string): { links: string[]; absent: string[] } {
    const repository = this.repositoryOf(folder);
    const odd = repository ? entriesWithin(repository, folder, "irregular") : [];
    return {
      links: odd.flatMap(({ path, kind }) =>
        kind === "link" && this.isOnDisk(parentPath(path), true) ? path : [],
      ),
      absent: odd.flatMap(({ path, kind }) => (kind === "absent" && !this.isOnDisk(path, false) ? path : [])),
    };
  }

  private repositoryOf(folder: string): IndexView | undefined {
    return getOrInsert(this.repositories, folder, () => {
      const absolute = join(this.root, folder);
      if (folder !== "") {
        const isTop = existsSync(`${absolute}/.git`);
        return isTop
          ? { index: gitIndexOf(absolute), below: folder, above: "" }
          : this.repositoryOf(parentPath(folder));
      }
      const top = repositoryAround(absolute);
      return top ? { index: gitIndexOf(top), below: "", above: wayTo(top, absolute) } : undefined;
    });
  }

  /**
   * Goes by the names in each folder, and not by a stat. So no entry leads out of the root by `..` or a link, and
   * none is listed twice where the disk ignores letter case.
   */
  private isOnDisk(path: string, isFolder: boolean): boolean {
    if (path === "") return isFolder;
    const parent = parentPath(path);
    const names = getOrInsert(this.contents, parent, () => {
      const entries = this.isOnDisk(parent, true)
        ? readFolder(join(this.root, parent), undefined).entries
        : [];
      return new Map(entries.map((entry) => [childPath(parent, entry.name), entry.isFolder]));
    });
    return names.get(path) === isFolder;
  }
}

/** With paths relative to the root. */
function entriesWithin(
  { index, above, below }: IndexView,
  folder: string,
  which: "entries" | "irregular" = "entries",
): GitIndex["entries"] {
  if (above === "" && below === "" && folder === "") return index[which];
  const prefix = above && `${above}/`;
  return index[which]
    .filter(({ path }) => path.startsWith(prefix))
    .map(({ path, kind }) => ({ path: childPath(below, path.slice(prefix.length)), kind }))
    .filter(({ path }) => isWithin(path, folder));
}
