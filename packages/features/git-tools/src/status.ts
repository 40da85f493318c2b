import type { Request } from "@dowse/core";
import { type Checkout, openRepoPath } from "@dowse/core/git";
import { commandUnderWay, readStatus, type StatusEntry } from "@dowse/git";
import type { StatusOutput } from "./read-operations.ts";

const CHANGES: Record<string, string> = {
  A: "new file",
  M: "modified",
  D: "deleted",
  R: "renamed",
  T: "typechange",
  UU: "both modified",
  AA: "both added",
  DD: "both deleted",
  AU: "added by us",
  UA: "added by them",
  DU: "deleted by us",
  UD: "deleted by them",
};

export async function status(
  input: { repo_path?: string | undefined; offset?: number | undefined },
  request: Request,
): Promise<StatusOutput> {
  const checkout = await openRepoPath(request, input.repo_path);
  const { entries, ...head } = await readStatus(checkout.repository, "normal");
  const underWay = commandUnderWay(checkout.repository);
  const rows = rowsOf(checkout, checkout.visible(entries));
  const { items, position } = request.budget.page(
    rows,
    input.offset,
    ({ path, oldPath = "" }) => path.length + oldPath.length + 20,
  );
  return {
    ...head,
    ...(underWay ? { underWay } : {}),
    clean: entries.length === 0,
    files: items,
    ...position,
  };
}

function rowsOf(checkout: Checkout, entries: StatusEntry[]): StatusOutput["files"] {
  const rows = (
    area: StatusOutput["files"][number]["area"],
    state: StatusEntry["state"],
    lettersOf: (entry: StatusEntry) => string,
  ): StatusOutput["files"] =>
    entries
      .filter((entry) => entry.state === state && lettersOf(entry) !== ".")
      .map((entry) => ({
        path: checkout.shown(entry.path) + (entry.path.endsWith("/") ? "/" : ""),
        ...(entry.oldPath && lettersOf(entry) === "R" ? { oldPath: checkout.shown(entry.oldPath) } : {}),
        area,
        change: CHANGES[lettersOf(entry)] ?? "modified",
      }));
  return [
    ...rows("conflicted", "conflicted", ({ staged, unstaged }) => staged + unstaged),
    ...rows("staged", "tracked", ({ staged }) => staged),
    ...rows("unstaged", "tracked", ({ unstaged }) => unstaged),
    ...rows("untracked", "untracked", () => "A"),
  ];
}
