import type { Workspace, WorkspaceOptions } from "@dowse/library";
import type { DaemonChannel } from "../channel.ts";
import type { Stream, StreamName, Surroundings, Terminal } from "../terminal.ts";

/** Writes are gathered for this long, so that most commands send one message, which arrives whole or not at all. */
const GATHER_MS = 5;
/** Past this, a command waits for a caller that is still writing its earlier output. */
const MAX_UNSENT_CHARACTERS = 2 ** 16;

/** The terminal of a command whose user is at the other end of a connection. */
export class RemoteTerminal implements Terminal {
  exitCode = 0;
  readonly cwd: string;
  readonly env: Surroundings["env"];
  readonly stdin: Stream;
  readonly stdout: Stream;
  readonly stderr: Stream;
  private unsent: [StreamName, string][] = [];
  private unsentCharacters = 0;
  private timer: NodeJS.Timeout | undefined;
  /** Pending while the caller has output that it has not yet written. */
  private written: Deferred<void> | undefined;
  private input: Deferred<Buffer> | undefined;

  /** `ending` aborts when the command is handed back or its caller goes. Nothing is sent after that. */
  constructor(
    surroundings: Surroundings,
    private readonly channel: DaemonChannel,
    private readonly ending: AbortController,
    readonly openWorkspace: (options: WorkspaceOptions) => Workspace,
  ) {
    this.cwd = surroundings.cwd;
    this.env = surroundings.env;
    this.stdin = surroundings.stdin;
    this.stdout = surroundings.stdout;
    this.stderr = surroundings.stderr;
    ending.signal.addEventListener("abort", () => {
      this.written?.resolve();
      this.input?.resolve(Buffer.alloc(0));
    });
    void this.listen();
  }

  /** The caller has not taken the output that it was sent, as when a pager waits for its user. */
  get isHeldUp(): boolean {
    return this.written !== undefined;
  }

  async write(stream: StreamName, text: string): Promise<void> {
    if (this.ending.signal.aborted) return;
    const last = this.unsent.at(-1);
    if (last?.[0] === stream) last[1] += text;
    else this.unsent.push([stream, text]);
    this.unsentCharacters += text.length;
    this.timer ??= setTimeout(() => this.flush(), GATHER_MS);
    if (this.unsentCharacters >= MAX_UNSENT_CHARACTERS) await this.written?.promise;
  }

  readInput(): Promise<Buffer> {
    this.ending.signal.throwIfAborted();
    if (!this.input) this.channel.send({ kind: "readInput" });
    this.input ??= deferred();
    return this.input.promise;
  }

  interruption(): AbortSignal {
    return this.ending.signal;
  }

  finish(): void {
    if (!this.ending.signal.aborted)
      this.channel.send({ kind: "output", writes: this.takeUnsent(), exitCode: this.exitCode });
  }

  private flush(): void {
    if (this.written || this.unsent.length === 0 || this.ending.signal.aborted) return;
    this.written = deferred();
    this.channel.send({ kind: "output", writes: this.takeUnsent() });
  }

  private takeUnsent(): [StreamName, string][] {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.unsentCharacters = 0;
    return this.unsent.splice(0);
  }

  private async listen(): Promise<void> {
    for (let message = await this.channel.receive(); message; message = await this.channel.receive()) {
      if (message.kind === "input") this.input?.resolve(Buffer.from(message.base64, "base64"));
      else if (message.kind === "written") {
        this.written?.resolve();
        this.written = undefined;
        this.flush();
      }
    }
    this.ending.abort();
  }
}

interface Deferred<Value> {
  promise: Promise<Value>;
  resolve(value: Value): void;
}

/** Node 20 has no `Promise.withResolvers`. */
function deferred<Value>(): Deferred<Value> {
  let resolve = (_value: Value): void => {};
  const promise = new Promise<Value>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
