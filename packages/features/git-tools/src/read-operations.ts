// The `git` toolset. Names and arguments are mcp-server-git's, so calls written for it work unchanged.

import { counted } from "@dowse/base";
import {
  defineOperation,
  encoding,
  gitName,
  offset,
  positionFields,
  renderPatch,
  repoFlags,
  repoPath,
  type Style,
} from "@dowse/core";
import * as z from "zod";

/** git's own headings, which every reader already knows. */
const HEADINGS = {
  conflicted: "Unmerged paths",
  staged: "Changes to be committed",
  unstaged: "Changes not staged for commit",
  untracked: "Untracked files",
};

const common = { toolset: "git", effect: "read" } as const;
const diffFields = {
  repo_path: repoPath,
  context_lines: z.int().min(0).max(1_000_000).default(3),
  encoding,
  offset,
};
const diffFlags = { ...repoFlags, context_lines: "-U, --context-lines" };

function patchOutput() {
  return z.object({ patch: z.string(), ...positionFields() });
}

function commitOutput() {
  return z.object({
    hash: z.string(),
    author: z.string(),
    email: z.string(),
    date: z.string(),
    message: z.string(),
  });
}

function statusOutput() {
  return z.object({
    branch: z.string().optional().describe("Absent when HEAD is detached"),
    commit: z.string().optional().describe("Absent before the first commit"),
    upstream: z
      .object({ name: z.string(), ahead: z.int().optional(), behind: z.int().optional() })
      .optional(),
    underWay: z.string().optional().describe("An unfinished merge, rebase, cherry-pick, revert or am"),
    clean: z.boolean(),
    files: z.array(
      z.object({
        path: z.string(),
        oldPath: z.string().optional(),
        area: z.enum(["conflicted", "staged", "unstaged", "untracked"]),
        change: z.string(),
      }),
    ),
    ...positionFields(),
  });
}

function logOutput() {
  return z.object({ commits: z.array(commitOutput()), ...positionFields() });
}

function showOutput() {
  return z.object({
    kind: z.enum(["commit", "file", "folder", "binary", "submodule"]),
    commit: commitOutput().optional(),
    text: z.string().describe("The commit's patch, the file's content or the folder's names"),
    ...positionFields(),
  });
}

function branchOutput() {
  return z.object({
    branches: z.array(
      z.object({
        name: z.string(),
        remote: z.boolean(),
        current: z.boolean(),
        pointsTo: z.string().optional(),
      }),
    ),
    ...positionFields(),
  });
}

export type PatchOutput = z.output<ReturnType<typeof patchOutput>>;
export type StatusOutput = z.output<ReturnType<typeof statusOutput>>;
export type LogOutput = z.output<ReturnType<typeof logOutput>>;
export type ShowOutput = z.output<ReturnType<typeof showOutput>>;
export type BranchOutput = z.output<ReturnType<typeof branchOutput>>;

export const gitStatus = defineOperation({
  ...common,
  name: "git_status",
  description: "Show the branch and the staged, unstaged, untracked and conflicted files.",
  input: z.object({ repo_path: repoPath, offset }),
  output: statusOutput,
  cli: [{ name: "git status", flags: repoFlags }],
  examples: [{}],
  run: async (input, request) => (await import("./read.ts")).status(input, request),
  render: (output, _input, style) => renderStatus(output, style),
});

export const gitDiffUnstaged = defineOperation({
  ...common,
  name: "git_diff_unstaged",
  description: "Show the changes to tracked files that are not staged, as a patch.",
  input: z.object(diffFields),
  output: patchOutput,
  cli: [{ name: "git diff-unstaged", flags: diffFlags }],
  examples: [{ context_lines: 1 }],
  run: async (input, request) => (await import("./read.ts")).diff("unstaged", input, request),
  render: (output, _input, style) => renderDiff(output, "No unstaged changes", style),
});

export const gitDiffStaged = defineOperation({
  ...common,
  name: "git_diff_staged",
  description: "Show the staged changes, as a patch.",
  input: z.object(diffFields),
  output: patchOutput,
  cli: [{ name: "git diff-staged", flags: diffFlags }],
  examples: [{}],
  run: async (input, request) => (await import("./read.ts")).diff({ staged: true }, input, request),
  render: (output, _input, style) => renderDiff(output, "No staged changes", style),
});

export const gitDiff = defineOperation({
  ...common,
  name: "git_diff",
  description: "Compare a revision with the working tree, or two revisions, as a patch.",
  input: z.object({
    target: gitName.describe("A revision, a..b, or a...b (since they diverged)"),
    ...diffFields,
  }),
  output: patchOutput,
  help: { target: undefined },
  cli: [{ name: "git diff", positionals: ["target"], flags: diffFlags }],
  examples: [{ target: "HEAD" }],
  run: async (input, request) => (await import("./read.ts")).diff({ from: input.target }, input, request),
  render: (output, { target }, style) => renderDiff(output, `No changes against ${target}`, style),
});

export const gitLog = defineOperation({
  ...common,
  name: "git_log",
  description: "List the current branch's commits, newest first.",
  input: z.object({
    repo_path: repoPath,
    max_count: z.int().min(0).max(1_000_000).default(10),
    start_timestamp: z.string().optional().describe('ISO 8601, "3 days ago", "yesterday" or "Mar 2 2025"'),
    end_timestamp: z.string().optional().describe("Likewise; a day counts to its end"),
    offset,
  }),
  output: logOutput,
  help: {
    max_count: "The most commits",
    start_timestamp: 'Only commits from this date on: ISO 8601, "3 days ago", "yesterday" or "Mar 2 2025"',
    end_timestamp: "Only commits up to this date. A day counts to its end",
  },
  cli: [
    {
      name: "git log",
      flags: {
        ...repoFlags,
        max_count: "-n, --max-count",
        start_timestamp: "--since",
        end_timestamp: "--until",
      },
    },
  ],
  examples: [{ max_count: 5, start_timestamp: "2 weeks ago" }],
  run: async (input, request) => (await import("./read.ts")).log(input, request),
  render: (output, _input, style) => renderLog(output, style),
  found: ({ total }) => total > 0,
});

export const gitShow = defineOperation({
  ...common,
  name: "git_show",
  description: "Show a commit with its patch, or a file or folder at a revision.",
  input: z.object({
    revision: gitName.describe("A commit, or REV:path"),
    repo_path: repoPath,
    encoding,
    offset,
  }),
  output: showOutput,
  cli: [{ name: "git show", positionals: ["revision"], flags: repoFlags }],
  examples: [{ revision: "HEAD" }, { revision: "HEAD:src" }],
  run: async (input, request) => (await import("./show.ts")).show(input, request),
  render: (output, _input, style) => renderShown(output, style),
});

export const gitBranch = defineOperation({
  ...common,
  name: "git_branch",
  description: "List branches.",
  input: z.object({
    repo_path: repoPath,
    branch_type: z.enum(["local", "remote", "all"]).default("local"),
    contains: gitName.optional().describe("Only those that hold this commit"),
    not_contains: gitName.optional().describe("Only those that lack this commit"),
    offset,
  }),
  output: branchOutput,
  help: { branch_type: "Which branches to list" },
  cli: [{ name: "git branch", positionals: ["branch_type"], flags: repoFlags }],
  examples: [{ branch_type: "all", contains: "HEAD" }],
  run: async (input, request) => (await import("./read.ts")).branches(input, request),
  render: (output, { branch_type }) => renderBranches(output, branch_type === "all"),
  found: ({ total }) => total > 0,
});

export const gitRemote = defineOperation({
  ...common,
  name: "git_remote",
  description: "List remotes and their addresses, with credentials hidden.",
  input: z.object({ repo_path: repoPath, offset }),
  output: () =>
    z.object({
      remotes: z.array(z.object({ name: z.string(), url: z.string(), use: z.enum(["fetch", "push"]) })),
      ...positionFields(),
    }),
  cli: [{ name: "git remote", flags: repoFlags }],
  examples: [{}],
  run: async (input, request) => (await import("./read.ts")).remotes(input, request),
  render: ({ remotes, total }) =>
    total === 0 ? "No remotes" : remotes.map(({ name, url, use }) => `${name}\t${url} (${use})`).join("\n"),
});

function renderStatus(status: StatusOutput, style: Style): string {
  const { branch, commit, upstream, underWay, files } = status;
  const lines = [branch ? `On branch ${branch}` : `HEAD detached at ${commit?.slice(0, 12)}`];
  if (!commit) lines.push("No commits yet");
  else if (upstream) lines.push(renderUpstream(upstream));
  if (underWay) lines.push(`git ${underWay} is under way`);
  files.forEach(({ path, oldPath, area, change }, index) => {
    if (area !== files[index - 1]?.area) lines.push(`${HEADINGS[area]}:`);
    const name = oldPath ? `${style.path(oldPath)} -> ${style.path(path)}` : style.path(path);
    lines.push(area === "untracked" ? `  ${name}` : `  ${change}: ${name}`);
  });
  if (status.clean) lines.push("nothing to commit, working tree clean");
  return lines.join("\n");
}

function renderUpstream({ name, ahead, behind = 0 }: NonNullable<StatusOutput["upstream"]>): string {
  if (ahead === undefined) return `Its upstream ${name} is gone`;
  if (ahead + behind === 0) return `Up to date with ${name}`;
  return `${counted(ahead, "commit")} ahead of ${name}, ${behind} behind`;
}

function renderDiff({ patch, total }: PatchOutput, none: string, style: Style): string {
  return total === 0 ? none : renderPatch(patch, style);
}

function renderLog({ commits, total }: LogOutput, style: Style): string {
  return total === 0 ? "No commits" : commits.map((commit) => renderCommit(commit, style)).join("\n\n");
}

function renderShown({ commit, text }: ShowOutput, style: Style): string {
  if (!commit) return text.replace(/(?<!\r)\n$/, "");
  return [renderCommit(commit, style), renderPatch(text, style)].filter(Boolean).join("\n\n");
}

/** The message is indented, so that it cannot pass for another commit. */
function renderCommit(
  { hash, author, email, date, message }: LogOutput["commits"][number],
  style: Style,
): string {
  const heading = style.paint("line", `commit ${hash}`);
  return `${heading}\nAuthor: ${author} <${email}>\nDate: ${date}\n${message.replace(/^(?=.)/gm, "    ")}`;
}

function renderBranches({ branches, total }: BranchOutput, mixed: boolean): string {
  if (total === 0) return "No branches";
  return branches
    .map(
      ({ name, remote, current, pointsTo }) =>
        `${current ? "*" : " "} ${remote && mixed ? "remotes/" : ""}${name}${pointsTo ? ` -> ${pointsTo}` : ""}`,
    )
    .join("\n");
}
