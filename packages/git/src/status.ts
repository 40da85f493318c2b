import { judgeFiltered } from "./filtered.ts";
import type { Repository } from "./repository.ts";

export interface StatusEntry {
  path: string;
  /** Its name in HEAD, if it was renamed. */
  oldPath?: string;
  /** git's letters for HEAD against the index, and the index against the working tree. `.` is unchanged. */
  staged: string;
  unstaged: string;
  state: "tracked" | "untracked" | "conflicted";
}

export interface Status {
  /** Absent when HEAD is detached. */
  branch?: string;
  /** Absent before the first commit. */
  commit?: string;
  upstream?: { name: string; ahead?: number; behind?: number };
  entries: StatusEntry[];
}

/** How many fields come before the path, by the first character of a porcelain v2 record. */
const FIELDS: Record<string, number> = { "1": 8, "2": 9, u: 10, "?": 1 };

/** With `untracked` "normal", a wholly untracked folder is one entry that ends in `/`. */
export async function readStatus(
  repository: Repository,
  untracked: "all" | "normal" | "no",
): Promise<Status> {
  const records = await repository.records(
    [
      "status",
      "--porcelain=v2",
      "-z",
      "--branch",
      "--ahead-behind",
      "--find-renames",
      // Looking inside a submodule would obey that submodule's config.
      "--ignore-submodules=dirty",
      `--untracked-files=${untracked}`,
    ],
    { config: { "status.renames": "true" } },
  );
  const status: Status = { entries: [] };
  for (let index = 0; index < records.length; index++) {
    const [kind = "", ...fields] = (records[index] as string).split(" ");
    if (kind === "#") {
      readHeader(status, fields);
      continue;
    }
    const [staged = ".", unstaged = "."] = kind === "?" ? ".?" : (fields[0] ?? "");
    status.entries.push({
      path: fields.slice((FIELDS[kind] ?? 1) - 1).join(" "),
      ...(kind === "2" ? { oldPath: records[++index] as string } : {}),
      staged,
      unstaged,
      state: kind === "?" ? "untracked" : kind === "u" ? "conflicted" : "tracked",
    });
  }
  repository.checkReadable(status.entries);
  const modified = status.entries.filter(({ unstaged, state }) => unstaged === "M" && state === "tracked");
  const unchanged = new Set(
    (await judgeFiltered(repository, () => modified.map(({ path }) => path))).unchanged,
  );
  for (const entry of modified) if (unchanged.has(entry.path)) entry.unstaged = ".";
  return { ...status, entries: status.entries.filter(({ staged, unstaged }) => staged + unstaged !== "..") };
}

function readHeader(status: Status, [name, value = "", second]: string[]): void {
  if (name === "branch.oid" && value !== "(initial)") status.commit = value;
  if (name === "branch.head" && value !== "(detached)") status.branch = value;
  if (name === "branch.upstream") status.upstream = { name: value };
  if (name === "branch.ab" && status.upstream)
    Object.assign(status.upstream, { ahead: Number(value), behind: Math.abs(Number(second)) });
}

/** Staged, unstaged and untracked files that still exist. A changed submodule or link is among them. */
export async function changedFiles(repository: Repository): Promise<StatusEntry[]> {
  const { entries } = await readStatus(repository, "all");
  const isGone = ({ staged, unstaged, state }: StatusEntry): boolean =>
    state === "conflicted" ? staged + unstaged === "DD" : staged === "D" || unstaged === "D";
  return entries.filter((entry) => !isGone(entry) && !entry.path.endsWith("/"));
}
