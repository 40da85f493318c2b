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

/** Shares items out among up to `size` child processes, each started when there is first work for it. */
export class Pool {
  private readonly tasks: Task[] = [];
  private readonly busy = new Map<Child, Task>();
  private idle: Child[] = [];
  private readonly outdated = new WeakSet<Child>();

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
      this.tasks.push(task);
      this.dispatch();
    }).finally(() => signal?.removeEventListener("abort", onAbort));
    return outcomes;
  }

  /** Batches that have not begun go to new processes. */
  renew(): void {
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
      // Requests take turns, so that a long one does not hold up a short one.
      this.tasks.push(...this.tasks.splice(this.tasks.indexOf(task), 1));
      void this.work(task);
    }
  }

  private async work(task: Task): Promise<void> {
    // Batches shrink towards the end, so that the children finish together.
    const share = Math.min(MAX_BATCH, Math.ceil(task.waiting.length / (this.size * 2)));
    const indices = task.waiting.splice(0, share);
    let child: Child | undefined;
    try {
      child = this.idle.pop() ?? new Child(this.options);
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
