// What git tracks, read from its index file (gitformat-index). Asking git would cost every query a process, while this
// costs one stat until the index changes, and works where git is not installed.
import { constants } from "node:buffer";
import { join } from "node:path";
import { gitFoldersOf, readSmallFile } from "./git-folders.ts";
import { currentStamp, isSettled, readListedFile, type Stamp, stampOf } from "./read.ts";

/** "absent" is a file, or a folder with a final slash, that a sparse checkout leaves out. */
type Kind = "file" | "link" | "submodule" | "absent";

interface TrackedEntry {
  path: string;
  kind: Kind;
}

const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const MODE_OFFSET = 24;
const KIND_BY_TYPE: Record<number, Kind> = { 10: "link", 14: "submodule" };
const HAS_EXTENDED_FLAGS = 0x4000;
const SKIP_WORKTREE = 0x4000;
const REMEMBERED_INDEXES = 1_024;

/** Paths are relative to the top of the repository. */
export class GitIndex {
  private names: Set<string> | undefined;

  /** The few that are not plain files. */
  readonly irregular: readonly TrackedEntry[];

  constructor(readonly entries: readonly TrackedEntry[]) {
    this.irregular = entries.filter(({ kind }) => kind !== "file");
  }

  /** A folder is tracked if it is a submodule or has a tracked file below it. */
  has(path: string): boolean {
    if (!this.names) {
      this.names = new Set();
      for (const entry of this.entries) {
        let name = entry.path;
        for (; name !== "" && !this.names.has(name); name = name.slice(0, Math.max(0, name.lastIndexOf("/"))))
          this.names.add(name);
      }
    }
    return this.names.has(path);
  }
}

const EMPTY = new GitIndex([]);
const known = new Map<string, { stamp: Stamp; index: GitIndex }>();

/** As of now, and the same object for as long as it is unchanged. A missing or damaged index tracks nothing. */
export function gitIndexOf(top: string): GitIndex {
  const { own, common } = gitFoldersOf(top);
  const path = join(own, "index");
  const remembered = known.get(path);
  if (remembered && remembered.stamp === currentStamp(path)) return remembered.index;
  const readAt = Date.now();
  const file = readListedFile(path, constants.MAX_STRING_LENGTH);
  if (!("bytes" in file)) return EMPTY;
  const hashBytes = /^\s*objectformat\s*=\s*sha256/im.test(readSmallFile(join(common, "config"))) ? 32 : 20;
  let index = EMPTY;
  try {
    index = new GitIndex(entriesOf(file.bytes, hashBytes, own));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  if (known.size >= REMEMBERED_INDEXES) known.clear();
  if (isSettled(file.stats, readAt)) known.set(path, { stamp: stampOf(file.stats), index });
  return index;
}

/** A split index holds only what differs from a shared one, which its `link` extension names. */
function entriesOf(bytes: Buffer, hashBytes: number, gitFolder: string): TrackedEntry[] {
  const { entries, end } = readEntries(bytes, hashBytes);
  for (let at = end; at + 8 <= bytes.length - hashBytes; at += 8 + bytes.readUInt32BE(at + 4)) {
    if (bytes.toString("latin1", at, at + 4) !== "link") continue;
    const name = `sharedindex.${bytes.toString("hex", at + 8, at + 8 + hashBytes)}`;
    const shared = readListedFile(join(gitFolder, name), constants.MAX_STRING_LENGTH);
    if (!("bytes" in shared)) break;
    const base = readEntries(shared.bytes, hashBytes).entries;
    const deleted = readBitmap(bytes.subarray(at + 8 + hashBytes), base.length);
    // An entry that replaces a shared one has no name of its own.
    return [
      ...base.filter((_, position) => !deleted[position]),
      ...entries.filter(({ path }) => path !== ""),
    ];
  }
  return entries;
}

/** Throws a `RangeError` if the file is damaged. */
function readEntries(bytes: Buffer, hashBytes: number): { entries: TrackedEntry[]; end: number } {
  // One character for each byte, so that offsets agree and an ASCII name needs no decoding.
  const raw = bytes.toString("latin1");
  const version = bytes.readUInt32BE(4);
  if (!raw.startsWith("DIRC") || version < 2 || version > 4) throw new RangeError("not a git index");
  const entries: TrackedEntry[] = [];
  let [at, name] = [HEADER_BYTES, ""];
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const start = at;
    const type = bytes.readUInt32BE(start + MODE_OFFSET) >>> 12;
    at += STAT_BYTES + hashBytes + 2;
    const isExtended = (bytes.readUInt16BE(at - 2) & HAS_EXTENDED_FLAGS) !== 0;
    const isAbsent = isExtended && (bytes.readUInt16BE(at) & SKIP_WORKTREE) !== 0;
    if (isExtended) at += 2;
    let prefix = "";
    if (version === 4) {
      // A name starts as the last one does, less this many bytes.
      let dropped = bytes.readUInt8(at) & 0x7f;
      while (bytes.readUInt8(at++) & 0x80) dropped = ((dropped + 1) << 7) | (bytes.readUInt8(at) & 0x7f);
      prefix = name.slice(0, name.length - dropped);
    }
    const end = raw.indexOf("\0", at);
    if (end === -1) throw new RangeError("a name has no end");
    name = prefix + raw.slice(at, end);
    at = version === 4 ? end + 1 : start + ((end - start + 8) & ~7);
    const path = /[\x80-\xff]/.test(name) ? Buffer.from(name, "latin1").toString() : name;
    entries.push({ path, kind: isAbsent ? "absent" : (KIND_BY_TYPE[type] ?? "file") });
  }
  return { entries, end: at };
}

/** The first `length` bits of an EWAH bitmap, in which each marker word gives a run and a count of literal words. */
function readBitmap(bytes: Buffer, length: number): Uint8Array {
  const bits = new Uint8Array(length);
  const words = bytes.readUInt32BE(4);
  const wordAt = (index: number): bigint => bytes.readBigUInt64BE(8 + index * 8);
  for (let [index, position] = [0, 0]; index < words; ) {
    const marker = wordAt(index++);
    const run = Number((marker >> 1n) & 0xffffffffn) * 64;
    bits.fill(Number(marker & 1n), position, position + run);
    position += run;
    for (let literals = Number(marker >> 33n); literals > 0; literals--) {
      const word = wordAt(index++);
      for (let bit = 0n; bit < 64n; bit++) bits[position++] = Number((word >> bit) & 1n);
    }
  }
  return bits;
}
