// Turns a revision, a repository, a package, a standard library or a site into a read-only folder, pinned to one version. It runs none of
// the code that it fetches, and a folder appears whole or not at all. It hides each ecosystem's files and client, and
// the cache.

export { listCached, TargetCache } from "./cache.ts";
export { type ImportedModule, locateImport } from "./locate-import.ts";
export { PackageFiles } from "./package-files.ts";
export { prepareTarget } from "./prepare.ts";
export { atVersion, languagesOf, parseTarget, splitTargets, type TargetSpec } from "./spec.ts";
export type { Target, TargetContext } from "./target.ts";
