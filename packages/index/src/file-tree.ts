import { lstatSync } from "node:fs";
import { join } from "node:path";
import { errnoOf, isMissing, statsOf } from "@dowse/base";
import { areAscii, asciiNeedles, type Needles, type Skipped } from "@dowse/engine";
import {
  affectsIgnoreRules,
  childPath,
  compareFiles,
  currentStamp,
  IgnoreRules,
  isSettled,
  readFolder,
  stampOf,
} from "@dowse/sources";
import { GramTable } from "./gram-table.ts";
import { type FileReading, IndexedFile } from "./indexed-file.ts";
import { LeftOut } from "./left-out.ts";
import type { Monitor } from "./monitors/monitor.ts";

interface Folder {
  path: string;
  inherited: IgnoreRules;
  hiddenUpTo: number;
  /** It is in the tree only for what git tracks in it. */
  ignored: boolean;
  files: Map<string, IndexedFile>;
  folders: Map<string, Folder>;
  unwatch?: (() => void) | undefined;
}

export interface TreeOptions {
  /** Files and folders to leave out. A folder's path ends in `/`. */
  excludes(path: string): boolean;
}

/** Past this many changed names in one folder, it is cheaper to look at all of it. */
const MAX_NAMES = 2_000;

/**
 * A root's file set, hidden files included, kept in step with the disk. Events only mark folders as dirty;
 * the tree is current once `noticeUnwatchedChanges` has run and `visitNext` has nothing left.
 */
export class FileTree {
  /** Files whose content is new to us. Until read, they pass every filter. */
  readonly unread = new Set<IndexedFile>();
  /** Readings from an earlier process, by path, for files not yet visited. */
  remembered = new Map<string, FileReading>();
  fileCount = 0;
  readonly table = new GramTable();
  readonly leftOut: LeftOut;
  private readonly bySlot: IndexedFile[] = [];
  private slots: Int32Array | undefined;
  private readonly secretFiles = new Set<IndexedFile>();
  private readonly folders = new Map<string, Folder>();
  private readonly dirty = new Map<Folder, Set<string> | "everything">();
  private readonly unreadable = new Map<string, string>();
  /** A write through another name raises no event here. */
  private readonly linked = new Set<IndexedFile>();
  private readonly outsideInputs = new Map<string, string | undefined>();
  private sorted: IndexedFile[] = [];
  private unsorted = false;
  private identity = "";
  private losses = -1;

  constructor(
    readonly root: string,
    private readonly options: TreeOptions,
    public monitor: Monitor,
  ) {
    this.leftOut = new LeftOut(root);
  }

  get isCurrent(): boolean {
    return this.dirty.size === 0;
  }

  get folderCount(): number {
    return this.folders.size;
  }

  /** In result order. */
  get files(): readonly IndexedFile[] {
    if (this.unsorted) this.sorted = this.sorted.filter((file) => !file.removed).sort(compareFiles);
    this.unsorted = false;
    return this.sorted;
  }

  /** In result order. */
  get secrets(): IndexedFile[] {
    return [...this.secretFiles].sort(compareFiles);
  }

  /** The files that may satisfy the needles, in result order. */
  candidates(needles: Needles): IndexedFile[] {
    const found = this.passing(needles);
    if (areAscii(needles)) return found;
    // The rest of the text may be among a malformed file's invalid bytes.
    const sure = new Set(found);
    return this.passing(asciiNeedles(needles)).filter((file) => file.form === "malformed" || sure.has(file));
  }

  private passing(needles: Needles): IndexedFile[] {
    this.slots ??= new Int32Array(this.files.map(({ slot }) => slot));
    const kept = this.table.keep(this.slots, needles);
    const files = new Array<IndexedFile>(kept.length);
    for (let index = 0; index < kept.length; index++)
      files[index] = this.bySlot[kept[index] as number] as IndexedFile;
    return files;
  }

  /** False for an ignored folder. */
  holds(folder: string): boolean {
    return this.folders.get(folder)?.ignored === false;
  }

  unreadableFolders(): (Skipped & { hiddenUpTo: number })[] {
    return [...this.unreadable].map(([path, reason]) => ({
      path,
      reason,
      hiddenUpTo: this.folders.get(path)?.hiddenUpTo ?? 0,
    }));
  }

  /** Catches what raises no event in a watched folder. */
  noticeUnwatchedChanges(): void {
    const stats = statsOf(this.root);
    const identity = `${stats?.ino}:${stats?.birthtimeMs}:${stats?.mode}`;
    const rulesChanged = [...this.outsideInputs].some(([path, stamp]) => currentStamp(path) !== stamp);
    if (identity !== this.identity || this.losses !== this.monitor.losses || rulesChanged) this.revisitAll();
    this.identity = identity;
    for (const path of this.leftOut.outdated()) {
      const folder = this.folders.get(path) as Folder;
      this.dirty.set(folder, this.dirty.get(folder) ?? new Set());
    }
    for (const file of this.linked) this.verify(file);
  }

  /** Every folder is then visited again, under the new monitor. */
  switchTo(monitor: Monitor): void {
    this.monitor.close();
    this.monitor = monitor;
    this.revisitAll();
  }

  forgetAll(): void {
    this.remembered.clear();
    for (const file of this.files) this.forget(file);
  }

  private revisitAll(): void {
    this.losses = this.monitor.losses;
    this.outsideInputs.clear();
    const inherited = IgnoreRules.above(this.root, (path) => {
      const stats = statsOf(path);
      // An input that is still settling must be looked at again next time.
      if (!this.outsideInputs.has(path))
        this.outsideInputs.set(path, stats && (isSettled(stats) ? stampOf(stats) : "unsettled"));
    });
    this.enter("", inherited, 0, false);
  }

  /** Brings one dirty folder up to date. Throws if it cannot be watched. */
  visitNext(): void {
    const [folder, changes] = this.dirty.entries().next().value as [Folder, Set<string> | "everything"];
    this.dirty.delete(folder);
    const named = changes === "everything" || [...changes].some(affectsIgnoreRules) ? undefined : changes;
    const absolute = join(this.root, folder.path);
    // Watch first: a change is then either seen by this visit or raises an event.
    const problem = named ? undefined : this.watch(folder);
    const contents = readFolder(absolute, folder.inherited);
    const { rules, unreadable = problem } = contents;
    const entries = this.leftOut.admit(folder.path, folder.ignored, contents);
    if (unreadable) this.unreadable.set(folder.path, unreadable);
    else this.unreadable.delete(folder.path);

    const [oldFiles, oldFolders] = [folder.files, folder.folders];
    [folder.files, folder.folders] = [new Map(), new Map()];
    for (const { name, isFolder, hidden, ignored } of entries) {
      const path = childPath(folder.path, name);
      if (this.options.excludes(isFolder ? `${path}/` : path)) continue;
      const hiddenUpTo = hidden ? path.length : folder.hiddenUpTo;
      if (!isFolder) {
        const known = oldFiles.get(name);
        const file = known ?? this.add(path);
        folder.files.set(name, file);
        file.hiddenUpTo = hiddenUpTo;
        if (known && named?.has(name)) this.forget(file);
        else if (!known || !named) this.verify(file);
        if (named?.has(name)) this.noticeNewLink(file);
      } else {
        const untouched = named && !named.has(name) ? oldFolders.get(name) : undefined;
        folder.folders.set(name, untouched ?? this.enter(path, rules as IgnoreRules, hiddenUpTo, ignored));
      }
    }
    for (const [name, file] of oldFiles) if (!folder.files.has(name)) this.remove(file);
    for (const [name, child] of oldFolders) if (!folder.folders.has(name)) this.leave(child);
  }

  /** Keeps what is known of a file only if its stamp still vouches for it. */
  verify(file: IndexedFile): void {
    if (file.stamp === undefined || file.removed) return;
    const stats = statsOf(join(this.root, file.path), lstatSync);
    if (!stats || stampOf(stats) !== file.stamp) this.forget(file);
    else this.noteLinks(file, stats.nlink);
  }

  noteLinks(file: IndexedFile, links: number): void {
    if (links > 1) this.linked.add(file);
    else this.linked.delete(file);
  }

  close(): void {
    const root = this.folders.get("");
    if (root) this.leave(root);
    this.monitor.close();
    this.sorted = [];
    this.remembered.clear();
  }

  /** Linking raises no event for the name that was there first, which may be any file of ours. */
  private noticeNewLink(file: IndexedFile): void {
    if (this.linked.has(file) || (statsOf(join(this.root, file.path), lstatSync)?.nlink ?? 1) === 1) return;
    this.linked.add(file);
    this.dirty.set(this.folders.get("") as Folder, "everything");
  }

  private watch(folder: Folder): string | undefined {
    const previous = folder.unwatch;
    folder.unwatch = undefined;
    try {
      folder.unwatch = this.monitor.watch(folder.path, (name) => {
        const changes = this.dirty.get(folder) ?? new Set<string>();
        const tooVague = changes === "everything" || name === null || changes.size >= MAX_NAMES;
        this.dirty.set(folder, tooVague ? "everything" : changes.add(name));
      });
      return undefined;
    } catch (error) {
      // Its parent hears when such a folder comes back or its permissions change.
      if (errnoOf(error) === "EACCES") return "permission denied";
      if (isMissing(error)) return undefined;
      throw error;
    } finally {
      previous?.();
    }
  }

  private enter(path: string, inherited: IgnoreRules, hiddenUpTo: number, ignored: boolean): Folder {
    const folder = this.folders.get(path) ?? {
      path,
      inherited,
      hiddenUpTo,
      ignored,
      files: new Map(),
      folders: new Map(),
    };
    Object.assign(folder, { inherited, hiddenUpTo, ignored });
    this.folders.set(path, folder);
    this.dirty.set(folder, "everything");
    return folder;
  }

  private leave(folder: Folder): void {
    folder.unwatch?.();
    this.folders.delete(folder.path);
    this.dirty.delete(folder);
    this.unreadable.delete(folder.path);
    this.leftOut.forget(folder.path);
    for (const file of folder.files.values()) this.remove(file);
    for (const child of folder.folders.values()) this.leave(child);
  }

  private add(path: string): IndexedFile {
    const file = new IndexedFile(path, this.table);
    this.bySlot[file.slot] = file;
    this.slots = undefined;
    this.sorted.push(file);
    if (file.isSecret) this.secretFiles.add(file);
    this.fileCount++;
    this.unsorted = true;
    file.adopt(this.remembered.get(path));
    this.remembered.delete(path);
    if (file.stamp === undefined) this.unread.add(file);
    return file;
  }

  private forget(file: IndexedFile): void {
    file.adopt(undefined);
    this.unread.add(file);
  }

  private remove(file: IndexedFile): void {
    file.removed = true;
    this.fileCount--;
    file.adopt(undefined);
    this.table.release(file.slot);
    this.slots = undefined;
    this.unsorted = true;
    this.unread.delete(file);
    this.linked.delete(file);
    this.secretFiles.delete(file);
  }
}
