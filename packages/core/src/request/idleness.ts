import { setTimeout as sleep } from "node:timers/promises";

/** Calls come in bursts, and the next is likely while one has only just ended. */
const QUIET_MS = 250;
const SLICE_MS = 2;

/** Tells background work when no call is waiting for the processor. Nothing here keeps a process alive. */
export class Idleness {
  static readonly isShared = true;
  private readonly closing = new AbortController();
  /** Aborts when the store closes. */
  readonly signal: AbortSignal = this.closing.signal;
  /** How many calls have ended. */
  calls = 0;
  private running = 0;
  private lastEnd = 0;
  private sliceEnd = 0;

  callBegins(): void {
    this.running++;
  }

  callEnds(): void {
    this.running--;
    this.calls++;
    this.lastEnd = performance.now();
  }

  /** Like a `pacer`, but it also waits out every call. */
  readonly yieldToQueries = (): Promise<void> | undefined =>
    this.running === 0 && performance.now() < this.sliceEnd ? undefined : this.untilQuiet();

  rest(ms: number): Promise<void> {
    return sleep(ms, undefined, { ref: false, signal: this.signal });
  }

  close(): void {
    this.closing.abort();
  }

  /** Resolves when no call is running, and none has only just ended. */
  async untilQuiet(): Promise<void> {
    await this.rest(0);
    while (this.running > 0 || performance.now() < this.lastEnd + QUIET_MS) await this.rest(QUIET_MS);
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}
