import { DowseError } from "@dowse/base";
import * as z from "zod";
import { filterFields, filterFlags, flag, paths, queryText } from "./fields.ts";

/** ripgrep's ways to shape a text query. */
export const grepFields = {
  alternatives: z.array(queryText).optional().describe("More queries, of which any may match"),
  invert: flag.describe("Match the lines that the query does not"),
  lineMatch: flag.describe("Match only whole lines"),
  maxCount: z.int().min(1).optional().describe("Take at most this many matching lines from each file"),
};

/** What `search` and `count` share. `query` is optional only because a `searchId` can stand for it. */
export const queryFields = {
  query: queryText.optional(),
  type: z.enum(["regex", "text", "ast", "ast_rule", "hybrid", "symbol", "ranked"]).default("regex"),
  ...filterFields,
  paths,
  caseSensitive: flag.describe("Default: smart case"),
  wordMatch: flag,
  multiline: flag,
  ...grepFields,
};

type GivenQuery = z.output<z.ZodObject<typeof queryFields>>;
export type Query = GivenQuery & {
  query: string;
  /** Give every occurrence on a line, and not just its first. */
  eachOccurrence?: boolean | undefined;
};

export function matchSchema() {
  return z.object({
    path: z.string(),
    line: z.int(),
    column: z.int(),
    endLine: z.int(),
    endColumn: z.int().describe("One past the last character"),
    text: z
      .string()
      .describe("The matching lines, or the node; a long line is cut around the match, and marked with …"),
    leading: z.string().optional().describe("What precedes a node on its first line"),
    trailing: z.string().optional().describe("What follows a node on its last line"),
    scope: z.string().optional().describe("The id of the innermost enclosing symbol"),
    scopeLines: z.array(z.int()).optional().describe("Its first and last line"),
    captures: z.record(z.string(), z.string()).optional(),
    before: z.array(z.string()).optional(),
    after: z.array(z.string()).optional(),
  });
}

export type Match = z.output<ReturnType<typeof matchSchema>>;

export const queryFlags = {
  ...filterFlags,
  query: "-e, --query",
  type: "--mode",
  caseSensitive: "-s, --case-sensitive",
  wordMatch: "-w, --word-match",
  multiline: "-U, --multiline",
} as const;

export const querySwitches = [
  {
    flags: "-i, --ignore-case",
    description: "Ignore case, even if the query has capitals",
    sets: { caseSensitive: false },
  },
  { flags: "-F, --fixed-strings", description: "The same as --mode text", sets: { type: "text" } },
] as const;

export function requireQuery<Input extends GivenQuery>(input: Input): Input & Query {
  if (input.query !== undefined) return { ...input, query: input.query };
  throw new DowseError("bad_input", "query is required", "Give the text or pattern to look for.");
}
