import { counted, DowseError, listed, type RunResult } from "@dowse/base";
import type { Checkout } from "@dowse/core/git";
import { commandUnderWay, gitFailure, readStatus, resolveCommit } from "@dowse/git";

export async function commit(
  checkout: Checkout,
  { message }: { message: string },
): Promise<{ hash: string; branch?: string }> {
  const { request, repository } = checkout;
  const { branch, entries } = await readStatus(repository, "no");
  const conflicted = entries
    .filter(({ state }) => state === "conflicted")
    .map(({ path }) => checkout.shown(path));
  if (conflicted.length > 0)
    throw new DowseError(
      "conflict",
      `Conflicts are unresolved in ${listed(conflicted)}`,
      "Resolve them, then stage them with git_add.",
    );
  const staged = entries.filter((entry) => entry.staged !== ".");
  if (staged.length === 0 && commandUnderWay(repository) !== "merge")
    throw new DowseError(
      "refused",
      "Nothing is staged, so there is nothing to commit",
      "Stage changes with git_add first.",
    );

  // Whatever commit.cleanup says, a line that starts with # is part of the message.
  const result = await repository.attempt(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], {
    writes: true,
    input: message,
  });
  if (result.exitCode !== 0) throw commitFailure("commit", result);
  const secret = staged.filter((entry) => entry.staged !== "D" && checkout.hides(entry));
  if (secret.length > 0) {
    const names = listed(secret.map(({ path }) => checkout.shown(path)));
    request.report.add(
      "left_out",
      `The commit holds ${counted(secret.length, "file")}, staged by other means, that may hold secrets: ${names}.`,
    );
  }
  return { hash: await resolveCommit(repository.uninterrupted(), "HEAD"), ...(branch ? { branch } : {}) };
}

export function commitFailure(command: string, result: RunResult): DowseError {
  if (!/identity unknown|tell me who you are|empty ident name/i.test(result.stderr))
    return gitFailure(command, result);
  const hint =
    'Set one with `git config --global user.name "Your Name"` and `git config --global user.email you@example.com`.';
  return new DowseError("setup", "git has no identity to commit with", hint);
}

export async function reset({ request, repository }: Checkout): Promise<{ unstaged: number }> {
  const { entries } = await readStatus(repository, "no");
  const unstaged = entries.filter(({ staged, unstaged }) => staged !== "." || unstaged === "A").length;
  // With a path, git leaves a merge under way; without one it would forget the merge.
  if (unstaged > 0) await repository.bytes(["reset", "--quiet", "--", "."], { writes: true });
  const underWay = commandUnderWay(repository);
  if (underWay)
    request.report.add(
      "repository",
      `git ${underWay} is still under way. Stage its changes again before you commit.`,
    );
  return { unstaged };
}
