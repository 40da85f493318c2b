import { DowseError } from "@dowse/base";
import { grepFields, type Match, type Query } from "../schema/query-fields.ts";
import type { Request } from "./request.ts";

export interface WantedMatches {
  /** The results already stored. Continue after the last. */
  earlier: readonly Match[];
  /** What an earlier run had `reached`. It may have got far past its last result before time ran out. */
  from?: string | undefined;
  /** Matches of one file beyond this many new ones will not be used. */
  wanted: number;
  maxLineLength: number;
}

/** One way of finding matches, behind both `search` and `count`. */
export interface Strategy {
  /** The engine that answered, once `matches` or `counts` has run. */
  readonly engine: string;
  /** As shown: a file before which `matches` has nothing more to give. Absent where results are ranked. */
  readonly reached?: string | undefined;
  /** One file's matches at a time, in result order. */
  matches(options: WantedMatches): AsyncIterable<Match[]>;
  /** The files that match, as shown and in result order, each with its count. */
  counts(unit: "lines" | "occurrences"): AsyncIterable<[string, number]>;
  /** Warns of mistakes in the query that would explain finding nothing. */
  hintAtEmptiness(): Promise<void> | void;
}

/** What starts a search of each `type`. Several features offer one, so the library supplies the table. */
export type SearchModes = Record<Query["type"], (query: Query, request: Request) => Promise<Strategy>>;

export function startSearch(request: Request, query: Query): Promise<Strategy> {
  const shaping = [...Object.keys(grepFields), "eachOccurrence"].find((name) => query[name as keyof Query]);
  if (shaping && query.type !== "regex" && query.type !== "text")
    throw new DowseError(
      "bad_input",
      `${shaping} applies only to a regex or text search`,
      "For structure, an ast_rule can say `any` and `not`.",
    );
  return request.searchModes[query.type](query, request);
}
