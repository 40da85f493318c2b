import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  type Stats,
  statSync,
  utimesSync,
} from "node:fs";
import { lstat, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errnoOf, isMissing } from "./error.ts";

const HELD_OPEN = ["EPERM", "EACCES", "EBUSY"];
const RENAME_PAUSES_MS = [10, 20, 40, 80, 160, 320, 640];

/** Renames one of dowse's own files or folders. */
export function renameWhenFree(from: string, to: string, platform: string = process.platform): void {
  retryWhileHeld(() => renameSync(from, to), platform);
}

/** Windows refuses to rename or replace a file while a reader, such as a virus scanner, has it open. */
export function retryWhileHeld(change: () => void, platform: string = process.platform): void {
  for (const ms of platform === "win32" ? RENAME_PAUSES_MS : []) {
    try {
      change();
      return;
    } catch (error) {
      if (!HELD_OPEN.includes(errnoOf(error) ?? "")) throw error;
      blockFor(ms);
    }
  }
  change();
}

/** In order. A folder that does not exist has none. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

/** In order. For a search among other programs' folders, where one that cannot be read has none. */
export function readableNamesIn(folder: string): string[] {
  try {
    return namesIn(folder);
  } catch {
    return [];
  }
}

/** `undefined` if it is gone or out of reach. Pass `lstatSync` to look at a link itself. */
export function statsOf(path: string, stat: typeof statSync = statSync): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The bytes that a file, or all that is in a folder, takes up. */
export async function sizeOnDisk(path: string): Promise<number> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  let bytes = 0;
  for (const name of await readdir(path).catch(() => [])) bytes += await sizeOnDisk(join(path, name));
  return bytes;
}

/** For files that dowse wrote itself. `undefined` if it is missing or damaged. */
export function readJson<Value>(path: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8")) as Value;
  } catch {
    return undefined;
  }
}

/** Marks it as just used. False if it is gone or read-only. */
export function touch(path: string): boolean {
  try {
    utimesSync(path, new Date(), new Date());
    return true;
  } catch {
    return false;
  }
}

/** For code that cannot await, and must let another process finish. */
export function blockFor(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Runs `work` in a new, empty folder, and removes that afterwards. */
export async function inScratchFolder<Result>(
  purpose: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), `dowse-${purpose}-`));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
}
