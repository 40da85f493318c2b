// Finds and stops this user's background processes, whatever their build.
import { rmSync, statSync } from "node:fs";
import { connect as connectSocket } from "node:net";
import { join } from "node:path";
import { namesIn } from "@dowse/base";
import { connect, SILENCE_MS } from "./channel.ts";
import { type DaemonRecord, readRecord, runtimeFolder, runtimeFolderFault, sandbox } from "./identity.ts";
import type { DaemonStatus } from "./messages.ts";

export { reasonOff, runtimeFolderFault } from "./identity.ts";

export interface Published {
  path: string;
  record: DaemonRecord;
}

export type ListedDaemon = DaemonStatus | { pid: number; roots: readonly string[]; hangs: true };

/** The processes that are running, the last used first. Clears away what killed ones left. */
export async function findRunning(): Promise<Published[]> {
  const folder = runtimeFolder();
  const names = runtimeFolderFault() ? [] : namesIn(folder).filter((name) => /^[\da-f]{8}\.json$/.test(name));
  const running: (Published & { usedAt: number })[] = [];
  for (const path of names.map((name) => join(folder, name))) {
    const record = readRecord(path);
    const usedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (record && (await isListening(record))) running.push({ path, record, usedAt });
    else if (record) withdraw({ path, record });
  }
  return running.sort((a, b) => b.usedAt - a.usedAt);
}

export async function listDaemons(): Promise<ListedDaemon[]> {
  return Promise.all(
    (await findRunning()).map(async ({ record }): Promise<ListedDaemon> => {
      const channel = await connect(record);
      channel?.send({ kind: "status" });
      const reply = await channel?.receive(SILENCE_MS);
      channel?.close();
      return reply?.kind === "status" ? reply.status : { pid: record.pid, roots: record.roots, hangs: true };
    }),
  );
}

/** Resolves once they have ended, with what they were. */
export async function stopDaemons(): Promise<Pick<DaemonRecord, "pid" | "roots">[]> {
  const running = await findRunning();
  await Promise.all(running.map(stop));
  return running.map(({ record: { pid, roots } }) => ({ pid, roots }));
}

export async function stop(published: Published): Promise<void> {
  const channel = await connect(published.record);
  channel?.send({ kind: "stop" });
  // The connection closes as the process ends.
  await channel?.receive(SILENCE_MS);
  await kill(published);
}

/** For one that does not answer. That its socket is still open shows that its id has not passed to another process. */
export async function kill(published: Published): Promise<void> {
  const { record } = published;
  try {
    if (record.sandbox === sandbox() && (await isListening(record))) process.kill(record.pid, "SIGKILL");
  } catch {
    // It has just ended.
  }
  withdraw(published);
}

/** Removes a process's socket, and its record unless a successor's has replaced it. */
export function withdraw({ path, record }: Published): void {
  if (readRecord(path)?.socket === record.socket) rmSync(path, { force: true });
  if (process.platform !== "win32") rmSync(record.socket, { force: true });
}

function isListening({ socket: path }: DaemonRecord): Promise<boolean> {
  const socket = connectSocket(path);
  return new Promise<boolean>((resolve) => {
    socket.on("connect", () => resolve(true));
    // EAGAIN: its queue of connections is full.
    socket.on("error", ({ code }: NodeJS.ErrnoException) => resolve(code === "EAGAIN"));
  }).finally(() => socket.destroy());
}
