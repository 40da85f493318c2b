import { boundedText, defineOperation, encoding, list, textOrJson } from "@dowse/core";
import * as z from "zod";
import { renderAnswer } from "./render.ts";

const input = z.object({
  question: boundedText(200_000),
  keywords: list.describe("Likely identifiers"),
  subQuestions: z.array(z.string()).max(3).optional(),
  lookFirst: z.array(z.string()).max(8).optional().describe("Paths"),
  path: z.string().optional(),
  budget: z.int().min(100).max(16_000).default(4_000).describe("Tokens"),
  limit: z.int().min(1).max(1000).optional(),
  encoding,
  outputFormat: textOrJson,
});

function output() {
  const passage = z.object({
    path: z.string(),
    line: z.int(),
    endLine: z.int(),
    score: z.number().describe("Comparable within one answer"),
    scope: z.string().optional().describe("The id of the symbol that it declares or lies in"),
    scopeLines: z
      .array(z.int())
      .optional()
      .describe("That symbol's first and last line, if only part of it is shown"),
    signature: z
      .object({ line: z.int(), text: z.string() })
      .optional()
      .describe("That symbol's signature, if it lies outside the lines shown"),
    text: z.string().describe("Verbatim, except that a very long line is cut and marked with …"),
    lead: z.string().optional().describe("How a better passage leads to this one"),
    subQuestions: z.array(z.int()).optional().describe("Those that it answers, from 1"),
  });
  const runnerUp = z.object({
    path: z.string(),
    line: z.int(),
    endLine: z.int(),
    symbols: z.array(z.string()).describe("The symbol that it declares or lies in, if there is one"),
    isPart: z.boolean().optional().describe("That symbol has more lines than these"),
    reason: z.enum(["rest of file", "runner-up"]),
  });
  return z.object({
    passages: z.array(passage),
    files: z.array(z.string()).describe("The ten likeliest to hold the answer, best first"),
    evidence: z
      .number()
      .describe(
        "The chance that the right file is among the best three passages. The answer may also lie elsewhere",
      ),
    notShown: z.array(runnerUp),
    unmatchedKeywords: z.array(z.string()),
    nearestNames: z.record(z.string(), z.array(z.string())).optional().describe("By unmatched keyword"),
    unanswered: z.array(z.int()).optional().describe("The sub-questions with no passage, from 1"),
    caps: z.array(z.string()).describe("Each limit that kept something out"),
    judge: z.string().optional().describe("The model that re-scored the answer"),
  });
}

export type AskInput = z.output<typeof input>;
export type AskOutput = z.output<ReturnType<typeof output>>;
export type ShownPassage = AskOutput["passages"][number];
export type RunnerUp = AskOutput["notShown"][number];

export const ask = defineOperation({
  name: "ask",
  toolset: "code",
  description:
    "Find the code that a question or a whole bug report is about, and quote the best passages. Use it when you do not know the names to search for.",
  effect: "read",
  input,
  output,
  help: {
    question: "What you want to know, in plain words, or a whole bug report. - reads standard input",
    keywords: "An identifier that the answer probably holds",
    subQuestions: "A part of the question that needs its own answer",
    lookFirst: "A path that probably holds the answer",
    limit: "Show this many passages, rather than stop where their scores fall off",
  },
  cli: [
    {
      name: "ask",
      positionals: ["question", "path"],
      dashIsStdin: "question",
      flags: { keywords: "-k, --keywords", subQuestions: "--sub", lookFirst: "--in", budget: "-b, --budget" },
    },
  ],
  examples: [
    { question: "how is the price of an item looked up?" },
    { question: "when does a cached response expire?", keywords: ["ttl", "maxAge"], budget: 2000 },
  ],
  run: async (given, request) =>
    (await import("./ask.ts")).runAsk(given, request, (await import("./judge/index.ts")).findJudge),
  render: renderAnswer,
  found: ({ passages }) => passages.length > 0,
});
