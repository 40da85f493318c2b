import { randomBytes } from "node:crypto";
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DowseError, errnoOf, namesIn, readJson, renameWhenFree } from "@dowse/base";
import type { Store } from "@dowse/core";
import { type Stage, undoFolder } from "./project.ts";
import { syncFolder } from "./put.ts";
import { WriteLog } from "./write-log.ts";

/** User data: every later release must still read each version. */
const VERSION = 1;
const MANIFEST = "journal.json";
const CONTENTS = "contents";
const LOG = "log";
const KEPT = { journals: 100, bytes: 512 * 2 ** 20, ms: 30 * 24 * 3_600_000 };
const DRAFT_MS = 3_600_000;

export type Side = "before" | "after";

interface StoredFile {
  /** Absolute. */
  path: string;
  /** Its path afterwards, if the apply moves it. */
  movedTo?: string | undefined;
  /** How many edits it gets. The first release did not record it. */
  edits?: number;
  /** Places in the contents file. */
  before: [offset: number, length: number];
  after: [offset: number, length: number];
}

export interface JournalFile extends StoredFile {
  index: number;
}

interface JournalManifest {
  version: number;
  projects: string[];
  /** Absent in the journals of the first release. */
  previewId?: string;
  files: StoredFile[];
}

/** Each file of one apply, as it was and as it is to be. */
export class Journal {
  private indexed: JournalFile[] | undefined;
  private openLog: WriteLog | undefined;

  private constructor(
    private readonly store: Store,
    private stage: Stage,
    /** Starts with the time, so that names sort by age. */
    readonly id: string,
    private readonly manifest: JournalManifest,
  ) {}

  /** Resolves once the journal is safely on disk, as `pending`. */
  static async begin(
    store: Store,
    { projects, previewId }: { projects: string[]; previewId: string },
    changes: Iterable<Pick<StoredFile, "path" | "movedTo" | "edits"> & Record<Side, Buffer>>,
  ): Promise<Journal> {
    // Later than every other, even if the clock was set back.
    const time = Math.max(Date.now(), timeOf(namesIn(undoFolder(store, "done")).at(-1) ?? "0") + 1 || 0);
    const manifest: JournalManifest = { version: VERSION, projects, previewId, files: [] };
    const journal = new Journal(store, "draft", `${time}-${randomBytes(4).toString("hex")}`, manifest);
    try {
      mkdirSync(journal.folder, { recursive: true, mode: 0o700 });
      const contents = await open(join(journal.folder, CONTENTS), "wx", 0o600);
      try {
        let offset = 0;
        for (const { before, after, ...file } of changes) {
          await contents.writeFile(Buffer.concat([before, after]));
          manifest.files.push({
            ...file,
            before: [offset, before.length],
            after: [offset + before.length, after.length],
          });
          offset += before.length + after.length;
        }
        await contents.sync();
      } finally {
        await contents.close();
      }
      journal.claim([]);
      await writeFile(join(journal.folder, MANIFEST), JSON.stringify(manifest), { mode: 0o600, flush: true });
      await syncFolder(journal.folder);
      await journal.moveTo("pending");
      return journal;
    } catch (error) {
      journal.discard();
      throw error;
    }
  }

  /** Those that `wanted` accepts by their projects, newest first. */
  static *list(store: Store, stage: Stage, wanted: (projects: string[]) => boolean): Generator<Journal> {
    for (const id of namesIn(undoFolder(store, stage)).reverse()) {
      const path = join(undoFolder(store, stage), id, MANIFEST);
      const manifest = readJson<JournalManifest>(path);
      // Another process may have just moved it, or it may be no journal at all.
      if (!Array.isArray(manifest?.projects) || !wanted(manifest.projects)) continue;
      if (manifest.version > VERSION)
        throw new DowseError("setup", `The journal ${path} was written by a newer dowse`, "Update dowse.");
      yield new Journal(store, stage, id, manifest);
    }
  }

  get files(): readonly JournalFile[] {
    this.indexed ??= this.manifest.files.map((file, index) => ({ ...file, index }));
    return this.indexed;
  }

  get projects(): readonly string[] {
    return this.manifest.projects;
  }

  /** What a caller knows this apply by. */
  get previewId(): string {
    return this.manifest.previewId ?? this.id;
  }

  /** The journals of the first release have none. */
  get hasLog(): boolean {
    return existsSync(join(this.folder, LOG));
  }

  get log(): WriteLog {
    this.openLog ??= new WriteLog(join(this.folder, LOG));
    return this.openLog;
  }

  /** Starts the log afresh, with `files` counted as written by dowse. */
  claim(files: readonly JournalFile[]): void {
    writeFileSync(join(this.folder, LOG), "", { mode: 0o600 });
    this.openLog = undefined;
    for (const { index, path, movedTo = path } of files) this.log.claim(index, movedTo);
  }

  exists(): boolean {
    return existsSync(this.folder);
  }

  private get folder(): string {
    return join(undoFolder(this.store, this.stage), this.id);
  }

  read(file: JournalFile, side: Side): Buffer {
    const [offset, length] = file[side];
    const bytes = Buffer.allocUnsafe(length);
    const descriptor = openSync(join(this.folder, CONTENTS), "r");
    try {
      if (readSync(descriptor, bytes, 0, length, offset) === length) return bytes;
    } finally {
      closeSync(descriptor);
    }
    throw new DowseError("io", `The journal ${this.folder} is cut short`, "Delete that folder.");
  }

  async moveTo(stage: Stage): Promise<void> {
    const parent = undoFolder(this.store, stage);
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    renameWhenFree(this.folder, join(parent, this.id));
    this.stage = stage;
    this.openLog = undefined;
    await syncFolder(parent);
  }

  discard(): void {
    discard(this.store, this.stage, this.id);
  }
}

/** Keeps the newest journals within the limits. The very newest stays whatever its size, and so does any pending one. */
export function prune(store: Store): void {
  const done = undoFolder(store, "done");
  let bytes = 0;
  for (const [index, id] of namesIn(done).reverse().entries()) {
    bytes += statSync(join(done, id, CONTENTS), { throwIfNoEntry: false })?.size ?? 0;
    const over = index >= KEPT.journals || bytes > KEPT.bytes || Date.now() - timeOf(id) > KEPT.ms;
    if (over && index > 0) discard(store, "done", id);
  }
  for (const stage of ["draft", "rescued"] as const) {
    const folder = undoFolder(store, stage);
    for (const id of namesIn(folder)) {
      const changed = statSync(join(folder, id), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - changed > (stage === "draft" ? DRAFT_MS : KEPT.ms))
        rmSync(join(folder, id), { recursive: true, force: true });
    }
  }
}

/** By way of `draft`, so that a crash never leaves half a journal where it would be read. */
function discard(store: Store, stage: Stage, id: string): void {
  const doomed = join(undoFolder(store, "draft"), id);
  try {
    mkdirSync(undoFolder(store, "draft"), { recursive: true, mode: 0o700 });
    renameWhenFree(join(undoFolder(store, stage), id), doomed);
  } catch (error) {
    if (errnoOf(error) !== "ENOENT") throw error;
  }
  rmSync(doomed, { recursive: true, force: true });
}

function timeOf(id: string): number {
  return Number.parseInt(id, 10);
}
