import { existsSync } from "node:fs";
import { DowseError, realPath, repositoryAround } from "@dowse/library";

/** The root for `--repository`. git is not asked, because `core.worktree` would let the repository choose the root. */
export function repositoryHolding(folder: string): string {
  const hint = "Give --repository a folder inside a git repository.";
  if (!existsSync(folder)) throw new DowseError("bad_path", `${folder} does not exist`, hint);
  const top = repositoryAround(realPath(folder));
  if (top) return top;
  throw new DowseError("bad_path", `${folder} is not a git repository, nor inside one`, hint);
}
