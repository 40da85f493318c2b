import type { Confirm, Verdict } from "@dowse/core";
import type { Edit } from "@dowse/engine";
import { diffHeader, hunksOf, moveHeader } from "./diff.ts";
import { type FilePlan, reopen } from "./plan.ts";

/** The part of a plan that the user agrees to. */
export async function confirmEach(files: readonly FilePlan[], confirm: Confirm): Promise<FilePlan[]> {
  const total = files.reduce((sum, { edits, move }) => sum + edits.length + (move ? 1 : 0), 0);
  const agreed: FilePlan[] = [];
  let verdict: Verdict | undefined;
  let number = 0;
  const agrees = async (diff: () => string): Promise<boolean> => {
    if (verdict !== "all" && verdict !== "quit")
      verdict = await confirm({ diff: diff(), number: ++number, total });
    return verdict === "yes" || verdict === "all";
  };
  for (const file of files) {
    const { shown, move } = file;
    const saved = reopen(file);
    const edits: Edit[] = [];
    for (const edit of file.edits)
      if (await agrees(() => diffHeader(shown) + hunksOf(saved, [edit]).join(""))) edits.push(edit);
    const moves = move !== undefined && (await agrees(() => moveHeader(shown, move.shown)));
    if (edits.length > 0 || moves) agreed.push({ ...file, edits, move: moves ? move : undefined });
    if (verdict === "quit") break;
  }
  return agreed;
}
