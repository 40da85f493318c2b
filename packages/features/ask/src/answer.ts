// Turns findings into the reply, and holds the whole of it, footer and warnings included, to the budget.

import { counted, DowseError } from "@dowse/base";
import { type Request, Style, tokensOf } from "@dowse/core";
import { localIdsOf } from "@dowse/symbols";
import { type Findings, RATED } from "./investigate.ts";
import type { AskInput, AskOutput, Omission } from "./operation.ts";
import { DEFAULT_LIMIT, type Packed, pack } from "./pack.ts";
import { NOTHING } from "./rank/evidence.ts";
import { type LineRange, shareALine } from "./rank/passages.ts";
import { byScore, type Candidate } from "./rank/rank.ts";
import { renderAnswer } from "./render.ts";
import { nearestNames, unmatchedOf } from "./unmatched.ts";

const RUNNERS_UP = 5;
const GAPS = 6;
const SYMBOLS = 3;

/** A passage that scores under this share of the best is filler. */
const WORTH_SHOWING = 0.5;
/** The footer may always take this share of the budget, and more if the passages leave it. */
const FOOTER_SHARE = 0.04;
const NEAR_MISSES = 3;
const MAX_UNMATCHED = 8;

export function composeAnswer(
  input: AskInput,
  findings: readonly [Findings, ...Findings[]],
  judge: string | undefined,
  request: Request,
): AskOutput {
  const [{ retrieval }] = findings;
  const lists = findings.map(worthShowing);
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
  const limit = input.limit ?? DEFAULT_LIMIT;
  const budget = request.budget.inTokens;
  const excess = (output: AskOutput): number => excessOf(output, input, request);

  for (let tokens = budget * (1 - FOOTER_SHARE) - 40; ; ) {
    const { packed, stoppedBy } = pack(needed, others, { tokens, limit });
    if (packed.length === 0 && wanted.length > 0)
      throw new DowseError("bad_input", `No passage fits a budget of ${budget} tokens`, "Raise budget.");
    const covering = lists.map((list) =>
      packed.filter((one) => list.slice(0, RATED).some((candidate) => isShown(candidate, one))),
    );
    const ratings = findings.map(({ rate }, index) =>
      rate((lists[index] ?? []).filter((candidate) => packed.some((one) => isShown(candidate, one)))),
    );
    const unanswered = covering.flatMap((passages, number) =>
      number > 0 && passages.length === 0 ? number : [],
    );
    const output: AskOutput = {
      passages: packed.map((one) => {
        const subQuestions = covering.flatMap((passages, number) =>
          number > 0 && passages.includes(one) ? number : [],
        );
        return subQuestions.length > 0 ? { ...one.shown, subQuestions } : one.shown;
      }),
      evidence: Math.round((100 * ratings.reduce((sum, rating) => sum + rating, 0)) / ratings.length) / 100,
      notShown: omissionsOf(packed, wanted.length > 0 ? wanted : nearMisses(findings[0])),
      unmatchedKeywords: unmatched.map(({ text }) => text.slice(0, 80)),
      ...(nearest.length > 0 ? { nearestNames: Object.fromEntries(nearest) } : {}),
      ...(unanswered.length > 0 ? { unanswered } : {}),
      caps: [
        ...(stoppedBy ? [stoppedBy === "limit" ? `limit ${limit}` : `budget ${budget}`] : []),
        ...searchCaps,
      ],
      ...(judge ? { judge } : {}),
    };
    while (output.notShown.length > 0 && excess(output) > 0) output.notShown.pop();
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

function worthShowing({ ranked, rate }: Findings): Candidate[] {
  if (rate(ranked.slice(0, RATED)) < NOTHING) return [];
  const floor = (ranked[0]?.score ?? 0) * WORTH_SHOWING;
  return ranked.filter(({ score }) => score >= floor);
}

/** Too doubtful to show, but a place to start if the question only used other words than the code. */
function nearMisses({ ranked, rate }: Findings): Candidate[] {
  return ranked.slice(0, NEAR_MISSES).filter((candidate) => rate([candidate]) >= NOTHING / 3);
}

/** The best for each question, then the rest by score. Scores become shares of their own question's best. */
function inOrderOfNeed(lists: readonly Candidate[][]): { needed: Candidate[]; others: Candidate[] } {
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

function isShown({ document, passage }: Candidate, { shown }: Packed): boolean {
  return shown.path === document.shown && shareALine(shown, passage);
}

function capsOf({ retrieval }: Findings, isAnswered: boolean): string[] {
  const { cutAt, set, unparsed, documents, wording } = retrieval;
  const caps: string[] = [];
  if (wording.dropped > 0)
    caps.push(`the last ${counted(wording.dropped, "word")} of the question went unused`);
  if (cutAt !== undefined)
    caps.push(`scanned the likeliest ${cutAt} of ${set.files.length} files (narrow with path)`);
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

// Where to go next: what the answer left out. Pure.

/** The most useful first. `ranked` is best first. */
function omissionsOf(packed: readonly Packed[], ranked: readonly Candidate[]): Omission[] {
  const shownIn = (path: string): LineRange[] =>
    packed.flatMap(({ shown }) => (shown.path === path ? shown : []));
  const omissions = new Map<string, Omission>();
  const room = { "rest of file": GAPS, "runner-up": RUNNERS_UP };
  // What does not match the question comes last, but is still worth naming for the best file.
  const [best] = packed;
  const rest =
    best?.candidate.document.passages.map((passage) => ({ document: best.candidate.document, passage })) ??
    [];

  for (const { document, passage } of [...ranked.slice(0, 60), ...rest]) {
    const path = document.shown;
    const spans = shownIn(path);
    if (spans.some((span) => shareALine(span, passage))) continue;
    const name = passage.declares ? localIdsOf(document.facts.symbols)[passage.symbol as number] : undefined;
    const reason = spans.length > 0 ? "rest of file" : "runner-up";
    if (reason === "rest of file" && name === undefined) continue;
    const { line, endLine } = spans.length > 0 ? gapAround(passage, spans, document.lines.length) : passage;
    const key = spans.length > 0 ? `${line}:${path}` : path;
    if (!omissions.has(key) && room[reason]-- > 0)
      omissions.set(key, { path, line, endLine, symbols: [], reason });
    const omission = omissions.get(key);
    if (
      name &&
      omission?.line === line &&
      omission.symbols.length < SYMBOLS &&
      !omission.symbols.includes(name)
    )
      omission.symbols.push(name);
  }
  return [...omissions.values()];
}

function gapAround(passage: LineRange, shown: readonly LineRange[], lineCount: number): LineRange {
  return {
    line: Math.max(0, ...shown.map(({ endLine }) => endLine).filter((end) => end < passage.line)) + 1,
    endLine:
      Math.min(lineCount + 1, ...shown.map(({ line }) => line).filter((start) => start > passage.endLine)) -
      1,
  };
}
