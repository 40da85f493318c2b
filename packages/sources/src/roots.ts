import { realpathSync, statSync } from "node:fs";
import nativePath, { basename, dirname, join, type PlatformPath, resolve } from "node:path";
import { DowseError, isInside, isMissing, realPath, statsOf, wayTo } from "@dowse/base";
import { reasonOf } from "./read.ts";
import { isSecretPath } from "./secrets.ts";
import { type Place, Source, SourceSeenFromInside } from "./source.ts";

export interface RootOptions {
  confined: boolean;
  allowSecrets: boolean;
  /** A root that is a file grants that file, and nothing else of its folder. */
  rootsMayBeFiles?: boolean | undefined;
  /** A real folder inside the roots. By default, the first root. */
  base?: string | undefined;
}

export class MissingPath extends DowseError {
  constructor(
    readonly written: string,
    problem: string,
    hint: string,
  ) {
    super("bad_path", `${written} ${problem}`, hint);
  }
}

/** Where a caller may look. `locate` is the only way from a path that a caller wrote to a file. */
export class Roots {
  readonly sources: readonly [Source, ...Source[]];
  /** The roots that are whole folders. */
  readonly folders: readonly string[];
  /** What paths are relative to, and where a query looks unless it is given one. */
  readonly base: string;
  /** No path may leave the roots. */
  readonly confined: boolean;
  readonly allowSecrets: boolean;

  constructor(
    paths: readonly [string, ...string[]],
    { confined, allowSecrets, rootsMayBeFiles, base }: RootOptions,
    /** What the caller knows the folders as, if they are a copy in the cache. */
    private readonly alias?: string,
  ) {
    this.confined = confined;
    this.allowSecrets = allowSecrets;
    const isFile = (path: string): boolean => rootsMayBeFiles === true && !isFolder(path);
    this.folders = paths.filter((path) => !isFile(path)).map(realFolder);
    const files = paths
      .filter(isFile)
      .map(realPath)
      .filter((file) => !this.folders.some((folder) => isInside(folder, file)));
    const roots = [...new Set([...this.folders, ...files.map(dirname)])];
    this.base = base ?? (roots[0] as string);
    const home = roots.find((root) => this.folders.includes(root) && isInside(root, this.base));
    this.sources = roots.map((root) => {
      if (root === home && root !== this.base) return new SourceSeenFromInside(root, wayTo(root, this.base));
      const only = files.filter((file) => dirname(file) === root).map((file) => basename(file));
      return new Source(root, wayTo(this.base, root), nativePath, only.length > 0 ? only : undefined);
    }) as [Source, ...Source[]];
  }

  locate(written: string = "."): Place {
    const { named, real, problem } = this.admit(written);
    if (problem) {
      const hint = /[*?{]/.test(written)
        ? "A path is one file or folder. Give a glob as filePattern (-g), in a tool that has it, such as list_files."
        : `Paths are relative to ${this.alias ?? this.base}; list_files (dowse files) shows what is there.`;
      throw new MissingPath(written, problem, hint);
    }
    const stats = statSync(real);
    if (!stats.isFile() && !stats.isDirectory()) {
      throw new DowseError(
        "bad_path",
        `${written} is not a regular file or a folder`,
        "Name a file or a folder.",
      );
    }
    const isFile = stats.isFile();
    const source =
      this.sourceHolding(real) ??
      (isFile
        ? new Source(dirname(real), wayTo(this.base, dirname(real)))
        : new Source(real, wayTo(this.base, named)));
    return { source, path: wayTo(source.root, real), isFile };
  }

  /**
   * Applies every guard to a path that need not exist, such as a file that only history holds.
   * The guards come before existence, so that an error tells nothing of what lies outside.
   */
  admit(written: string): { named: string; real: string; problem?: string } {
    if (written.includes("\0"))
      throw new DowseError("bad_path", "The path holds a NUL character", "Remove it.");
    const named = resolve(this.base, written);
    const staysAway = this.confined && isForeignShare(named, this.folders);
    const resolved = staysAway ? { real: named } : resolveLinks(named);
    const home = this.sourceHolding(resolved.real);
    if (this.confined && !home) {
      const hint = this.alias
        ? `Use a path relative to the top of ${this.alias}.`
        : `Use a path inside ${this.folders.join(" or ") || "the roots"}, or start the server with that folder as a root.`;
      throw new DowseError("outside_roots", `${written} is outside the roots`, hint);
    }
    const ways = [named, resolved.real].map((path) => wayTo(home?.root ?? this.base, path));
    if (ways.some((way) => /(^|\/)\.git(\/|$)/i.test(way))) {
      throw new DowseError(
        "bad_path",
        `${written} is git's own data, which dowse never reads as files`,
        "Ask git for it.",
      );
    }
    if (
      !this.allowSecrets &&
      ways.some((way) => isSecretPath(way) && (!isFolder(resolved.real) || isSecretPath(`${way}/`)))
    ) {
      const hint = "If it is safe to show, start the server with --allow-secrets.";
      throw new DowseError(
        "secret_file",
        `${written} may hold secrets, going by its name, so it is not read`,
        hint,
      );
    }
    return { named, ...resolved };
  }

  private sourceHolding(real: string): Source | undefined {
    return this.sources.find(({ root, only }) =>
      only ? ["", ...only].includes(wayTo(root, real)) : isInside(root, real),
    );
  }
}

/** Merely looking at `\\host\share` makes Windows log in to that host, and `\\.\` names devices. */
export function isForeignShare(
  path: string,
  roots: readonly string[],
  system: PlatformPath = nativePath,
): boolean {
  const volumeOf = (one: string): string => system.parse(one).root.toLowerCase();
  return volumeOf(path).startsWith("\\\\") && !roots.some((root) => volumeOf(root) === volumeOf(path));
}

function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() ?? false;
}

function realFolder(folder: string): string {
  const { real, problem = statSync(real).isDirectory() ? undefined : "is not a folder" } = resolveLinks(
    resolve(folder),
  );
  if (problem) throw new DowseError("bad_path", `The root ${folder} ${problem}`, "Give an existing folder.");
  return real;
}

/** Follows links as far as the path exists. Accents may be composed either way, since both look alike. */
function resolveLinks(path: string): { real: string; problem?: string } {
  try {
    return { real: realpathSync.native(path) };
  } catch (error) {
    const problem = isMissing(error) ? "does not exist" : `cannot be opened: ${reasonOf(error)}`;
    if (dirname(path) === path || path.length > 4096) return { real: path, problem };
    const parent = resolveLinks(dirname(path)).real;
    for (const form of ["NFC", "NFD"]) {
      try {
        return { real: realpathSync.native(join(parent, basename(path).normalize(form))) };
      } catch {}
    }
    return { real: join(parent, basename(path)), problem };
  }
}
