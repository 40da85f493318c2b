import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  getOrInsert,
  type Host,
  isInside,
  pacer,
  readableNamesIn,
  realPath,
  repositoryAround,
  wayTo,
} from "@dowse/base";
import { type Roots, readFolder, readListedText, rulesAbove, sourceFile, Tier } from "@dowse/sources";

const MAX_MANIFEST_BYTES = 64 * 2 ** 20;
const MAX_FOLDERS = 20_000;

type FileParser<Value> = (text: string) => Value | Promise<Value>;

/** The project being searched, as far as it tells which version of a package it uses. Nothing in it is trusted. */
export class Project {
  /** The folder from which the question is asked. */
  readonly base: string;
  readonly notes = new Set<string>();
  private readonly parsed = new Map<FileParser<unknown>, Map<string, Promise<unknown>>>();

  constructor(
    private readonly roots: Roots,
    readonly host: Host,
    readonly signal: AbortSignal,
    /** The file whose import is asked about. It can only get what the members above it have. */
    private readonly importer?: string,
  ) {
    this.base = importer ? dirname(importer) : roots.base;
  }

  /**
   * The base, and every other folder that holds a name that `marker` matches. Those below the base come first, then
   * those above it, then the rest of the repository. Examples and tests follow the code that they support.
   */
  async members(marker: RegExp): Promise<string[]> {
    const { confined, folders } = this.roots;
    const tops = confined ? folders : [repositoryAround(this.base) ?? this.base, ...folders];
    const found: string[] = [];
    for (const top of new Set(this.importer ? [] : tops)) found.push(...(await this.foldersIn(top)));
    const below = found.filter((folder) => isInside(this.base, folder));
    return [...new Set([this.base, ...below, ...foldersUp(this.base), ...found])].filter(
      (folder) => folder === this.base || readableNamesIn(folder).some((name) => marker.test(name)),
    );
  }

  /** A file's content, parsed once. Undefined if it is absent or cannot be parsed, which is noted. */
  read<Value>(path: string, parse: FileParser<Value>): Promise<Value | undefined> {
    const known = getOrInsert(this.parsed, parse, () => new Map());
    return getOrInsert(known, path, () => this.parse(path, parse)) as Promise<Value | undefined>;
  }

  /** The nearest file of this name, in `folder` or above it. */
  async nearest<Value>(
    folder: string,
    name: string,
    parse: FileParser<Value>,
  ): Promise<{ folder: string; path: string; content: Value } | undefined> {
    for (const above of foldersUp(folder)) {
      const content = await this.read(join(above, name), parse);
      if (content !== undefined) return { folder: above, path: join(above, name), content };
    }
    return undefined;
  }

  /** The real path of a folder that the project points to, unless that would lead a confined caller out of the roots. */
  reach(folder: string): string | undefined {
    if (!existsSync(folder)) return undefined;
    const real = realpathSync.native(folder);
    const { confined, folders } = this.roots;
    if (!confined || folders.some((root) => isInside(root, real))) return real;
    this.notes.add("The installed copy lies outside the roots, so it was not read.");
    return undefined;
  }

  shown(path: string): string {
    return wayTo(this.base, path) || ".";
  }

  private async parse<Value>(path: string, parse: FileParser<Value>): Promise<Value | undefined> {
    const text = readText(path);
    try {
      return text === undefined ? undefined : await parse(text);
    } catch {
      this.notes.add(`${this.shown(path)} could not be parsed, so it did not choose the version.`);
      return undefined;
    }
  }

  /** Shallowest first within each tier, without what is ignored, hidden, built, vendored or a test's input. */
  private async foldersIn(top: string): Promise<string[]> {
    const pause = pacer(this.signal);
    const queue = [{ path: "", tier: Tier.source as Tier, rules: rulesAbove(top, "") }];
    for (const parent of queue) {
      if (queue.length > MAX_FOLDERS) {
        this.notes.add(`Manifests were looked for only in the first ${MAX_FOLDERS} folders.`);
        break;
      }
      const { entries, rules = parent.rules } = readFolder(join(top, parent.path), parent.rules);
      for (const { name } of entries.filter(({ isFolder, hidden }) => isFolder && !hidden)) {
        const path = `${parent.path}${name}/`;
        const { tier, intent } = sourceFile(path);
        if (tier !== Tier.foreign && intent !== "fixture") queue.push({ path, tier, rules });
      }
      await pause();
    }
    return queue.sort((a, b) => a.tier - b.tier).map(({ path }) => join(top, path.slice(0, -1)));
  }
}

/** Nearest first: the folder, and those above it up to the top of its repository. */
export function foldersUp(folder: string): string[] {
  const isTop = existsSync(join(folder, ".git")) || dirname(folder) === folder;
  return isTop ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

export function readText(path: string): string | undefined {
  return existsSync(path) ? readListedText(realPath(path), MAX_MANIFEST_BYTES, undefined) : undefined;
}

/** For sorting: the newest version comes first. */
export function byNewest(a: { version?: string | undefined }, b: { version?: string | undefined }): number {
  return (b.version ?? "").localeCompare(a.version ?? "", "en", { numeric: true });
}
