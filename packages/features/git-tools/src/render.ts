import { counted } from "@dowse/base";
import { renderPatch, type Style } from "@dowse/core";
import type { BranchOutput, LogOutput, PatchOutput, ShowOutput, StatusOutput } from "./read-operations.ts";

/** git's own headings, which every reader already knows. */
const HEADINGS = {
  conflicted: "Unmerged paths",
  staged: "Changes to be committed",
  unstaged: "Changes not staged for commit",
  untracked: "Untracked files",
};

export function renderStatus(status: StatusOutput, style: Style): string {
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

export function renderDiff({ patch, total }: PatchOutput, none: string, style: Style): string {
  return total === 0 ? none : renderPatch(patch, style);
}

export function renderLog({ commits, total }: LogOutput, style: Style): string {
  return total === 0 ? "No commits" : commits.map((commit) => renderCommit(commit, style)).join("\n\n");
}

export function renderShown({ commit, text }: ShowOutput, style: Style): string {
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

export function renderBranches({ branches, total }: BranchOutput, mixed: boolean): string {
  if (total === 0) return "No branches";
  return branches
    .map(
      ({ name, remote, current, pointsTo }) =>
        `${current ? "*" : " "} ${remote && mixed ? "remotes/" : ""}${name}${pointsTo ? ` -> ${pointsTo}` : ""}`,
    )
    .join("\n");
}
