import { type LineRange, splitRecords } from "@dowse/base";
import { DIFF_FLAGS } from "./comparison.ts";
import { LOG } from "./log.ts";
import type { Repository } from "./repository.ts";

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
