import { cancelled } from "@dowse/core";
import pLimit from "p-limit";

/** Calls that all start at once would share the processor until all their deadlines pass. */
const MAX_RUNNING_CALLS = 16;

/** One queue for the process, whichever front end or root a call comes from. */
const queue = pLimit(MAX_RUNNING_CALLS);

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
