import { acquireLock, DowseError, type Lock, messageOf } from "@dowse/base";
import type { Request } from "@dowse/core";
import { undoFolder } from "./folders.ts";

export function lockOn(request: Request, projects: readonly string[]): Lock {
  return { folder: undoFolder(request.store, "locks"), paths: projects };
}

/** Runs `work` while no other call, in any process, writes to these projects. */
export async function withLock<Result>(
  request: Request,
  projects: readonly string[],
  work: () => Promise<Result>,
): Promise<Result> {
  let waits = 0;
  const onWait = (): void => request.progress("Waiting for another replacement", ++waits);
  const release = await acquireLock(lockOn(request, projects), request.signal, onWait).catch((error) => {
    throw whyNotLocked(error);
  });
  return work().finally(release);
}

function whyNotLocked(error: unknown): DowseError {
  if (!(error instanceof DowseError)) {
    const hint = "Nothing was written. Make that folder writable, or set DOWSE_DATA_DIR to one that is.";
    return new DowseError("io", `The undo journal cannot be kept: ${messageOf(error)}`, hint, {
      cause: error,
    });
  }
  if (error.code !== "timeout") return error;
  const hint = "Nothing was written. Try again when it has ended.";
  return new DowseError("conflict", "Another replacement is still being written here", hint);
}
