import { DowseError, hasCode } from "@dowse/base";
import { type Encoding, encodingNamed, loadDecoder, MissingPath } from "@dowse/sources";
import { Budget } from "../budget.ts";
import type { PageInfo } from "../paging/paginate.ts";
import { gapLines, type Report } from "../report.ts";
import { noteInvalidBytes, pathsShowingReplacements } from "../request/invalid-bytes.ts";
import type { Request } from "../request/request.ts";
import { type Arguments, parseArguments } from "./arguments.ts";
import type { Operation, Outcome } from "./operation.ts";
import { resume } from "./resume.ts";

export interface Answer {
  operation: Operation;
  /** As the operation saw it: with defaults, and with the stored arguments if a `searchId` was given. */
  input: Arguments;
  output: Outcome & Partial<PageInfo> & Record<string, unknown>;
  plan: readonly string[];
  /** With a target: the answer from each that was ready. */
  parts?: Answer[];
}

/** Runs an operation on the request's files. `share` is its part of the reply. */
export async function answer(
  request: Request,
  operation: Operation,
  normal: Arguments,
  share: number = 1,
): Promise<Answer> {
  const { snapshot, whole } =
    typeof normal.searchId === "string" ? resume(request, normal) : { whole: normal };
  const input = parseArguments(operation, whole);
  if (operation.effect === "read" && input.paths) input.paths = usablePaths(request, input.paths as string[]);
  const encoding = encodingIn(input);
  await loadDecoder(encoding);
  const ready = { ...request, snapshot, encoding, budget: budgetOf(request, input).share(share) };
  const output = await operation.run(input, ready).catch(async (error: unknown) => {
    if (error instanceof MissingPath)
      throw await (await import("../planner/likely-paths.ts")).withLikelyPaths(ready, error);
    throw withGaps(error, request.report);
  });
  // Side work, such as finding scopes, stops at the deadline without a word.
  if (operation.effect === "read" && !request.report.timedOut)
    await request.report.untilDeadline(async () => request.signal.throwIfAborted());
  if ("encoding" in operation.input.shape) noteInvalidBytes(ready, pathsShowingReplacements(output));
  return answerOf(request.report, operation, input, output);
}

/** The only place where an output gains `complete`, which therefore always follows from the report. */
export function answerOf(
  { complete, warnings, notices, plan }: Report,
  operation: Operation,
  input: Arguments,
  output: object,
): Answer {
  return { operation, input, output: { ...output, complete, warnings, notices }, plan };
}

export function budgetOf({ options }: Request, { outputFormat, budget }: Arguments): Budget {
  const tokens = typeof budget === "number" ? budget : undefined;
  return Budget.of({ forModel: options.budgeted ?? false, json: outputFormat === "json", tokens });
}

/** One missing path must not cost the others their answer. A path that is forbidden still fails the call. */
function usablePaths({ access, report }: Request, paths: readonly string[]): string[] {
  const problems: DowseError[] = [];
  const usable = paths.filter((path) => {
    try {
      return access.locate(path);
    } catch (error) {
      if (!hasCode(error, "bad_path")) throw error;
      problems.push(error);
      return false;
    }
  });
  if (usable.length === 0) throw problems[0];
  for (const { message } of problems) report.add("bad_path", `${message}.`);
  return usable;
}

/** That something does not exist is an answer too, and holds only for what was looked at. */
function withGaps(error: unknown, report: Report): unknown {
  if (!hasCode(error, "not_found") || report.complete) return error;
  const gaps = gapLines(report.notices).map((line) => `Incomplete: ${line}`);
  return new DowseError(
    report.timedOut ? "timeout" : error.code,
    error.message,
    [...gaps, error.hint].join("\n"),
  );
}

function encodingIn({ encoding: label }: Arguments): Encoding | undefined {
  if (typeof label !== "string") return undefined;
  const encoding = encodingNamed(label);
  if (encoding) return encoding;
  throw new DowseError(
    "bad_input",
    `There is no encoding called ${label.slice(0, 60)}`,
    "Use a WHATWG label, such as windows-1252 (or latin1), windows-1251, shift_jis, gbk, big5, euc-kr or utf-16le.",
  );
}
