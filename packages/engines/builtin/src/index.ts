// The engine that needs no program: a walk, dowse's own regex matcher, and symbols from a file's layout. It always
// works, so it comes last, and its text results are those of every other engine. Its symbols are marked as heuristic.

import type { Engine } from "@dowse/engine";
import { countInFiles, matchFiles } from "@dowse/regex";
import { walk } from "@dowse/sources";

export type Builtin = Required<
  Pick<Engine, "name" | "probe" | "listFiles" | "matchText" | "countText" | "extractFacts">
>;

/** Needs no program. Unlike other engines it reads every encoding, so the planner also gives it the files they cannot. */
export function createBuiltin(): Builtin {
  return {
    name: "builtin",
    probe: async () => ({ available: true, version: process.versions.node }),
    listFiles: walk,
    matchText: matchFiles,
    countText: countInFiles,
    extractFacts: async (request) => (await import("./symbols.ts")).guessSymbols(request),
  };
}
