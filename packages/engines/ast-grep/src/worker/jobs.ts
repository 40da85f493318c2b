import { facts, mentions } from "../facts/job.ts";
import { loadedGrammars } from "../native.ts";
import { rewriteFile } from "../rewrite/job.ts";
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
  rewriteFile,
  syntaxFaults,
  mentions,
};

export type Jobs = typeof jobs;
