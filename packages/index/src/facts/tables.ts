import { crc32 } from "node:zlib";
import type { Stamp } from "@dowse/sources";
import type { Blobs } from "./codec.ts";
import { removeOldVersions } from "./location.ts";
import { type Prepare, SharedDatabase } from "./shared-database.ts";
import type { Sketch } from "./sketch.ts";

/** What is known of one text without loading its facts. */
export interface FactsEntry {
  /** See `contentKey`. */
  key: string;
  language: string;
  engine: string;
  /** The state of the engines that it was extracted under. It is of no use under any other. */
  setup: string;
  symbolCount: number;
  /** Null while only the outline has been extracted. */
  referenceCount: number | null;
  sketch: Sketch;
  /** The hour of its last use. */
  used: number;
}

export interface PendingWrites {
  added: [FactsEntry, Blobs][];
  /** Absolute path, stamp and key. */
  seen: [string, Stamp, string][];
  used: FactsEntry[];
}

// `entries` stays narrow, since lookups scan it and every use updates it. `files` only saves reading and hashing.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, used INTEGER, language TEXT, engine TEXT, setup TEXT,
    symbolCount INTEGER, referenceCount INTEGER, checksum INTEGER, sketch BLOB);
  CREATE TABLE IF NOT EXISTS blobs (id INTEGER PRIMARY KEY, symbols BLOB, rest BLOB);
  CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT, key TEXT) WITHOUT ROWID`;
const ENTRY = "key, language, engine, setup, symbolCount, referenceCount, sketch, used, checksum";
const MAX_FILE_ROWS = 1_000_000;

/** The facts on disk. Every method may come back empty, and none throws. */
export class Tables {
  readonly database: SharedDatabase;
  private isTidy = false;

  constructor(
    path: string,
    private readonly maxBytes: number,
  ) {
    this.database = new SharedDatabase(path, SCHEMA);
  }

  get bytes(): number {
    return this.database.read(bytesInUse) ?? 0;
  }

  entryAt(path: string, stamp: Stamp): FactsEntry | undefined {
    const sql = `SELECT ${ENTRY} FROM files JOIN entries USING (key) WHERE path = ? AND stamp = ?`;
    return checked(this.database.read((prepare) => prepare(sql).get(path, stamp)));
  }

  pathsUnder(root: string): string[] {
    // "0" is the character after "/".
    const sql = "SELECT path FROM files WHERE path > ? AND path < ?";
    const rows = this.database.read((prepare) => prepare(sql).all(`${root}/`, `${root}0`));
    return (rows ?? []).map(({ path }) => (path as string).slice(root.length + 1));
  }

  entryOf(key: string): FactsEntry | undefined {
    const sql = `SELECT ${ENTRY} FROM entries WHERE key = ?`;
    return checked(this.database.read((prepare) => prepare(sql).get(key)));
  }

  blob({ key, setup }: FactsEntry, part: keyof Blobs): Uint8Array | null | undefined {
    const sql = `SELECT ${part} FROM entries JOIN blobs USING (id) WHERE key = ? AND setup = ?`;
    return this.database.read((prepare) => prepare(sql).get(key, setup))?.[part];
  }

  apply({ added, seen, used }: PendingWrites): boolean {
    const isWritten = this.database.write((prepare) => {
      for (const [entry, blobs] of added) insert(prepare, entry, blobs);
      for (const row of seen) prepare("INSERT OR REPLACE INTO files VALUES (?, ?, ?)").run(...row);
      for (const entry of used)
        prepare("UPDATE entries SET used = ? WHERE key = ?").run(entry.used, entry.key);
    });
    if (!isWritten || added.length === 0) return isWritten;
    if (this.bytes > this.maxBytes) this.evict();
    if (!this.isTidy) removeOldVersions(this.database.path);
    this.isTidy = true;
    return true;
  }

  /** Drops the least recently used, in short transactions so that no other process waits long. */
  private evict(): void {
    const oldest = this.database.read((prepare) => prepare("SELECT id FROM entries ORDER BY used, id").all());
    const ids = (oldest ?? []).map(({ id }) => id as number);
    const step = Math.min(500, Math.ceil(ids.length / 20));
    while (ids.length > 0 && this.bytes > this.maxBytes * 0.8) {
      const isWritten = this.database.write((prepare) => {
        for (const id of ids.splice(0, step)) {
          prepare("DELETE FROM entries WHERE id = ?").run(id);
          prepare("DELETE FROM blobs WHERE id = ?").run(id);
        }
      });
      if (!isWritten) return;
    }
    this.database.run(`
      DELETE FROM files WHERE key NOT IN (SELECT key FROM entries) OR (SELECT count(*) FROM files) > ${MAX_FILE_ROWS};
      PRAGMA incremental_vacuum`);
  }
}

function insert(prepare: Prepare, entry: FactsEntry, { symbols, rest }: Blobs): void {
  const { key, language, engine, setup, symbolCount, referenceCount, sketch, used } = entry;
  prepare("DELETE FROM blobs WHERE id = (SELECT id FROM entries WHERE key = ?)").run(key);
  const { lastInsertRowid } = prepare(
    `INSERT OR REPLACE INTO entries (${ENTRY}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ).run(key, language, engine, setup, symbolCount, referenceCount, sketch, used, checksumOf(entry));
  prepare("INSERT OR REPLACE INTO blobs VALUES (?, ?, ?)").run(lastInsertRowid, symbols, rest);
}

function bytesInUse(prepare: Prepare): number {
  return prepare(
    "SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
  ).get().bytes;
}

/** SQLite does not notice a changed byte inside a value, and a damaged sketch would hide definitions. */
function checked(row: (FactsEntry & { checksum: number }) | undefined): FactsEntry | undefined {
  return row?.sketch instanceof Uint8Array && row.checksum === checksumOf(row) ? row : undefined;
}

function checksumOf({ key, sketch }: FactsEntry): number {
  return crc32(sketch, crc32(key));
}
