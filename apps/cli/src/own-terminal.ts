import { createHash, type Hash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import {
  describeStreams,
  type Handover,
  identityOf,
  type StreamName,
  startDaemon,
  type Terminal,
} from "@dowse/daemon";
import { DowseError, Workspace, type WorkspaceOptions } from "@dowse/library";

const streams = describeStreams();

/** The terminal of this process. It goes on from where the background process left off, if that began the command. */
export class OwnTerminal implements Terminal {
  readonly env = process.env;
  readonly stdin = streams.stdin;
  readonly stdout = streams.stdout;
  readonly stderr = streams.stderr;
  private input: Promise<Buffer> | undefined;
  /** Output that the user already has, and how much of it this run has yet to repeat. */
  private repeat: { left: number; digest: string; hash: Hash } | undefined;

  constructor({ input, printed }: Handover = {}) {
    this.input = input && Promise.resolve(input);
    if (printed?.length)
      this.repeat = {
        left: printed.length,
        digest: printed.hash.digest("hex"),
        hash: createHash("sha256"),
      };
  }

  get cwd(): string {
    return process.cwd();
  }

  get exitCode(): number {
    return Number(process.exitCode ?? 0);
  }

  set exitCode(code: number) {
    process.exitCode = code;
  }

  async write(stream: StreamName, whole: string): Promise<void> {
    const text = stream === "stdout" ? this.unprinted(whole) : whole;
    if (text !== "") await new Promise((resolve) => process[stream].write(text, resolve));
  }

  readInput(): Promise<Buffer> {
    this.input ??= buffer(process.stdin);
    return this.input;
  }

  interruption(): AbortSignal {
    const controller = new AbortController();
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      process.on(name, () => (controller.signal.aborted ? process.exit(130) : controller.abort()));
    }
    return controller.signal;
  }

  /** If a background process could have answered, one is started as this process ends, so as not to slow it. */
  openWorkspace(options: WorkspaceOptions): Workspace {
    const start = (): void => {
      const identity = identityOf(workspace.store.roots);
      if (identity) startDaemon(identity);
    };
    const workspace = new Workspace({ ...options, onNeedsCaller: () => process.off("exit", start) });
    process.on("exit", start);
    return workspace;
  }

  /** Throws if the command has printed less than the user already has. */
  finish(): void {
    if (this.repeat) this.diverge();
  }

  private unprinted(text: string): string {
    const { repeat } = this;
    if (!repeat) return text;
    const repeated = text.slice(0, repeat.left);
    repeat.hash.update(repeated);
    repeat.left -= repeated.length;
    if (repeat.left === 0 && repeat.hash.digest("hex") !== repeat.digest) this.diverge();
    if (repeat.left === 0) this.repeat = undefined;
    return text.slice(repeated.length);
  }

  private diverge(): never {
    this.repeat = undefined;
    const message = "The background process ended part of the way through, and the files have changed since";
    throw new DowseError("conflict", message, "The output so far is not whole. Run the command again.");
  }
}
