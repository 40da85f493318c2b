import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { builtFile, DowseError, errnoOf, messageOf } from "@dowse/base";
import pLimit from "p-limit";
import type { PageSource, SitePage } from "../page.ts";
import type { FetchFailure } from "../request.ts";

const WORKER = builtFile("page-converter.js");
const MAX_HEAP_MB = 1_024;

/** Converts one page at a time on another thread: a server goes on answering, and a hang or a crash costs one page. */
export class Converter {
  private worker: Worker | undefined;
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly timeoutMs: number,
    private readonly signal: AbortSignal,
  ) {}

  convert(source: PageSource): Promise<SitePage | FetchFailure> {
    return this.oneAtATime(() => this.convertNow(source));
  }

  async close(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    await worker?.terminate();
  }

  private async convertNow(source: PageSource): Promise<SitePage | FetchFailure> {
    this.signal.throwIfAborted();
    const worker = this.worker ?? (await this.start());
    const timeout = AbortSignal.timeout(this.timeoutMs);
    try {
      worker.postMessage(source);
      const [page] = await once(worker, "message", { signal: AbortSignal.any([this.signal, timeout]) });
      return page as SitePage;
    } catch (error) {
      await this.close();
      this.signal.throwIfAborted();
      const isHeavy = errnoOf(error) === "ERR_WORKER_OUT_OF_MEMORY" || error instanceof RangeError;
      const why = timeout.aborted || isHeavy ? "is too complex" : `has a fault (${messageOf(error)})`;
      return { problem: `${why} and could not be converted` };
    }
  }

  private async start(): Promise<Worker> {
    // The host's own flags, such as --input-type, may not suit a worker.
    const worker = new Worker(WORKER, {
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
    });
    this.worker = worker.on("error", () => {});
    await once(worker, "message", { signal: this.signal }).catch((error: unknown) => {
      this.signal.throwIfAborted();
      throw new DowseError(
        "setup",
        `The page converter did not start: ${messageOf(error)}`,
        "Reinstall dowse.",
      );
    });
    return worker;
  }
}
