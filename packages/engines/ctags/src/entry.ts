import { type EngineEntry, packagesNamed } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { installedCtags } from "./program.ts";

export const ctags: EngineEntry = {
  name: "ctags",
  jobs: ["symbols"],
  order: 50,
  load: async (host) => (await import("./index.ts")).createCtags(host),
  setup: (host, id) => (findLanguage(id)?.ctags ? installedCtags(host) : ""),
  about: {
    purpose: "symbols in more languages",
    aliases: ["universal-ctags"],
    packages: {
      ...packagesNamed("ctags"),
      apt: "universal-ctags",
      brew: "universal-ctags",
      choco: "universal-ctags",
      // Scoop's own `ctags` is Exuberant Ctags, which has no JSON output.
      scoop: "extras/universal-ctags",
      winget: "UniversalCtags.Ctags",
    },
    homepage: "https://ctags.io",
  },
};
