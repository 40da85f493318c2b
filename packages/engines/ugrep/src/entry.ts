import { type EngineEntry, packagesNamed } from "@dowse/engine";

export const ugrep: EngineEntry = {
  name: "ugrep",
  jobs: ["text"],
  order: 20,
  load: async (host) => (await import("./index.ts")).createUgrep(host),
  about: {
    purpose: "fast text search without ripgrep",
    packages: { ...packagesNamed("ugrep"), winget: "Genivia.ugrep" },
    homepage: "https://github.com/Genivia/ugrep",
  },
};
