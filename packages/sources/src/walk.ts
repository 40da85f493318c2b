// What the ignore rules let through, defined. Every lister and the live index must agree with `readFolder`. The file set
// is that, and whatever else git tracks.
import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { errnoOf, getOrInsert, isMissing, pacer } from "@dowse/base";
import type { Listing, ListRequest } from "@dowse/engine";
import { IGNORE_FILES, IgnoreRules, REPOSITORY_MARKS } from "./ignore-rules.ts";
import { reasonOf } from "./read.ts";

export interface FolderEntry {
  name: string;
  isFolder: boolean;
  hidden: boolean;
  ignored: boolean;
}

export interface FolderContents {
  /** Regular files and real folders that are not ignored. */
  entries: FolderEntry[];
  ignored: FolderEntry[];
  /** The names of its symbolic links. */
  links: string[];
  /** The rules for its entries, which its subfolders inherit. */
  rules: IgnoreRules | undefined;
  unreadable?: string;
}

/** Whether a change to the entry of this name can change which of its siblings are ignored. */
export function affectsIgnoreRules(name: string): boolean {
  return REPOSITORY_MARKS.includes(name) || IGNORE_FILES.includes(name);
}

/** Without `inherited` rules, nothing is ignored. */
export function readFolder(folder: string, inherited: IgnoreRules | undefined): FolderContents {
  const contents: FolderContents = { entries: [], ignored: [], links: [], rules: inherited };
  let found: Dirent[];
  try {
    found = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    // Node could not spell the name that it listed, so the folder only seems to be gone.
    if (errnoOf(error) === "ENOENT" && folder.includes("\ufffd"))
      return { ...contents, unreadable: "its name is not valid UTF-8" };
    return isMissing(error) ? contents : { ...contents, unreadable: reasonOf(error) };
  }
  const rules = inherited?.enter(folder, (wanted) => found.some(({ name }) => name === wanted));
  for (const entry of found) {
    const { name } = entry;
    const isFolder = entry.isDirectory();
    if (entry.isSymbolicLink()) contents.links.push(name);
    if (name === ".git" || !(isFolder || entry.isFile())) continue;
    const verdict = rules?.judge(name, isFolder);
    const [hidden, ignored] = [name[0] === "." && verdict !== "included", verdict === "ignored"];
    (ignored ? contents.ignored : contents.entries).push({ name, isFolder, hidden, ignored });
  }
  return { ...contents, rules };
}

/** The rules that `folder`, relative to `root`, inherits. */
export function rulesAbove(root: string, folder: string): IgnoreRules {
  let rules = IgnoreRules.above(root);
  let parent = root;
  for (const name of folder === "" ? [] : folder.split("/")) {
    rules = rules.enter(parent);
    parent = join(parent, name);
  }
  return rules;
}

/** Gives the rules inside `top` or a folder below it, or `undefined` for one that they ignore. */
export function rulesByFolder(root: string, top: string): (folder: string) => IgnoreRules | undefined {
  const known = new Map<string, IgnoreRules | undefined>([
    [top, rulesAbove(root, top).enter(join(root, top))],
  ]);
  return function rulesIn(folder): IgnoreRules | undefined {
    if (known.has(folder) || folder === "") return known.get(folder);
    const outer = rulesIn(parentPath(folder));
    const isIgnored = outer?.judge(folder.slice(folder.lastIndexOf("/") + 1), true) === "ignored";
    known.set(folder, isIgnored ? undefined : outer?.enter(join(root, folder)));
    return known.get(folder);
  };
}

export async function walk({ root, folder, includeHidden, noIgnore, signal }: ListRequest): Promise<Listing> {
  const listing: Listing = { paths: [], skipped: [] };
  const pause = pacer(signal);
  const pending = [{ path: folder, rules: noIgnore ? undefined : rulesAbove(root, folder) }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { entries, rules, unreadable } = readFolder(join(root, next.path), next.rules);
    if (unreadable) listing.skipped.push({ path: next.path || ".", reason: unreadable });
    for (const { name, isFolder, hidden } of entries) {
      if (hidden && !includeHidden) continue;
      const path = childPath(next.path, name);
      if (isFolder) pending.push({ path, rules });
      else listing.paths.push(path);
    }
    await pause();
  }
  return listing;
}

export function parentPath(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function childPath(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

/** Tells apart the hidden paths in a listing of `folder` that was made with `includeHidden`. */
export function hiddenTest(root: string, folder: string, noIgnore: boolean): (path: string) => boolean {
  const known = new Map<string, IgnoreRules>();
  const rulesIn = (path: string): IgnoreRules =>
    getOrInsert(known, path, () =>
      (path === "" ? IgnoreRules.above(root) : rulesIn(parentPath(path))).enter(join(root, path)),
    );
  return (path) =>
    (path.startsWith(".") || path.includes("/.")) &&
    [...path.matchAll(/(?<=^|\/)\.[^/]+/g)].some(({ 0: name, index }) => {
      if (index < folder.length) return false;
      const isFolder = index + name.length < path.length;
      return noIgnore || rulesIn(path.slice(0, Math.max(0, index - 1))).judge(name, isFolder) !== "included";
    });
}
