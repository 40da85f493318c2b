// Revisions of repositories on this machine. They are read in place, so a ref is always current.

import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { DowseError, isInside } from "@dowse/base";
import { lookUp, Repository, resolveCommit, runGit, storageOf } from "@dowse/git";
import type { FetchJob, ResolvedTarget } from "./cache.ts";
import { writeTree } from "./git-tree.ts";
import type { RepositorySpec } from "./spec.ts";
import type { Target, TargetContext } from "./target.ts";

const SHOWN_DIGITS = 12;

/** It holds the project's folder alone, so that paths mean what they do in the working tree. */
export async function prepareRevision(revision: string, context: TargetContext): Promise<Target> {
  const { repository, path } = await context.repository();
  const commit = await resolveCommit(repository, revision);
  const tree = await lookUp(repository, `${commit}:${path && `${path}/`}`);
  if (!tree) {
    const hint = "Run it from the top of the repository.";
    throw new DowseError("bad_path", `${revision} has no folder ${path}`, hint);
  }
  return prepareTree(repository, tree, `git:${commit.slice(0, SHOWN_DIGITS)}`, context);
}

export async function prepareLocalRepository(
  { address, ref = "HEAD" }: RepositorySpec,
  context: TargetContext,
): Promise<Target> {
  const { roots, signal } = context;
  const path = pathOf(address);
  const { real, problem } = roots.admit(basename(path) === ".git" ? dirname(path) : path);
  const git = await context.git();
  const ask = ["rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"];
  // Without a ceiling, a plain folder would stand for the repository around it.
  const env = { GIT_CEILING_DIRECTORIES: dirname(real) };
  const found = problem
    ? undefined
    : await runGit(git, ask, { cwd: real, env, signal }).catch(() => signal.throwIfAborted());
  if (found?.exitCode !== 0) {
    const hint = "Name the top folder of a repository.";
    throw new DowseError("bad_path", `${address} ${problem ?? "is not a git repository"}`, hint);
  }
  const lines = found.stdout.toString().trimEnd().split("\n");
  const [gitDir = "", commonDir = ""] = lines.map((line) => realpathSync.native(line));
  const repository = new Repository(git, { workTree: real, gitDir, commonDir }, signal);
  const isWithinRoots = (part: string): boolean => roots.folders.some((root) => isInside(root, part));
  if (roots.confined && !(await storageOf(repository)).every(isWithinRoots)) {
    const hint = "Add the folder that holds its git directory as another root.";
    throw new DowseError("outside_roots", `${address} keeps its git data outside the roots`, hint);
  }
  const commit = await resolveCommit(repository, ref);
  const tree = (await lookUp(repository, `${commit}^{tree}`)) ?? commit;
  return prepareTree(repository, tree, `${address}#${commit.slice(0, SHOWN_DIGITS)}`, context);
}

async function prepareTree(
  { layout }: Repository,
  tree: string,
  name: string,
  context: TargetContext,
): Promise<Target> {
  const key = `tree ${tree}`;
  const git = await context.git();
  const resolve = async (job: FetchJob): Promise<ResolvedTarget> => ({
    key,
    name,
    fill: (writer) => writeTree(new Repository(git, layout, job.signal), tree, writer, job),
  });
  // Other commits may have the same tree, so the entry may have another's name.
  return {
    ...(await context.cache.obtain({ key, name, local: true, resolve }, context)),
    name,
    isPackage: false,
  };
}

function pathOf(address: string): string {
  try {
    return /^file:/i.test(address) ? fileURLToPath(address) : address;
  } catch {
    throw new DowseError(
      "bad_input",
      `${address} is not a local URL`,
      "Write it as file:///path/to/repository.",
    );
  }
}
