import { closeSync, mkdirSync, openSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { blockFor, getOrInsert, messageOf, statsOf } from "@dowse/base";
import type { DatabaseSyncInstance, StatementSyncInstance } from "@photostructure/sqlite";

export type Prepare = (sql: string) => StatementSyncInstance;

interface Open {
  database: DatabaseSyncInstance;
  prepare: Prepare;
}

const BUSY_TIMEOUT_MS = 2_000;
const REOPEN_AFTER_MS = 5_000;
const SQLITE = { error: 1, busy: 5, locked: 6, corrupt: 11, protocol: 15, notADatabase: 26 };
const CONTENTION = [SQLITE.busy, SQLITE.locked, SQLITE.protocol];
/** Our statements are fixed, so a plain error means that the tables are not ours. */
const DAMAGE = [SQLITE.error, SQLITE.corrupt, SQLITE.notADatabase];

/**
 * A database that many processes share and any may delete. It never throws: what it cannot do is a cache miss.
 * Only damage that SQLite itself reports makes it start afresh; contention and full disks leave the file alone.
 */
export class SharedDatabase {
  /** Why the last attempt failed, until one succeeds. */
  problem: string | undefined;
  private open: Open | undefined;
  private inode: number | undefined;
  private retryAt = 0;
  private hasWritten = false;

  constructor(
    readonly path: string,
    private readonly schema: string,
  ) {}

  read<Result>(work: (prepare: Prepare) => Result): Result | undefined {
    return this.attempt(({ prepare }) => work(prepare));
  }

  /** In one transaction. False if nothing was written. */
  write(work: (prepare: Prepare) => void): boolean {
    const written = this.attempt(({ database, prepare }) => {
      // Taking the write lock first is what lets the busy timeout apply.
      database.exec("BEGIN IMMEDIATE");
      try {
        work(prepare);
        database.exec("COMMIT");
        this.hasWritten = true;
      } finally {
        if (database.isTransaction) database.exec("ROLLBACK");
      }
      return true;
    });
    return written ?? false;
  }

  run(sql: string): void {
    this.attempt(({ database }) => database.exec(sql));
  }

  /** Lets go of a file that has been deleted or replaced. True if what was read from it is no longer stored. */
  dropIfReplaced(): boolean {
    if (this.inode === undefined || (this.open && statsOf(this.path)?.ino === this.inode)) return false;
    this.hasWritten = false;
    this.close();
    this.inode = undefined;
    return true;
  }

  close(): void {
    try {
      // The addon really closes only once its statements are collected, which would leave the log unmerged.
      if (this.hasWritten)
        this.open?.database.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
    } catch {
      // All that was committed is in the log, which the next process replays.
    }
    this.open?.database.close();
    this.hasWritten = false;
    this.open = undefined;
  }

  private attempt<Result>(work: (open: Open) => Result): Result | undefined {
    if (!this.open && performance.now() < this.retryAt) return undefined;
    for (let tries = 0; tries < 3; tries++) {
      const isOpening = !this.open;
      try {
        this.open ??= this.connect();
        const result = work(this.open);
        this.problem = undefined;
        return result;
      } catch (error) {
        this.problem = messageOf(error).split("\n")[0];
        const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff;
        if (DAMAGE.includes(code)) this.discard();
        // Two processes that switch a new file to WAL at once are not made to wait for each other.
        else if (isOpening && !this.open && CONTENTION.includes(code)) blockFor(10 + Math.random() * 30);
        else break;
      }
    }
    if (!this.open) this.retryAt = performance.now() + REOPEN_AFTER_MS;
    return undefined;
  }

  private connect(): Open {
    const { DatabaseSync } = createRequire(import.meta.url)(
      "@photostructure/sqlite",
    ) as typeof import("@photostructure/sqlite");
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    // Closing a descriptor drops every lock that this process holds on the file, so only a new one is opened here.
    if (statsOf(this.path)?.ino === undefined) closeSync(openSync(this.path, "a", 0o600));
    this.inode = statsOf(this.path)?.ino;
    const database = new DatabaseSync(this.path, { timeout: BUSY_TIMEOUT_MS });
    try {
      if (database.prepare("PRAGMA user_version").get().user_version === 0) {
        database.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
        database.exec(`BEGIN IMMEDIATE; ${this.schema}; PRAGMA user_version = 1; COMMIT`);
      }
      // Waiting for the disk would stall queries. What a power cut damages fails its checksum, and is made again.
      database.exec("PRAGMA synchronous = OFF; PRAGMA journal_size_limit = 4194304");
    } catch (error) {
      database.close();
      throw error;
    }
    const statements = new Map<string, StatementSyncInstance>();
    const prepare: Prepare = (sql) => getOrInsert(statements, sql, () => database.prepare(sql));
    return { database, prepare };
  }

  private discard(): void {
    this.hasWritten = false;
    this.close();
    // Another process may have replaced it already.
    if (statsOf(this.path)?.ino === this.inode) removeDatabase(this.path);
  }
}

export function removeDatabase(path: string): void {
  try {
    for (const suffix of ["-wal", "-shm", ""]) rmSync(path + suffix, { force: true });
  } catch {
    // A read-only cache, or on Windows a file that is in use.
  }
}
