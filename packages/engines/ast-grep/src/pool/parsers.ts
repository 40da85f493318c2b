import { availableParallelism } from "node:os";
import { DowseError, hasCode, sumBy } from "@dowse/base";
import { MAX_PARSED_BYTES, type Scan, TOO_LARGE_TO_PARSE } from "@dowse/engine";
import { languages } from "@dowse/languages";
import { installedPacks, listGrammars, missingGrammar } from "../grammars.ts";
import type { Jobs } from "../worker/jobs.ts";
import type { Batch, JobResult } from "../worker/messages.ts";
import { Child, type ChildOptions } from "./child.ts";

interface Task extends Batch {
  /** Indices of the items that no child holds. */
  waiting: number[];
  unanswered: number;
  outcomes: JobResult[];
  resolve(): void;
  reject(error: unknown): void;
}

const MAX_BATCH = 16;
/** Starting a process costs as much as parsing a hundred excerpts, so none is added until work has waited this long in all. */
const GROW_AFTER_MS = 40;

/** Shares items out among up to `size` child processes, which are started as the work calls for them. */
class Pool {
  private readonly tasks: Task[] = [];
  private readonly busy = new Map<Child, Task>();
  private idle: Child[] = [];
  private readonly outdated = new WeakSet<Child>();
  /** For how long there have been items that no child holds: up to the last time there were none, and since when. */
  private behindMs = 0;
  private behindSince = 0;
  private growing: NodeJS.Timeout | undefined;
  private args: readonly string[] = [];

  constructor(
    private readonly size: number,
    private readonly options: ChildOptions,
  ) {}

  /** One outcome per item, in order. A crash or a hang fails the item that caused it, and no other. */
  async run(batch: Batch, signal?: AbortSignal): Promise<JobResult[]> {
    signal?.throwIfAborted();
    const { items } = batch;
    if (items.length === 0) return [];
    const outcomes: JobResult[] = [];
    let onAbort = (): void => {};
    await new Promise<void>((resolve, reject) => {
      const task = {
        ...batch,
        waiting: [...items.keys()],
        unanswered: items.length,
        outcomes,
        resolve,
        reject,
      };
      onAbort = () => this.abandon(task, signal?.reason);
      signal?.addEventListener("abort", onAbort);
      if (this.waiting === 0) this.behindSince = performance.now();
      this.tasks.push(task);
      this.dispatch();
    }).finally(() => signal?.removeEventListener("abort", onAbort));
    return outcomes;
  }

  /** Batches that have not begun go to new processes, which are started with `args`. */
  renew(args: readonly string[]): void {
    this.args = args;
    for (const child of this.idle.splice(0)) child.end();
    for (const child of this.busy.keys()) this.outdated.add(child);
  }

  close(reason: unknown): void {
    for (const task of [...this.tasks]) this.abandon(task, reason);
    for (const child of [...this.idle.splice(0), ...this.busy.keys()]) child.end();
  }

  private dispatch(): void {
    this.idle = this.idle.filter((child) => child.alive);
    while (this.busy.size < this.size) {
      const task = this.tasks.find(({ waiting }) => waiting.length > 0);
      if (!task) return;
      const grows = this.idle.length === 0 && this.busy.size > 0;
      const tooEarlyMs = this.behindSince + GROW_AFTER_MS - this.behindMs - performance.now();
      if (grows && tooEarlyMs > 0) {
        clearTimeout(this.growing);
        this.growing = setTimeout(() => this.dispatch(), tooEarlyMs).unref();
        return;
      }
      if (grows && this.starting >= this.waiting) return;
      // Requests take turns, so that a long one does not hold up a short one.
      this.tasks.push(...this.tasks.splice(this.tasks.indexOf(task), 1));
      void this.work(task, grows);
    }
  }

  private get waiting(): number {
    return sumBy(this.tasks, ({ waiting }) => waiting.length);
  }

  private get starting(): number {
    return [...this.busy.keys()].filter(({ ready }) => !ready).length;
  }

  /** An added child takes no items until it has started, since the others may finish them sooner. */
  private async work(task: Task, isAdded: boolean): Promise<void> {
    // Batches shrink towards the end, so that the children finish together.
    const share = Math.min(MAX_BATCH, Math.ceil(task.waiting.length / (this.size * 2)));
    const indices = task.waiting.splice(0, isAdded ? 0 : share);
    if (this.waiting === 0) this.behindMs += performance.now() - this.behindSince;
    let child: Child | undefined;
    try {
      child = this.idle.pop() ?? new Child(this.args, this.options);
      this.busy.set(child, task);
      const items = indices.map((index) => task.items[index]);
      const outcomes = await child.run({ job: task.job, shared: task.shared, items });
      for (const outcome of outcomes) task.outcomes[indices.shift() as number] = outcome;
      task.waiting.unshift(...indices);
      task.unanswered -= outcomes.length;
      if (task.unanswered === 0 && this.remove(task)) task.resolve();
    } catch (error) {
      child?.end();
      this.abandon(task, error);
    }
    if (!child) return;
    this.busy.delete(child);
    if (this.outdated.has(child)) child.end();
    this.idle.push(child);
    this.dispatch();
  }

  private abandon(task: Task, reason: unknown): void {
    if (!this.remove(task)) return;
    for (const [child, held] of this.busy) if (held === task && child.alive) child.cancel();
    task.reject(reason);
  }

  private remove(task: Task): boolean {
    const index = this.tasks.indexOf(task);
    if (index !== -1) this.tasks.splice(index, 1);
    return index !== -1;
  }
}

type WorkItem<Job extends keyof Jobs> = Parameters<Jobs[Job]>[0];
type Shared<Job extends keyof Jobs> = Parameters<Jobs[Job]>[1];
type Result<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

interface ParseOptions {
  signal?: AbortSignal | undefined;
  /** Nobody is waiting: it runs in processes of its own, at a low priority, and keeps nothing alive. */
  background?: boolean | undefined;
}

const RETRY_MS = 30_000;

/** Runs the jobs of `worker/jobs.ts` in child processes. Native parsers are never loaded into this one. */
export class Parsers {
  private readonly foreground: Pool;
  private readonly background: Pool;
  private loaded: { packs: string; grammars: Promise<Result<"grammars">> } | undefined;

  constructor(
    private readonly dataDir: string,
    itemTimeoutMs = 10_000,
  ) {
    const size = Math.min(availableParallelism(), 8);
    this.foreground = new Pool(size, { itemTimeoutMs, background: false });
    this.background = new Pool(Math.ceil(size / 4), { itemTimeoutMs: itemTimeoutMs * 6, background: true });
  }

  /** The grammars that really load, by language id. Throws if the addon does not. */
  grammars(): Promise<Result<"grammars">> {
    const packs = installedPacks(this.dataDir);
    if (this.loaded?.packs !== packs) {
      const grammars = this.load();
      this.loaded = { packs, grammars };
      // A failure may pass, but finding that out costs a process, so not on every request.
      const forget = (): void => {
        if (this.loaded?.grammars === grammars) this.loaded = undefined;
      };
      grammars.catch(() => setTimeout(forget, RETRY_MS).unref());
    }
    return this.loaded.grammars;
  }

  /** A library that does not load kills the process. That must cost its own language alone, so each is then tried. */
  private async load(): Promise<Result<"grammars">> {
    const attempt = (ids: string[]): Promise<Result<"grammars"> | undefined> =>
      this.restartWith(ids).catch((error) => {
        if (hasCode(error, "engine_failed")) return undefined;
        throw error;
      });
    const all = await attempt(languages.flatMap(({ id, grammar }) => (grammar ? id : [])));
    if (all) return all;
    const installed = listGrammars(this.dataDir).filter(({ state }) => state === "ready");
    const bundled = installed.flatMap(({ language, pack }) => (pack ? [] : language));
    // If it fails with none at all, the fault is the addon's own.
    const sound = (await attempt(bundled)) ?? (await this.restartWith([]));
    for (const { language } of installed)
      if (!sound.has(language) && (await attempt([language]))) sound.add(language);
    return this.restartWith([...sound]);
  }

  /** A process can register grammars only once. */
  private restartWith(ids: readonly string[]): Promise<Result<"grammars">> {
    for (const pool of [this.foreground, this.background]) pool.renew([this.dataDir, ...ids]);
    return this.one("grammars", undefined, undefined);
  }

  /** Runs a job on one item, and throws if that fails. */
  async one<Job extends keyof Jobs>(
    job: Job,
    item: WorkItem<Job>,
    shared: Shared<Job>,
    signal?: AbortSignal,
  ): Promise<Result<Job>> {
    const [outcome] = (await this.foreground.run({ job, shared, items: [item] }, signal)) as [JobResult];
    if ("value" in outcome) return outcome.value as Result<Job>;
    throw new DowseError(
      "engine_failed",
      `Parsing failed: ${outcome.failed}`,
      "Try smaller or less nested input.",
    );
  }

  /** Runs a job on each file. One that is too large, has no grammar, or makes the job fail is named as skipped. */
  async eachFile<Job extends keyof Jobs>(
    job: Job,
    files: readonly (WorkItem<Job> & { path: string; language?: string; text?: string })[],
    shared: Shared<Job>,
    { signal, background }: ParseOptions,
  ): Promise<Scan<NonNullable<Result<Job>>>> {
    const grammars = await this.grammars();
    const scan: Scan<NonNullable<Result<Job>>> = { results: new Map(), skipped: [] };
    const items = files.filter(({ path, language, text = "" }) => {
      const tooLarge = Buffer.byteLength(text) > MAX_PARSED_BYTES;
      const lacking = language !== undefined && !grammars.has(language);
      if (lacking) scan.skipped.push({ path, reason: missingGrammar(language).reason });
      else if (tooLarge) scan.skipped.push({ path, reason: TOO_LARGE_TO_PARSE });
      return !lacking && !tooLarge;
    });
    const outcomes = await (background ? this.background : this.foreground).run(
      { job, shared, items },
      signal,
    );
    for (const [index, { path }] of items.entries()) {
      const outcome = outcomes[index] as JobResult<Result<Job>>;
      if ("failed" in outcome) scan.skipped.push({ path, reason: outcome.failed });
      else if (outcome.value != null) scan.results.set(path, outcome.value);
    }
    return scan;
  }

  close(): void {
    const reason = new DowseError(
      "cancelled",
      "dowse was closed during the call",
      "Close it after the last call.",
    );
    this.foreground.close(reason);
    this.background.close(reason);
  }
}
