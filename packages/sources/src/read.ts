import { closeSync, constants, fstatSync, lstatSync, openSync, readSync, type Stats } from "node:fs";
import { errnoOf, isMissing, messageOf, statsOf } from "@dowse/base";
import { BINARY_SNIFF_BYTES, decodeText, type Encoding, encodingOf } from "./decode.ts";
import { codeView } from "./notebook.ts";

/** Equal stamps mean unchanged content, except within one clock tick of a write: see `isSettled`. */
export type Stamp = string;

export type FileRead =
  | { bytes: Buffer; stats: Stats }
  /** Deleted since it was listed, or no longer a regular file: rightly absent from an answer. */
  | { gone: true }
  | { tooLarge: number; stats: Stats }
  | { unreadable: string };

/** Longer than the coarsest timestamp of a common file system, FAT's two seconds. */
const SETTLE_MS = 2_100;

/** Only the part that has been used takes up memory. */
const SHARED_BYTES = 32 * 2 ** 20;

let shared: Buffer | undefined;

function sharedBuffer(): Buffer {
  shared ??= Buffer.allocUnsafeSlow(SHARED_BYTES);
  return shared;
}

export function stampOf(stats: Stats): Stamp {
  return `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}`;
}

/** The size in bytes of the file that was stamped. */
export function sizeIn(stamp: Stamp): number {
  return Number.parseInt(stamp, 10);
}

/** Whether any later write is sure to change the stamp. Ask before reading the content it will vouch for. */
export function isSettled(stats: Stats, now: number = Date.now()): boolean {
  // A file system with fractional timestamps ticks every few milliseconds.
  return now - stats.ctimeMs > (stats.ctimeMs % 1000 === 0 ? SETTLE_MS : 50);
}

export function currentStamp(path: string): Stamp | undefined {
  const stats = statsOf(path);
  return stats && stampOf(stats);
}

/** With `borrow`, the bytes last only until the next such read, which spares the page faults of a new buffer. */
export function readListedFile(path: string, maxBytes: number, { borrow = false } = {}): FileRead {
  try {
    // Windows has no flag for it.
    if (!constants.O_NOFOLLOW && lstatSync(path).isSymbolicLink()) return { gone: true };
    return withListedFile(path, (descriptor): FileRead => {
      const stats = fstatSync(descriptor);
      if (!stats.isFile()) return { gone: true };
      if (stats.size > maxBytes) return { tooLarge: stats.size, stats };
      const bytes = borrow && stats.size <= SHARED_BYTES ? sharedBuffer() : Buffer.allocUnsafe(stats.size);
      let length = 0;
      while (length < stats.size) {
        const count = readSync(descriptor, bytes, length, stats.size - length, length);
        if (count === 0) break;
        length += count;
      }
      return { bytes: bytes.subarray(0, length), stats };
    });
  } catch (error) {
    return isMissing(error) || errnoOf(error) === "ELOOP" ? { gone: true } : { unreadable: reasonOf(error) };
  }
}

/** Opens a listed file, which may have become anything since: it neither follows a symlink nor waits on a FIFO. */
export function withListedFile<Result>(path: string, use: (descriptor: number) => Result): Result {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * The text that the file's facts refer to, which for a notebook is its code. For a caller that need not know why
 * there is none: the file may be gone, binary, too large or unreadable.
 */
export function readListedText(
  path: string,
  maxBytes: number,
  encoding: Encoding | undefined,
): string | undefined {
  const file = readListedFile(path, maxBytes);
  const text = "bytes" in file ? decodeText(file.bytes, encoding) : undefined;
  return text && (codeView(path, text) ?? text);
}

/** The first bytes of a listed file, or none if it cannot be read. */
export function readStart(path: string, length: number): Buffer {
  const start = Buffer.allocUnsafe(length);
  try {
    return withListedFile(path, (descriptor) => start.subarray(0, readSync(descriptor, start, 0, length, 0)));
  } catch {
    return Buffer.alloc(0);
  }
}

export function isBinaryFile(path: string, encoding: Encoding | undefined): boolean {
  return encodingOf(readStart(path, BINARY_SNIFF_BYTES), encoding) === undefined;
}

export function reasonOf(error: unknown): string {
  // Windows says EPERM, and so does macOS for a folder that its privacy settings guard.
  return errnoOf(error) === "EACCES" || errnoOf(error) === "EPERM" ? "permission denied" : messageOf(error);
}
