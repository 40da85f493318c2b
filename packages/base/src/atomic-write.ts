import {
  accessSync,
  appendFileSync,
  constants,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { retryWhileHeld } from "./file-changes.ts";

// Node ignores this signal, so that a write past the limit on file size is only an error. The library would make it fatal.
process.on("SIGXFSZ", () => {});

export interface WriteOptions {
  /** A new file, and any folder made for it, is for its owner alone. */
  ownerOnly?: boolean;
  /** Whether to wait for the disk. A cache need not, since it is rebuilt after a power cut. Default: true. */
  flush?: boolean;
}

/**
 * Writes a settings or cache file so that a reader sees all of the old content or all of the new. A link to the
 * file stays a link, and the file keeps its mode and owner. Source files go through the edit package instead.
 */
export function writeAtomically(
  path: string,
  content: string | Uint8Array | readonly (string | Uint8Array)[],
  { ownerOnly = false, flush = true }: WriteOptions = {},
): void {
  const exists = statSync(path, { throwIfNoEntry: false }) !== undefined;
  // A rename would pass over a file that its owner made read-only.
  if (exists) accessSync(path, constants.W_OK);
  const target = linkTarget(path);
  mkdirSync(dirname(target), { recursive: true, mode: ownerOnly ? 0o700 : 0o777 });
  retryWhileHeld(() =>
    writeFileAtomic.sync(target, "", {
      fsync: flush,
      mode: ownerOnly && !exists ? 0o600 : undefined,
      // The library's own write is one system call, which a full disk cuts short without an error.
      tmpfileCreated(draft) {
        for (const part of [content].flat()) appendFileSync(draft, part);
      },
    }),
  );
}

/** Unlike `realpath`, follows a link whose target does not exist yet. */
function linkTarget(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return linkTarget(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}
