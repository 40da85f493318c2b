// git knows nothing of `.ignore` files, hidden files or nested repositories. It lists the folders in which its
// rules are the whole story, and the Node walk lists the others.
import { randomUUID } from "node:crypto";
import { existsSync, lstatSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { pacer, repositoryAround, splitRecords } from "@dowse/base";
import type { Declined, Listing, ListRequest } from "@dowse/engine";
import { gitFailure, runGit } from "@dowse/git";
import {
  childPath,
  globalIgnoreFile,
  IGNORE_FILES,
  type IgnoreRules,
  reasonOf,
  rulesAbove,
  walk,
} from "@dowse/sources";

export async function listFiles(program: string, request: ListRequest): Promise<Listing | Declined> {
  const { root, folder, includeHidden, noIgnore, signal } = request;
  const start = join(root, folder);
  const top = repositoryAround(start);
  if (noIgnore || top === undefined) return { declined: "it lists only what a repository does not ignore" };
  const startRules = rulesAbove(root, folder).enter(start);
  if (!startRules.likeGit) return { declined: "git would read the ignore rules here differently" };
  const found = await askGit(program, start, top, signal);
  if ("declined" in found) return found;

  const toWalk: string[] = [];
  const ruleFiles = new Set(found.entries.filter((path) => IGNORE_FILES.includes(posix.basename(path))));
  const isWanted = (rules: IgnoreRules, name: string, isFolder: boolean): boolean => {
    if (name[0] !== ".") return true;
    const verdict = rules.judge(name, isFolder);
    return verdict === "included" || (includeHidden && verdict !== "ignored");
  };
  const known = new Map<string, IgnoreRules | undefined>([[".", startRules]]);
  /** `undefined` for a folder that is hidden or left to the walk. */
  const rulesIn = (path: string, gitEntered = true): IgnoreRules | undefined => {
    if (known.has(path)) return known.get(path);
    const outer = rulesIn(posix.dirname(path));
    let rules: IgnoreRules | undefined;
    if (outer && isWanted(outer, posix.basename(path), true)) {
      if (gitEntered && !existsSync(join(start, path, ".git")))
        rules = outer.enter(join(start, path), (name) => ruleFiles.has(`${path}/${name}`));
      if (!rules?.likeGit) toWalk.push(path);
    }
    known.set(path, rules?.likeGit ? rules : undefined);
    return known.get(path);
  };

  const listing: Listing = { paths: [], skipped: [] };
  const pause = pacer(signal);
  for (const entry of found.entries) {
    await pause();
    if (entry.endsWith("/")) {
      rulesIn(entry.slice(0, -1), false);
      continue;
    }
    const rules = rulesIn(posix.dirname(entry));
    if (!rules || !isWanted(rules, posix.basename(entry), false)) continue;
    const path = childPath(folder, entry);
    try {
      // A name that is not UTF-8 cannot be looked up. The planner reports those.
      if (lstatSync(`${start}/${entry}`, { throwIfNoEntry: false })?.isFile() ?? entry.includes("\ufffd"))
        listing.paths.push(path);
    } catch (error) {
      listing.skipped.push({ path, reason: reasonOf(error) });
    }
  }
  const walked: Listing[] = [];
  for (const path of toWalk) walked.push(await walk({ ...request, folder: childPath(folder, path) }));
  const parts = [listing, ...walked];
  return { paths: parts.flatMap(({ paths }) => paths), skipped: parts.flatMap(({ skipped }) => skipped) };
}

/** Files and links that git does not ignore, every ignore file, and each nested repository with a final slash. */
async function askGit(
  program: string,
  start: string,
  top: string,
  signal: AbortSignal,
): Promise<{ entries: string[] } | Declined> {
  const entries: string[] = [];
  const alwaysListed = IGNORE_FILES.map((name) => `--exclude=!${name}`);
  const result = await runGit(
    program,
    ["ls-files", "-z", "--others", "--exclude-standard", ...alwaysListed],
    {
      cwd: start,
      // With no index every file is "other": a tracked file can be ignored, and a deleted one is not listed.
      env: { GIT_INDEX_FILE: join(tmpdir(), randomUUID()), GIT_WORK_TREE: top },
      config: {
        "core.excludesFile": globalIgnoreFile(),
        "core.ignoreCase": "false",
        "core.precomposeUnicode": "false",
      },
      signal,
      onOutput: splitRecords("\0", (entry) => entries.push(entry)),
    },
  );
  if (result.signal) throw gitFailure("ls-files", result);
  // An unreadable folder, or a repository that git cannot or will not use: the walk says exactly what is missed.
  const [complaint] = result.stderr.split("\n");
  return result.exitCode === 0 && !complaint ? { entries } : { declined: complaint || "git gave no list" };
}
