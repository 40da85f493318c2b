// Paths inside dowse use `/`, and absolute ones are the system's own. These are the ways between the two.
import { existsSync, realpathSync } from "node:fs";
import nativePath, { basename, dirname, join, type PlatformPath } from "node:path";

/** Whether `path` is `folder` or lies below it, by name alone. */
export function isInside(folder: string, path: string, system: PlatformPath = nativePath): boolean {
  const way = system.relative(folder, path);
  return way !== ".." && !way.startsWith(`..${system.sep}`) && !system.isAbsolute(way);
}

/** From one absolute path to another, with `/` separators. To another drive, it is that path itself. */
export function wayTo(from: string, to: string, system: PlatformPath = nativePath): string {
  return withSlashes(system.relative(from, to), system);
}

/** Outside Windows a backslash is part of a name, and stays. */
export function withSlashes(path: string, system: PlatformPath = nativePath): string {
  return path.replaceAll(system.sep, "/");
}

/**
 * An absolute path spelled as roots are, as far as it exists. Only then can it be compared with one: macOS keeps
 * `/tmp` and `/var` behind links, Windows has short names, and both accept any letter case.
 */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** An absolute path and each folder above it, nearest first. */
export function pathsUpFrom(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...pathsUpFrom(dirname(path))];
}

/** The top folder of the innermost repository that holds an absolute path. git is not asked. */
export function repositoryAround(path: string): string | undefined {
  return pathsUpFrom(path).find((folder) => existsSync(join(folder, ".git")));
}

/** Whether Windows would refuse a part of this relative path, or take it for a device, a stream or another name. */
export function isUnfitForWindows(path: string): boolean {
  return /[\p{Cc}\\:*?"<>|]|[^./][. ]+(\/|$)|(^|\/)((con|prn|aux|nul|com\d|lpt\d)(\.[^/]*)?|git~\d)(\/|$)/iu.test(
    path,
  );
}

/** A file of the build. The sources use it too, since Node 20 cannot start TypeScript. */
export function builtFile(name: string): URL {
  return new URL(import.meta.url.endsWith(".ts") ? `../../../dist/${name}` : name, import.meta.url);
}

/** For paths relative to one root, with `/`. The root itself is "". */
export function isWithin(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** Whether any path of one list is, holds or lies inside a path of the other. */
export function overlap(some: readonly string[], others: readonly string[]): boolean {
  return some.some((one) => others.some((other) => isInside(one, other) || isInside(other, one)));
}
