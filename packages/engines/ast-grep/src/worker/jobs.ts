import { facts, mentions } from "../facts/job.ts";
import { loadedGrammars } from "../native.ts";
import type { rewriteFile } from "../rewrite/job.ts";
import { syntaxFaults } from "../syntax/job.ts";
import { matchFile, objectionTo } from "./match.ts";
import { syntaxNodes } from "./syntax-nodes.ts";

/**
 * All that a parser process can do; `Parsers` runs these by name, with their types. A job takes one item and
 * what the items of its request share, and both of those and its result must survive `structuredClone`.
 * Throwing a `DowseError` fails the request. Throwing anything else skips the item, with the message as the reason.
 * A job on a file's text reads `({ language, text }: File) => work(parse(language, text))`.
 */
export const jobs = {
  facts,
  grammars: loadedGrammars,
  syntaxNodes,
  objectionTo,
  matchFile,
  // Loaded when needed, since a first answer waits for this process to start.
  rewriteFile: async (...given: Parameters<typeof rewriteFile>) =>
    (await import("../rewrite/job.ts")).rewriteFile(...given),
  syntaxFaults,
  mentions,
};

export type Jobs = typeof jobs;
