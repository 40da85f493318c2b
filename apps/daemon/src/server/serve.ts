// The life of a background process: how one of several that start at once stays, and when it ends.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type Server } from "node:net";
import { dirname, join } from "node:path";
import { acquireLock, touch, writeAtomically } from "@dowse/base";
import { Channel, connect, type DaemonChannel, HEARTBEAT_MS, SILENCE_MS } from "../channel.ts";
import { findRunning, kill, type Published, stop, withdraw } from "../control.ts";
import { type Identity, identityOf, readRecord, sandbox, stillHolds } from "../identity.ts";
import { dropClaim } from "../start.ts";
import { Calls, type RunCommand } from "./calls.ts";

const IDLE_MS = 20 * 60_000;
const MAX_RUNNING = 4;
const CLOSING_MS = 2_000;
/** Each call is a connection, and an agent may make hundreds at once. */
const BACKLOG = 4_096;

/** `argv` is what `startDaemon` passes. */
export async function serve([recordPath, warmUp, ...roots]: string[], runCommand: RunCommand): Promise<void> {
  const identity = identityOf(roots as [string]);
  // The starter is a server whose build has since been replaced.
  if (!identity || identity.recordPath !== recordPath) process.exit(1);
  const folder = dirname(identity.recordPath);

  const lock = { folder: join(folder, "starting"), paths: [identity.recordPath] };
  const release = await acquireLock(lock, AbortSignal.timeout(6 * SILENCE_MS), () => {});
  try {
    if (await isServed(identity)) return dropClaim(identity);
    await new Daemon(identity, runCommand).open(warmUp === "now");
  } finally {
    release();
  }
  await Promise.all((await findRunning()).slice(MAX_RUNNING).map(stop));
}

/** Whether another process answers for this identity. One that hangs is killed. */
async function isServed({ recordPath: path, text }: Identity): Promise<boolean> {
  const record = readRecord(path);
  if (!record) return false;
  const channel = record.identity === text ? await connect(record, 2 * SILENCE_MS) : undefined;
  channel?.close();
  if (!channel) await kill({ path, record });
  return channel !== undefined;
}

class Daemon {
  private readonly published: Published;
  private readonly server: Server = createServer((socket) => void this.accept(new Channel(socket)));
  private readonly working = new Set<DaemonChannel>();
  private readonly calls: Calls;
  private usedAt = Date.now();
  private isEnding = false;

  constructor(
    private readonly identity: Identity,
    runCommand: RunCommand,
  ) {
    const { recordPath: path, text, roots } = identity;
    this.calls = new Calls(roots, runCommand);
    const random = (bytes: number): string => randomBytes(bytes).toString("hex");
    const socket =
      process.platform === "win32"
        ? `\\\\.\\pipe\\dowse-${random(16)}`
        : join(dirname(path), `${random(6)}.sock`);
    const tokens = { callerToken: random(16), daemonToken: random(16) };
    this.published = {
      path,
      record: { identity: text, roots, pid: process.pid, sandbox: sandbox(), socket, ...tokens },
    };
  }

  async open(warmsUp: boolean): Promise<void> {
    if (warmsUp) this.calls.warmUp();
    const { path, record } = this.published;
    await once(this.server.listen({ path: record.socket, backlog: BACKLOG }), "listening");
    process.on("exit", () => withdraw(this.published));
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => this.end());
    dropClaim(this.identity);
    writeAtomically(path, JSON.stringify(record), { ownerOnly: true, flush: false });
    setInterval(() => this.tick(), HEARTBEAT_MS);
  }

  private async accept(channel: DaemonChannel): Promise<void> {
    const { callerToken, daemonToken } = this.published.record;
    const hello = await channel.receive(SILENCE_MS);
    if (hello?.kind !== "hello" || hello.token !== callerToken) return channel.close();
    channel.send({ kind: "hello", token: daemonToken });
    const call = await channel.receive();
    if (call?.kind === "stop") return this.end();
    if (!call || this.isEnding) return channel.close();
    if (call.kind !== "status") this.calls.warmUp();
    if (call.kind === "warmUp") return channel.close();

    this.working.add(channel);
    if (call.kind === "command" || call.kind === "tool") {
      this.noteUse();
      await this.calls.answer(call, channel);
      this.noteUse();
    } else {
      const idleSeconds = this.working.size > 1 ? 0 : Math.round((Date.now() - this.usedAt) / 1000);
      channel.send({ kind: "status", status: { ...this.calls.status(), idleSeconds } });
    }
    this.working.delete(channel);
  }

  /** The record's time tells other processes which has been idle the longest. */
  private noteUse(): void {
    this.usedAt = Date.now();
    touch(this.published.path);
  }

  private tick(): void {
    for (const channel of this.working) channel.beat();
    const { path, record } = this.published;
    const isIdle = this.working.size === 0 && Date.now() - this.usedAt > IDLE_MS;
    // The system may clear old files out of /tmp.
    const canBeFound =
      readRecord(path)?.socket === record.socket &&
      (process.platform === "win32" || existsSync(record.socket));
    if (isIdle || !canBeFound || !stillHolds(this.identity)) void this.end();
  }

  private async end(): Promise<void> {
    if (this.isEnding) return;
    this.isEnding = true;
    setTimeout(() => process.exit(0), CLOSING_MS);
    withdraw(this.published);
    this.server.close();
    // Their callers answer by themselves.
    for (const channel of this.working) channel.close();
    await this.calls.close();
    process.exit(0);
  }
}
