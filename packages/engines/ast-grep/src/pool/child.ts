import { type ChildProcess, fork } from "node:child_process";
import { setPriority } from "node:os";
import { fileURLToPath } from "node:url";
import { builtFile, DowseError, killOnExit } from "@dowse/base";
import type { Batch, FromWorker, JobResult } from "../worker/messages.ts";

export interface ChildOptions {
  itemTimeoutMs: number;
  /** Runs at a low priority, and does not keep this process alive even while it works. */
  background: boolean;
}

const WORKER = fileURLToPath(builtFile("parser.js"));
const START_TIMEOUT_MS = 30_000;
/** After a cancellation: finishing the file in hand is usually cheaper than starting a new process. */
const GRACE_MS = 300;
const IDLE_MS = 10 * 60_000;
/** The allocator keeps what a huge file took, so only a new process gives it back. */
const MAX_RESIDENT_BYTES = 256 * 2 ** 20;

/** One parser process, which works through one batch at a time. */
export class Child {
  alive = true;
  ready = false;
  private readonly process: ChildProcess;
  private timer: NodeJS.Timeout | undefined;
  private work:
    | { outcomes: JobResult[]; cancelled: boolean; resolve(): void; reject(error: unknown): void }
    | undefined;

  constructor(
    args: readonly string[],
    private readonly options: ChildOptions,
  ) {
    this.process = fork(WORKER, [String(process.pid), ...args], {
      // Some grammars print, and our own stdout may be a protocol stream.
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      execArgv: [],
      // Loading certificates triples the time that Node takes to start, and a parser uses no network.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
      serialization: "advanced",
      // Or a client with no console gets a window for each. `fork` passes it on, though its types leave it out.
      ...{ windowsHide: true },
    });
    killOnExit(this.process);
    this.process
      .on("message", (message: FromWorker) => this.receive(message))
      .on("error", (error) => this.end(`failed: ${error.message}`))
      // Unlike "exit", this comes after the last message.
      .on("close", (code, signal) => this.end(`crashed (${signal ?? `exit code ${code}`})`));
    this.process.unref();
    this.process.channel?.unref();
    if (options.background && this.process.pid) lowerPriority(this.process.pid);
  }

  /** Outcomes of the first items, in order. They are fewer than the items after a crash or a cancellation. */
  run(batch: Batch): Promise<JobResult[]> {
    return new Promise((resolve, reject) => {
      const outcomes: JobResult[] = [];
      const finish = (): void => resolve(outcomes.slice(0, batch.items.length));
      this.work = { outcomes, cancelled: false, resolve: finish, reject };
      this.allow(this.ready ? this.options.itemTimeoutMs : START_TIMEOUT_MS);
      this.process.send(batch, ignoreClosedChannel);
    });
  }

  cancel(): void {
    if (!this.work || this.work.cancelled) return;
    this.work.cancelled = true;
    this.process.send("cancel", ignoreClosedChannel);
    this.allow(GRACE_MS);
  }

  /** `problem` completes "the parser …". */
  end(problem = "was stopped"): void {
    const { work } = this;
    this.work = undefined;
    this.alive = false;
    clearTimeout(this.timer);
    this.process.kill("SIGKILL");
    if (!this.ready) {
      const hint = "Run `dowse doctor` to check the set-up.";
      work?.reject(new DowseError("engine_failed", `The parser process ${problem}`, hint));
    }
    work?.outcomes.push({ failed: `the parser ${problem}` });
    work?.resolve();
  }

  private receive(message: FromWorker): void {
    const { work } = this;
    if ("ready" in message) this.ready = true;
    if (!work) return;
    if ("unloadable" in message) this.end(`cannot load @ast-grep/napi: ${message.unloadable}`);
    else if ("idle" in message) {
      this.work = undefined;
      if (message.residentBytes > MAX_RESIDENT_BYTES) this.end();
      else this.allow(IDLE_MS);
      work.resolve();
    } else if ("refused" in message) {
      const { code, message: text, hint } = message.refused;
      work.reject(new DowseError(code, text, hint));
      this.end();
    } else {
      if (!("ready" in message)) work.outcomes.push(message);
      if (!work.cancelled) this.allow(this.options.itemTimeoutMs);
    }
  }

  /** This timer is also all that keeps us alive while somebody waits for an answer. */
  private allow(ms: number): void {
    clearTimeout(this.timer);
    const timer = setTimeout(() => {
      // If it was this process that stalled, the answer is waiting in the pipe: read that first.
      setImmediate(() => this.timer === timer && this.end(`gave no answer in ${ms / 1000} s`));
    }, ms);
    this.timer = timer;
    if (!this.work || this.options.background) timer.unref();
  }
}

/** The "close" event reports the death that closed it. */
function ignoreClosedChannel(): void {}

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, 15);
  } catch {
    // It then runs at our own priority, which is only less polite.
  }
}
