// The feature behind each `type` of search. Each is loaded when it is first used.
import type { SearchModes } from "@dowse/core";

const text: SearchModes["text"] = async (query, call) =>
  (await import("@dowse/search/text")).textStrategy(query, call);

const structure: SearchModes["ast"] = async (query, call) =>
  (await import("@dowse/search/structure")).structureStrategy(query, call);

export const SEARCH_MODES: SearchModes = {
  regex: text,
  text,
  ast: structure,
  ast_rule: structure,
  hybrid: structure,
  ranked: async (query, call) => (await import("@dowse/ask/search")).rankedStrategy(query, call),
  symbol: async (query, call) => (await import("@dowse/symbols/search")).symbolStrategy(query, call),
};
