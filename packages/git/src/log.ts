import { type LineRange, splitRecords } from "@dowse/base";
import { DIFF_FLAGS } from "./comparison.ts";
import { type FileChange, parseChanges } from "./diff-output.ts";
import type { Repository } from "./repository.ts";

export interface Commit {
  hash: string;
  parents: string[];
  author: string;
  email: string;
  /** When it was written, in ISO 8601 with the author's offset. */
  date: string;
  subject: string;
  message: string;
}

const LOG = ["log", "--no-show-signature", "--no-notes", "--no-decorate", "--no-mailmap"];

/** `selection` holds options, then hashes: never a caller's words, except as the value of an `--option=`. */
export async function readLog(
  repository: Repository,
  selection: readonly string[],
  input?: string,
): Promise<Commit[]> {
  const format = "--format=%H%x00%P%x00%an%x00%ae%x00%aI%x00%s%x00%B";
  const fields = await repository.records([...LOG, "-z", format, ...selection, "--"], { input });
  const commits: Commit[] = [];
  for (let at = 0; at < fields.length; at += 7) {
    const [hash = "", ancestry = "", author = "", email = "", date = "", subject = "", message = ""] =
      fields.slice(at, at + 7);
    const parents = ancestry.split(" ").filter(Boolean);
    commits.push({ hash, parents, author, email, date, subject, message: message.trimEnd() });
  }
  return commits;
}

/** The commits with these hashes, in the order given. */
export async function readCommits(repository: Repository, hashes: readonly string[]): Promise<Commit[]> {
  return hashes.length === 0
    ? []
    : readLog(repository, ["--no-walk=unsorted", "--stdin"], `${hashes.join("\n")}\n`);
}

export interface Touch {
  hash: string;
  parents: string[];
  /** Those that the selection matched. A merge has none, or with `-c` those that differ from every parent. */
  files: FileChange[];
}

/**
 * Hands over each commit that `selection` picks, newest first, with the files it changed there, until `take`
 * says to stop. What was handed over before a deadline is the caller's to keep.
 */
export async function walkLog(
  repository: Repository,
  selection: readonly string[],
  paths: readonly string[],
  take: (touch: Touch) => "stop" | undefined,
): Promise<void> {
  // No path can hold two slashes in a row.
  const mark = "//commit ";
  let pending = Buffer.alloc(0);
  const hand = (record: Buffer): "stop" | undefined => {
    const end = record.indexOf(0);
    const [hash = "", ...parents] = record.toString("latin1", mark.length, end).trim().split(" ");
    return take({ hash, parents, files: parseChanges(record.toString("utf8", end + 1)) });
  };
  const onOutput = (chunk: Buffer): "stop" | undefined => {
    pending = Buffer.concat([pending, chunk]);
    for (let next = pending.indexOf(mark, 1); next !== -1; next = pending.indexOf(mark, 1)) {
      const record = pending.subarray(0, next);
      pending = pending.subarray(next);
      if (hand(record) === "stop") {
        pending = Buffer.alloc(0);
        return "stop";
      }
    }
    return undefined;
  };
  const flags = [`--format=tformat:${mark}%H %P`, "--raw", "--no-abbrev", "--root", ...DIFF_FLAGS];
  await repository.bytes([...LOG, "-z", ...flags, ...selection, "--", ...paths], {
    onOutput,
    env: { GIT_FLUSH: "1" },
  });
  if (pending.length > 0) hand(pending);
}

/** The rename or copy that gave `commit` a file which `parent` lacks, if it was one. */
export async function originOf(
  repository: Repository,
  parent: string,
  commit: string,
  path: string,
): Promise<FileChange | undefined> {
  const flags = [...DIFF_FLAGS, "--follow", "--raw", "--no-abbrev", "-z"];
  const changes = parseChanges(await repository.text(["diff", ...flags, parent, commit, "--", path]));
  return changes.find(({ oldPath }) => oldPath !== undefined);
}

/** `commit`, and those that lead from it to `tip`. */
export async function descendantsOf(
  repository: Repository,
  commit: string,
  tip: string,
): Promise<Set<string>> {
  const listing = await repository.text(["rev-list", "--ancestry-path", `${commit}..${tip}`, "--"]);
  return new Set([commit, ...listing.split("\n").slice(0, -1)]);
}

export interface Blamed extends LineRange {
  /** Absent for lines that are not committed. */
  hash?: string;
  /** The file's name in that commit. */
  path: string;
}

/** Where each run of a working-tree file's lines last changed, in line order. */
export async function blame(repository: Repository, path: string, range?: LineRange): Promise<Blamed[]> {
  // Config may name any file as the list of commits to ignore, and git would quote it in an error.
  const flags = [
    "--incremental",
    "--no-textconv",
    "--no-ignore-revs-file",
    ...(range ? [`-L${range.line},${range.endLine}`] : []),
  ];
  const output = await repository.text(["blame", ...flags, "--", path]);
  const runs = output.matchAll(/^([0-9a-f]{40,}) \d+ (\d+) (\d+)\n(?:[^\n]*\n)*?filename ([^\n]*)$/gm);
  return Array.from(runs, ([, hash = "", line, count, name = ""]) => ({
    ...(/^0+$/.test(hash) ? {} : { hash }),
    line: Number(line),
    endLine: Number(line) + Number(count) - 1,
    path: name.replace(/^"(.*)"$/, "$1"),
  })).sort((a, b) => a.line - b.line);
}

export interface LineTouch {
  hash: string;
  path: string;
  oldPath?: string;
}

/** Hands over each commit that changed some lines of a file as `commit` has it, newest first, until `take` says to stop. */
export async function walkLines(
  repository: Repository,
  commit: string,
  path: string,
  { line, endLine }: LineRange,
  take: (touch: LineTouch) => "stop" | undefined,
): Promise<void> {
  let current: LineTouch | undefined;
  let [isStopped, inHeader] = [false, false];
  const flush = (): void => {
    if (current && !isStopped) isStopped = take(current) === "stop";
  };
  const read = splitRecords("\n", (text) => {
    if (text.startsWith("commit ")) {
      flush();
      current = { hash: text.slice("commit ".length), path };
    }
    inHeader = text.startsWith("diff --git ") || (inHeader && !text.startsWith("@@"));
    const [, side, name] = (inHeader && /^(?:---|\+\+\+) "?([ab])\/(.*?)"?\t?$/s.exec(text)) || [];
    if (current && name) current[side === "a" ? "oldPath" : "path"] = name;
  });
  const onOutput = (chunk: Buffer): "stop" | undefined => read(chunk) ?? (isStopped ? "stop" : undefined);
  const selection = ["--format=tformat:commit %H", `-L${line},${endLine}:${path}`, commit, "--"];
  await repository.bytes([...LOG, ...DIFF_FLAGS, ...selection], { onOutput, env: { GIT_FLUSH: "1" } });
  flush();
}

export interface Change {
  subject: string;
  paths: string[];
}

/** The latest commits up to this one, without merges. It compares trees alone, so a clone that lacks blobs will do. */
export async function readChanges(repository: Repository, hash: string, count: number): Promise<Change[]> {
  // No path is empty, so two NULs in a row start a commit.
  const flags = ["-z", "--format=%x00%s", "--name-only", "--no-merges", "--no-renames", "--no-relative"];
  const listing = await repository.text([...LOG, ...flags, `--max-count=${count}`, hash, "--"]);
  return [...listing.matchAll(/\0([^\0]*)\0\n?((?:[^\0]+\0)*)/g)].map(([, subject = "", paths = ""]) => ({
    subject,
    paths: paths.split("\0").slice(0, -1),
  }));
}
