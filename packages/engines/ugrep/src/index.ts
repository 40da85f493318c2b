// Text search through ugrep, for machines without ripgrep. ugrep only says which lines may match. dowse's own matcher
// then works out the columns and counts, so that they agree with every other engine.

import { findProgram, type Host, pathArguments, run, runFailure, withSlashes } from "@dowse/base";
import type { Engine } from "@dowse/engine";
import { collectLeads, type Leads, textJobsOf } from "@dowse/regex";

/** Without `-P`, ugrep's own dialect differs from ours in case folding, classes and alternation. */
const SEARCH = ["--perl-regexp", "--text", "--line-number", "--with-filename", "--null", "--color=never"];

export function createUgrep(host: Host): Engine {
  let program = "";
  return {
    name: "ugrep",
    async probe() {
      // Run as `ug`, the same binary would read a project's `.ugrep` file.
      const found = await findProgram({ variable: "DOWSE_UGREP_PATH", names: ["ugrep"], examine }, host);
      if (!found.available) return { ...found, install: "Run `dowse engines install ugrep`." };
      program = found.path;
      return { available: true, version: found.version, path: found.path };
    },
    ...textJobsOf(async (pattern, { root, paths, signal }) => {
      const leads: Leads = new Map();
      for (const batch of pathArguments(paths)) {
        const result = await run(program, [...SEARCH, "-e", pattern, "--", ...batch], {
          cwd: root,
          env: { LC_ALL: "C" },
          signal,
          onOutput: collectLeads(leads, (printed) => withSlashes(printed).replace(/^\.\//, "")),
        });
        // Its exit code does not tell of a file that it could not read. One that has gone is no loss.
        const complaints = result.stderr.split(/\r?\n/).filter(Boolean);
        const onlyGone = complaints.every((line) => line.endsWith("No such file or directory"));
        const ended =
          result.exitCode === 0 || result.exitCode === 1 || (result.exitCode === 2 && complaints.length > 0);
        if (!ended || !onlyGone) throw runFailure("ugrep", result);
      }
      return leads;
    }),
  };
}

async function examine(path: string): Promise<{ version: string }> {
  if (/(^|[\\/])ug\+?(\.exe)?$/.test(path))
    throw new Error("under this name it obeys .ugrep files; name ugrep itself");
  const [banner, trial] = await Promise.all([
    run(path, ["--version"], { timeoutMs: 5_000 }),
    run(path, [...SEARCH, "-e", "(?i)\\x{e9}[\\p{Nd}]", "-"], { input: "a\nÉ1\n", timeoutMs: 5_000 }),
  ]);
  if (banner.exitCode !== 0) throw runFailure("it", banner);
  const version = /^ugrep (\S+)/.exec(banner.stdout.toString())?.[1];
  if (!version) throw new Error("it is not ugrep");
  if (!trial.stdout.includes("\x002:"))
    throw runFailure("it failed a trial search with PCRE2 (-P), and", trial);
  return { version };
}
