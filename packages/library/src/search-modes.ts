// The feature behind each `type` of search. Each is loaded when it is first used.
import type { SearchModes } from "@dowse/core";

const text: SearchModes["text"] = async (query, request) =>
  (await import("@dowse/search/text")).textStrategy(query, request);

const structure: SearchModes["ast"] = async (query, request) =>
  (await import("@dowse/search/structure")).structureStrategy(query, request);

export const SEARCH_MODES: SearchModes = {
  regex: text,
  text,
  ast: structure,
  ast_rule: structure,
  hybrid: structure,
  ranked: async (query, request) => (await import("@dowse/ask/search")).rankedStrategy(query, request),
  symbol: async (query, request) => (await import("@dowse/symbols/search")).symbolStrategy(query, request),
};
