// A common name is in more files than a call has time to parse, and no use is known until parsing has ended. So each
// step of a search takes only a share of the time that is left, and the rest is kept for resolving what it got to.
import { counted, DowseError } from "@dowse/base";
import { aside, type Request } from "@dowse/core";
import type { FileFacts } from "@dowse/engine";
import { type Source, sourceFile } from "@dowse/sources";
import { eachFacts } from "@dowse/symbols";

const READING_SHARE = 0.35;
const PARSING_SHARE = 0.6;

export class TimeLimit {
  /** A search has been cut short, so later ones must make do with what is parsed. */
  isSpent = false;
  private readonly endsAt: number;

  constructor(
    private readonly request: Request,
    timeoutMs: number,
    /** The files that may define it are parsed first. */
    readonly name: string,
  ) {
    this.endsAt = performance.now() + timeoutMs;
  }

  /** The files that there is time to read. */
  *toRead<File>(files: readonly File[]): Generator<File> {
    const until = performance.now() + this.shareMs(READING_SHARE);
    for (const [index, file] of files.entries()) {
      if (performance.now() > until) return this.fallShort(`reading ${index}`, files.length);
      yield file;
    }
  }

  /** The facts of as many files as there is time for, in order. Returns whether that was all of them. */
  async parse(
    source: Source,
    paths: readonly string[],
    take: (path: string, facts: FileFacts) => void,
  ): Promise<boolean> {
    const { signal } = aside(this.request, this.shareMs(PARSING_SHARE));
    let parsed = 0;
    try {
      for await (const batch of eachFacts({ ...this.request, signal }, source, paths.map(sourceFile))) {
        for (const { file, value } of batch) take(file.path, value);
        parsed += batch.length;
      }
      return true;
    } catch (error) {
      if (!(error instanceof DowseError && error.code === "timeout")) throw error;
      this.fallShort(`parsing ${parsed}`, paths.length);
      return false;
    } finally {
      this.isSpent = this.request.report.timedOut;
    }
  }

  private shareMs(share: number): number {
    return Math.max(0, this.endsAt - performance.now()) * share;
  }

  private fallShort(done: string, total: number): void {
    const message = `The call ran out of time after ${done} of ${counted(total, "file")} that may use ${this.name}. The next page gets further.`;
    this.request.report.add("deadline", message, { topic: "call" });
  }
}
