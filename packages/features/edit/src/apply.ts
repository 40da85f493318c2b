import { DowseError, toDowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import { editedBytes, type FilePlan, reopen } from "./plan.ts";
import { Journal, prune } from "./writer/journal.ts";
import { rollBack } from "./writer/restore.ts";
import { transfer } from "./writer/transfer.ts";

/** Writes every file of a plan, or none. The caller holds the lock. */
export async function applyPlan(
  files: readonly FilePlan[],
  about: { projects: string[]; previewId: string },
  request: Request,
): Promise<void> {
  function* changes() {
    for (const [done, file] of files.entries()) {
      request.signal.throwIfAborted();
      request.progress("Saving originals", done, files.length);
      request.access.admit(file.absolute);
      if (file.move) request.access.admit(file.move.absolute);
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
    journal = await Journal.begin(request.store, about, changes());
    await transfer(journal, journal.files, "after", request);
    await journal.moveTo("done");
  } catch (thrown) {
    const { code, message, hint } = toDowseError(thrown);
    const { notes = [] } = journal ? await rollBack(journal, request, { keepsOverwritten: false }) : {};
    const outcome = notes.length > 0 ? notes.join(" ") : "No file was changed.";
    throw new DowseError(code, `${message}. ${outcome}`, hint, { cause: thrown });
  }
  try {
    prune(request.store);
  } catch (error) {
    request.report.add("storage", `Old undo journals could not be removed: ${toDowseError(error).message}.`);
  }
}
