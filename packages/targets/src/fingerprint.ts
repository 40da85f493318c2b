// Tells whether a cached tree is still as it was written: a power cut can truncate files, and people edit them.
import { lstatSync, readdirSync } from "node:fs";

/** A check is not repeated until this many times its own duration has passed, so a large tree stays quick to search. */
const REST_FACTOR = 20;
const ALWAYS_CHECKED_MS = 5;

const trustedUntil = new Map<string, number>();

export interface Fingerprint {
  files: number;
  bytes: number;
  lastWrite: number;
}

export function fingerprintOf(
  folder: string,
  sum: Fingerprint = { files: 0, bytes: 0, lastWrite: 0 },
): Fingerprint {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) fingerprintOf(path, sum);
    else {
      const { size, mtimeMs } = lstatSync(path);
      sum.files++;
      sum.bytes += size;
      sum.lastWrite = Math.max(sum.lastWrite, mtimeMs);
    }
  }
  return sum;
}

export function isIntact(folder: string, expected: Fingerprint | undefined): boolean {
  const start = performance.now();
  if (start < (trustedUntil.get(folder) ?? 0)) return true;
  trustedUntil.delete(folder);
  try {
    const { files, bytes, lastWrite } = fingerprintOf(folder);
    // An archive of the cache may have rounded the times down.
    if (files !== expected?.files || bytes !== expected.bytes || !(lastWrite <= expected.lastWrite))
      return false;
  } catch {
    return false;
  }
  const tookMs = performance.now() - start;
  if (tookMs > ALWAYS_CHECKED_MS) trustedUntil.set(folder, start + tookMs * REST_FACTOR);
  return true;
}
