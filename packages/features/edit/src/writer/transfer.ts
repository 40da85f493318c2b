import { constants } from "node:buffer";
import { dirname } from "node:path";
import { DowseError, errnoOf, pacer, pathsUpFrom } from "@dowse/base";
import type { Request } from "@dowse/core";
import { readListedFile, reasonOf } from "@dowse/sources";
import type { Journal, JournalFile, Side } from "./journal.ts";
import { shownPath } from "./project.ts";
import {
  assertMovable,
  assertWritable,
  hasExactName,
  isTorn,
  move,
  overwrite,
  syncFile,
  syncFolder,
} from "./put.ts";

/** Flushes to disk overlap, so several at once take little longer than one. */
const SYNCED_AT_ONCE = 16;

/** Where a journal's file is now, and which of its versions it holds. "torn" is a write that was cut short. */
export interface FileState {
  path: string;
  holds: Side | "torn" | "other";
}

export function pathOn(side: Side, { path, movedTo = path }: JournalFile): string {
  return side === "before" ? path : movedTo;
}

export function stateOf(journal: Journal, file: JournalFile): FileState {
  const path = file.movedTo && hasExactName(file.movedTo) ? file.movedTo : file.path;
  const read = readListedFile(path, constants.MAX_LENGTH);
  if (!("bytes" in read)) return { path, holds: "other" };
  const [before, after] = [journal.read(file, "before"), journal.read(file, "after")];
  if (read.bytes.equals(before)) return { path, holds: "before" };
  if (read.bytes.equals(after)) return { path, holds: "after" };
  const torn = isTorn(read.bytes, before, after) || isTorn(read.bytes, after, before);
  return { path, holds: torn ? "torn" : "other" };
}

export function isAsBefore(file: JournalFile, { path, holds }: FileState): boolean {
  return path === file.path && holds === "before";
}

/**
 * Takes `files` from one side of the journal to the other. What can be foreseen, such as a read-only file, stops it
 * before the first file changes. The call's signal is heeded until then.
 */
export async function transfer(
  journal: Journal,
  files: readonly JournalFile[],
  to: Side,
  request: Request,
): Promise<void> {
  const pauseOrStop = pacer(request.signal);
  for (const file of files) {
    await pauseOrStop();
    const [origin, destination] = [pathOn(to === "after" ? "before" : "after", file), pathOn(to, file)];
    try {
      assertWritable(origin);
      if (origin !== destination) assertMovable(origin, destination);
    } catch (error) {
      throw cannotWrite(request, origin, error);
    }
  }
  request.signal.throwIfAborted();

  const pause = pacer();
  for (const [done, file] of files.entries()) {
    await pause();
    request.progress("Writing", done, files.length);
    const state = stateOf(journal, file);
    if (state.holds === "other" || state.holds === "torn")
      throw new DowseError(
        "conflict",
        `${shownPath(request, state.path)} was changed by something else during the write`,
        "Run it again.",
      );
    transferOne(journal, file, state, to, request);
  }
  await sync(files, to, request);
}

export function transferOne(
  journal: Journal,
  file: JournalFile,
  { path, holds }: FileState,
  to: Side,
  request: Request,
): void {
  const destination = pathOn(to, file);
  try {
    assertWritable(path);
    // The second name of a hard-linked file already holds the content.
    if (holds !== to) overwrite(path, journal.read(file, to), journal.log.observer(file.index));
    else if (path !== destination) journal.log.claim(file.index, path);
    if (path !== destination) move(path, destination);
  } catch (error) {
    throw cannotWrite(request, path, error);
  }
}

/** The journal must stay pending until this has ended. */
export async function sync(files: readonly JournalFile[], side: Side, request: Request): Promise<void> {
  for (let done = 0; done < files.length; done += SYNCED_AT_ONCE) {
    request.progress("Flushing to disk", done, files.length);
    const paths = files.slice(done, done + SYNCED_AT_ONCE).map((file) => pathOn(side, file));
    await Promise.all(
      paths.map((path) =>
        syncFile(path).catch((error) => {
          if (errnoOf(error) !== "ENOENT") throw cannotWrite(request, path, error);
        }),
      ),
    );
  }
  const moved = files.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : []));
  // A move may have made or removed the folders above a file.
  for (const folder of new Set(moved.flatMap((path) => pathsUpFrom(dirname(path))))) await syncFolder(folder);
}

function cannotWrite(request: Request, path: string, error: unknown): DowseError {
  const full = errnoOf(error) === "ENOSPC" || errnoOf(error) === "EDQUOT";
  return new DowseError(
    "io",
    `Cannot write ${shownPath(request, path)}: ${full ? "the disk is full" : reasonOf(error)}`,
    full ? "Free some space and run it again." : "Make it writable, or leave it out with excludePattern.",
    { cause: error },
  );
}
