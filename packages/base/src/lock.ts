// A lock between processes. Each contender puts a claim of its own in a shared folder and then looks for others, so of
// any two at least one gives way. Unlike with one lock file, clearing a dead process's claim can never remove a live one.
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errnoOf } from "./error.ts";
import { namesIn, touch } from "./file-changes.ts";
import { overlap } from "./paths.ts";
import { isRunning } from "./process.ts";

const HEARTBEAT_MS = 5_000;
/** Only for a holder whose death cannot be seen: one on another machine, or whose number was reused. */
const ABANDONED_MS = 5 * 60_000;

export interface Lock {
  /** Where the claims are kept. */
  folder: string;
  /** What is locked: these absolute paths, and all that is inside them. */
  paths: readonly string[];
}

/** Waits for the lock, and returns its release. */
export async function acquireLock(lock: Lock, signal: AbortSignal, onWait: () => void): Promise<() => void> {
  for (let attempt = 1; ; attempt++) {
    const release = tryLock(lock);
    if (release) return release;
    onWait();
    await sleep(10 + Math.random() * Math.min(attempt * 20, 200));
    signal.throwIfAborted();
  }
}

export function isLocked(lock: Lock): boolean {
  return namesIn(lock.folder).some((name) => stands(lock, name));
}

function tryLock(lock: Lock): (() => void) | undefined {
  const own = `${process.pid}-${randomBytes(6).toString("hex")}-${encodeURIComponent(hostname())}`;
  const path = join(lock.folder, own);
  mkdirSync(lock.folder, { recursive: true, mode: 0o700 });
  writeFileSync(path, JSON.stringify(lock.paths));
  const heartbeat = setInterval(touch, HEARTBEAT_MS, path).unref();
  const release = (): void => {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  };
  if (!namesIn(lock.folder).some((name) => name !== own && stands(lock, name))) return release;
  release();
  return undefined;
}

/** Whether the claim called `name` is live and in the way. A dead one is cleared. */
function stands({ folder, paths }: Lock, name: string): boolean {
  const [, pid, host] = /^(\d+)-\w+-(.*)$/.exec(name) ?? [];
  if (!pid) return false;
  const path = join(folder, name);
  try {
    const died = host === encodeURIComponent(hostname()) && !isRunning(Number(pid));
    if (!died && Date.now() - statSync(path).mtimeMs < ABANDONED_MS)
      return overlap(JSON.parse(readFileSync(path, "utf8")), paths);
    rmSync(path, { force: true });
    return false;
  } catch (error) {
    // A claim that does not parse is still being written.
    return errnoOf(error) !== "ENOENT";
  }
}
