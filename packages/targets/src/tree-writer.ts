import { lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { DowseError, errnoOf, isUnfitForWindows, listed, pacer } from "@dowse/base";
import { walk } from "@dowse/sources";

export const MAX_BYTES: number = 2 ** 30;
const MAX_FILES = 200_000;

export function tooLarge(name: string, limit: string = "1 GB"): DowseError {
  const hint = "Get a copy yourself, and search it as a folder.";
  return new DowseError("over_limit", `${name} is over the limit of ${limit} for one target`, hint);
}

/** The only way a file gets into a target. It makes no links, so no later path can lead out through one. */
export class TreeWriter {
  /** What a reader of the target should know. */
  readonly notes: string[] = [];
  files = 0;
  bytes = 0;
  private lastFolder = "";
  private readonly written = new Set<string>();
  private readonly leftOut: string[] = [];

  constructor(
    private readonly name: string,
    private readonly root: string,
    private readonly platform: string = process.platform,
  ) {}

  /** What is missing from the target, which makes every answer from it incomplete. */
  get gaps(): string[] {
    if (this.leftOut.length === 0) return [];
    return [
      `Left out, because this system cannot hold the name or tell it from another: ${listed(this.leftOut, 5)}.`,
    ];
  }

  /** Counts a file against the limits, before any of it is read. */
  reserve(path: string, size: number): void {
    this.refuseEscape(path);
    this.bytes += size;
    if (++this.files > MAX_FILES) throw tooLarge(this.name, "200,000 files");
    if (this.bytes > MAX_BYTES) throw tooLarge(this.name);
  }

  write(path: string, content: Uint8Array): void {
    this.refuseEscape(path);
    // A planted repository would configure any git that is run there.
    if (/(^|[\\/])\.git([\\/]|$)/i.test(path)) return;
    const fits = this.platform !== "win32" || !isUnfitForWindows(path);
    if (!fits || !this.create(join(this.root, path), content)) this.leftOut.push(path);
  }

  /** For an archive, which may have been made on Windows, or made to do harm there. */
  checkPath(path: string): void {
    this.refuseEscape(path.replaceAll("\\", "/").replace(/^[a-z]:\//i, "/"));
  }

  /** A backslash or a colon is part of a name. Where it cannot be, `write` leaves the file out. */
  private refuseEscape(path: string): void {
    if (/^\/|(^|\/)\.\.(\/|$)|\0/.test(path)) throw this.escape(`the path ${path}`);
  }

  /** Links are in no file set, so a harmless one is simply left out. */
  checkLink(path: string, destination: string): void {
    const way = destination.replaceAll("\\", "/");
    if (/^(\/|[a-z]:)/i.test(way) || /^\.\.(\/|$)/.test(posix.join(posix.dirname(path), way)))
      throw this.escape(`the link ${path}`);
  }

  /** False if the name is taken by one that differs only in case or accents, as it can be on macOS and Windows. */
  private create(file: string, content: Uint8Array): boolean {
    try {
      if (dirname(file) !== this.lastFolder) mkdirSync(dirname(file), { recursive: true });
      this.lastFolder = dirname(file);
      // An archive may hold one name twice, and then the later counts.
      writeFileSync(file, content, { flag: this.written.has(file) ? "w" : "wx" });
      this.written.add(file);
      return true;
    } catch (error) {
      if (["EEXIST", "EISDIR", "ENOTDIR"].includes(errnoOf(error) ?? "")) return false;
      throw error;
    }
  }

  private escape(what: string): DowseError {
    const problem = `${this.name} was not unpacked: ${what.slice(0, 200)} leaves its folder`;
    return new DowseError("refused", problem, "An archive like this may be malicious. Tell its registry.");
  }
}

/** `files` maps each path in the target to its path in `root`. */
export async function copyFiles(
  root: string,
  files: ReadonlyMap<string, string>,
  writer: TreeWriter,
  signal: AbortSignal,
): Promise<void> {
  const pause = pacer(signal);
  for (const [path, from] of files) writer.reserve(path, lstatSync(join(root, from)).size);
  for (const [path, from] of files) {
    writer.write(path, readFileSync(join(root, from)));
    await pause();
  }
}

/** Every file in `folder` of `root`, by its path from `root`. */
export async function filesIn(root: string, folder: string, signal: AbortSignal): Promise<string[]> {
  return (await walk({ root, folder, includeHidden: true, noIgnore: true, signal })).paths.sort();
}

/** For `copyFiles`, where each file keeps its path. */
export function inPlace(paths: readonly string[]): Map<string, string> {
  return new Map(paths.map((path) => [path, path]));
}
