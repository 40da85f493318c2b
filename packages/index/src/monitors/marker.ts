// One recursive watch, for Windows. Its events come in order but late, so a query writes a marker file and waits to
// hear of it, as Watchman and git's fsmonitor do. The marker goes in `.git`, where it is no change to the project.

import { type FSWatcher, lstatSync, rmSync, watch, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { statsOf, withSlashes } from "@dowse/base";
import { childPath } from "@dowse/sources";
import { EventMonitor } from "./events.ts";
import type { Monitor, OnChange } from "./monitor.ts";

const MARKER_FOLDER = ".git";
const MARKER_TIMEOUT_MS = 2_000;
/** Windows may report a path by its 8.3 name, which says nothing of the long one once the file has gone. */
const SHORT_NAME = /~\d+(\.[^./]{1,3})?(\/|$)/;

let markersWritten = 0;

export class MarkerMonitor implements Monitor {
  readonly mode = "marker";
  /** By folder, in lower case, since an event spells a path as its writer did. */
  private readonly listeners = new Map<string, Set<OnChange>>();
  private readonly awaited = new Map<string, () => void>();
  private readonly recursive: FSWatcher | undefined;
  /** Linux has no recursive watch, and Node's stand-in for one loses events, so there each folder has its own. */
  private readonly byFolder: EventMonitor | undefined;
  private overflows = 0;
  private failure: Error | undefined;

  constructor(private readonly root: string) {
    if (root.startsWith("\\\\")) throw new Error("the root is on a network share");
    if (!statsOf(join(root, MARKER_FOLDER), lstatSync)?.isDirectory())
      throw new Error("the root has no .git folder to hold a marker file");
    if (process.platform === "linux") {
      this.byFolder = new EventMonitor(root);
      this.byFolder.watch(MARKER_FOLDER, (name) => this.hear("rename", name && `${MARKER_FOLDER}/${name}`));
      return;
    }
    this.recursive = watch(root, { recursive: true, persistent: false }, (event, name) =>
      this.hear(event, name && withSlashes(name)),
    ).on("error", (error) => {
      this.failure = error;
      this.close();
    });
  }

  get losses(): number {
    return this.overflows + (this.byFolder?.losses ?? 0);
  }

  watch(folder: string, onChange: OnChange): () => void {
    const unwatch = this.byFolder?.watch(folder, (name) =>
      this.hear("rename", name && childPath(folder, name)),
    );
    const key = folder.toLowerCase();
    const listeners = this.listeners.get(key) ?? new Set();
    this.listeners.set(key, listeners.add(onChange));
    return () => {
      unwatch?.();
      if (listeners.delete(onChange) && listeners.size === 0) this.listeners.delete(key);
    };
  }

  async catchUp(): Promise<void> {
    if (this.failure) throw this.failure;
    // A queue that is already full would drop the marker's event too.
    await this.byFolder?.catchUp();
    const marker = `${MARKER_FOLDER}/dowse-marker-${process.pid}-${markersWritten++}`;
    let timer: NodeJS.Timeout | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        this.awaited.set(marker, resolve);
        writeFileSync(join(this.root, marker), "");
        // If it was this process that stalled, the event is waiting: read that first.
        timer = setTimeout(
          () => setImmediate(reject, new Error("no event came for a marker file")),
          MARKER_TIMEOUT_MS,
        );
      });
    } finally {
      clearTimeout(timer);
      this.awaited.delete(marker);
      rmSync(join(this.root, marker), { force: true, maxRetries: 2 });
    }
    if (this.failure) throw this.failure;
  }

  close(): void {
    this.recursive?.close();
    this.byFolder?.close();
    this.loseEvents();
  }

  private hear(event: "rename" | "change", path: string | null): void {
    // libuv's buffer holds 4 KB of events, and it reports an overflow with no name.
    if (!path) return void this.loseEvents();
    const folder = posix.dirname(path);
    if (folder === MARKER_FOLDER) return void this.awaited.get(path)?.();
    if (SHORT_NAME.test(path)) this.overflows++;
    const listeners = this.listeners.get(folder === "." ? "" : folder.toLowerCase());
    if (!listeners) return;
    // A folder is said to change whenever its entries do, which is no reason to visit all that lies below it.
    if (event === "change" && statsOf(join(this.root, path), lstatSync)?.isDirectory())
      for (const onChange of this.listeners.get(path.toLowerCase()) ?? []) onChange("");
    else for (const onChange of listeners) onChange(posix.basename(path));
  }

  /** Everything will be looked at again, so no query need wait for a marker that may be among them. */
  private loseEvents(): void {
    this.overflows++;
    for (const resolve of this.awaited.values()) resolve();
  }
}
