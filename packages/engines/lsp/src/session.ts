import { join } from "node:path";
import { unlessAborted } from "@dowse/base";
import type { FileText, TypesRequest } from "@dowse/engine";
import type { LspConnection } from "./connection.ts";
import { changesBetween, type DiskState } from "./disk-state.ts";

const IDLE_MS = 5 * 60_000;
/** How long a server that has failed is left alone, unless the project's settings change. */
const RETRY_MS = 60_000;

export interface ServerQuestion<One extends FileText, Answer> {
  /** With the file's path and text, all that the answer depends on. */
  keyOf(file: One): string;
  /** The file is open, under this absolute path. */
  answer(connection: LspConnection, path: string, file: One): Promise<Answer>;
}

/** One server's life for one root. Requests take turns, since the files that one opens would be seen by another. */
export class Session {
  private connection: LspConnection | undefined;
  private disk: { state: DiskState; readAt: number } | undefined;
  private failure: { error: unknown; until: number } | undefined;
  /** Valid until anything changes on disk. A call that ran out of time leaves them for the next, which gets further. */
  private readonly answers = new Map<string, { text: string; answer: unknown }>();
  private turn: Promise<unknown> = Promise.resolve();
  private idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly connect: () => LspConnection,
    private readonly readDisk: (signal: AbortSignal) => Promise<DiskState>,
  ) {}

  /** The answers for as many files as there was time for, by path. */
  async ask<One extends FileText, Answer>(
    request: TypesRequest<One>,
    question: ServerQuestion<One, Answer>,
  ): Promise<Map<string, Answer>> {
    const { signal } = request;
    const results = new Map<string, Answer>();
    const work = this.turn.then(() => this.takeTurn(request, question, results));
    this.turn = work.catch(() => {});
    try {
      await unlessAborted(work, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    return results;
  }

  end(): void {
    clearTimeout(this.idle);
    this.connection?.close();
    this.connection = undefined;
    this.failure = undefined;
    this.answers.clear();
  }

  private async takeTurn<One extends FileText, Answer>(
    { root, files, unsaved, asOf, signal }: TypesRequest<One>,
    question: ServerQuestion<One, Answer>,
    results: Map<string, Answer>,
  ): Promise<void> {
    signal.throwIfAborted();
    clearTimeout(this.idle);
    // The server itself does not keep this process running.
    const busy = setInterval(() => {}, IDLE_MS);
    try {
      await this.catchUp(asOf, signal);
      if (this.failure && performance.now() < this.failure.until) throw this.failure.error;
      const connection = await this.started(signal);
      for (const { path, text } of unsaved) connection.open(join(root, path), text);
      // What holds for unsaved text is of no use to the next request.
      const answers: Session["answers"] = unsaved.length === 0 ? this.answers : new Map();
      for (const file of files) {
        const { path, text } = file;
        const key = `${path}\0${question.keyOf(file)}`;
        if (answers.get(key)?.text !== text) {
          const [absolute, isOpen] = [join(root, path), unsaved.some((one) => one.path === path)];
          if (!isOpen) connection.open(absolute, text);
          const answer = await unlessAborted(question.answer(connection, absolute, file), signal);
          answers.set(key, { text, answer });
          if (!isOpen) connection.closeFiles([absolute]);
        }
        results.set(path, answers.get(key)?.answer as Answer);
      }
    } finally {
      this.connection?.closeFiles();
      clearInterval(busy);
      this.idle = setTimeout(() => this.end(), IDLE_MS).unref();
    }
  }

  /** The disk is read before the server reads it, so that no change can fall between the two. */
  private async catchUp(asOf: number, signal: AbortSignal): Promise<void> {
    if (this.disk && this.disk.readAt >= asOf) return;
    const readAt = performance.now();
    const [before, state] = [this.disk?.state, await this.readDisk(signal)];
    this.disk = { state, readAt };
    const changes = before ? changesBetween(before, state) : [];
    if (before?.setup !== state.setup) this.end();
    else if (changes.length > 0) {
      this.answers.clear();
      this.connection?.tellOf(changes);
    }
  }

  private async started(signal: AbortSignal): Promise<LspConnection> {
    try {
      if (!this.connection?.isRunning) this.connection = this.connect();
      await unlessAborted(this.connection.ready, signal);
      return this.connection;
    } catch (error) {
      if (!signal.aborted) this.failure = { error, until: performance.now() + RETRY_MS };
      throw error;
    }
  }
}
