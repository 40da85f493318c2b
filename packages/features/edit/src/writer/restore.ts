// Taking back an apply that failed or was killed. A pending journal always means "restore".
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { counted, isInside, isLocked, messageOf, overlap, pacer } from "@dowse/base";
import type { Request } from "@dowse/core";
import { Journal, type JournalFile } from "./journal.ts";
import { listPaths, lockOn, undoFolder } from "./project.ts";
import { type FileState, isAsBefore, stateOf, sync, transferOne } from "./transfer.ts";

const PROBLEMS_NAMED = 10;
const INTERRUPTED =
  "A replacement here was interrupted, and some of its files may be changed. `dowse undo`, or replace with undo=true, restores them.";

export interface Restoration {
  restored: JournalFile[];
  /** Sentences for the user. */
  notes: string[];
}

/** For a call that only reads. */
export function reportInterrupted(request: Request, projects: readonly string[]): void {
  // A journal whose writer holds the lock is not a crashed one, nor is one that ended while the lock was looked at.
  const found = interrupted(request, projects).filter(
    (journal) => !isLocked(lockOn(request, journal.projects)),
  );
  if (found.some((journal) => journal.exists())) request.report.add("interrupted_write", INTERRUPTED);
}

/** Rolls back what killed runs left in these projects; `undefined` if there was nothing. The caller holds the lock. */
export async function recover(
  request: Request,
  projects: readonly string[],
  reason: "undo" | "write",
): Promise<Restoration | undefined> {
  let all: Restoration | undefined;
  for (const journal of interrupted(request, projects)) {
    if (!isWithinRoots(journal, request)) {
      request.report.add("interrupted_write", INTERRUPTED);
      continue;
    }
    all ??= { restored: [], notes: [] };
    if (!journal.hasLog) {
      removeStagedCopies(journal);
      // With no log there are only the bytes to go by, which takes the user's word.
      if (reason === "write") {
        await journal.moveTo("done");
        all.notes.push(
          "An earlier replacement was interrupted. `dowse undo` reverts it, after any later ones.",
        );
        continue;
      }
      journal.claim(journal.files.filter((file) => stateOf(journal, file).holds !== "other"));
    }
    const { restored, notes } = await rollBack(journal, request, { keepsOverwritten: true });
    // The reply to an undo lists them itself.
    const files = reason === "write" && restored.length > 0 ? `: ${listPaths(request, restored)}` : "";
    all.restored = all.restored.concat(restored);
    all.notes.push(
      `An interrupted replacement was rolled back, restoring ${counted(restored.length, "file")}${files}.`,
      ...notes,
    );
  }
  return all;
}

/** Restores each file that dowse was the last to write. Files that it never reached are none of its business. */
export async function rollBack(
  journal: Journal,
  request: Request,
  { keepsOverwritten }: { keepsOverwritten: boolean },
): Promise<Restoration> {
  const rescued = join(undoFolder(request.store, "rescued"), journal.id);
  const [originals, overwritten] = [join(rescued, "originals"), join(rescued, "overwritten")];
  const restored: JournalFile[] = [];
  const changedSince: JournalFile[] = [];
  const failures: string[] = [];
  const pause = pacer();
  for (const file of journal.files.filter(({ index }) => journal.log.mayHaveWritten(index))) {
    await pause();
    request.progress("Restoring", file.index, journal.files.length);
    const state = stateOf(journal, file);
    if (isAsBefore(file, state)) continue;
    if (!isOurs(journal, file, state)) {
      keepCopy(originals, file, journal.read(file, "before"));
      changedSince.push(file);
      continue;
    }
    try {
      if (keepsOverwritten) keepCopy(overwritten, file, readFileSync(state.path));
      transferOne(journal, file, state, "before", request);
      restored.push(file);
    } catch (error) {
      failures.push(`${messageOf(error)}, so it keeps the replacement until a later run can restore it.`);
    }
  }
  await sync(restored, "before", request);
  if (failures.length === 0) journal.discard();

  const notes = failures.slice(0, PROBLEMS_NAMED);
  if (keepsOverwritten && restored.length > 0) notes.push(`What they held is kept in ${overwritten}.`);
  if (changedSince.length > 0)
    notes.push(
      `Not restored, because something else changed them: ${listPaths(request, changedSince)}. Their originals are in ${originals}.`,
    );
  return { restored, notes };
}

/** Those that `recover` would restore on request. */
export function restorableFiles(journal: Journal): JournalFile[] {
  return journal.files.filter((file) => {
    const state = stateOf(journal, file);
    return (
      !isAsBefore(file, state) && (journal.hasLog ? isOurs(journal, file, state) : state.holds !== "other")
    );
  });
}

export function isWithinRoots({ files }: Journal, { access }: Request): boolean {
  const paths = files.flatMap(({ path, movedTo = path }) => [path, movedTo]);
  return !access.confined || paths.every((path) => access.folders.some((root) => isInside(root, path)));
}

export function interrupted(request: Request, projects: readonly string[]): Journal[] {
  return [...Journal.list(request.store, "pending", (theirs) => overlap(theirs, projects))];
}

function isOurs(journal: Journal, file: JournalFile, { path, holds }: FileState): boolean {
  return holds !== "other" && journal.log.wroteLast(file.index, path);
}

function keepCopy(folder: string, { index, path }: JournalFile, bytes: Buffer): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, `${index + 1}-${basename(path).slice(-60)}`), bytes, { mode: 0o600 });
}

/** The first release wrote each file's new content beside it. */
function removeStagedCopies({ id, files }: Journal): void {
  for (const { index, path } of files) {
    try {
      rmSync(join(dirname(path), `.dowse-${id}-${index}.tmp`));
    } catch {
      // Most were renamed into place, or never made.
    }
  }
}
