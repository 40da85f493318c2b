import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, statSync, utimes, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DowseError, errnoOf, isRunning, messageOf } from "@dowse/base";
import type { Call } from "@dowse/core";
import { namesIn, undoFolder } from "./folders.ts";
import { overlap } from "./project.ts";

const HEARTBEAT_MS = 5_000;
/** Only for a holder whose death cannot be seen: one on another machine, or whose number was reused. */
const ABANDONED_MS = 5 * 60_000;

/** Runs `work` while no other call, in any process, writes to these projects. */
export async function withLock<Result>(
  call: Call,
  projects: readonly string[],
  work: () => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    const release = tryLock(call, projects);
    if (release) return work().finally(release);
    call.progress("Waiting for another replacement", attempt);
    await sleep(10 + Math.random() * Math.min(attempt * 20, 200));
    if (call.signal.reason?.code === "timeout")
      throw new DowseError(
        "conflict",
        "Another replacement is still being written here",
        "Nothing was written. Try again when it has ended.",
      );
    call.signal.throwIfAborted();
  }
}

export function isLocked(call: Call, projects: readonly string[]): boolean {
  const folder = undoFolder(call.workspace, "locks");
  return namesIn(folder).some((name) => stands(folder, name, projects));
}

/**
 * Each contender puts down a claim of its own and then looks for others, so of any two at least one gives way.
 * Unlike with one shared lock file, clearing a dead process's claim can never remove a live one.
 */
function tryLock(call: Call, projects: readonly string[]): (() => void) | undefined {
  const folder = undoFolder(call.workspace, "locks");
  const own = `${process.pid}-${randomBytes(6).toString("hex")}-${encodeURIComponent(hostname())}`;
  const path = join(folder, own);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(path, JSON.stringify(projects));
  } catch (error) {
    const hint = "Nothing was written. Make that folder writable, or set DOWSE_DATA_DIR to one that is.";
    throw new DowseError("io", `The undo journal cannot be kept: ${messageOf(error)}`, hint, {
      cause: error,
    });
  }
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  const release = (): void => {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  };
  if (!namesIn(folder).some((name) => name !== own && stands(folder, name, projects))) return release;
  release();
  return undefined;
}

function stands(folder: string, name: string, projects: readonly string[]): boolean {
  const [, pid, host] = /^(\d+)-\w+-(.*)$/.exec(name) ?? [];
  if (!pid) return false;
  const path = join(folder, name);
  try {
    const died = host === encodeURIComponent(hostname()) && !isRunning(Number(pid));
    if (!died && Date.now() - statSync(path).mtimeMs < ABANDONED_MS)
      return overlap(JSON.parse(readFileSync(path, "utf8")), projects);
    rmSync(path, { force: true });
    return false;
  } catch (error) {
    // A claim that does not parse is still being written.
    return errnoOf(error) !== "ENOENT";
  }
}
