// Folder watching that can vouch for "nothing else has changed". Only Linux's inotify on a local file system can:
// it queues an event before the write that caused it returns.
import { type FSWatcher, readFileSync, watch } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isOnLocalDisk } from "./file-systems.ts";

let limits: { burst: number; watches: number } | undefined;
// Every watcher of this thread shares one kernel queue, so these are counted across all trees.
let openWatches = 0;
let eventsThisTurn = 0;
let bursts = 0;

/** Rises whenever events may have been lost. Node hides a queue overflow, but one arrives as a large burst. */
export function lossCount(): number {
  return bursts;
}

/**
 * The freshness barrier: resolves once every write that has already finished has had its event delivered.
 * A whole poll phase lies between two check phases, and in it libuv reads the inotify queue to its end.
 */
export async function drainEvents(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** Throws, with the reason, if this folder cannot be watched reliably. `name` is `null` if it is not known what changed. */
export function watchFolder(folder: string, onChange: (name: string | null) => void): () => void {
  if (process.platform !== "linux") throw new Error("folders are watched only on Linux");
  // Leave most of the user's watches to their editor and other servers.
  limits ??= { burst: inotifyLimit("max_queued_events") / 4, watches: inotifyLimit("max_user_watches") / 2 };
  const { burst, watches } = limits;
  if (openWatches >= watches) throw new Error("it would take over half of fs.inotify.max_user_watches");
  if (!isOnLocalDisk(folder)) throw new Error(`${folder} is not on a known local file system`);

  const watcher: FSWatcher = watch(folder, { persistent: false }, (_event, name) => {
    if (eventsThisTurn++ === 0) setImmediate(endTurn);
    if (eventsThisTurn >= burst) bursts++;
    onChange(name);
  });
  watcher.on("error", () => onChange(null));
  openWatches++;
  return () => {
    openWatches--;
    watcher.close();
  };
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
