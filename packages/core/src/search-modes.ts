// The feature behind each `type` of search. Each is loaded when it is first used.
import type { SearchModes } from "./search/strategy.ts";

const text: SearchModes["text"] = async (query, call) =>
  (await import("./search/text-strategy.ts")).textStrategy(query, call);

const structure: SearchModes["ast"] = async (query, call) =>
  (await import("./search/structure-strategy.ts")).structureStrategy(query, call);

export const SEARCH_MODES: SearchModes = {
  regex: text,
  text,
  ast: structure,
  ast_rule: structure,
  hybrid: structure,
  ranked: async (query, call) => (await import("./ask/ranked/strategy.ts")).rankedStrategy(query, call),
  symbol: async (query, call) => (await import("./navigate/symbol-strategy.ts")).symbolStrategy(query, call),
};
