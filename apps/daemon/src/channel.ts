import type { Socket } from "node:net";
import { type DaemonRecord, type Identity, readRecord } from "./identity.ts";
import type { ToCaller, ToDaemon } from "./messages.ts";

/** A process that is working says so this often, and one that says nothing for `SILENCE_MS` is taken to hang. */
export const HEARTBEAT_MS = 500;
export const SILENCE_MS = 5_000;

export type CallerChannel = Channel<ToCaller, ToDaemon>;
export type DaemonChannel = Channel<ToDaemon, ToCaller>;

/** JSON messages over a socket, one to a line. An empty line is a heartbeat. */
export class Channel<Incoming, Outgoing> {
  private readonly inbox: Incoming[] = [];
  private partial = "";
  private wake: (() => void) | undefined;

  constructor(private readonly socket: Socket) {
    socket
      .setEncoding("utf8")
      .on("data", (chunk: string) => this.take(chunk))
      .on("error", () => {})
      .on("close", () => this.wake?.());
  }

  send(message: Outgoing): void {
    if (this.socket.writable) this.socket.write(`${JSON.stringify(message)}\n`);
  }

  beat(): void {
    if (this.socket.writable && this.socket.writableLength === 0) this.socket.write("\n");
  }

  /** The next message, or `undefined` once the other side has gone or has been silent for `silenceMs`. */
  async receive(silenceMs?: number): Promise<Incoming | undefined> {
    while (this.inbox.length === 0 && !this.socket.destroyed) {
      let timer: NodeJS.Timeout | undefined;
      const isHeard = await new Promise<boolean>((resolve) => {
        this.wake = () => resolve(true);
        // If it was this process that stalled, as after Ctrl-Z, the news is waiting in the socket: read that first.
        if (silenceMs) timer = setTimeout(() => setImmediate(resolve, false), silenceMs);
      });
      clearTimeout(timer);
      if (!isHeard) this.close();
    }
    return this.inbox.shift();
  }

  close(): void {
    this.socket.destroy();
  }

  private take(chunk: string): void {
    const lines = chunk.split("\n");
    lines[0] = this.partial + lines[0];
    this.partial = lines.pop() as string;
    try {
      for (const line of lines) if (line) this.inbox.push(JSON.parse(line));
    } catch {
      this.close();
    }
    this.wake?.();
  }
}

/** A connection to the process that published this record, if that is still what answers there. */
export async function connect(
  record: DaemonRecord,
  silenceMs: number = SILENCE_MS,
): Promise<CallerChannel | undefined> {
  const channel: CallerChannel = new Channel(process.getBuiltinModule("node:net").connect(record.socket));
  channel.send({ kind: "hello", token: record.callerToken });
  const hello = await channel.receive(silenceMs);
  if (hello?.kind === "hello" && hello.token === record.daemonToken) return channel;
  channel.close();
  return undefined;
}

export async function reach({ recordPath, text }: Identity): Promise<CallerChannel | undefined> {
  const record = readRecord(recordPath);
  return record?.identity === text ? connect(record) : undefined;
}
