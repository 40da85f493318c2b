import { join } from "node:path";
import { IgnoreRules } from "./ignore-rules.ts";
import { parentPath } from "./walk.ts";

/** Tells apart the hidden paths in a listing of `folder` that was made with `includeHidden`. */
export function hiddenTest(root: string, folder: string, noIgnore: boolean): (path: string) => boolean {
  const known = new Map<string, IgnoreRules>();
  const rulesIn = (path: string): IgnoreRules => {
    const rules =
      known.get(path) ??
      (path === "" ? IgnoreRules.above(root) : rulesIn(parentPath(path))).enter(join(root, path));
    known.set(path, rules);
    return rules;
  };
  return (path) =>
    (path.startsWith(".") || path.includes("/.")) &&
    [...path.matchAll(/(?<=^|\/)\.[^/]+/g)].some(({ 0: name, index }) => {
      if (index < folder.length) return false;
      const isFolder = index + name.length < path.length;
      return noIgnore || rulesIn(path.slice(0, Math.max(0, index - 1))).judge(name, isFolder) !== "included";
    });
}
