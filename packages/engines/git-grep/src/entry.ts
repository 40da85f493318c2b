import { type EngineEntry, packagesNamed } from "@dowse/engine";

export const gitGrep: EngineEntry = {
  name: "git-grep",
  jobs: ["listing", "text"],
  order: 30,
  load: async (host) => (await import("./index.ts")).createGitGrep(host),
  about: {
    purpose: "search and listing through git",
    aliases: ["git"],
    packages: { ...packagesNamed("git"), winget: "Git.Git" },
    homepage: "https://git-scm.com",
  },
};
