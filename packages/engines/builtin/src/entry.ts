import type { EngineEntry } from "@dowse/engine";

export const builtin: EngineEntry = {
  name: "builtin",
  jobs: ["listing", "text", "symbols"],
  order: 60,
  load: async () => (await import("./index.ts")).createBuiltin(),
  setup: () => "",
  about: { purpose: "a fallback that needs no program" },
};
