import { DowseError, toDowseError } from "@dowse/base";
import type { Call } from "@dowse/core";
import { editedBytes, type FilePlan, reopen } from "../plan.ts";
import { Journal, prune } from "./journal.ts";
import { rollBack } from "./restore.ts";
import { transfer } from "./transfer.ts";

/** Writes every file of a plan, or none. The caller holds the lock. */
export async function applyPlan(
  files: readonly FilePlan[],
  about: { projects: string[]; previewId: string },
  call: Call,
): Promise<void> {
  function* changes() {
    for (const [done, file] of files.entries()) {
      call.signal.throwIfAborted();
      call.progress("Saving originals", done, files.length);
      call.workspace.roots.admit(file.absolute);
      if (file.move) call.workspace.roots.admit(file.move.absolute);
      const saved = reopen(file);
      yield {
        path: file.absolute,
        movedTo: file.move?.absolute,
        edits: file.edits.length,
        before: saved.bytes,
        after: editedBytes(file, saved),
      };
    }
  }
  let journal: Journal | undefined;
  try {
    journal = await Journal.begin(call.workspace, about, changes());
    await transfer(journal, journal.files, "after", call);
    await journal.moveTo("done");
  } catch (thrown) {
    const { code, message, hint } = toDowseError(thrown);
    const { notes = [] } = journal ? await rollBack(journal, call, { keepsOverwritten: false }) : {};
    const outcome = notes.length > 0 ? notes.join(" ") : "No file was changed.";
    throw new DowseError(code, `${message}. ${outcome}`, hint, { cause: thrown });
  }
  try {
    prune(call.workspace);
  } catch (error) {
    call.warn(`Old undo journals could not be removed: ${toDowseError(error).message}.`);
  }
}
