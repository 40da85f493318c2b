import {
  appendFileSync,
  existsSync,
  mkdirSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { errnoOf, groupBy, messageOf, namesIn, sha256, touch, writeAtomically } from "@dowse/base";
import type { Skipped } from "@dowse/engine";
import type { Cluster, RemoteFile } from "./cluster.ts";
import type { Endpoint } from "./endpoint.ts";
import { folderOf, isSafePath, type Revision, splitPath } from "./paths.ts";

const BATCH = 100;
const PARALLEL = 4;
const MAX_BYTES = 2 ** 30;
/** Longer than stored pages last, since they point at its files. */
const OUTDATED_MS = 2 * 3_600_000;
const TRIM_EVERY_MS = 10 * 60_000;

export interface FillResult {
  skipped: Skipped[];
  /** The files that were not asked for, because the call had reached its limit. */
  overLimit: string[];
  fetched: number;
}

/** One call's use of an endpoint's mirror. */
export class Mirror {
  readonly root: string;
  private readonly entry: string;
  private readonly identity: string;
  private readonly used = new Set<string>();
  private room: { files: number; bytes: number };

  constructor(cacheDir: string, { servers, maxDownloads }: Endpoint) {
    const key = sha256(servers.map(({ url }) => url).join(" "));
    // Among the targets, so that it is evicted and cleaned as they are. The code may be private.
    this.entry = join(cacheDir, "targets", `zoekt-1-${key.slice(0, 24)}`);
    this.root = join(this.entry, "files");
    mkdirSync(this.root, { recursive: true, mode: 0o700 });
    appendFileSync(join(this.entry, "made"), "");
    touch(this.entry);
    this.identity = identityOf(join(this.entry, "made"));
    this.room = { files: maxDownloads, bytes: MAX_BYTES };
  }

  /** False if the cache was cleared meanwhile, which makes downloaded files look deleted. */
  get isIntact(): boolean {
    return identityOf(join(this.entry, "made")) === this.identity;
  }

  /** True now and then after a download, since measuring the whole cache is slow. */
  isDueForTrimming(): boolean {
    const mark = join(this.entry, "trimmed");
    if (this.room.bytes === MAX_BYTES || ageOf(mark) < TRIM_EVERY_MS) return false;
    writeFileSync(mark, "");
    return true;
  }

  lacksMoreThan(count: number, files: readonly RemoteFile[]): boolean {
    let lacking = 0;
    return (
      files.length > count &&
      files.some(({ path }) => !existsSync(join(this.root, path)) && ++lacking > count)
    );
  }

  makeFolder(path: string): void {
    if (!isSafePath(path)) return;
    const revision = splitPath(path);
    if (revision) this.use(revision);
    mkdirSync(join(this.root, path), { recursive: true, mode: 0o700 });
  }

  /** Downloads those that are not here yet. */
  async fill(cluster: Cluster, files: readonly RemoteFile[]): Promise<FillResult> {
    const skipped: Skipped[] = [];
    const missing = files.filter((file) => {
      const obstacle = this.obstacleTo(file);
      if (obstacle) skipped.push({ path: file.path, reason: obstacle });
      return !obstacle && !existsSync(join(this.root, file.path));
    });
    const taken = missing.slice(0, this.room.files);
    this.room.files -= taken.length;
    const overLimit = missing.slice(taken.length);
    const batches = [...groupBy(taken, ({ server }) => server).values()].flatMap((own) =>
      Array.from({ length: Math.ceil(own.length / BATCH) }, (_, at) =>
        own.slice(at * BATCH, (at + 1) * BATCH),
      ),
    );

    const work = async (): Promise<void> => {
      while (batches.length > 0 && this.room.bytes > 0) {
        const batch = batches.shift() as RemoteFile[];
        for (const [index, content] of (await cluster.contents(batch)).entries()) {
          const file = batch[index] as RemoteFile;
          const reason = typeof content === "string" ? content : this.store(file, content);
          if (reason) skipped.push({ path: file.path, reason });
        }
      }
    };
    await Promise.all(Array.from({ length: PARALLEL }, work));
    overLimit.push(...batches.flat());
    return {
      skipped,
      overLimit: overLimit.map(({ path }) => path),
      fetched: missing.length - overLimit.length,
    };
  }

  private obstacleTo(file: RemoteFile): string | undefined {
    if (!isSafePath(file.path)) return "its name is not a safe path";
    this.use(file);
    const path = join(this.root, file.path);
    // Elsewhere, two names may be one file.
    if (process.platform === "linux" || !existsSync(path)) return undefined;
    const isItself = basename(realpathSync.native(path)).normalize() === basename(path).normalize();
    return isItself ? undefined : "its name differs from another's only by case";
  }

  /** Returns the reason, if it could not be stored. A file appears whole or not at all. */
  private store(file: RemoteFile, content: Buffer): string | undefined {
    const path = join(this.root, file.path);
    this.room.bytes -= content.length;
    if (existsSync(path)) return this.obstacleTo(file);
    try {
      writeAtomically(path, content, { ownerOnly: true, flush: false });
      return undefined;
    } catch (error) {
      return `it could not be stored in the cache (${errnoOf(error) ?? messageOf(error)})`;
    }
  }

  /** Marks a revision as in use. The first use of a new one removes those of its repository that have gone unused. */
  private use(revision: Revision): void {
    const folder = folderOf(revision);
    if (this.used.has(folder)) return;
    this.used.add(folder);
    const path = join(this.root, folder);
    if (touch(path)) return;
    for (const name of namesIn(dirname(path))) {
      const other = join(dirname(path), name);
      if (splitPath(name)?.repository === basename(revision.repository) && ageOf(other) > OUTDATED_MS)
        rmSync(other, { recursive: true, force: true });
    }
  }
}

/** An inode alone may be given out again, so it goes with the time of a file that is written once. */
function identityOf(mark: string): string {
  const stats = statSync(mark, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.mtimeMs}`;
}

function ageOf(path: string): number {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}
