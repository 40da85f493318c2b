import { Deadline, Idleness, type Request, type Store } from "@dowse/core";

const FIRST_PASS_AFTER_MS = 1_000;
const BETWEEN_PASSES_MS = 30_000;

/** In a long-lived store, parses what no query has needed yet, and what has changed, while none is running. */
export class BackgroundFill {
  static readonly isShared = true;
  private isStarted = false;

  constructor(private readonly store: Store) {}

  /** `requestUntil` makes the request that one pass runs in. Only the first call has an effect. */
  start(requestUntil: (signal: AbortSignal) => Request): void {
    if (this.isStarted || !this.store.longLived || !this.store.indexing) return;
    this.isStarted = true;
    // It ends when the store closes. Whatever else stops it, queries parse what they need and report it.
    this.run(requestUntil).catch(() => {});
  }

  private async run(requestUntil: (signal: AbortSignal) => Request): Promise<void> {
    const idleness = this.store.open(Idleness);
    await idleness.rest(FIRST_PASS_AFTER_MS);
    for (let callsSeen = -1; ; await idleness.rest(BETWEEN_PASSES_MS)) {
      // A server that nobody asks has nobody to get ready for.
      if (idleness.calls === callsSeen) continue;
      await idleness.yieldToQueries();
      callsSeen = idleness.calls;
      const { fillInBackground } = await import("./fill.ts");
      const deadline = new Deadline(idleness.signal, undefined);
      await fillInBackground(requestUntil(deadline.signal), idleness).finally(() => deadline.clear());
    }
  }
}
