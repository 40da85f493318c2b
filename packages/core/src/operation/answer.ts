import { DowseError } from "@dowse/base";
import { type Encoding, encodingNamed, loadDecoder } from "@dowse/sources";
import type { PageInfo } from "../paging/paginate.ts";
import { resume } from "../paging/resume.ts";
import type { Call } from "../request/call.ts";
import { noteInvalidBytes, pathsShowingReplacements } from "../request/invalid-bytes.ts";
import { type Arguments, parseArguments } from "./arguments.ts";
import type { Operation, Outcome } from "./operation.ts";

export interface Answer {
  operation: Operation;
  /** As the operation saw it: with defaults, and with the stored arguments if a `searchId` was given. */
  input: Arguments;
  output: Outcome & Partial<PageInfo> & Record<string, unknown>;
  /** Those of the output's warnings that make it incomplete. */
  gaps: string[];
  plan: string[];
  /** With a target: the answer from each that was ready. */
  parts?: Answer[];
}

/** About 8,000 tokens of code. */
const TEXT_BUDGET = 28_000;
/** Leaves room for warnings below the 80,000 characters at which clients refuse a reply. */
const JSON_BUDGET = 72_000;

/** Runs an operation in the call's workspace. `share` is its part of the reply. */
export async function answer(
  call: Call,
  operation: Operation,
  normal: Arguments,
  share: number = 1,
): Promise<Answer> {
  const whole = typeof normal.searchId === "string" ? resume(call, normal) : normal;
  const input = parseArguments(operation, whole);
  call.budget = budgetOf(call, input) * share;
  call.encoding = encodingIn(input);
  await loadDecoder(call.encoding);
  const output = await operation.run(input, call);
  if ("encoding" in operation.input.shape) noteInvalidBytes(call, pathsShowingReplacements(output));
  return answerOf(call, operation, input, output);
}

/** Adds to an output all that the call has learnt about it. */
export function answerOf(call: Call, operation: Operation, input: Arguments, output: object): Answer {
  const { complete, warnings, gaps, plan } = call;
  return { operation, input, output: { ...output, complete, warnings }, gaps, plan };
}

export function budgetOf({ options }: Call, { outputFormat }: Arguments): number {
  if (!options.budgeted) return Number.POSITIVE_INFINITY;
  return outputFormat === "json" ? JSON_BUDGET : TEXT_BUDGET;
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
