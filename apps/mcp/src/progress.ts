import type { Progress } from "@dowse/library";
import type { ServerContext } from "@modelcontextprotocol/server";

export const PROGRESS_INTERVAL_MS = 1_000;
export const REPLY_GAP_MS = 100;

interface ProgressStep {
  message: string;
  progress: number;
  total?: number;
}

/**
 * Paces one call's progress notifications, and keeps them away from its reply. The SDK's clients handle a reply
 * ahead of a notification that came in the same read, and then report an unknown token, at which some hosts drop
 * the connection. So a quick call sends nothing, and a slow one leaves a gap before it replies.
 */
export class ProgressReporter {
  private dueAt = performance.now() + PROGRESS_INTERVAL_MS;
  private unsent: Progress | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isFinished = false;
  private lastSentAt: Promise<number> | undefined;
  // The protocol wants a number that only rises, but each phase of a call counts from zero.
  private earlierPhases = 0;
  private lastValue = 0;

  constructor(
    private readonly send: (step: ProgressStep) => Promise<void>,
    private readonly cancelled: AbortSignal,
  ) {}

  readonly report = (progress: Progress): void => {
    if (this.isFinished) return;
    this.unsent = progress;
    const waitMs = this.dueAt - performance.now();
    // Work that never yields to timers would otherwise report nothing.
    if (waitMs <= 0) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), waitMs);
  };

  /** Ends the reports, and resolves once the reply may follow them. */
  async finish(): Promise<void> {
    this.isFinished = true;
    clearTimeout(this.timer);
    if (!this.lastSentAt) return;
    const waitMs = (await this.lastSentAt) + REPLY_GAP_MS - performance.now();
    if (waitMs > 0) await new Promise((resolve) => setTimeout(resolve, waitMs));
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    // A client forgets the token of a call that it cancels.
    if (!this.unsent || this.cancelled.aborted) return;
    const { message, done, total } = this.unsent;
    this.unsent = undefined;
    this.dueAt = performance.now() + PROGRESS_INTERVAL_MS;
    if (this.earlierPhases + done <= this.lastValue) this.earlierPhases = this.lastValue + 1;
    this.lastValue = this.earlierPhases + done;
    const step = {
      message,
      progress: this.lastValue,
      ...(total ? { total: this.earlierPhases + total } : {}),
    };
    this.lastSentAt = this.send(step)
      .catch(() => {})
      .then(() => performance.now());
  }
}

export function progressReporter({ mcpReq }: ServerContext): ProgressReporter | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  return new ProgressReporter(
    (step) => mcpReq.notify({ method: "notifications/progress", params: { progressToken, ...step } }),
    mcpReq.signal,
  );
}
