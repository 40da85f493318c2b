// The `git-write` toolset. Names and arguments are mcp-server-git's, so calls written for it work unchanged.

import { counted, DowseError, hasCode, listed } from "@dowse/base";
import { boundedText, defineOperation, gitName, type Request, repoFlags, repoPath } from "@dowse/core";
import type { Checkout } from "@dowse/core/git";
import * as z from "zod";

class WriteQueue {
  last: Promise<unknown> = Promise.resolve();

  /** Lets a merge that was interrupted finish backing out. */
  async close(): Promise<void> {
    await this.last;
  }
}

/** Runs writes one at a time, in the order asked: clients send calls in parallel, and each checks before it changes. */
function queued<Input, Result>(load: () => Promise<(checkout: Checkout, input: Input) => Promise<Result>>) {
  return (input: Input & { repo_path?: string | undefined }, request: Request): Promise<Result> => {
    const queue = request.store.open(WriteQueue);
    const result = queue.last.then(async () => {
      const { openRepoPath } = await import("@dowse/core/git");
      return (await load())(await openRepoPath(request, input.repo_path), input);
    });
    queue.last = result.catch(() => {});
    return result.catch((error: unknown) => {
      if (!hasCode(error, "timeout")) throw error;
      const hint =
        "A hook may be slow. git_status and git_log show how far it got; git at a terminal has no time limit.";
      throw new DowseError("timeout", error.message, hint);
    });
  };
}

const common = { toolset: "git-write", effect: "write" } as const;
const withoutNul = (bytes: number): z.ZodString =>
  boundedText(bytes).refine((text) => !text.includes("\0"), "cannot hold a NUL character");

export const gitAdd = defineOperation({
  ...common,
  name: "git_add",
  description: "Stage files. Secret files are left out.",
  hints: { destructive: false, idempotent: true },
  input: z.object({
    files: z.array(withoutNul(4_096)).min(1).describe('Files, folders or globs; ["."] for all'),
    repo_path: repoPath,
  }),
  output: () =>
    z.object({
      staged: z.array(z.string()),
      leftOut: z.array(z.string()).describe("Files that may hold secrets"),
    }),
  cli: [{ name: "git add", positionals: ["files"], flags: repoFlags }],
  examples: [{ files: ["."] }],
  run: queued(async () => (await import("./add.ts")).add),
  render: ({ staged, leftOut }) =>
    (staged.length > 0
      ? `Staged ${counted(staged.length, "file")}: ${listed(staged)}`
      : "Nothing was staged: those paths have no changes to stage") +
    (leftOut.length > 0 ? `\nLeft out, since they may hold secrets: ${listed(leftOut)}` : ""),
});

export const gitReset = defineOperation({
  ...common,
  name: "git_reset",
  description: "Unstage everything. The working tree stays as it is.",
  // Content that was staged and then edited again is held nowhere else.
  hints: { destructive: true, idempotent: true },
  input: z.object({ repo_path: repoPath }),
  output: () => z.object({ unstaged: z.int().describe("How many files") }),
  cli: [{ name: "git reset", flags: repoFlags }],
  examples: [{}],
  run: queued(async () => (await import("./commit.ts")).reset),
  render: ({ unstaged }) => (unstaged > 0 ? `Unstaged ${counted(unstaged, "file")}` : "Nothing was staged"),
});

export const gitCommit = defineOperation({
  ...common,
  name: "git_commit",
  description: "Commit the staged changes, with git's own identity and hooks.",
  hints: { destructive: false, idempotent: false },
  input: z.object({
    message: withoutNul(1_048_576).refine((text) => text.trim() !== "", "cannot be blank"),
    repo_path: repoPath,
  }),
  output: () =>
    z.object({ hash: z.string(), branch: z.string().optional().describe("Absent when HEAD is detached") }),
  help: { message: "The commit message" },
  cli: [{ name: "git commit", positionals: ["message"], flags: { ...repoFlags, message: "-m, --message" } }],
  examples: [{ message: "Round prices to whole cents" }],
  run: queued(async () => (await import("./commit.ts")).commit),
  render: ({ hash, branch }) => `Committed on ${branch ?? "a detached HEAD"} with hash ${hash}`,
});

export const gitCreateBranch = defineOperation({
  ...common,
  name: "git_create_branch",
  description: "Create a branch, without switching to it.",
  hints: { destructive: false, idempotent: false },
  input: z.object({
    branch_name: gitName,
    base_branch: gitName.optional().describe("Any revision (default: HEAD)"),
    repo_path: repoPath,
  }),
  output: () => z.object({ branch: z.string(), hash: z.string() }),
  help: { branch_name: "The new branch's name" },
  cli: [{ name: "git create-branch", positionals: ["branch_name", "base_branch"], flags: repoFlags }],
  examples: [{ branch_name: "discounts" }],
  run: queued(async () => (await import("./branches.ts")).createBranch),
  render: ({ branch, hash }, { base_branch = "HEAD" }) =>
    `Created branch '${branch}' from '${base_branch}' at ${hash.slice(0, 12)}`,
});

export const gitCheckout = defineOperation({
  ...common,
  name: "git_checkout",
  description: "Switch to a branch, or detach HEAD at a revision. Never discards changes.",
  hints: { destructive: false, idempotent: false },
  input: z.object({ branch_name: gitName, repo_path: repoPath }),
  output: () =>
    z.object({ branch: z.string().optional().describe("Absent when HEAD is detached"), hash: z.string() }),
  help: { branch_name: "A branch, or any other revision" },
  cli: [{ name: "git checkout", positionals: ["branch_name"], flags: repoFlags }],
  examples: [{ branch_name: "main" }],
  run: queued(async () => (await import("./branches.ts")).switchTo),
  render: ({ branch, hash }) =>
    branch ? `Switched to branch '${branch}'` : `HEAD is now detached at ${hash.slice(0, 12)}`,
});

export const gitMerge = defineOperation({
  ...common,
  name: "git_merge",
  description: "Merge a branch into the current one. Needs a clean tree, and backs out on conflict.",
  hints: { destructive: false, idempotent: true },
  input: z.object({
    source_branch: gitName,
    fast_forward_only: z.boolean().default(true).describe("False allows a merge commit"),
    repo_path: repoPath,
  }),
  output: () =>
    z.object({
      result: z.enum(["fast-forwarded", "merged", "up to date"]),
      branch: z.string(),
      hash: z.string(),
    }),
  help: { source_branch: "The branch to merge in", fast_forward_only: "Make no merge commit" },
  cli: [{ name: "git merge", positionals: ["source_branch"], flags: repoFlags }],
  examples: [{ source_branch: "main", fast_forward_only: false }],
  run: queued(async () => (await import("./merge.ts")).merge),
  render: ({ result, branch, hash }, { source_branch: source }) =>
    ({
      "fast-forwarded": `Fast-forwarded '${branch}' to '${source}' at ${hash}`,
      merged: `Merged '${source}' into '${branch}' with commit ${hash}`,
      "up to date": `Already up to date: '${branch}' holds all of '${source}'`,
    })[result],
});
