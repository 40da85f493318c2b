import { DowseError, toDowseError } from "@dowse/base";
import {
  type Answer,
  type Arguments,
  answer,
  cancelled,
  Deadline,
  Idleness,
  narrowingHint,
  normalizeArguments,
  type Operation,
  OutsideProject,
  type RequestOptions,
  restoreTarget,
  takesTarget,
} from "@dowse/core";
import { noteInterruptedApply } from "@dowse/edit";
import { BackgroundFill } from "@dowse/indexing";
import pLimit from "p-limit";
import {
  answerWithNoteIfEmpty,
  chosenWorkspace,
  noteOnRoots,
  noteTreeOfWrite,
  withWorktreesInHint,
} from "./root-argument.ts";
import type { Workspace } from "./workspace.ts";
import { isShareable } from "./workspace.ts";

/** Calls that all start at once would share the processor until all their deadlines pass. */
const MAX_RUNNING_CALLS = 16;

const PLACE_ARGUMENTS = ["symbol", "name", "path", "from"];

/** One queue for the process, whichever front end or root a call comes from. */
const queue = pLimit(MAX_RUNNING_CALLS);

/** The one way into an operation. Its deadline starts with its turn. It throws only `DowseError`. */
export async function invoke(
  workspace: Workspace,
  operation: Operation,
  { root, ...given }: Arguments,
  options: RequestOptions = {},
): Promise<Answer> {
  try {
    const chosen = chosenWorkspace(workspace, { root, searchId: given.searchId });
    return await admit(options.signal, () =>
      run(chosen ?? workspace, operation, given, options, chosen !== undefined),
    );
  } catch (thrown) {
    const error = toDowseError(thrown);
    throw error.code === "outside_roots" && !root ? withWorktreesInHint(error, workspace.access) : error;
  }
}

async function run(
  workspace: Workspace,
  operation: Operation,
  given: Arguments,
  options: RequestOptions,
  isRootChosen: boolean,
): Promise<Answer> {
  const { store, access } = workspace;
  const deadline = new Deadline(options.signal, options.timeoutMs, narrowingHint(operation));
  const request = workspace.request(operation.name, deadline.signal, options);
  const idleness = store.open(Idleness);
  idleness.callBegins();
  store.open(BackgroundFill).start((signal) => workspace.request("background", signal));
  try {
    request.signal.throwIfAborted();
    if (!isShareable(operation)) access.needsCaller();
    if (operation.effect === "write" && access.readOnly) {
      throw new DowseError(
        "refused",
        `${operation.name} writes, and dowse is read-only`,
        "Start it without --read-only.",
      );
    }
    if (given.target && !takesTarget(operation)) throw noTarget(operation);
    const normal = normalizeArguments(operation, given, request);
    if (operation.effect === "read") await noteInterruptedApply(request);
    else if (access.confined && !isRootChosen) noteTreeOfWrite(request, normal);
    if (typeof normal.searchId === "string") restoreTarget(store, normal);
    // In the git tools, `target` is a revision.
    if (normal.target === undefined || operation.toolset !== "code") {
      const note = isRootChosen ? undefined : noteOnRoots(workspace, normal);
      try {
        return await (note
          ? answerWithNoteIfEmpty(request, operation, normal, note)
          : answer(request, operation, normal));
      } catch (error) {
        const followed = error instanceof OutsideProject && inTarget(operation, normal, error);
        if (!followed) throw error;
        Object.assign(normal, followed);
      }
    }
    access.needsCaller();
    return operation.targets === "versions"
      ? await (await import("./targets/diff-versions.ts")).answerFromVersions(request, operation, normal)
      : await (await import("./targets/run.ts")).answerFromTargets(request, operation, normal);
  } finally {
    deadline.clear();
    idleness.callEnds();
  }
}

/**
 * The arguments that put the same question to the dependency into which `PATH:LINE#NAME` has led. There are none if the
 * call names a second place, which would be the project's.
 */
function inTarget(
  operation: Operation,
  given: Arguments,
  { id, target }: OutsideProject,
): Arguments | undefined {
  const [key, second] = PLACE_ARGUMENTS.filter((one) => given[one] !== undefined && given[one] !== ".");
  const canMove = takesTarget(operation) && operation.targets !== "versions";
  return canMove && key && !second ? { [key]: id, target } : undefined;
}

/** Unlike other unknown arguments it cannot be ignored: the answer would pass for the target's. */
function noTarget({ name, effect }: Operation): DowseError {
  const hint =
    effect === "write" ? "A target is read-only. Leave it out to change the project." : "Leave it out.";
  return new DowseError("refused", `${name} does not take a target`, hint);
}

/** Runs a call when its turn comes. One that is cancelled while it waits fails at once, and never runs. */
export function admit<Result>(signal: AbortSignal | undefined, call: () => Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(cancelled(signal?.reason));
    signal?.addEventListener("abort", giveUp);
    void queue(async () => {
      signal?.removeEventListener("abort", giveUp);
      await (signal?.aborted ? giveUp() : call().then(resolve, reject));
    });
  });
}
