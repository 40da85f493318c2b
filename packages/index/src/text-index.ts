import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, pacer, sumBy } from "@dowse/base";
import type { Needles, Skipped } from "@dowse/engine";
import { isSecretPath, type PassedBy, type SourceFile } from "@dowse/sources";
import { trimCache } from "./cache-size.ts";
import { FileTree, type TreeOptions } from "./file-tree.ts";
import { filterPath, loadFilter, saveFilter } from "./filter-file.ts";
import type { IndexedFile } from "./indexed-file.ts";
import { defaultWatchMode, openMonitor } from "./monitors/index.ts";
import type { WatchMode } from "./monitors/monitor.ts";

/** How long a query may spend catching up before scanning would be the quicker way. */
const CATCH_UP_MS = 30;
const SLICE_MS = 8;
const SETTLE_RETRY_MS = 100;
/** Writes through a memory map, and new hard links from outside, raise no event and wait for this. */
const SWEEP_INTERVAL_MS = 120_000;
/** With more files than this unread, an engine's own walk is the better filter. */
const MAX_UNREAD = 2_000;
/** With no more than this unread, finishing the filter would save a query nothing. */
const FEW_UNREAD = 50;
/** Building costs about ten scans. When this many queries have gone without the filter, more are likely to come. */
const MISSES_BEFORE_HELPING = 4;
/** A query helps only with a few seconds' work. */
const MAX_HELPED_FILES = 10_000;
const MAX_HELP_MS = 5_000;
const MAX_FILES = 500_000;

export interface TextIndexOptions extends TreeOptions {
  /** It is long-lived: it builds itself in the background, and watches the tree if it can. */
  watch: boolean;
  /** The way to watch, if not this system's usual one. */
  mode?: WatchMode | undefined;
}

export interface IndexQuery {
  /** Relative to the root; `""` for all of it. */
  folder: string;
  includeHidden: boolean;
  /** The index holds them for every caller, so one without the right to see them must say so. */
  includeSecrets: boolean;
  containing?: Needles | undefined;
  /** When the request began, by `performance.now()`. Its selections can then share one check of the stamps. */
  since?: number | undefined;
  signal: AbortSignal;
}

export interface IndexSelection {
  files: SourceFile[];
  /** Those that `includeHidden` would add. */
  hidden: SourceFile[];
  skipped: Skipped[];
  /** How many files the index holds. */
  of: number;
  /** All the secret files in the folder, whatever they hold. */
  secrets(includeHidden: boolean): SourceFile[];
  passedBy(): PassedBy;
}

export interface TextIndexStatus {
  files: number;
  /** Files that the filter does not cover yet. */
  pending: number;
  sourceBytes: number;
  filterBytes: number;
  watchedFolders: number;
  watchMode: WatchMode;
  /** Why it checks stamps, if it meant to watch. */
  watchFault?: string | undefined;
  /** Why queries scan rather than use it. */
  unwatched?: string | undefined;
}

/** One root's file set and text filter. It builds in the background, and only a run of queries waits for it. */
export class TextIndex {
  private readonly tree: FileTree;
  private readonly path: string;
  private loading: Promise<void> | undefined;
  private loaded = false;
  private timer: NodeJS.Timeout | undefined;
  private saving: Promise<void> | undefined;
  private unsaved = 0;
  /** Queries in a row that have found it unfinished. */
  private misses = 0;
  /** Written too recently to read. They get one more try now, and another after each query. */
  private readonly tooFresh = new Set<IndexedFile>();
  private toSweep: IndexedFile[] = [];
  private sweptAt = performance.now();
  private stopped: string | undefined;
  private watchFault: string | undefined;

  constructor(
    root: string,
    private readonly cacheDir: string,
    private readonly options: TextIndexOptions,
  ) {
    this.tree = new FileTree(root, options, openMonitor(root, "stamps"));
    this.path = filterPath(cacheDir, root);
  }

  /** Begins to build it in the background. */
  start(): void {
    void this.load().then(() => this.schedule(0));
  }

  /** The files that may match, as of now and in result order; or why the caller must list them itself. */
  async select(query: IndexQuery): Promise<IndexSelection | string> {
    const { folder, includeHidden, includeSecrets, containing, since, signal } = query;
    this.misses = this.isUnfinished ? this.misses + 1 : 0;
    if (this.misses > MISSES_BEFORE_HELPING) await this.helpToFinish(signal);
    if (this.stopped) return this.stopped;
    if (!this.loaded) {
      this.start();
      return "it is loading";
    }
    const { tree } = this;
    // Checking stamps is costly, so it is not done for an index that cannot answer anyway.
    const before = this.obstacleTo(containing);
    if (before) return before;
    await this.refresh(folder, since);
    const after = this.obstacleTo(containing);
    if (after) return after;
    if (!tree.holds(folder)) return "the folder is ignored";

    const prefix = `${folder}/`;
    const isInside = ({ path }: { path: string }): boolean =>
      !folder || path.startsWith(prefix) || path === folder;
    const isShown = ({ hiddenUpTo }: { hiddenUpTo: number }, withHidden = includeHidden): boolean =>
      withHidden || hiddenUpTo <= folder.length;
    const [files, hidden]: [SourceFile[], SourceFile[]] = [[], []];
    for (const file of containing ? tree.candidates(containing) : tree.files)
      if (isInside(file) && (includeSecrets || !file.isSecret)) (isShown(file) ? files : hidden).push(file);
    const skipped = tree
      .unreadableFolders()
      .filter((one) => isInside(one) && isShown(one) && (includeSecrets || !isSecretPath(`${one.path}/`)))
      .map(({ path, reason }) => ({ path: path || ".", reason }));
    return {
      files,
      hidden,
      skipped,
      of: tree.fileCount,
      secrets: (withHidden) => tree.secrets.filter((file) => isInside(file) && isShown(file, withHidden)),
      passedBy: () => tree.leftOut.passedBy(folder),
    };
  }

  /** Brings the file set up to date and waits for it. With `read`, also completes the filter and stores it. */
  async update(
    signal: AbortSignal,
    read?: { afresh: boolean; onProgress(done: number, total: number): void },
  ): Promise<void> {
    const { tree } = this;
    const pause = pacer(signal);
    await this.load();
    await this.refresh("");
    if (read?.afresh) tree.forgetAll();
    while (!tree.isCurrent && !this.stopped) {
      this.visit(SLICE_MS);
      await pause();
    }
    this.schedule(0);
    if (!read || this.stopped) return;
    for (let round = 0; round < 2; round++) {
      while (tree.unread.size > 0) {
        this.read(SLICE_MS);
        read.onProgress(tree.fileCount - tree.unread.size, tree.fileCount);
        await pause();
      }
      if (this.tooFresh.size > 0) await sleep(SETTLE_RETRY_MS);
      this.requeue();
    }
    await saveFilter(this.path, tree);
    await trimCache(this.cacheDir);
    this.unsaved = 0;
  }

  status(): TextIndexStatus {
    const { files, folderCount, monitor } = this.tree;
    return {
      files: files.length,
      pending: files.filter((file) => file.stamp === undefined).length,
      sourceBytes: sumBy(files, ({ size = 0 }) => size),
      filterBytes: 4 * sumBy(files, ({ grams }) => grams?.length ?? 0),
      watchedFolders: monitor.mode === "stamps" ? 0 : folderCount,
      watchMode: monitor.mode,
      watchFault: this.watchFault,
      unwatched: this.stopped,
    };
  }

  async close(): Promise<void> {
    this.stop("it is closed");
    await this.saving;
  }

  private load(): Promise<void> {
    this.loading ??= loadFilter(this.path).then((stored) => {
      if (this.stopped) return;
      if (stored) {
        this.tree.table.adopt(stored.words, stored.used);
        this.tree.remembered = stored.readings;
      }
      const { watch, mode = defaultWatchMode() } = this.options;
      try {
        if (watch) this.tree.switchTo(openMonitor(this.tree.root, mode));
      } catch (error) {
        this.fallBackToStamps(error);
      }
      this.tree.noticeUnwatchedChanges();
      this.loaded = true;
    });
    return this.loading;
  }

  private get isUnfinished(): boolean {
    return !this.loaded || !this.tree.isCurrent || this.tree.unread.size > FEW_UNREAD;
  }

  /** In a burst, scans would take the processor from the build, and so make the next queries scan too. */
  private async helpToFinish(signal: AbortSignal): Promise<void> {
    const { tree } = this;
    const pause = pacer(signal);
    const until = performance.now() + MAX_HELP_MS;
    await this.load();
    while ((!tree.isCurrent || tree.unread.size > 0) && !this.stopped) {
      if (tree.unread.size > MAX_HELPED_FILES || performance.now() > until) return;
      if (tree.isCurrent) this.read(SLICE_MS);
      else this.visit(SLICE_MS);
      await pause();
    }
  }

  /** Visits what it has time to, and then says why it cannot answer, if it cannot. */
  private obstacleTo(containing: Needles | undefined): string | undefined {
    this.visit(CATCH_UP_MS);
    this.schedule(0);
    if (this.stopped) return this.stopped;
    if (!this.tree.isCurrent) return "it is catching up";
    return containing && this.tree.unread.size > MAX_UNREAD ? "it is being built" : undefined;
  }

  /** Marks as dirty all that has changed in `folder`. */
  private async refresh(folder: string, since: number = performance.now()): Promise<void> {
    const { tree } = this;
    const { monitor } = tree;
    await monitor.catchUp({ folder, since, tree }).catch((error: unknown) => {
      if (monitor === tree.monitor) this.fallBackToStamps(error);
    });
    if (this.stopped) return;
    this.tree.noticeUnwatchedChanges();
    this.requeue();
    if (performance.now() - this.sweptAt < SWEEP_INTERVAL_MS) return;
    this.sweptAt = performance.now();
    this.toSweep = [...this.tree.files];
  }

  private requeue(): void {
    for (const file of this.tooFresh)
      if (!file.removed && file.stamp === undefined) this.tree.unread.add(file);
    this.tooFresh.clear();
  }

  private visit(forMs: number): void {
    const until = performance.now() + forMs;
    try {
      while (!this.tree.isCurrent && performance.now() < until) this.tree.visitNext();
      if (this.tree.fileCount > MAX_FILES) this.stop(`the tree has over ${MAX_FILES} files`);
      if (this.tree.isCurrent) this.tree.remembered.clear();
    } catch (error) {
      this.fallBackToStamps(error);
    }
  }

  private fallBackToStamps(error: unknown): void {
    if (this.stopped) return;
    if (this.watchFault !== undefined) return void this.stop(`it cannot follow changes: ${messageOf(error)}`);
    this.watchFault = messageOf(error);
    this.tree.switchTo(openMonitor(this.tree.root, "stamps"));
  }

  private read(forMs: number): void {
    const until = performance.now() + forMs;
    for (const file of this.tree.unread) {
      this.tree.unread.delete(file);
      const outcome = file.read(this.tree.root);
      if (outcome === "too fresh") this.tooFresh.add(file);
      else if (outcome !== "failed") {
        this.tree.noteLinks(file, outcome.links);
        this.unsaved++;
      }
      if (performance.now() >= until) return;
    }
  }

  private schedule(delayMs: number, retrying = false): void {
    if (this.timer || this.stopped || !this.options.watch) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.work(retrying);
    }, delayMs).unref();
  }

  /** One slice of background work. */
  private work(retrying: boolean): void {
    const { tree } = this;
    if (!tree.isCurrent) this.visit(SLICE_MS);
    else if (tree.unread.size > 0) this.read(SLICE_MS);
    else if (this.toSweep.length > 0) for (const file of this.toSweep.splice(-500)) tree.verify(file);
    else if (this.tooFresh.size > 0 && !retrying) {
      this.requeue();
      this.schedule(SETTLE_RETRY_MS, true);
      return;
    } else {
      this.saveIfWorthIt();
      return;
    }
    this.schedule(0, retrying);
  }

  private saveIfWorthIt(): void {
    if (this.saving || this.unsaved < Math.max(100, this.tree.fileCount / 50)) return;
    this.unsaved = 0;
    this.saving = saveFilter(this.path, this.tree)
      .then(() => trimCache(this.cacheDir))
      // A cache that cannot be written costs the next process some time, and nothing else.
      .catch(() => {})
      .finally(() => {
        this.saving = undefined;
      });
  }

  private stop(reason: string): void {
    this.stopped ??= reason;
    clearTimeout(this.timer);
    this.toSweep = [];
    this.tooFresh.clear();
    this.tree.close();
  }
}
