import { counted, DowseError, sumBy } from "@dowse/base";
import type { Request } from "@dowse/core";
import { fitList } from "./diff.ts";
import type { ReplaceOutput } from "./replace-operation.ts";
import type { UndoOutput } from "./undo-operation.ts";
import { Journal, type JournalFile } from "./writer/journal.ts";
import { listPaths, projectsOf, shownPath, withLock } from "./writer/project.ts";
import { isTaken } from "./writer/put.ts";
import { interrupted, isWithinRoots, recover, restorableFiles } from "./writer/restore.ts";
import { isAsBefore, pathOn, stateOf, transfer } from "./writer/transfer.ts";

export async function runUndo(request: Request): Promise<UndoOutput> {
  const { files } = await revert(request, undefined);
  return { files: files.map(({ path }) => ({ path: shownPath(request, path) })) };
}

/** `replace` with `undo`. Like any other use of that tool, it only previews unless `dryRun` is false. */
export async function replaceByUndo(
  { dryRun, previewId }: { dryRun: boolean; previewId?: string | undefined },
  request: Request,
): Promise<ReplaceOutput> {
  const reverted = await (dryRun ? preview : revert)(request, previewId);
  const all = reverted.files.map(({ path, edits = 0 }) => ({ path: shownPath(request, path), count: edits }));
  return {
    total: sumBy(all, ({ count }) => count),
    fileCount: all.length,
    files: fitList(request, all, "files"),
    diff: "",
    applied: !dryRun,
    previewId: reverted.previewId,
  };
}

interface Reverted {
  files: readonly JournalFile[];
  previewId: string;
}

function preview(request: Request, previewId: string | undefined): Reverted {
  const { journal, wasInterrupted } = nextToUndo(request, projectsOf(request), previewId);
  const files = wasInterrupted ? restorableFiles(journal) : filesToUndo(journal, request);
  return { files, previewId: journal.previewId };
}

function revert(request: Request, previewId: string | undefined): Promise<Reverted> {
  const projects = projectsOf(request);
  return withLock(request, projects, async () => {
    const { journal, wasInterrupted } = nextToUndo(request, projects, previewId);
    const recovery = wasInterrupted ? await recover(request, projects, "undo") : undefined;
    if (recovery) request.report.add("interrupted_write", recovery.notes.join(" "));
    return { files: recovery?.restored ?? (await undo(journal, request)), previewId: journal.previewId };
  });
}

/** After a crash, the interrupted apply is the last one. */
function nextToUndo(
  request: Request,
  projects: readonly string[],
  previewId: string | undefined,
): { journal: Journal; wasInterrupted: boolean } {
  const [pending] = interrupted(request, projects);
  const journal = pending ?? lastJournal(request, projects);
  if (!isWithinRoots(journal, request))
    throw new DowseError(
      "outside_roots",
      "Nothing was undone, because the last replacement changed files outside the roots",
      "Run `dowse undo` in a terminal.",
    );
  if (previewId !== undefined && previewId !== journal.previewId)
    throw new DowseError(
      "conflict",
      `Nothing was undone, because the last replacement here is ${journal.previewId}, not ${previewId}`,
      "Leave out previewId and dryRun to see which files it changed.",
    );
  return { journal, wasInterrupted: pending !== undefined };
}

function lastJournal(request: Request, projects: readonly string[]): Journal {
  const [journal] = Journal.list(request.store, "done", (theirs) =>
    theirs.some((one) => projects.includes(one)),
  );
  if (!journal)
    throw new DowseError(
      "not_found",
      `There is nothing to undo in ${projects[0]}`,
      "Run it in the project where the replacement was written.",
    );
  return journal;
}

/** The files that still hold the replacement. Throws if any holds something else. */
function filesToUndo(journal: Journal, request: Request): JournalFile[] {
  const files: JournalFile[] = [];
  const edited: JournalFile[] = [];
  for (const file of journal.files) {
    const state = stateOf(journal, file);
    if (isAsBefore(file, state)) continue;
    // A file that was only moved holds both sides.
    const isIntact =
      state.path === pathOn("after", file) &&
      (state.holds === "after" || state.holds === "before") &&
      !(file.movedTo && isTaken(file.path, file.movedTo));
    (isIntact ? files : edited).push(file);
  }
  if (edited.length === 0) return files;
  throw new DowseError(
    "conflict",
    `Nothing was undone, because ${counted(edited.length, "file")} changed after the replacement: ${listPaths(request, edited)}`,
    "Take back those later edits first, or reverse the replacement with another.",
  );
}

async function undo(journal: Journal, request: Request): Promise<JournalFile[]> {
  const files = filesToUndo(journal, request);
  journal.claim(files);
  await journal.moveTo("pending");
  try {
    await transfer(journal, files, "before", request);
  } catch (error) {
    // An undo that got part of the way stays pending, and the next write or undo finishes it.
    if (files.every((file) => stateOf(journal, file).holds === "after")) await journal.moveTo("done");
    throw error;
  }
  journal.discard();
  return files;
}
