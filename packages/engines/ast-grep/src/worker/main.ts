// The entry point of a parser process: `node parser.js PARENT_PID DATA_DIR LANGUAGE...`.
import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { DowseError, messageOf } from "@dowse/base";
import type { Batch, FromWorker, ToWorker } from "./messages.ts";

type ParserJob = (item: unknown, shared: unknown) => unknown;

const parent = Number(process.argv[2]);
let inHand: Batch | undefined;
let measured = { at: 0, bytes: 0 };
let freeTrees = (): void => {};

// Ctrl-C reaches the whole process group, and it is for the parent to decide what stops.
process.on("SIGINT", () => {});
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
// Native code can hold the main thread for ever, so another one watches for the parent's death.
new Worker(`setInterval(() => process.ppid === ${parent} || process.kill(process.pid, "SIGKILL"), 250)`, {
  eval: true,
}).unref();

const loading = load();
process.on("message", async (message: ToWorker) => {
  inHand = message === "cancel" ? undefined : message;
  if (inHand) await workThrough(inHand);
});

async function load(): Promise<Record<string, ParserJob> | undefined> {
  try {
    const { jobs } = await import("./jobs.ts");
    const native = await import("../native.ts");
    native.registerGrammars(process.argv.slice(4));
    ({ freeTrees } = native);
    await send({ ready: true });
    return jobs as Record<string, ParserJob>;
  } catch (error) {
    await send({ unloadable: messageOf(error).split("\n")[0] as string });
    return undefined;
  }
}

async function workThrough(batch: Batch): Promise<void> {
  const job = (await loading)?.[batch.job];
  if (!job) return;
  for (const item of batch.items) {
    if (inHand !== batch) break;
    await send(await attempt(job, item, batch.shared));
    freeTrees();
    // Native trees are freed, and a cancellation is heard, only when the event loop turns.
    await nextTurn();
  }
  await send({ idle: true, residentBytes: residentBytes() });
}

/** Asking costs as much as matching a small file, and memory cannot grow much in less time than this. */
function residentBytes(): number {
  if (performance.now() - measured.at > 200)
    measured = { at: performance.now(), bytes: process.memoryUsage.rss() };
  return measured.bytes;
}

async function attempt(job: ParserJob, item: unknown, shared: unknown): Promise<FromWorker> {
  try {
    return { value: await job(item, shared) };
  } catch (error) {
    return error instanceof DowseError ? { refused: error.toJSON() } : { failed: messageOf(error) };
  }
}

/** Resolves once the message has left, so that a crash on the next item cannot lose it. */
function send(message: FromWorker): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, undefined, undefined, resolve));
}
