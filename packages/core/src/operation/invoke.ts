import { DowseError, toDowseError } from "@dowse/engine";
import { noteInterruptedApply } from "../edit/writer/interrupted.ts";
import { BackgroundFill } from "../navigate/background-fill.ts";
import type { PageInfo } from "../paging/paginate.ts";
import { takesTarget } from "../targets/argument.ts";
import { Idleness } from "../workspace/idleness.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Arguments, normalizeArguments, parseArguments } from "./arguments.ts";
import { Call, type CallOptions } from "./call.ts";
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

/** The one way into an operation. It throws only `DowseError`. */
export async function invoke(
  workspace: Workspace,
  operation: Operation,
  given: Arguments,
  options: CallOptions = {},
): Promise<Answer> {
  const call = new Call(workspace, operation.name, options);
  const idleness = workspace.open(Idleness);
  idleness.callBegins();
  workspace.open(BackgroundFill);
  try {
    call.signal.throwIfAborted();
    if (operation.effect === "write" && workspace.options.readOnly) {
      throw new DowseError(
        "refused",
        `${operation.name} writes, and dowse is read-only`,
        "Start it without --read-only.",
      );
    }
    if (given.target && !takesTarget(operation)) throw noTarget(operation);
    const normal = normalizeArguments(operation, given, call);
    if (operation.effect === "read") await noteInterruptedApply(call);
    if (typeof normal.searchId === "string")
      (await import("../paging/resume.ts")).restoreTarget(call, normal);
    // In the git tools, `target` is a revision.
    if (normal.target === undefined || operation.toolset !== "code")
      return await answer(call, operation, normal);
    return operation.targets === "versions"
      ? await (await import("../targets/diff-versions.ts")).answerFromVersions(call, operation, normal)
      : await (await import("../targets/run.ts")).answerFromTargets(call, operation, normal);
  } catch (error) {
    throw toDowseError(error);
  } finally {
    call.end();
    idleness.callEnds();
  }
}

/** Runs an operation in the call's workspace. `share` is its part of the reply. */
export async function answer(
  call: Call,
  operation: Operation,
  normal: Arguments,
  share: number = 1,
): Promise<Answer> {
  const whole =
    typeof normal.searchId === "string" ? (await import("../paging/resume.ts")).resume(call, normal) : normal;
  const input = parseArguments(operation, whole);
  call.budget = budgetOf(call, input) * share;
  return answerOf(call, operation, input, await operation.run(input, call));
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

/** Unlike other unknown arguments it cannot be ignored: the answer would pass for the target's. */
function noTarget({ name, effect }: Operation): DowseError {
  const hint =
    effect === "write" ? "A target is read-only. Leave it out to change the project." : "Leave it out.";
  return new DowseError("refused", `${name} does not take a target`, hint);
}
