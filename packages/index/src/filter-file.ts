// The text filter on disk: a 12-byte header (format, CRC-32 of the rest, length of the table), a JSON table of
// files padded to whole words, then the words of the gram table.
import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { DowseError, messageOf, touch, writeAtomically } from "@dowse/base";
import type { TextForm } from "@dowse/sources";
import type { FileTree } from "./file-tree.ts";
import type { FileReading } from "./indexed-file.ts";

/** Change it with the layout, the hash, or what counts as a file's text. */
const FORMAT = 0xd05e0007;
const HEADER_BYTES = 12;

type FilterRow = [
  path: string,
  stamp: string,
  size: number,
  form: TextForm | null,
  start: number,
  words: number,
  shift: number,
];

export function filterPath(cacheDir: string, root: string): string {
  return join(cacheDir, "filters", createHash("sha256").update(root).digest("hex").slice(0, 24));
}

export interface StoredFilter {
  readings: Map<string, FileReading>;
  /** Holds the readings' grams in its first `used` words, and has room for more. */
  words: Int32Array;
  used: number;
}

/** A file that is missing, damaged or of another format gives nothing, and so is rebuilt. */
export async function loadFilter(path: string): Promise<StoredFilter | undefined> {
  const bytes = await readWithRoom(path).catch(() => undefined);
  if (!bytes || bytes.length <= HEADER_BYTES) return undefined;
  if (bytes.readUInt32LE(0) !== FORMAT || bytes.readUInt32LE(4) !== crc32(bytes.subarray(8)))
    return undefined;
  const words = new Int32Array(bytes.buffer);
  const readings = new Map<string, FileReading>();
  const tableEnd = HEADER_BYTES + bytes.readUInt32LE(8);
  const rows = JSON.parse(bytes.toString("utf8", HEADER_BYTES, tableEnd)) as FilterRow[];
  for (const [file, stamp, size, form, start, length, shift] of rows) {
    const grams = length > 0 ? { words, start: tableEnd / 4 + start, length, shift } : undefined;
    readings.set(file, { stamp, size, form: form ?? undefined, grams });
  }
  // Eviction goes by this time.
  touch(path);
  return { readings, words, used: bytes.length / 4 };
}

async function readWithRoom(path: string): Promise<Buffer> {
  const handle = await open(path, "r");
  try {
    const { size } = await handle.stat();
    const room = Buffer.from(new Int32Array(Math.ceil(size / 3)).buffer);
    return room.subarray(0, (await handle.read(room, 0, size, 0)).bytesRead);
  } finally {
    await handle.close();
  }
}

export async function saveFilter(path: string, tree: FileTree): Promise<void> {
  const words = tree.table.seal();
  const rows = tree.files.flatMap(({ path, stamp, size = 0, form = null, grams }): FilterRow[] =>
    stamp === undefined
      ? []
      : [[path, stamp, size, form, grams?.start ?? 0, grams?.length ?? 0, grams?.shift ?? 0]],
  );
  const json = JSON.stringify(rows);
  const table = Buffer.alloc(Math.ceil(Buffer.byteLength(json) / 4) * 4, " ");
  table.write(json);
  const parts = [table, new Uint8Array(words.buffer, words.byteOffset, words.byteLength)];
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(FORMAT, 0);
  header.writeUInt32LE(table.length, 8);
  header.writeUInt32LE(
    parts.reduce((sum, part) => crc32(part, sum), crc32(header.subarray(8))),
    4,
  );

  try {
    writeAtomically(path, [header, ...parts], { ownerOnly: true, flush: false });
  } catch (error) {
    const hint =
      "Make room there, or set DOWSE_CACHE_DIR to a folder that can be written. Searches work without it.";
    throw new DowseError("io", `The index cannot be stored in ${dirname(path)}: ${messageOf(error)}`, hint);
  }
}
