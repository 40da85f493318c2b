// Listing and text search through git, for machines without ripgrep. It gives the same files and lines as every other
// engine, in a repository or outside one, and hides the flags and settings that would make git differ.

import type { Host } from "@dowse/base";
import type { Engine } from "@dowse/engine";
import { findGit, GIT_INSTALL_HINT } from "@dowse/git";
import { textJobsOf } from "@dowse/regex";
import { findLines } from "./grep.ts";
import { listFiles } from "./list.ts";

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
