import { pathArguments } from "@dowse/base";
import type { Declined, TextRequest } from "@dowse/engine";
import { gitFailure, NO_FILE, runGit } from "@dowse/git";
import { collectLeads, type Leads } from "@dowse/regex";

/** Each flag overrides a setting that would change the output, or run a program. */
const SEARCH = [
  ...["grep", "--no-index", "--no-exclude-standard", "--no-recurse-submodules", "--no-textconv", "--text"],
  ...["--no-color", "--no-full-name", "--no-column", "--line-number", "--null", "--perl-regexp"],
];
/** git walks the folders and tries every entry against every path, so long lists take quadratic time. */
const PATHS_PER_RUN = 400;

export async function findLines(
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
