import { lstatSync } from "node:fs";
import { DowseError, listed } from "@dowse/base";
import type { Checkout } from "@dowse/core/git";
import {
  commandUnderWay,
  emptyTree,
  headCommit,
  mergeBase,
  type Repository,
  readStatus,
  resolveCommit,
} from "@dowse/git";
import { refuseIfUnderWay } from "./branches.ts";
import { commitFailure } from "./commit.ts";

interface Merged {
  result: "fast-forwarded" | "merged" | "up to date";
  branch: string;
  hash: string;
}

export async function merge(
  checkout: Checkout,
  input: { source_branch: string; fast_forward_only: boolean },
): Promise<Merged> {
  const { repository } = checkout;
  const name = input.source_branch;
  const { branch, head } = await startingPoint(checkout);
  const source = await resolveCommit(repository, name);
  const base = head && (await mergeBase(repository, head, source));
  if (head && base === source) return { result: "up to date", branch, hash: head };
  if (head && !base)
    throw new DowseError(
      "refused",
      `${branch} and ${name} have no common ancestor`,
      "Merge unrelated histories with git itself.",
    );
  const forward = base === head;
  if (!forward && input.fast_forward_only) {
    const hint = "Set fast_forward_only to false (--no-fast-forward-only) to make a merge commit.";
    throw new DowseError("refused", `Cannot fast-forward: ${branch} and ${name} have diverged`, hint);
  }
  await refuseToOverwrite(
    checkout,
    head ?? (await emptyTree(repository)),
    head && !forward ? await mergedTree(repository, head, source) : source,
  );

  const flags = [
    "--commit",
    "--no-squash",
    "--no-edit",
    "--no-autostash",
    "--no-rerere-autoupdate",
    "--no-overwrite-ignore",
  ];
  const failure = await repository
    .attempt(["merge", forward ? "--ff-only" : "--no-ff", ...flags, "--", name], {
      writes: true,
      config: { [`branch.${branch}.mergeOptions`]: "" },
    })
    .then(
      (result) => (result.exitCode === 0 ? undefined : commitFailure("merge", result)),
      (error: unknown) => error,
    );
  const cleanUp = repository.uninterrupted();
  const hash = await headCommit(cleanUp);
  if (hash && hash !== head) return { result: forward ? "fast-forwarded" : "merged", branch, hash };
  const conflicts = (await backOut(cleanUp)).map((path) => checkout.shown(path));
  if (conflicts.length === 0) throw failure;
  const message = `The merge of ${name} was aborted, and nothing was changed. It conflicts in ${listed(conflicts, 100)}`;
  throw new DowseError("conflict", message, "Run `git merge` at a terminal to resolve the conflicts.");
}

/** Only from a clean tree can a failed merge be undone without loss. Untracked files do no harm. */
async function startingPoint(checkout: Checkout): Promise<{ branch: string; head: string | undefined }> {
  refuseIfUnderWay(checkout.repository);
  const { branch, commit, entries } = await readStatus(checkout.repository, "no");
  if (!branch)
    throw new DowseError(
      "refused",
      "HEAD is detached, so there is no branch to merge into",
      "Switch to one with git_checkout.",
    );
  if (entries.length === 0) return { branch, head: commit };
  const names = listed(entries.map(({ path }) => checkout.shown(path)));
  throw new DowseError(
    "refused",
    `The working tree is not clean: there are uncommitted changes in ${names}`,
    "Commit or stash them first.",
  );
}

/** What the merge would leave, conflicts included. Before git 2.38, the other side's tree stands in for it. */
async function mergedTree(repository: Repository, head: string, source: string): Promise<string> {
  const { stdout } = await repository.attempt(["merge-tree", "--write-tree", head, source], { writes: true });
  return /^[0-9a-f]{40,}$/m.exec(stdout.toString())?.[0] ?? source;
}

/** git takes ignored files for expendable, and heeds `--no-overwrite-ignore` only when it fast-forwards. */
async function refuseToOverwrite(checkout: Checkout, head: string, outcome: string): Promise<void> {
  const { repository } = checkout;
  const flags = ["-r", "-z", "--name-only", "--no-renames", "--diff-filter=AT"];
  const arriving = await repository.records(["diff-tree", ...flags, head, outcome]);
  const occupied = [...new Set(arriving.flatMap((path) => obstacleTo(checkout, path) ?? []))];
  if (occupied.length === 0) return;
  // With no exclusions, this lists ignored files too.
  const atRisk = await repository.records(["ls-files", "-z", "--others", "--", ...occupied]);
  if (atRisk.length === 0) return;
  const message = `The merge would overwrite ignored or untracked files: ${listed(atRisk.map((path) => checkout.shown(path)))}`;
  throw new DowseError("refused", message, "Move them away first.");
}

/** Whatever is at the path now, or a file where one of its folders must go. */
function obstacleTo(checkout: Checkout, path: string): string | undefined {
  const names = path.split("/");
  for (let depth = 1; depth <= names.length; depth++) {
    const part = names.slice(0, depth).join("/");
    const stats = lstatSync(checkout.absolute(part), { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isDirectory()) return part;
  }
  return path;
}

/** Returns the files that were in conflict. */
async function backOut(repository: Repository): Promise<string[]> {
  const { entries } = await readStatus(repository, "no");
  if (entries.length > 0 || commandUnderWay(repository))
    await repository.bytes(["reset", "--merge"], { writes: true });
  return entries.filter(({ state }) => state === "conflicted").map(({ path }) => path);
}
