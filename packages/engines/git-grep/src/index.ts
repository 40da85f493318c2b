// Listing and text search through git, for machines without ripgrep. It gives the same files and lines as every other
// engine, in a repository or outside one, and hides the flags and settings that would make git differ.

import { type Host, pathArguments } from "@dowse/base";
import type { Declined, Engine, TextRequest } from "@dowse/engine";
import { findGit, GIT_INSTALL_HINT, gitFailure, NO_FILE, runGit } from "@dowse/git";
import { collectLeads, type Leads, textJobsOf } from "@dowse/regex";
import { listFiles } from "./list.ts";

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
