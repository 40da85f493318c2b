import { DowseError, isWithin } from "@dowse/base";
import { clip } from "@dowse/core";
import type { Checkout } from "@dowse/core/git";
import {
  commandUnderWay,
  currentBranch,
  gitFailure,
  headCommit,
  listBranches,
  lookUp,
  type Repository,
  resolveCommit,
} from "@dowse/git";

export async function createBranch(
  { repository }: Checkout,
  input: { branch_name: string; base_branch?: string | undefined },
): Promise<{ branch: string; hash: string }> {
  const { branch_name: branch, base_branch: base = "HEAD" } = input;
  const { exitCode } = await repository.attempt(["check-ref-format", `refs/heads/${branch}`]);
  if (exitCode !== 0 || branch === "HEAD" || branch === "@")
    throw new DowseError(
      "bad_input",
      `"${branch}" is not a valid branch name`,
      "Use letters, digits, dashes and slashes, as in fix/rounding.",
    );
  const local = (await listBranches(repository)).flatMap(({ name, remote }) => (remote ? [] : name));
  if (local.includes(branch))
    throw new DowseError(
      "refused",
      `A branch named ${branch} already exists`,
      "Choose another name, or switch to it with git_checkout.",
    );
  // git keeps branches as files, so one cannot be a folder of another.
  const inTheWay = local.find((name) => isWithin(name, branch) || isWithin(branch, name));
  if (inTheWay)
    throw new DowseError(
      "refused",
      `git cannot have a branch ${branch} beside ${inTheWay}`,
      "Choose another name.",
    );
  const hash = await resolveCommit(repository, base);
  await repository.bytes(["branch", "--no-track", "--", branch, hash], { writes: true });
  return { branch, hash };
}

export async function switchTo(
  { request, repository }: Checkout,
  { branch_name: name }: { branch_name: string },
): Promise<{ branch?: string; hash: string }> {
  refuseIfUnderWay(repository);
  // A name that only a remote has becomes a local branch, as with git.
  const isOnRemote = async (): Promise<boolean> =>
    (await listBranches(repository)).some(
      (branch) => branch.remote && branch.name.replace(/^[^/]+\//, "") === name,
    );
  if ((await lookUp(repository, name)) || !(await isOnRemote())) await resolveCommit(repository, name);

  // The final `--` makes the name a revision and never a path.
  const args = ["checkout", "--no-overwrite-ignore", name, "--"];
  const result = await repository.attempt(args, { writes: true, config: { "advice.detachedHead": "false" } });
  const switched = result.exitCode === 0 || /^(Switched to|Already on|HEAD is now at) /m.test(result.stderr);
  if (!switched && !/would be overwritten|would be removed|would lose/.test(result.stderr))
    throw gitFailure("checkout", result);
  if (!switched)
    throw new DowseError(
      "refused",
      `Nothing was changed: ${clip(result.stderr.replace(/^error: |\n(Please|Aborting).*/g, "").trim(), 2_000)}`,
      "Commit those changes, or move the files away, first.",
    );
  if (result.exitCode !== 0)
    request.report.add("repository", `The post-checkout hook failed: ${clip(result.stderr.trim(), 1_000)}`);
  const stranded = /you are leaving (\d+ commits?) behind.*?\n\n\s*(\w+)/s.exec(result.stderr);
  if (stranded)
    request.report.add(
      "repository",
      `No branch holds the ${stranded[1]} you left. To keep that work, use git_create_branch with base_branch ${stranded[2]}.`,
    );
  const branch = await currentBranch(repository);
  return { ...(branch ? { branch } : {}), hash: (await headCommit(repository)) as string };
}

export function refuseIfUnderWay(repository: Repository): void {
  const command = commandUnderWay(repository);
  if (command)
    throw new DowseError(
      "refused",
      `A git ${command} is already in progress`,
      `Conclude it, or run \`git ${command} --abort\`, first.`,
    );
}
