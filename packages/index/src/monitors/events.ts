// Folder watching that can vouch for "nothing else has changed" by itself. Only Linux's inotify on a local file system
// can: it queues an event before the write that caused it returns.

import { closeSync, constants, openSync, readFileSync, watch, writeSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { inScratchFolder } from "@dowse/base";
import { isOnLocalDisk } from "../file-systems.ts";
import type { Monitor, OnChange } from "./monitor.ts";

/** Makes a file with no name, which raises events in its folder and leaves no trace there. Node lacks the constant. */
const O_TMPFILE = 0o20000000 | constants.O_DIRECTORY;

let limits: { burst: number; watches: number } | undefined;
// Every watcher of this thread shares one kernel queue, so these are counted across all trees.
let openWatches = 0;
let eventsThisTurn = 0;
let bursts = 0;

export class EventMonitor implements Monitor {
  readonly mode = "events";
  private readonly watches = new Set<() => void>();
  private tested: Promise<void> | undefined;

  constructor(private readonly root: string) {
    if (process.platform !== "linux") throw new Error("this system does not report changes in order");
  }

  /** Node hides a queue overflow, but one arrives as a large burst. */
  get losses(): number {
    return bursts;
  }

  watch(folder: string, onChange: OnChange): () => void {
    // Leave most of the user's watches to their editor and other servers.
    limits ??= {
      burst: inotifyLimit("max_queued_events") / 4,
      watches: inotifyLimit("max_user_watches") / 2,
    };
    const { burst, watches } = limits;
    const path = join(this.root, folder);
    if (openWatches >= watches)
      throw new Error("watching would take over half of fs.inotify.max_user_watches");
    if (!isOnLocalDisk(path)) throw new Error(`${path} is not on a known local file system`);

    const watcher = watch(path, { persistent: false }, (_event, name) => {
      if (eventsThisTurn++ === 0) setImmediate(endTurn);
      if (eventsThisTurn >= burst) bursts++;
      onChange(name);
    });
    watcher.on("error", () => onChange(null));
    const unwatch = (): void => {
      if (this.watches.delete(unwatch)) openWatches--;
      watcher.close();
    };
    this.watches.add(unwatch);
    openWatches++;
    return unwatch;
  }

  async catchUp(): Promise<void> {
    this.tested ??= testEvents(this.root);
    await this.tested;
    await drainEvents();
  }

  close(): void {
    for (const unwatch of this.watches) unwatch();
  }
}

/** Throws unless a write raises an event in time for the barrier. Some containers accept watches and deliver nothing. */
export async function testEvents(root: string): Promise<void> {
  // A folder that takes no such file can only have the kernel tested, elsewhere.
  const isHeard = await hearsWrite(root, () => openSync(root, O_TMPFILE | constants.O_WRONLY, 0o600)).catch(
    () =>
      inScratchFolder("watch", (scratch) => hearsWrite(scratch, () => openSync(join(scratch, "test"), "w"))),
  );
  if (!isHeard) throw new Error("a test event did not arrive");
}

async function hearsWrite(folder: string, openFile: () => number): Promise<boolean> {
  let isHeard = false;
  const watcher = watch(folder, { persistent: false }, () => {
    isHeard = true;
  });
  try {
    const descriptor = openFile();
    try {
      writeSync(descriptor, "\n");
    } finally {
      closeSync(descriptor);
    }
    await drainEvents();
    return isHeard;
  } finally {
    watcher.close();
  }
}

/** A whole poll phase lies between two check phases, and in it libuv reads the inotify queue to its end. */
async function drainEvents(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

function endTurn(): void {
  eventsThisTurn = 0;
}

function inotifyLimit(name: string): number {
  try {
    return Number(readFileSync(`/proc/sys/fs/inotify/${name}`, "utf8"));
  } catch {
    return 8192;
  }
}
