import { dirname, join } from "node:path";
import { acquireLock, DowseError, type Lock, listed, messageOf, repositoryAround, wayTo } from "@dowse/base";
import type { Request, Store } from "@dowse/core";

const FILES_NAMED = 10;

/** The projects that a call belongs to: that of its root, and those of any `paths` that lie elsewhere. */
export function projectsOf(request: Request, paths: readonly (string | undefined)[] = [undefined]): string[] {
  const roots = paths.map((path) => request.access.locate(path).source.root);
  return [...new Set([request.access.base, ...roots].map(projectOf))];
}

export function shownPath(request: Request, absolute: string): string {
  return wayTo(request.access.base, absolute);
}

export function listPaths(request: Request, files: readonly { path: string }[]): string {
  return listed(
    files.map(({ path }) => shownPath(request, path)),
    FILES_NAMED,
  );
}

/** The repository that holds a folder, so that `undo` works from anywhere in it; or else the folder. */
function projectOf(folder: string): string {
  const top = repositoryAround(folder);
  return top && top !== dirname(top) ? top : folder;
}

/**
 * Where an apply's journal lies says how far it got, and each move is one rename:
 * `draft` while it is written, `pending` while files may be changing, and `done` once they all have.
 * `rescued` holds what recovery overwrote, and the originals that it could not put back.
 */
export type Stage = "draft" | "pending" | "done" | "rescued";

export function undoFolder({ host }: Store, name: Stage | "locks"): string {
  return join(host.dataDir, "undo", name);
}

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
