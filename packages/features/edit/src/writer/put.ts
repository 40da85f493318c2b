import {
  accessSync,
  type BigIntStats,
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmdirSync,
  writeFileSync,
} from "node:fs";
import { open } from "node:fs/promises";
import { dirname } from "node:path";
import { pathsUpFrom } from "@dowse/base";

/** The least that a write which is cut short puts on disk. */
const SECTOR_BYTES = 512;

/** Told of a write just before its first byte, and just after its last, even if it failed. */
export interface WriteObserver {
  before(stats: BigIntStats): void;
  after(stats: BigIntStats): void;
}

export function overwrite(path: string, content: Buffer, observer: WriteObserver): void {
  const descriptor = openSync(path, constants.O_WRONLY | constants.O_NOFOLLOW);
  try {
    const old = fstatSync(descriptor, { bigint: true });
    observer.before(old);
    try {
      writeFileSync(descriptor, content);
      if (content.length < old.size) ftruncateSync(descriptor, content.length);
    } finally {
      observer.after(fstatSync(descriptor, { bigint: true }));
    }
    // A write clears the set-user-ID and set-group-ID bits.
    if (old.mode & 0o6000n) fchmodSync(descriptor, Number(old.mode & 0o7777n));
  } finally {
    closeSync(descriptor);
  }
}

/** Makes the folders that the file needs, and removes those that it leaves empty. */
export function move(from: string, to: string): void {
  assertMovable(from, to);
  mkdirSync(dirname(to), { recursive: true, mode: lstatSync(dirname(from)).mode });
  renameSync(from, to);
  try {
    for (const folder of pathsUpFrom(dirname(from))) rmdirSync(folder);
  } catch {
    // It stops at the first folder that holds anything, which the one above `to` does.
  }
}

export function assertWritable(path: string): void {
  if (!hasExactName(path)) throw new Error("it is gone, or a link now stands in its path");
  // Root would get past the file's mode.
  if ((lstatSync(path).mode & 0o222) === 0) throw new Error("it is read-only");
  accessSync(path, constants.W_OK);
}

export function assertMovable(from: string, to: string): void {
  if (isTaken(to, from)) throw new Error("its new name is taken");
  const home = pathsUpFrom(dirname(to)).find((folder) => lstatSync(folder, { throwIfNoEntry: false })) ?? "";
  if (!hasExactName(home)) throw new Error("its new folder is a link");
  for (const folder of [dirname(from), home]) accessSync(folder, constants.W_OK);
}

/** Whether moving `from` to `path` would overwrite something. Where case is ignored, both may name one file. */
export function isTaken(path: string, from: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats !== undefined && !(stats.isFile() && realpathSync.native(path) === from);
}

/** Whether `path` exists, in just this case and with no link on the way. */
export function hasExactName(path: string): boolean {
  try {
    return realpathSync.native(path) === path;
  } catch {
    return false;
  }
}

/** Whether `current` is what overwriting `old` with `fresh` leaves if it is cut short. */
export function isTorn(current: Buffer, old: Buffer, fresh: Buffer): boolean {
  let written = 0;
  while (written < fresh.length && current[written] === fresh[written]) written++;
  const reachedAnEnd = written === fresh.length || written >= old.length || written >= SECTOR_BYTES;
  return (
    reachedAnEnd && current.length >= old.length && current.subarray(written).equals(old.subarray(written))
  );
}

export async function syncFile(path: string): Promise<void> {
  const handle = await open(path, constants.O_WRONLY | constants.O_NOFOLLOW);
  await handle.sync().finally(() => handle.close());
}

/** Makes a folder's entries durable, where the system can. */
export async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder, "r").catch(() => undefined);
  await handle?.sync().catch(() => {});
  await handle?.close();
}
