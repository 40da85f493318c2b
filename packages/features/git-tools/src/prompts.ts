import { type Operation, type Prompt, type RunOperation, replyText } from "@dowse/core";
import { gitDiff, gitDiffStaged, gitStatus } from "./read-operations.ts";

const repoPath = {
  name: "repo_path",
  description: "The repository's folder. Default: the root",
  required: false,
};

export const gitPrompts: readonly Prompt[] = [
  {
    name: "git_commit_message",
    toolset: "git",
    description: "Write a commit message for the staged changes.",
    arguments: [repoPath],
    async write({ repo_path }, run) {
      const staged = await embed(run, gitDiffStaged, { repo_path });
      if (staged.isEmpty)
        return `There are no staged changes to describe. Tell me so, and that I should stage some with git_add first.${staged.notes}`;
      return `Write a commit message for these staged changes: an imperative subject of at most 72 characters, then, unless the subject says it all, a blank line and a body that says why. Reply with the message alone.\n\n${staged.text}`;
    },
  },
  {
    name: "git_summarize_changes",
    toolset: "git",
    description: "Summarize the uncommitted changes, or those since a revision.",
    arguments: [
      repoPath,
      { name: "target", description: "A revision, a..b or a...b. Default: HEAD", required: false },
    ],
    async write({ repo_path, target }, run) {
      const diff = await embed(run, gitDiff, { repo_path, target: target || "HEAD" });
      const status = target ? undefined : await embed(run, gitStatus, { repo_path });
      const what = target ? `changes against ${target}` : "uncommitted changes";
      if (diff.isEmpty && (status?.isEmpty ?? true))
        return `There are no ${what} to summarize. Tell me so.${diff.notes}`;
      const parts = [status, diff].flatMap((part) => (part && !part.isEmpty ? [part.text] : []));
      return `Summarize these ${what} for a reviewer: what they do, grouped by purpose, and anything that looks risky or unfinished.\n\n${parts.join("\n\n")}`;
    },
  },
];

async function embed(
  run: RunOperation,
  operation: { name: string },
  given: Record<string, unknown>,
): Promise<{ isEmpty: boolean; text: string; notes: string }> {
  const answer = await run(operation as Operation, given);
  const reply = replyText(answer);
  // Longer than any run of backticks inside, so that no file can end the quotation.
  const fence = "`".repeat(
    (reply.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3),
  );
  return {
    isEmpty: answer.output.total === 0,
    text: `The output of ${operation.name}:\n${fence}\n${reply}\n${fence}`,
    notes: answer.output.warnings.map((warning) => `\n${warning}`).join(""),
  };
}
