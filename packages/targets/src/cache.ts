import { existsSync, mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  acquireLock,
  DowseError,
  type Host,
  isInside,
  isRunning,
  namesIn,
  readJson,
  realPath,
  renameWhenFree,
  sha256,
  sizeOnDisk,
  touch,
} from "@dowse/base";
import pLimit, { type LimitFunction } from "p-limit";
import { type Fingerprint, fingerprintOf, isIntact } from "./fingerprint.ts";
import type { TargetContext, TargetReport } from "./target.ts";
import { MAX_BYTES, TreeWriter, tooLarge } from "./tree-writer.ts";

/** Part of every key. Raise it with any change to what an entry holds. */
const FORMAT = 1;
const PIN_LIFETIME_MS = 5 * 60_000;
const MEASURE_EVERY_MS = 500;
/** Fetches outlive their calls, so a limit on calls does not bound them. */
const MAX_FETCHES = 8;

export interface CacheEntry {
  name: string;
  folder: string;
  files: number;
  bytes: number;
  notes: string[];
  gaps?: string[];
  seal?: Fingerprint;
}

/** One fetch. It outlives the call that began it. */
export interface FetchJob {
  /** Empty, outside the project, and removed afterwards. */
  scratch: string;
  signal: AbortSignal;
  report: TargetReport;
}

/** What a request turned out to mean. `fill` runs only if no entry has that key. */
export interface ResolvedTarget {
  key: string;
  name: string;
  /** How long a moving request keeps this meaning, if that is longer than usual. */
  lifetimeMs?: number | undefined;
  /** What to say of this meaning, for as long as the request keeps it. */
  note?: string | undefined;
  fill(writer: TreeWriter): Promise<void>;
}

export interface FetchRequest {
  key: string;
  /** For messages. */
  name: string;
  /** It may mean something else later, as a branch does. */
  moving?: boolean;
  /** It needs no network. */
  local?: boolean;
  resolve(job: FetchJob): Promise<ResolvedTarget>;
}

/** What a request meant when it was last looked up. */
interface Pin extends Pick<ResolvedTarget, "key" | "lifetimeMs" | "note"> {
  at: number;
}

interface Running {
  entry: Promise<CacheEntry>;
  watchers: Set<TargetReport>;
}

export class TargetCache {
  private readonly running = new Map<string, Running>();
  private readonly closing = new AbortController();
  private readonly limit: LimitFunction = pLimit(MAX_FETCHES);
  private readonly work: string;

  /** `onGrowth` runs after each new entry. */
  constructor(
    private readonly host: Pick<Host, "cacheDir" | "roots">,
    private readonly onGrowth?: () => Promise<void>,
  ) {
    this.work = join(host.cacheDir, "target-work");
  }

  async obtain(
    request: FetchRequest,
    { offline, report }: Pick<TargetContext, "offline" | "report">,
  ): Promise<CacheEntry> {
    const known = this.lookUp(request, offline);
    if (known) return known;
    if (offline && !request.local) {
      const hint = "Ask for it once without --offline. `dowse index --status` lists what is cached.";
      throw new DowseError("refused", `${request.name} is not in the cache, and dowse is offline`, hint);
    }
    const { entry, watchers } = this.running.get(request.key) ?? this.start(request);
    watchers.add(report);
    report(`Preparing ${request.name}`, 0);
    return entry;
  }

  /** Stops every fetch, and waits for each to clear up. */
  async close(): Promise<void> {
    this.closing.abort(new DowseError("cancelled", "The fetch was stopped", "Run it again."));
    await Promise.allSettled([...this.running.values()].map(({ entry }) => entry));
  }

  private lookUp({ key, moving }: FetchRequest, offline: boolean): CacheEntry | undefined {
    const pin = readJson<Pin>(this.pathOf("target-pins", key));
    const age = Math.abs(Date.now() - (pin?.at ?? 0));
    if (!pin || !moving || age < Math.max(PIN_LIFETIME_MS, pin.lifetimeMs ?? 0))
      return withNote(this.use(pin?.key ?? key), pin?.note);
    const entry = offline ? withNote(this.use(pin.key), pin.note) : undefined;
    const note = `Offline, so this is as it was looked up at ${new Date(pin.at).toISOString()}.`;
    return withNote(entry, note);
  }

  private use(key: string): CacheEntry | undefined {
    const path = this.pathOf("targets", key);
    const entry = intactEntry(path);
    if (entry) touch(path);
    return entry;
  }

  private start(request: FetchRequest): Running {
    const watchers = new Set<TargetReport>();
    const report: TargetReport = (...progress) => {
      for (const watcher of watchers) watcher(...progress);
    };
    const fetch = (): Promise<CacheEntry> => this.fetchOnce(request, report);
    const entry = (request.local ? fetch() : this.limit(fetch)).finally(() =>
      this.running.delete(request.key),
    );
    this.running.set(request.key, { entry, watchers });
    return { entry, watchers };
  }

  private async fetchOnce(request: FetchRequest, report: TargetReport): Promise<CacheEntry> {
    this.closing.signal.throwIfAborted();
    // What is fetched may be private.
    for (const folder of ["targets", "target-pins", "target-work"])
      mkdirSync(join(this.host.cacheDir, folder), { recursive: true, mode: 0o700 });
    const release = await acquireLock(
      { folder: this.work, paths: [this.pathOf("targets", request.key)] },
      this.closing.signal,
      () => report(`Waiting for another process to prepare ${request.name}`, 0),
    );
    try {
      return this.lookUp(request, false) ?? (await this.fetch(request, report));
    } finally {
      release();
    }
  }

  private async fetch(request: FetchRequest, report: TargetReport): Promise<CacheEntry> {
    for (const name of readdirSync(this.work)) {
      const owner = /^(\d+)-/.exec(name)?.[1];
      if (owner && !isRunning(Number(owner))) await remove(join(this.work, name));
    }
    // Clients look for settings in the folders above their own.
    const inProject = this.host.roots.some((root) => isInside(root, realPath(this.work)));
    const scratch = mkdtempSync(
      inProject ? join(tmpdir(), "dowse-fetch-") : join(this.work, `${process.pid}-`),
    );
    const stop = new AbortController();
    const signal = AbortSignal.any([this.closing.signal, stop.signal]);
    const meter = setInterval(async () => {
      const bytes = await sizeOnDisk(scratch);
      // An archive may lie there twice: as it came, and in the client's own cache.
      if (bytes > 2 * MAX_BYTES) stop.abort(tooLarge(request.name));
      // Most clients download to a cache of their own, where nothing can be measured.
      const megabytes = Math.floor(bytes / 1e6);
      if (!signal.aborted && megabytes > 0) report(`Preparing ${request.name}, MB fetched:`, megabytes);
    }, MEASURE_EVERY_MS);
    try {
      const resolved = await request.resolve({ scratch, signal, report });
      if (request.local) clearInterval(meter);
      const entry = this.use(resolved.key) ?? (await this.store(resolved));
      const { key, lifetimeMs, note } = resolved;
      const pin: Pin = { key, lifetimeMs, note, at: Date.now() };
      if (key !== request.key) writeFileSync(this.pathOf("target-pins", request.key), JSON.stringify(pin));
      return withNote(entry, note);
    } finally {
      clearInterval(meter);
      stop.abort();
      await remove(scratch);
    }
  }

  private async store({ key, name, fill }: ResolvedTarget): Promise<CacheEntry> {
    const staging = mkdtempSync(join(this.work, `${process.pid}-`));
    const [record, path] = [join(staging, "entry.json"), this.pathOf("targets", key)];
    try {
      mkdirSync(join(staging, "files"));
      writeFileSync(record, "");
      const writer = new TreeWriter(name, join(staging, "files"));
      await fill(writer);
      const { files, bytes, notes, gaps } = writer;
      const seal = fingerprintOf(join(staging, "files"));
      // "r+" fails if `dowse clean` took the folder meanwhile, and with it the files written until then.
      writeFileSync(record, JSON.stringify({ name, files, bytes, notes, gaps, seal }), { flag: "r+" });
      if (!intactEntry(path)) {
        if (existsSync(path)) await remove(path);
        renameWhenFree(staging, path);
      }
    } catch (error) {
      if (!intactEntry(path)) throw error;
    } finally {
      await remove(staging);
    }
    const entry = this.use(key) as CacheEntry;
    await this.onGrowth?.();
    return entry;
  }

  private pathOf(folder: string, key: string): string {
    return join(this.host.cacheDir, folder, sha256(`${FORMAT} ${key}`).slice(0, 32));
  }
}

export function listCached(cacheDir: string): CacheEntry[] {
  const folder = join(cacheDir, "targets");
  return namesIn(folder)
    .flatMap((name) => readEntry(join(folder, name)) ?? [])
    .sort((a, b) => a.name.localeCompare(b.name));
}

function withNote<Found extends CacheEntry | undefined>(entry: Found, note: string | undefined): Found {
  return entry && note ? { ...entry, notes: [...entry.notes, note] } : entry;
}

function intactEntry(path: string): CacheEntry | undefined {
  const entry = readEntry(path);
  return entry && isIntact(entry.folder, entry.seal) ? entry : undefined;
}

function readEntry(path: string): CacheEntry | undefined {
  const record = readJson<Omit<CacheEntry, "folder">>(join(path, "entry.json"));
  const folder = join(path, "files");
  return record?.name && existsSync(folder) ? { ...record, folder } : undefined;
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 5 });
}
