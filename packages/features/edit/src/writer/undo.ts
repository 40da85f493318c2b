import { DowseError } from "@dowse/base";
import { type Call, counted } from "@dowse/core";
import type { UndoOutput } from "../undo-operation.ts";
import { Journal, type JournalFile } from "./journal.ts";
import { withLock } from "./lock.ts";
import { listPaths, projectsOf, shownPath } from "./project.ts";
import { isTaken } from "./put.ts";
import { isWithinRoots, recover } from "./restore.ts";
import { isAsBefore, pathOn, stateOf, transfer } from "./transfer.ts";

export function runUndo(call: Call): Promise<UndoOutput> {
  const projects = projectsOf(call);
  return withLock(call, projects, async () => {
    // After a crash, the interrupted apply is the last one.
    const recovery = await recover(call, projects, "undo");
    if (recovery) call.warn(recovery.notes.join(" "));
    const restored = recovery?.restored ?? (await undo(lastJournal(call, projects), call));
    return { files: restored.map(({ path }) => ({ path: shownPath(call, path) })) };
  });
}

function lastJournal(call: Call, projects: readonly string[]): Journal {
  const [journal] = Journal.list(call.workspace, "done", (theirs) =>
    theirs.some((one) => projects.includes(one)),
  );
  if (!journal)
    throw new DowseError(
      "not_found",
      `There is nothing to undo in ${projects[0]}`,
      "Run it in the project where the replacement was written.",
    );
  if (!isWithinRoots(journal, call))
    throw new DowseError(
      "outside_roots",
      "Nothing was undone, because the last replacement changed files outside the roots",
      "Run `dowse undo` in a terminal.",
    );
  return journal;
}

/** The files that still hold the replacement. Throws if any holds something else. */
function filesToUndo(journal: Journal, call: Call): JournalFile[] {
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
    `Nothing was undone, because ${counted(edited.length, "file")} changed after the replacement: ${listPaths(call, edited)}`,
    "Take back those later edits first, or reverse the replacement with another.",
  );
}

async function undo(journal: Journal, call: Call): Promise<JournalFile[]> {
  const files = filesToUndo(journal, call);
  journal.claim(files);
  await journal.moveTo("pending");
  try {
    await transfer(journal, files, "before", call);
  } catch (error) {
    // An undo that got part of the way stays pending, and the next write or undo finishes it.
    if (files.every((file) => stateOf(journal, file).holds === "after")) await journal.moveTo("done");
    throw error;
  }
  journal.discard();
  return files;
}
