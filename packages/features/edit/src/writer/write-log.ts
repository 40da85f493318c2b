import { appendFileSync, type BigIntStats, lstatSync, readFileSync, statSync } from "node:fs";
import { uptime } from "node:os";
import { errnoOf } from "@dowse/base";
import type { WriteObserver } from "./put.ts";

/** How soon a write follows the entry that announces it, on a busy machine. */
const WRITE_DELAY_MS = 500;

/** One line of the log. `file` is an index into the journal's files. */
interface Entry {
  file: number;
  /** A write is about to begin, at this time and in this inode. */
  writing?: { time: number; inode: string } | undefined;
  /** The identity that dowse left the file with. */
  wrote?: string;
}

/**
 * Which files an apply has written, and the identity that it left each with. Recovery goes by this, because equal
 * bytes prove nothing: after a crash, the user may well have made the same edit by hand.
 */
export class WriteLog {
  private readonly entries = new Map<number, Entry>();
  /** The log is not flushed for each file, so a power cut can take its last entries. */
  private readonly mayBeCutShort: boolean;

  constructor(private readonly path: string) {
    this.mayBeCutShort = statSync(path).mtimeMs < Date.now() - uptime() * 1000;
    for (const line of readFileSync(path, "utf8").split("\n")) {
      try {
        this.take(JSON.parse(line));
      } catch {
        // Empty, or cut short by the crash.
      }
    }
  }

  observer(file: number): WriteObserver {
    return {
      before: (stats) => this.append({ file, writing: { time: Date.now(), inode: inodeOf(stats) } }),
      after: (stats) => this.append({ file, writing: undefined, wrote: identityOf(stats) }),
    };
  }

  /** Counts the file at `path`, as it is now, as written by dowse. */
  claim(file: number, path: string): void {
    this.observer(file).after(lstatSync(path, { bigint: true }));
  }

  mayHaveWritten(file: number): boolean {
    return this.entries.has(file) || this.mayBeCutShort;
  }

  /** Whether dowse was the last to write the file at `path`. */
  wroteLast(file: number, path: string): boolean {
    const { wrote, writing } = this.entries.get(file) ?? {};
    const stats = lstatSync(path, { bigint: true });
    if (wrote === identityOf(stats)) return true;
    // Killed between one write and its entry.
    return writing?.inode === inodeOf(stats) && Number(stats.mtimeMs) <= writing.time + WRITE_DELAY_MS;
  }

  private take({ file, writing, wrote }: Entry): void {
    this.entries.set(file, { ...this.entries.get(file), file, writing, ...(wrote && { wrote }) });
  }

  private append(entry: Entry): void {
    this.take(entry);
    try {
      appendFileSync(this.path, `\n${JSON.stringify(entry)}`);
    } catch (error) {
      // A full disk must not keep this process from restoring files, which it does from memory.
      if (errnoOf(error) !== "ENOSPC" && errnoOf(error) !== "EDQUOT") throw error;
    }
  }
}

/** Numbers are reused at once, so the time of birth is part of it. */
function inodeOf({ ino, birthtimeNs }: BigIntStats): string {
  return `${ino}:${birthtimeNs}`;
}

/** Any write changes it. A move, a new link or a change of mode does not. */
function identityOf({ ino, size, mtimeNs }: BigIntStats): string {
  return `${ino}:${size}:${mtimeNs}`;
}
