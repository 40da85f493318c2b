// Turns findings into the reply, and holds the whole of it, footer and warnings included, to the budget.

import { counted, DowseError } from "@dowse/base";
import { type Request, Style, tokensOf } from "@dowse/core";
import { extentOf } from "./extent.ts";
import { type Findings, RATED } from "./investigate.ts";
import type { AskInput, AskOutput } from "./operation.ts";
import { isShown, type Packed, pack } from "./pack.ts";
import { byScore, type Candidate } from "./rank/rank.ts";
import { renderAnswer } from "./render.ts";
import { runnersUpOf } from "./runners-up.ts";
import { nearestNames, unmatchedOf } from "./unmatched.ts";
import { isReport } from "./words/wording.ts";

/** With less evidence than this, what matched is chance, and showing it would mislead. */
const NOTHING = 0.1;
const FILES = 10;
/** A passage that scores under this share of the best is filler, even for the footer. */
const WORTH_NAMING = 0.5;
const NEAR_MISSES = 3;
const MAX_UNMATCHED = 8;

export function composeAnswer(
  input: AskInput,
  findings: readonly [Findings, ...Findings[]],
  judge: string | undefined,
  request: Request,
): AskOutput {
  const [{ retrieval }] = findings;
  const lists = findings.map((one) => worthShowing(one, input.limit === undefined ? WORTH_NAMING : 0));
  const { needed, others } = inOrderOfNeed(lists);
  const wanted = [...needed, ...others];
  const unmatched = unmatchedOf(retrieval).slice(0, MAX_UNMATCHED);
  const nearest = unmatched
    .map((keyword) => [keyword.text, nearestNames(keyword, retrieval)] as const)
    .filter(([, names]) => names.length > 0);
  const { oversized, source } = retrieval.set;
  if (wanted.length === 0)
    request.report.skip(
      source,
      [...oversized].map((path) => ({ path, reason: "over the 4 MB limit for a question" })),
    );
  if (wanted.length > 0 && lists[0]?.length === 0)
    request.report.add(
      "interpretation",
      "Nothing was found for the question itself: these passages are for its sub-questions.",
    );
  const searchCaps = capsOf(findings[0], wanted.length > 0);
  // An answer is the best that was found, but "nothing" speaks for every file and word.
  if (wanted.length === 0 && searchCaps.length > 0)
    request.report.add("limit", "The search hit a cap, so the answer may be where it did not look.");
  const budget = request.budget.inTokens;
  const ratings = findings.map(({ rate }, index) => rate(lists[index]?.slice(0, RATED) ?? []));
  const evidence = Math.round(100 * Math.max(...ratings)) / 100;
  const extent = extentOf(findings, evidence, budget, input.limit);
  const offered = others.filter(extent.admits);
  const files = wanted.length > 0 ? likeliestFiles(findings[0], wanted) : [];
  const excess = (output: AskOutput): number => excessOf(output, input, request);

  for (let { tokens } = extent; ; ) {
    const { packed, stoppedBy } = pack(needed, offered, { ...extent, tokens });
    // One long line can be more than the usual room holds.
    if (packed.length === 0 && wanted.length > 0 && input.limit === undefined)
      return composeAnswer({ ...input, limit: 1 }, findings, judge, request);
    if (packed.length === 0 && wanted.length > 0)
      throw new DowseError("bad_input", `No passage fits a budget of ${budget} tokens`, "Raise budget.");
    const covering = lists.map((list) =>
      packed.filter((one) => list.slice(0, RATED).some((candidate) => isShown(candidate, one))),
    );
    const subQuestionsWhere = (test: (passages: Packed[]) => boolean): number[] =>
      covering.flatMap((passages, number) => (number > 0 && test(passages) ? number : []));
    const unanswered = subQuestionsWhere((passages) => passages.length === 0);
    const output: AskOutput = {
      passages: packed.map((one) => {
        const subQuestions = subQuestionsWhere((passages) => passages.includes(one));
        return subQuestions.length > 0 ? { ...one.shown, subQuestions } : one.shown;
      }),
      files: [...files],
      evidence,
      notShown: runnersUpOf(packed, wanted.length > 0 ? wanted : nearMisses(findings[0]), files),
      unmatchedKeywords: unmatched.map(({ text }) => text.slice(0, 80)),
      ...(nearest.length > 0 ? { nearestNames: Object.fromEntries(nearest) } : {}),
      ...(unanswered.length > 0 ? { unanswered } : {}),
      caps: [...(stoppedBy ? [extent.caps[stoppedBy]] : []), ...searchCaps],
      ...(judge ? { judge } : {}),
    };
    while (output.notShown.length > 0 && excess(output) > 0) output.notShown.pop();
    while (input.outputFormat === "json" && output.files.length > 1 && excess(output) > 0) output.files.pop();
    const over = excess(output);
    if (over <= 0) return output;
    if (packed.length === 0)
      throw new DowseError(
        "bad_input",
        `The reply does not fit a budget of ${budget} tokens`,
        "Raise budget.",
      );
    tokens -= Math.max(over, budget / 100);
  }
}

/** Those that score at least this share of the best. */
function worthShowing({ ranked, rate }: Findings, share: number): Candidate[] {
  if (rate(ranked.slice(0, RATED)) < NOTHING) return [];
  const floor = (ranked[0]?.score ?? 0) * share;
  return ranked.filter(({ score }) => score >= floor);
}

function likeliestFiles({ chances, retrieval }: Findings, wanted: readonly Candidate[]): string[] {
  const { unparsed, set } = retrieval;
  const paths = [
    ...[...chances].sort(([, a], [, b]) => b - a).map(([path]) => path),
    ...wanted.map(({ document }) => document.shown),
    ...unparsed.slice(0, FILES).map(({ file }) => set.source.shown(file.path)),
  ];
  return [...new Set(paths)].slice(0, FILES);
}

/** Too doubtful to show, but a place to start if the question only used other words than the code. */
function nearMisses({ ranked, rate }: Findings): Candidate[] {
  return ranked.slice(0, NEAR_MISSES).filter((candidate) => rate([candidate]) >= NOTHING / 3);
}

/** The best for each question, then the rest by score. Scores become shares of their own question's best. */
function inOrderOfNeed(lists: readonly Candidate[][]): {
  needed: Candidate[];
  others: Candidate[];
} {
  const scaled = lists.map((list, number) =>
    list.map((candidate) => ({
      ...candidate,
      score: (candidate.score / (list[0]?.score ?? 1)) * (number === 0 ? 1 : 0.9),
    })),
  );
  return {
    needed: scaled.flatMap((list) => list.slice(0, 1)),
    others: scaled.flatMap((list) => list.slice(1)).sort(byScore),
  };
}

function capsOf({ retrieval }: Findings, isAnswered: boolean): string[] {
  const { cutAt, set, unparsed, documents, context } = retrieval;
  const { wording } = context;
  const caps: string[] = [];
  const advice = isReport(wording) ? "name a folder of tests or docs with path" : "narrow with path";
  if (wording.dropped > 0)
    caps.push(`the last ${counted(wording.dropped, "word")} of the question went unused`);
  if (cutAt !== undefined)
    caps.push(`scanned the likeliest ${cutAt} of ${set.files.length} files (${advice})`);
  else if (isAnswered && unparsed.length > 0)
    caps.push(`ranked the best ${documents.length} of ${documents.length + unparsed.length} matching files`);
  // In a larger set, which of them were tried depends on the index.
  if (isAnswered && set.isSmall && set.oversized.size > 0)
    caps.push(`${counted(set.oversized.size, "file")} over 4 MB not read`);
  return caps;
}

/** By how many tokens the reply, in the form asked for, is too long. */
function excessOf(output: AskOutput, input: AskInput, request: Request): number {
  const { warnings, notices, complete } = request.report;
  const style = new Style("model");
  const reply =
    input.outputFormat === "json"
      ? JSON.stringify({ ...output, complete, warnings, notices })
      : style.finish([renderAnswer(output, input, style), ...warnings].join("\nIncomplete: "));
  return tokensOf(reply) - request.budget.inTokens;
}
