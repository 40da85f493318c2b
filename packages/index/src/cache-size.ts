import { randomUUID } from "node:crypto";
import { lstat, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { errnoOf, sizeOnDisk } from "@dowse/base";

const MAX_CACHE_BYTES = 4 * 2 ** 30;
/** Folders of the cache whose entries each stand alone, and have their time touched when used. */
const EVICTABLE = ["filters", "targets"];
/** All that dowse keeps in the cache folder. `DOWSE_CACHE_DIR` may name one that holds other things too. */
const OURS = [...EVICTABLE, "pages", "facts", "probes", "target-pins", "target-work"];
const DISCARDED = "dowse-discarded-";

/** Returns the bytes freed. */
export async function clearCache(cacheDir: string): Promise<number> {
  let freed = 0;
  const leftOver = (await readdir(cacheDir).catch(() => [])).filter((name) => name.startsWith(DISCARDED));
  for (const path of [...OURS, ...leftOver].map((name) => join(cacheDir, name))) {
    freed += await sizeOnDisk(path);
    await discard(path, cacheDir);
    freed -= await sizeOnDisk(path);
  }
  return freed;
}

/** Evicts the least recently used entries until the cache is within its cap. */
export async function trimCache(cacheDir: string, maxBytes: number = MAX_CACHE_BYTES): Promise<void> {
  let excess = (await sizeOnDisk(cacheDir)) - maxBytes;
  if (excess <= 0) return;
  const entries: { path: string; usedAt: number }[] = [];
  for (const folder of EVICTABLE.map((name) => join(cacheDir, name))) {
    for (const path of (await readdir(folder).catch(() => [])).map((name) => join(folder, name))) {
      entries.push({ path, usedAt: (await lstat(path).catch(() => undefined))?.mtimeMs ?? 0 });
    }
  }
  for (const { path } of entries.sort((a, b) => a.usedAt - b.usedAt)) {
    if (excess <= 0) return;
    excess -= await sizeOnDisk(path);
    await discard(path, cacheDir);
  }
}

/** Moves it away first, so that an interruption leaves no entry with some of its files gone. */
async function discard(path: string, cacheDir: string): Promise<void> {
  const away = join(cacheDir, DISCARDED + randomUUID());
  const moved = await rename(path, away).then(
    () => away,
    () => path,
  );
  await rm(moved, { recursive: true, force: true, maxRetries: 3 }).catch((error: unknown) => {
    // Windows keeps a file that a running server has open.
    if (errnoOf(error) !== "EBUSY") throw error;
  });
}
