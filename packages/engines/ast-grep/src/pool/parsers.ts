import { availableParallelism } from "node:os";
import { DowseError } from "@dowse/base";
import { MAX_PARSED_BYTES, type Scan } from "@dowse/engine";
import { installedPacks, missingGrammar } from "../grammars.ts";
import { TOO_LARGE } from "../source-text.ts";
import type { Jobs } from "../worker/jobs.ts";
import type { JobResult } from "../worker/messages.ts";
import { Pool } from "./pool.ts";

type Item<Job extends keyof Jobs> = Parameters<Jobs[Job]>[0];
type Shared<Job extends keyof Jobs> = Parameters<Jobs[Job]>[1];
type Result<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

interface RunOptions {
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
    const args = [dataDir];
    this.foreground = new Pool(size, { args, itemTimeoutMs, background: false });
    this.background = new Pool(Math.ceil(size / 4), {
      args,
      itemTimeoutMs: itemTimeoutMs * 6,
      background: true,
    });
  }

  /** The grammars that really load, by language id. Throws if the addon does not. */
  grammars(): Promise<Result<"grammars">> {
    const packs = installedPacks(this.dataDir);
    if (this.loaded?.packs !== packs) {
      // A process can register grammars only once.
      this.foreground.renew();
      this.background.renew();
      const grammars = this.one("grammars", undefined, undefined);
      this.loaded = { packs, grammars };
      // A failure may pass, but finding that out costs a process, so not on every request.
      const forget = (): void => {
        if (this.loaded?.grammars === grammars) this.loaded = undefined;
      };
      grammars.catch(() => setTimeout(forget, RETRY_MS).unref());
    }
    return this.loaded.grammars;
  }

  /** Runs a job on one item, and throws if that fails. */
  async one<Job extends keyof Jobs>(
    job: Job,
    item: Item<Job>,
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
    files: readonly (Item<Job> & { path: string; language?: string; text?: string })[],
    shared: Shared<Job>,
    { signal, background }: RunOptions,
  ): Promise<Scan<NonNullable<Result<Job>>>> {
    const grammars = await this.grammars();
    const scan: Scan<NonNullable<Result<Job>>> = { results: new Map(), skipped: [] };
    const items = files.filter(({ path, language, text = "" }) => {
      const tooLarge = Buffer.byteLength(text) > MAX_PARSED_BYTES;
      const lacking = language !== undefined && !grammars.has(language);
      if (lacking) scan.skipped.push({ path, reason: missingGrammar(language).reason });
      else if (tooLarge) scan.skipped.push({ path, reason: TOO_LARGE });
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
