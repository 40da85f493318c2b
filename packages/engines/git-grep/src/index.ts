// Listing and text search through git, for machines without ripgrep. It gives the same files and lines as every other
// engine, in a repository or outside one, and hides the flags and settings that would make git differ.

import { randomUUID } from "node:crypto";
import { existsSync, lstatSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { type Host, pacer, pathArguments, repositoryAround, splitRecords } from "@dowse/base";
import type { Declined, Engine, Listing, ListRequest, TextRequest } from "@dowse/engine";
import { findGit, GIT_INSTALL_HINT, gitFailure, NO_FILE, runGit } from "@dowse/git";
import { collectLeads, type Leads, textJobsOf } from "@dowse/regex";
import {
  childPath,
  globalIgnoreFile,
  IGNORE_FILES,
  type IgnoreRules,
  reasonOf,
  rulesAbove,
  walk,
} from "@dowse/sources";

/** Each flag overrides a setting that would change the output, or run a program. */
const SEARCH = [
  ...["grep", "--no-index", "--no-exclude-standard", "--no-recurse-submodules", "--no-textconv", "--text"],
  ...["--no-color", "--no-full-name", "--no-column", "--line-number", "--null", "--perl-regexp"],
];
/** git walks the folders and tries every entry against every path, so long lists take quadratic time. */
const PATHS_PER_RUN = 400;

export function createGitGrep(host: Host): Engine {
  let program = "";
  return {
    name: "git-grep",
    async probe() {
      const found = await findGit(host);
      if (!found.available) return { ...found, install: GIT_INSTALL_HINT };
      program = found.path;
      return { available: true, version: found.version, path: found.path };
    },
    listFiles: (request) => listFiles(program, request),
    ...textJobsOf((pattern, request) => findLines(program, pattern, request)),
  };
}

async function findLines(
  program: string,
  pattern: string,
  { root, paths, signal }: TextRequest,
): Promise<Leads | Declined> {
  const leads: Leads = new Map();
  for (let done = 0; done < paths.length; done += PATHS_PER_RUN) {
    for (const batch of pathArguments(paths.slice(done, done + PATHS_PER_RUN))) {
      const result = await runGit(program, [...SEARCH, "-e", `(*UTF)(*UCP)${pattern}`, "--", ...batch], {
        cwd: root,
        // With no repository to find, none of its settings apply, and a broken one does no harm.
        env: { GIT_DIR: NO_FILE, LC_ALL: "C" },
        signal,
        onOutput: collectLeads(leads, (printed) => printed),
      });
      if (result.stderr.includes("USE_LIBPCRE")) return { declined: "this build of git has no PCRE2" };
      // Its exit code does not tell of a file that it could not read.
      if (
        (result.exitCode !== 0 && result.exitCode !== 1) ||
        /^error:|could not open directory/m.test(result.stderr)
      )
        throw gitFailure("grep", result);
    }
  }
  return leads;
}

// git knows nothing of `.ignore` files, hidden files or nested repositories. It lists the folders in which its
// rules are the whole story, and the Node walk lists the others.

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
