import type { Request } from "@dowse/core";
import { openRepoPath, pageOfPatch, patchBetween, type Range, resolveSides } from "@dowse/core/git";
import { INDEX, WORK_TREE } from "@dowse/git";
import type { PatchOutput } from "./read-operations.ts";

export async function diff(
  range: Range | "unstaged",
  input: { repo_path?: string | undefined; context_lines: number; offset?: number | undefined },
  request: Request,
): Promise<PatchOutput> {
  const checkout = await openRepoPath(request, input.repo_path);
  const sides =
    range === "unstaged" ? { from: INDEX, to: WORK_TREE } : await resolveSides(checkout.repository, range);
  return pageOfPatch(request, await patchBetween(checkout, sides, input.context_lines), input.offset);
}
