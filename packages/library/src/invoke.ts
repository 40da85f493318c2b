import { DowseError, toDowseError } from "@dowse/base";
import {
  type Answer,
  type Arguments,
  answer,
  Call,
  type CallOptions,
  Idleness,
  normalizeArguments,
  type Operation,
  restoreTarget,
  takesTarget,
  type Workspace,
} from "@dowse/core";
import { noteInterruptedApply } from "@dowse/edit";
import { BackgroundFill } from "@dowse/indexing";
import { SEARCH_MODES } from "./search-modes.ts";

/** The one way into an operation. It throws only `DowseError`. */
export async function invoke(
  workspace: Workspace,
  operation: Operation,
  given: Arguments,
  options: CallOptions = {},
): Promise<Answer> {
  const call = new Call(workspace, operation.name, { ...options, searchModes: SEARCH_MODES });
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
    if (typeof normal.searchId === "string") restoreTarget(call, normal);
    // In the git tools, `target` is a revision.
    if (normal.target === undefined || operation.toolset !== "code")
      return await answer(call, operation, normal);
    return operation.targets === "versions"
      ? await (await import("./targets/diff-versions.ts")).answerFromVersions(call, operation, normal)
      : await (await import("./targets/run.ts")).answerFromTargets(call, operation, normal);
  } catch (error) {
    throw toDowseError(error);
  } finally {
    call.end();
    idleness.callEnds();
  }
}

/** Unlike other unknown arguments it cannot be ignored: the answer would pass for the target's. */
function noTarget({ name, effect }: Operation): DowseError {
  const hint =
    effect === "write" ? "A target is read-only. Leave it out to change the project." : "Leave it out.";
  return new DowseError("refused", `${name} does not take a target`, hint);
}
