// Where events cannot be trusted, each query compares the stamp of every file and folder with the one that was read.
// That costs a third of a scan, and the filter then spares nearly all the reading.
import { existsSync, lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { isWithin, statsOf } from "@dowse/base";
import { childPath, IGNORE_FILES, isSettled, REPOSITORY_MARKS, stampOf } from "@dowse/sources";
import { isOnLocalDisk } from "../file-systems.ts";
import type { CatchUp, Monitor, OnChange, StampedFile } from "./monitor.ts";
import { changedAmong } from "./stamp-threads.ts";

interface WatchedFolder extends StampedFile {
  onChange: OnChange;
  /** They are edited in place, which leaves the folder's stamp as it is, and they may ignore themselves. */
  ignoreFiles: StampedFile[];
  marks: string;
}

/** Equal to no real stamp, so it is looked at again by the next query. */
const UNSETTLED = "unsettled";

export class StampMonitor implements Monitor {
  readonly mode = "stamps";
  readonly losses = 0;
  private readonly folders = new Map<string, WatchedFolder>();
  private checking: Promise<void> | undefined;
  /** When the last check of the whole tree began. Every folder is read after the monitor is made, which counts as one. */
  private wholeAt = performance.now();
  private last = { folder: "", at: this.wholeAt };

  constructor(private readonly root: string) {}

  watch(path: string, onChange: OnChange): () => void {
    this.folders.set(path, this.survey(path, onChange));
    return () => {
      if (this.folders.get(path)?.onChange === onChange) this.folders.delete(path);
    };
  }

  /** Queries that arrive during one check share the next. */
  async catchUp<File extends StampedFile>(scope: CatchUp<File>): Promise<void> {
    const { folder, since } = scope;
    while (this.wholeAt < since && !(this.last.at >= since && isWithin(folder, this.last.folder))) {
      this.checking ??= this.check(scope).finally(() => {
        this.checking = undefined;
      });
      await this.checking;
    }
  }

  close(): void {
    this.folders.clear();
  }

  private async check<File extends StampedFile>({ folder, tree }: CatchUp<File>): Promise<void> {
    const at = performance.now();
    const folders = [...this.folders.values()].filter(
      ({ path }) => isWithin(path, folder) || isWithin(folder, path),
    );
    const ignoreFiles = folders.flatMap((one) => one.ignoreFiles.map((file) => ({ ...file, folder: one })));
    const files =
      folder === "" ? tree.files.slice() : tree.files.filter(({ path }) => isWithin(path, folder));
    const place = { root: this.root, isRemote: existsSync(this.root) && !isOnLocalDisk(this.root) };
    const [changedFolders, changedRules, changedFiles] = await Promise.all([
      changedAmong(place, folders),
      changedAmong(place, ignoreFiles),
      changedAmong(place, files),
    ]);
    for (const one of new Set([...changedFolders, ...changedRules.map((file) => file.folder)]))
      this.report(one);
    for (const file of changedFiles) tree.verify(file);
    this.last = { folder, at };
    if (folder === "") this.wholeAt = at;
  }

  private report(old: WatchedFolder): void {
    // It has been read again, or has gone, during the check.
    if (this.folders.get(old.path) !== old) return;
    const now = this.survey(old.path, old.onChange);
    this.folders.set(old.path, now);
    const hasSameRules =
      now.marks === old.marks &&
      JSON.stringify(now.ignoreFiles) === JSON.stringify(old.ignoreFiles) &&
      now.ignoreFiles.every(({ stamp }) => stamp !== UNSETTLED);
    old.onChange(hasSameRules ? "" : null);
  }

  private survey(path: string, onChange: OnChange): WatchedFolder {
    const stamped = (stats: Stats): string => (isSettled(stats) ? stampOf(stats) : UNSETTLED);
    // The folder first, so that an ignore file made during the survey changes it.
    const own = this.statsOf(path);
    const stamp = own ? stamped(own) : UNSETTLED;
    const ignoreFiles = IGNORE_FILES.map((name) => childPath(path, name)).flatMap((file) => {
      const stats = this.statsOf(file);
      return stats ? { path: file, stamp: stamped(stats) } : [];
    });
    const marks = REPOSITORY_MARKS.map((name) => this.statsOf(childPath(path, name))?.ino).join();
    return { path, stamp, onChange, ignoreFiles, marks };
  }

  private statsOf(path: string): Stats | undefined {
    return statsOf(join(this.root, path), lstatSync);
  }
}
