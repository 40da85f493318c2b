import { DowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import type { Checkout } from "@dowse/core/git";

class Turns {
  last: Promise<unknown> = Promise.resolve();

  /** Lets a merge that was interrupted finish backing out. */
  async close(): Promise<void> {
    await this.last;
  }
}

/** Runs writes one at a time, in the order asked: clients send calls in parallel, and each checks before it changes. */
export function inTurn<Result>(
  request: Request,
  repoPath: string | undefined,
  work: (checkout: Checkout) => Promise<Result>,
): Promise<Result> {
  const turns = request.store.open(Turns);
  const result = turns.last.then(async () =>
    work(await (await import("@dowse/core/git")).openRepoPath(request, repoPath)),
  );
  turns.last = result.catch(() => {});
  return result.catch((error: unknown) => {
    if (!(error instanceof DowseError && error.code === "timeout")) throw error;
    const hint =
      "A hook may be slow. git_status and git_log show how far it got; git at a terminal has no time limit.";
    throw new DowseError("timeout", error.message, hint);
  });
}
