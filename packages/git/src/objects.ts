import { DowseError, listed } from "@dowse/base";
import type { Repository } from "./repository.ts";
import { gitFailure } from "./runner.ts";

/** The hash that a name stands for, if any. Only such hashes are ever passed on to other commands. */
export async function lookUp(repository: Repository, name: string): Promise<string | undefined> {
  if (/^[-^]|[\0\n]/.test(name)) return undefined;
  const result = await repository.attempt(["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
  if (result.signal) throw gitFailure("rev-parse", result);
  const hash = result.stdout.toString().trim();
  return result.exitCode === 0 && /^[0-9a-f]+$/.test(hash) ? hash : undefined;
}

/** Undefined before the first commit. */
export function headCommit(repository: Repository): Promise<string | undefined> {
  return lookUp(repository, "HEAD");
}

/** Never a tree or blob: those have no path, so nothing could tell whether they hold a secret file. */
export async function resolveCommit(repository: Repository, revision: string): Promise<string> {
  // In two steps, because a suffix would become part of the pattern in `:/text`.
  const object = await lookUp(repository, revision);
  const commit = object && (await lookUp(repository, `${object}^{commit}`));
  if (commit) return commit;
  const problem = object ? `${revision} is not a commit` : `Unknown revision ${revision}`;
  throw new DowseError("bad_input", problem, await adviceOnUnknown(repository, revision));
}

async function adviceOnUnknown(repository: Repository, revision: string): Promise<string> {
  if (!(await headCommit(repository))) return "The current branch has no commits yet.";
  if (await lookUp(repository, `HEAD:${revision}`))
    return `That is a path. The diff and history tools take one, and git_show takes HEAD:${revision}.`;
  if (/\s|\.\./.test(revision)) return "Give one revision, with no range, option or path.";
  const names = await repository.text(["for-each-ref", "--format=%(refname:lstrip=2)"]);
  // The usual slips: a tag's `v`, a remote's name, letter case and the other name of the default branch.
  const stemOf = (name: string): string =>
    name
      .toLowerCase()
      .replace(/^(.*[/@-])?v?(?=\d+\.)|^.*\//, "")
      .replace(/^master$/, "main");
  const close = names.split("\n").filter((name) => name !== revision && stemOf(name) === stemOf(revision));
  if (close.length > 0) return `Close names: ${listed(close, 5)}.`;
  if (await isShallow(repository))
    return "This is a shallow clone, which may lack it: `git fetch --unshallow` gets the rest.";
  return "Give a branch, a tag or a commit hash, such as v1.2.0 or HEAD~2.";
}

export async function isShallow(repository: Repository): Promise<boolean> {
  return (await repository.text(["rev-parse", "--is-shallow-repository"])).trim() === "true";
}

/** What to compare a first commit with. Its hash depends on the repository's hash function. */
export async function emptyTree(repository: Repository): Promise<string> {
  return (await repository.text(["hash-object", "-t", "tree", "--stdin"], { input: "" })).trim();
}

/** The content of each blob, in one run of git. Undefined where there is no such blob. */
export async function readBlobs(
  repository: Repository,
  hashes: readonly string[],
): Promise<(Buffer | undefined)[]> {
  if (hashes.length === 0) return [];
  const output = await repository.bytes(["cat-file", "--batch"], { input: `${hashes.join("\n")}\n` });
  let at = 0;
  return hashes.map(() => {
    const start = output.indexOf("\n", at) + 1;
    const [, type, size] = output.toString("latin1", at, start - 1).split(" ");
    at = size === undefined ? start : start + Number(size) + 1;
    return type === "blob" ? output.subarray(start, at - 1) : undefined;
  });
}

/** The size in bytes of each blob. Undefined where there is no such blob. */
export async function blobSizes(
  repository: Repository,
  hashes: readonly string[],
): Promise<(number | undefined)[]> {
  if (hashes.length === 0) return [];
  const output = await repository.text(["cat-file", "--batch-check=%(objectsize)"], {
    input: `${hashes.join("\n")}\n`,
  });
  return output.split("\n", hashes.length).map((line) => (/^\d+$/.test(line) ? Number(line) : undefined));
}

export interface TreeEntry {
  path: string;
  /** A submodule is a "commit". */
  type: "blob" | "tree" | "commit";
  hash: string;
}

/** What lies directly in a commit or tree; or, given paths, the entries there. */
export async function listTree(
  repository: Repository,
  hash: string,
  ...paths: string[]
): Promise<TreeEntry[]> {
  const records = await repository.records(["ls-tree", "-z", hash, "--", ...paths.filter(Boolean)]);
  return records.map((record) => {
    const [, type, object = "", name = ""] = /^\d+ (\w+) (\w+)\t(.*)$/s.exec(record) ?? [];
    return { path: name, type: type as TreeEntry["type"], hash: object };
  });
}
