import { randomInt } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { errnoOf, statsOf, sumBy, writeAtomically } from "@dowse/base";
import { readListedFile, type Stamp, stampOf } from "@dowse/sources";
import { LRUCache } from "lru-cache";
import type { Snapshot } from "../request/request.ts";
import { PROJECT_PAGES, type Store } from "../request/store.ts";

export const PAGE_LIFETIME_MINUTES = 60;
const FORMAT = "dowse-pages-4";
const MAX_FOLDER_BYTES = 64 * 2 ** 20;
const PRUNE_AFTER_BYTES = 4 * 2 ** 20;
const KEPT_IN_MEMORY = 8;
const PAGE_FILE = /^[a-z\d]{6}\.page(\.\d+)?$/;

/** Result pages on disk, shared by every dowse process that has the same roots. */
export class PageStore {
  private readonly recent = new LRUCache<string, { stamp: Stamp; snapshot: Snapshot }>({
    max: KEPT_IN_MEMORY,
  });
  private bytesSincePrune = PRUNE_AFTER_BYTES;

  constructor(private readonly store: Store) {}

  static newId(): string {
    // A leading letter keeps clients from sending it back as a number.
    return randomInt(10 * 36 ** 5, 36 ** 6).toString(36);
  }

  /** False if no folder would take it. */
  save(snapshot: Snapshot, readOnly: boolean): boolean {
    const json = Buffer.from(JSON.stringify(snapshot));
    const content = Buffer.concat([Buffer.from(`${headerOf(json)}\n`), json]);
    const inProject = !readOnly && !this.store.host.env.DOWSE_CACHE_DIR;
    return (
      content.length <= MAX_FOLDER_BYTES &&
      this.folders().some((folder) => {
        if (folder === this.projectFolder && !inProject) return false;
        const path = join(folder, `${snapshot.id}.page`);
        try {
          this.prepare(folder, content.length);
          writeAtomically(path, content, { ownerOnly: true, flush: false });
          this.recent.set(path, { stamp: stampOf(lstatSync(path)), snapshot });
          return true;
        } catch {
          return false;
        }
      })
    );
  }

  /** `undefined` if it has expired, was never made, or is damaged. */
  load(id: string): Snapshot | undefined {
    if (!PAGE_FILE.test(`${id}.page`)) return undefined;
    for (const folder of this.folders()) {
      const snapshot = this.read(join(folder, `${id}.page`));
      if (snapshot) return snapshot;
    }
    return undefined;
  }

  /** Removes every stored page, and returns the bytes freed. */
  clear(): number {
    return sumBy(this.folders(), (folder) => prune(folder, 0));
  }

  private get projectFolder(): string {
    return join(this.store.roots[0], PROJECT_PAGES);
  }

  private folders(): string[] {
    const userFolder = join(this.store.host.cacheDir, "pages");
    // A repository could point a link anywhere.
    const isLinked = [dirname(this.projectFolder), this.projectFolder].some((path) =>
      statsOf(path, lstatSync)?.isSymbolicLink(),
    );
    return isLinked ? [userFolder] : [this.projectFolder, userFolder];
  }

  private prepare(folder: string, bytes: number): void {
    mkdirSync(dirname(folder), { recursive: true });
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    try {
      writeFileSync(join(folder, ".gitignore"), "*\n", { flag: "wx" });
    } catch (error) {
      if (errnoOf(error) !== "EEXIST") throw error;
    }
    this.bytesSincePrune += bytes;
    if (this.bytesSincePrune < PRUNE_AFTER_BYTES) return;
    this.bytesSincePrune = 0;
    prune(folder, MAX_FOLDER_BYTES - bytes - PRUNE_AFTER_BYTES);
  }

  private read(path: string): Snapshot | undefined {
    const stats = statsOf(path, lstatSync);
    if (!stats || hasExpired(stats.mtimeMs)) return undefined;
    const known = this.recent.get(path);
    if (known?.stamp === stampOf(stats)) return known.snapshot;
    const file = readListedFile(path, MAX_FOLDER_BYTES);
    if (!("bytes" in file)) return undefined;
    const split = file.bytes.indexOf("\n");
    const json = file.bytes.subarray(split + 1);
    if (file.bytes.toString("latin1", 0, split) !== headerOf(json)) return undefined;
    const snapshot = JSON.parse(json.toString()) as Snapshot;
    this.recent.set(path, { stamp: stampOf(file.stats), snapshot });
    return snapshot;
  }
}

function headerOf(json: Buffer): string {
  return `${FORMAT} ${crc32(json)}`;
}

function hasExpired(mtimeMs: number): boolean {
  return Date.now() - mtimeMs > PAGE_LIFETIME_MINUTES * 60_000;
}

/** Removes expired pages, then the oldest, until the rest fit `room`. Returns the bytes freed. */
function prune(folder: string, room: number): number {
  const pages = (statsOf(folder, lstatSync)?.isDirectory() ? readdirSync(folder) : [])
    .filter((name) => PAGE_FILE.test(name))
    .flatMap((name) => {
      const stats = statsOf(join(folder, name), lstatSync);
      return stats ? [{ path: join(folder, name), size: stats.size, mtimeMs: stats.mtimeMs }] : [];
    })
    .sort((a, b) => b.mtimeMs - a.mtimeMs);
  let [used, freed] = [0, 0];
  for (const { path, size, mtimeMs } of pages) {
    used += size;
    if (used < room && !hasExpired(mtimeMs)) continue;
    rmSync(path, { force: true });
    freed += size;
  }
  return freed;
}
