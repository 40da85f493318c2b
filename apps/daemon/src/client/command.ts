// The CLI's side. It knows no flag or command: the background process runs the whole CLI, and this is its terminal.
import type { Hash } from "node:crypto";
import { type CallerChannel, reach, SILENCE_MS } from "../channel.ts";
import { identityOf } from "../identity.ts";
import { describeStreams, type StreamName } from "../terminal.ts";

/** What the CLI must know to finish a command that the background process did not. */
export interface Handover {
  /** Standard input, if it has been read. */
  input?: Buffer;
  /** Set once anything has been shown: what of it went to standard output. */
  printed?: { length: number; hash: Hash };
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
const INTERRUPTED = 130;
/** More is not worth copying. */
const MAX_INPUT_BYTES = 4 * 2 ** 20;
/** Such as `/dev/stdin`, or the shell's `<(…)`. */
const NAMES_OWN_STREAM = /\/(dev\/(stdin|fd\/|tty)|proc\/(self|thread-self)\/)/;

/** Runs a command in the background process. If that finishes it, this process exits. */
export async function forwardCommand(argv: string[]): Promise<Handover> {
  const root = likelyRoot(argv);
  const identity = root && !argv.some((word) => NAMES_OWN_STREAM.test(word)) && identityOf([root]);
  const channel = identity && (await reach(identity));
  if (!channel) return {};
  const surroundings = { cwd: process.cwd(), env: process.env, ...describeStreams() };
  channel.send({ kind: "command", argv, surroundings });

  const handover: Handover = {};
  const clearProgress = (): void => {
    if (handover.printed && surroundings.stderr.kind === "terminal") process.stderr.write("\r\x1b[K");
  };
  // It only reads there, so nothing needs undoing, and the work stops when the connection closes.
  const interrupt = (): void => {
    clearProgress();
    process.exit(INTERRUPTED);
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const exitCode = await relay(channel, handover);
  // All the output has been written, and winding down would take longer than the answer did.
  if (exitCode !== undefined) process.exit(exitCode);
  channel.close();
  for (const signal of SIGNALS) process.off(signal, interrupt);
  clearProgress();
  return handover;
}

/** Does as the command asks, and resolves with its exit code if it gets that far. */
async function relay(channel: CallerChannel, handover: Handover): Promise<number | undefined> {
  for (;;) {
    const message = await channel.receive(SILENCE_MS);
    if (message?.kind === "readInput") {
      const input = await process.getBuiltinModule("node:stream/consumers").buffer(process.stdin);
      handover.input = input;
      if (input.length > MAX_INPUT_BYTES) return undefined;
      channel.send({ kind: "input", base64: input.toString("base64") });
    } else if (message?.kind === "output") {
      for (const [stream, text] of message.writes) await write(stream, text);
      if (message.exitCode !== undefined) return message.exitCode;
      channel.send({ kind: "written" });
      for (const [stream, text] of message.writes) notePrinted(handover, stream === "stdout" ? text : "");
    } else return undefined;
  }
}

function write(stream: StreamName, text: string): Promise<void> {
  return new Promise((resolve) => process[stream].write(text, () => resolve()));
}

function notePrinted(handover: Handover, text: string): void {
  handover.printed ??= { length: 0, hash: process.getBuiltinModule("node:crypto").createHash("sha256") };
  handover.printed.length += text.length;
  handover.printed.hash.update(text);
}

/** A wrong guess costs only time, since a background process hands back a command that is for another root. */
function likelyRoot(argv: string[]): string | undefined {
  const at = argv.findLastIndex((word) => word === "--root" || word.startsWith("--root="));
  const written = argv[at] === "--root" ? argv[at + 1] : argv[at]?.slice("--root=".length);
  try {
    return process.getBuiltinModule("node:fs").realpathSync.native(written ?? process.cwd());
  } catch {
    return undefined;
  }
}
