import { DowseError } from "@dowse/base";
import type { Edit } from "@dowse/engine";
import { isNotebook, Lines, NOT_A_NOTEBOOK, Notebook, type View } from "@dowse/sources";
import type { OpenFile } from "./plan.ts";
import { applyEdits } from "./saved-text.ts";

export interface Editable {
  /** As reading operations see it. */
  text: string;
  /** Turns edits of `text` into edits of the file as it is saved. */
  place(edits: readonly Edit[]): Edit[];
}

/** A notebook is edited through a view of it, and any other file as it is. */
export function editable({ source, path, saved }: OpenFile, view: View): Editable {
  const notebook = isNotebook(path) ? Notebook.parse(saved.text) : undefined;
  const refusal = (problem: string): DowseError =>
    new DowseError(
      "refused",
      `${source.shown(path)}${problem}`,
      "Nothing was written. Narrow the query, or exclude the file.",
    );
  if (!notebook && isNotebook(path) && view === "code")
    return {
      text: saved.text,
      place(edits) {
        if (edits.length > 0) throw refusal(` cannot be edited: ${NOT_A_NOTEBOOK}`);
        return [];
      },
    };
  if (!notebook) return saved;
  return {
    text: notebook[view],
    place(edits) {
      const placed = edits.map((edit) => {
        const inFile = notebook.place(view, edit);
        if (inFile) return inFile;
        const line = new Lines(notebook[view]).lineOf(edit.start);
        throw refusal(`:${line} would be edited across the edge of a cell or a magic command`);
      });
      if (!Notebook.parse(applyEdits(saved.text, placed)))
        throw refusal(" would no longer be a valid notebook");
      return saved.place(placed);
    },
  };
}
