import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { errnoOf, isRunning, touch } from "@dowse/base";

const POLL_MS = 100;
const HEARTBEAT_MS = 5_000;
/** A process id may be reused, so a holder must also show signs of life. */
const SILENCE_MS = 60_000;

/** Waits for the lock and returns its release. It only saves work: two holders would both fetch, and one would win. */
export async function acquireLock(
  path: string,
  signal: AbortSignal,
  onWait: () => void,
): Promise<() => void> {
  while (!tryLock(path)) {
    if (isAbandoned(path)) rmSync(path, { force: true });
    else onWait();
    await sleep(POLL_MS);
    signal.throwIfAborted();
  }
  const heartbeat = setInterval(touch, HEARTBEAT_MS, path).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  };
}

function tryLock(path: string): boolean {
  try {
    writeFileSync(path, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (errnoOf(error) === "EEXIST") return false;
    throw error;
  }
}

function isAbandoned(path: string): boolean {
  try {
    const holder = Number(readFileSync(path, "utf8"));
    return (holder > 0 && !isRunning(holder)) || Date.now() - statSync(path).mtimeMs > SILENCE_MS;
  } catch {
    return false;
  }
}
