import { existsSync } from "node:fs";
import { join } from "node:path";
import { DowseError } from "@dowse/base";
import type { Repository } from "./repository.ts";
import { gitFailure } from "./runner.ts";

export interface Branch {
  name: string;
  remote: boolean;
  current: boolean;
  /** The branch that it stands for, as `origin/HEAD` does. */
  pointsTo?: string;
}

/** Undefined when HEAD is detached. */
export async function currentBranch(repository: Repository): Promise<string | undefined> {
  const result = await repository.attempt(["symbolic-ref", "--quiet", "HEAD"]);
  return result.exitCode === 0 ? shortName(result.stdout.toString().trim()) : undefined;
}

/** `contains` and `lacks` are hashes of commits. */
export async function listBranches(
  repository: Repository,
  { contains, lacks }: { contains?: string | undefined; lacks?: string | undefined } = {},
): Promise<Branch[]> {
  const listing = await repository.text([
    "for-each-ref",
    "--format=%(refname)%00%(HEAD)%00%(symref)",
    ...(contains ? [`--contains=${contains}`] : []),
    ...(lacks ? [`--no-contains=${lacks}`] : []),
    "refs/heads/",
    "refs/remotes/",
  ]);
  return listing
    .split("\n")
    .slice(0, -1)
    .map((line) => {
      const [ref = "", head, target] = line.split("\0");
      return {
        name: shortName(ref),
        remote: ref.startsWith("refs/remotes/"),
        current: head === "*",
        ...(target ? { pointsTo: shortName(target) } : {}),
      };
    });
}

function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes)\//, "");
}

/** The best common ancestor of two commits, if they have one. */
export async function mergeBase(repository: Repository, a: string, b: string): Promise<string | undefined> {
  const result = await repository.attempt(["merge-base", a, b]);
  if (result.exitCode !== 0 && result.exitCode !== 1) throw gitFailure("merge-base", result);
  return result.stdout.toString().trim() || undefined;
}

const UNDER_WAY = {
  "rebase-merge": "rebase",
  "rebase-apply/applying": "am",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

/** The git command that was started and neither concluded nor aborted. */
export function commandUnderWay({ layout }: Repository): string | undefined {
  return Object.entries(UNDER_WAY).find(([file]) => existsSync(join(layout.gitDir, file)))?.[1];
}

export interface Remote {
  name: string;
  /** After any `insteadOf`, and with any credentials in it. */
  url: string;
  use: "fetch" | "push";
}

export async function listRemotes(repository: Repository): Promise<Remote[]> {
  // The rest of such an address would look like a line of its own, and so escape redaction.
  const settings = await repository.attempt(["config", "-z", "--get-regexp", "^remote\\..*\\.(push)?url$"]);
  for (const setting of settings.stdout.toString().split("\0")) {
    const [key, ...lines] = setting.split("\n");
    if (lines.length > 1)
      throw new DowseError(
        "refused",
        `The address in ${key} holds a newline, so it cannot be shown safely`,
        "Mend it with `git remote set-url`.",
      );
  }
  return (await repository.text(["remote", "--verbose"])).split("\n").flatMap((line) => {
    const [, name, url = "", use] = /^([^\t]*)\t(.*) \((fetch|push)\)(?: \[.*\])?$/s.exec(line) ?? [];
    return name === undefined ? [] : [{ name, url, use: use as Remote["use"] }];
  });
}
