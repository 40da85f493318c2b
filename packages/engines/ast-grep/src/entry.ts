import type { EngineEntry } from "@dowse/engine";
import { findLanguage, type Language } from "@dowse/languages";
import { installedPack } from "./grammars.ts";

export const astGrep: EngineEntry = {
  name: "ast-grep",
  jobs: ["structure", "symbols"],
  order: 40,
  load: async (host) => (await import("./index.ts")).createAstGrepEngine(host),
  setup: (host, id) => installedPack(host.dataDir, findLanguage(id) as Language),
  about: { purpose: "syntax patterns, symbols and references", aliases: ["sg"] },
};
