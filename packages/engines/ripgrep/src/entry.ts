import { type EngineEntry, packagesNamed } from "@dowse/engine";

export const ripgrep: EngineEntry = {
  name: "ripgrep",
  jobs: ["listing", "text"],
  order: 10,
  load: async (host) => (await import("./index.ts")).createRipgrep(host),
  about: {
    purpose: "the fastest text search and file listing",
    aliases: ["rg"],
    packages: { ...packagesNamed("ripgrep"), winget: "BurntSushi.ripgrep.MSVC" },
    homepage: "https://github.com/BurntSushi/ripgrep",
  },
};
