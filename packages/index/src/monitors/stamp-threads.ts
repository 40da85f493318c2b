// The worker threads that check stamps, which every tree of this process shares.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { builtFile } from "@dowse/base";
import type { StampedFile } from "./monitor.ts";
import { checkStamps, type StampBatch } from "./stamp-check.ts";

/** Fewer take less time here than a thread takes to answer. */
const FEW = 500;
const BATCH = 2_000;
/** More only contend in the kernel. */
const MAX_THREADS = 4;
const IDLE_MS = 5 * 60_000;

const threads = new Set<Thread>();

/** Those whose stamp is not the one that they have on disk. One with no stamp has nothing to lose. */
export async function changedAmong<File extends StampedFile>(
  place: Pick<StampBatch, "root" | "isRemote">,
  all: readonly File[],
): Promise<File[]> {
  const checks: Promise<File[]>[] = [];
  for (let start = 0; start < all.length; start += BATCH) {
    const files = all.slice(start, start + BATCH).filter(({ stamp }) => stamp !== undefined);
    if (files.length === 0) continue;
    const batch = {
      ...place,
      paths: files.map(({ path }) => path).join("\0"),
      stamps: files.map(({ stamp }) => stamp).join("\0"),
    };
    const check = async (): Promise<number[]> =>
      all.length < FEW && !place.isRemote ? checkStamps(batch) : leastBusy().check(batch);
    checks.push(
      check()
        // Threads may be forbidden, or run out.
        .catch(() => checkStamps(batch))
        .then((changed) => changed.map((index) => files[index] as File)),
    );
  }
  return (await Promise.all(checks)).flat();
}

function leastBusy(): Thread {
  const [least] = [...threads].sort((a, b) => a.load - b.load);
  const hasRoom = threads.size < Math.min(availableParallelism(), MAX_THREADS);
  return least && (least.load === 0 || !hasRoom) ? least : new Thread();
}

/** It answers batches in order, and keeps the process alive only while it has some. */
class Thread {
  private readonly worker = new Worker(builtFile("stamp-worker.js"), {
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 8 },
  });
  private readonly waiting: { resolve(changed: number[]): void; reject(error: unknown): void }[] = [];
  private idleTimer: NodeJS.Timeout | undefined;

  constructor() {
    threads.add(this);
    this.worker.on("error", (error) => this.end(error));
    this.worker.on("message", (changed: number[]) => {
      this.waiting.shift()?.resolve(changed);
      if (this.load > 0) return;
      this.worker.unref();
      this.idleTimer = setTimeout(() => this.end(), IDLE_MS).unref();
    });
  }

  get load(): number {
    return this.waiting.length;
  }

  check(batch: StampBatch): Promise<number[]> {
    clearTimeout(this.idleTimer);
    this.worker.ref();
    this.worker.postMessage(batch);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  private end(error?: unknown): void {
    threads.delete(this);
    for (const { reject } of this.waiting.splice(0)) reject(error);
    void this.worker.terminate();
  }
}
