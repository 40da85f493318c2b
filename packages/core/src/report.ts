import { counted, groupBy, hasCode } from "@dowse/base";
import type { Skipped } from "@dowse/engine";
import type { Source } from "@dowse/sources";

/** Each of these says that work was left undone, and makes an answer incomplete. */
export const GAP_CODES = {
  skipped: "A file that should have been read was not",
  deadline: "Time ran out",
  limit: "The work stopped at one of dowse's limits",
  truncated: "Text that was asked for is cut",
  pending: "A target is still being fetched",
  unavailable: "A target, a server or the index could not be used",
  unsupported: "No engine here can do this for a file's language",
  shallow_clone: "The clone lacks older history",
  bad_item: "One of several places that were asked for could not be read",
  bad_path: "One of several paths is missing or cannot be opened",
} as const;

/** Each of these is worth knowing about an answer that is still whole. */
export const NOTE_CODES = {
  hint: "What to try next, or why nothing may have been found",
  interpretation: "How an ambiguous request was understood",
  ignored_argument: "An argument of this call is unknown, or was overridden",
  no_effect: "An argument does not apply to this kind of query",
  left_out: "Files that lie outside the request's scope may be of interest",
  shortened: "Detail was dropped so that the reply fits",
  stale: "What is shown has changed since it was stored",
  fallback: "A lesser engine or method gave the answer",
  engine: "Which language server had a part in the answer",
  encoding: "A file is not in the encoding that it was read in",
  repository: "The state of the git repository bears on the answer",
  target: "How a target was chosen or prepared",
  not_changed: "What a write left as it was",
  interrupted_write: "An earlier write did not finish",
  storage: "A cache or a journal could not be kept",
} as const;

export type NoticeCode = keyof typeof GAP_CODES | keyof typeof NOTE_CODES;

export interface Notice {
  code: NoticeCode;
  message: string;
  /** As results show it. */
  path?: string;
  /** Why that file was skipped. */
  reason?: string;
}

const SKIPPED_NAMED = 10;

export function isGap({ code }: Notice): boolean {
  return Object.hasOwn(GAP_CODES, code);
}

/** The gaps as lines of text. Files that were skipped for the same reason share one. */
export function gapLines(notices: readonly Notice[]): string[] {
  const groups = groupBy(notices.filter(isGap), (notice) => notice.reason ?? notice);
  return Array.from(groups.values(), (group) => {
    const { message, reason } = group[0] as Notice;
    return group.length > 1
      ? skippedMessage(group.map(({ path }) => path).join(", "), reason as string)
      : message;
  });
}

function skippedMessage(paths: string, reason: string): string {
  return `Skipped ${paths}: ${reason}.`;
}

/**
 * All that a request has to say about its answer. Nothing can be taken out, and `complete` follows from the codes, so
 * no operation can claim more than it did. Work whose gaps should not count runs in an `aside`, with its own report.
 */
export class Report {
  private readonly byTopic = new Map<string, Notice>();
  /** Apart from the rest, since there may be thousands. */
  private readonly skippedByPath = new Map<string, Notice>();
  private readonly steps: string[] = [];
  private stepStart = performance.now();

  constructor(readonly recordsPlan: boolean = false) {}

  get complete(): boolean {
    return this.skippedByPath.size === 0 && ![...this.byTopic.values()].some(isGap);
  }

  get timedOut(): boolean {
    return [...this.byTopic.values()].some(({ code }) => code === "deadline");
  }

  /** As a reply gives them: the first few skipped files by name, and a count of the others. */
  get notices(): Notice[] {
    const named = [...this.skippedByPath.values()].slice(0, SKIPPED_NAMED);
    const rest = this.skippedByPath.size - named.length;
    const others: Notice[] =
      rest > 0 ? [{ code: "skipped", message: `Skipped ${counted(rest, "more file")}.` }] : [];
    return [...this.byTopic.values(), ...named, ...others];
  }

  get warnings(): string[] {
    return this.notices.map(({ message }) => message);
  }

  /** The steps taken, for `--explain`. */
  get plan(): readonly string[] {
    return this.steps;
  }

  /** A later message on the same `topic` restates the earlier one, and takes its place. */
  add(
    code: NoticeCode,
    message: string,
    {
      path,
      reason,
      topic = message,
    }: { path?: string | undefined; reason?: string | undefined; topic?: string } = {},
  ): void {
    if (code === "skipped" && path !== undefined)
      this.skippedByPath.set(path, { code, message, path, ...(reason && { reason }) });
    else this.byTopic.set(`${code} ${topic}`, { code, message, ...(path !== undefined && { path }) });
  }

  /** Takes over another report's plan, and its notices: all of them, or those that `matters` picks. */
  include(other: Report | readonly Notice[], matters: (notice: Notice) => boolean = () => true): void {
    const notices =
      other instanceof Report ? [...other.byTopic.values(), ...other.skippedByPath.values()] : other;
    for (const { code, message, ...about } of notices.filter(matters)) this.add(code, message, about);
    if (other instanceof Report) this.steps.push(...other.steps);
  }

  skip(source: Source, files: readonly Skipped[]): void {
    for (const { path, reason } of files) this.skipFile(source.shown(path), reason);
  }

  skipFile(shownPath: string, reason: string): void {
    this.add("skipped", skippedMessage(shownPath, reason), { path: shownPath, reason });
  }

  /** Whether this file was skipped or, with none named, whether any was. */
  hasSkipped(shownPath?: string): boolean {
    return shownPath === undefined ? this.skippedByPath.size > 0 : this.skippedByPath.has(shownPath);
  }

  /** Runs work that gathers results as it goes. If the deadline ends it, the answer is partial rather than failed. */
  async untilDeadline(work: () => Promise<void>): Promise<"finished" | "timed out"> {
    try {
      await work();
      return "finished";
    } catch (error) {
      if (!hasCode(error, "timeout")) throw error;
      this.add("deadline", `${error.message}, so this is only what was found by then. ${error.hint}`, {
        topic: "call",
      });
      return "timed out";
    }
  }

  /** Records a step of the plan, with the time since the last one. */
  explain(step: string): void {
    if (!this.recordsPlan) return;
    const now = performance.now();
    this.steps.push(`${step} [${(now - this.stepStart).toFixed(1)} ms]`);
    this.stepStart = now;
  }
}
