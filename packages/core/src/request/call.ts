import { setMaxListeners } from "node:events";
import { DowseError } from "@dowse/base";
import type { Skipped } from "@dowse/engine";
import type { Encoding, Place, Source } from "@dowse/sources";
import { counted } from "../operation/style.ts";
import type { Snapshot } from "../paging/store.ts";
import type { Query } from "./query-fields.ts";
import type { SearchModes, Strategy } from "./search-mode.ts";
import type { Workspace } from "./workspace.ts";

export interface Progress {
  message: string;
  done: number;
  total?: number | undefined;
}

/** "all" takes this change and every later one; "quit" declines them, and keeps those taken so far. */
export type Verdict = "yes" | "no" | "all" | "quit";

export type Confirm = (change: { diff: string; number: number; total: number }) => Promise<Verdict>;

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** After this long, work stops and what was found so far is the answer. */
  timeoutMs?: number | undefined;
  /** The reply goes to a model, so it must fit a token budget. */
  budgeted?: boolean | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Return every result of a paged operation. With a function, hand them to it as found instead, as plain lines. */
  all?: boolean | ((lines: string) => Promise<void>) | undefined;
  /** Asked about each change before any is written. */
  confirm?: Confirm | undefined;
  /** Record the plan in `Call.plan`. */
  explain?: boolean | undefined;
  searchModes?: SearchModes | undefined;
}

/** What later pages of the same results must say again. */
export interface Caveats {
  notes: string[];
  gaps: string[];
}

const SKIPPED_NAMED = 10;

/** One request: its limits, and everything that makes its answer less than whole. */
export class Call {
  /** Aborts with a `DowseError` whose code is `cancelled` or `timeout`. */
  readonly signal: AbortSignal;
  /** The steps taken, for `--explain`. */
  readonly plan: string[] = [];
  /** Files, as shown, that should have been looked at, with the reason each was not. */
  readonly skipped = new Map<string, string>();
  /** How many characters the reply may take, whatever its format. */
  budget: number = Number.POSITIVE_INFINITY;
  /** That of files with no byte-order mark, if the caller named one. */
  encoding: Encoding | undefined;
  /** The stored results that `searchId` named. */
  snapshot: Snapshot | undefined;
  /** Work that one part of this call did and another can reuse, by a key of its own choosing. */
  memo = new Map<string, unknown>();
  private readonly notes = new Map<string, string>();
  private readonly shortfalls = new Set<string>();
  /** Warnings about this request rather than its results. */
  private readonly passing = new Set<string>();
  private readonly controller = new AbortController();
  private readonly timer: NodeJS.Timeout | undefined;
  private stepStart = performance.now();

  constructor(
    readonly workspace: Workspace,
    readonly operation: string,
    readonly options: CallOptions = {},
  ) {
    const { signal, timeoutMs } = options;
    this.signal = this.controller.signal;
    // Any number of engines and parsers may wait on it at once.
    setMaxListeners(0, this.signal);
    if (signal?.aborted) this.cancel();
    signal?.addEventListener("abort", this.cancel);
    if (timeoutMs === undefined) return;
    this.timer = setTimeout(() => {
      const hint = "Narrow it with path or filePattern.";
      this.controller.abort(
        new DowseError("timeout", `The call ran out of time after ${timeoutMs / 1000} s`, hint),
      );
    }, timeoutMs);
  }

  get complete(): boolean {
    return this.shortfalls.size === 0 && this.skipped.size === 0;
  }

  get warnings(): string[] {
    return [...new Set([...this.notes.values(), ...this.gaps])];
  }

  /** The warnings that make the answer incomplete. */
  get gaps(): string[] {
    const named = [...this.skipped]
      .slice(0, SKIPPED_NAMED)
      .map(([path, reason]) => `Skipped ${path}: ${reason}.`);
    const rest = this.skipped.size - named.length;
    const others = rest > 0 ? [`Skipped ${counted(rest, "more file")}.`] : [];
    return [...new Set([...this.shortfalls, ...named, ...others])];
  }

  get caveats(): Caveats {
    const { gaps } = this;
    const lasting = this.warnings.filter((warning) => !this.passing.has(warning));
    return {
      notes: lasting.filter((warning) => !gaps.includes(warning)),
      gaps: lasting.filter((warning) => gaps.includes(warning)),
    };
  }

  /** The only way from a path that the caller wrote to a file, so that no operation can forget the guards. */
  locate(path?: string): Place {
    return this.workspace.roots.locate(path);
  }

  startSearch(query: Query): Promise<Strategy> {
    const start = this.options.searchModes?.[query.type];
    if (!start) throw new Error(`No search mode is registered for ${query.type}`);
    return start(query, this);
  }

  /** Something the caller should know, about an answer that is still whole. It replaces one on the same `topic`. */
  warn(message: string, topic: string = message): void {
    this.notes.set(topic, message);
  }

  /** A warning about how this request was made, which a later page does not repeat. */
  warnOfRequest(message: string): void {
    this.passing.add(message);
    this.warn(message);
  }

  /** Some work was not done. */
  fallShort(message: string): void {
    this.shortfalls.add(message);
    this.warn(message);
  }

  skip(source: Source, files: readonly Skipped[]): void {
    for (const { path, reason } of files) this.skipped.set(source.shown(path), reason);
  }

  /** Runs work that gathers results as it goes. If the deadline ends it, the answer is partial rather than failed. */
  async untilDeadline(work: () => Promise<void>): Promise<"finished" | "timed out"> {
    try {
      await work();
      return "finished";
    } catch (error) {
      if (!(error instanceof DowseError && error.code === "timeout")) throw error;
      const message = `${error.message}, so this is only what was found by then. ${error.hint}`;
      // It says nothing about a later page, which carries on from here.
      this.passing.add(message);
      this.fallShort(message);
      return "timed out";
    }
  }

  progress(message: string, done: number, total?: number): void {
    this.options.onProgress?.({ message, done, total });
  }

  /** Records a step of the plan, with the time since the last one. */
  explain(step: string): void {
    if (!this.options.explain) return;
    const now = performance.now();
    this.plan.push(`${step} [${(now - this.stepStart).toFixed(1)} ms]`);
    this.stepStart = now;
  }

  /** A call for side work, whose warnings and skipped files stay its own. It stops when this one does; `end` it. */
  aside(options: CallOptions = {}): Call {
    const aside = new Call(this.workspace, this.operation, {
      ...options,
      signal: this.signal,
      searchModes: this.options.searchModes,
    });
    aside.encoding = this.encoding;
    return aside;
  }

  end(): void {
    clearTimeout(this.timer);
    this.options.signal?.removeEventListener("abort", this.cancel);
  }

  /** A call made on behalf of another runs out of time along with it. */
  private readonly cancel = (): void => {
    const reason: unknown = this.options.signal?.reason;
    this.controller.abort(
      reason instanceof DowseError && reason.code === "timeout"
        ? reason
        : new DowseError("cancelled", "The call was cancelled", "Run it again to get the answer."),
    );
  };
}
