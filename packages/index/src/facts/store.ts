import { createHash } from "node:crypto";
import { countReferences, type FileFacts } from "@dowse/engine";
import type { Stamp } from "@dowse/sources";
import { LRUCache } from "lru-cache";
import { type Blobs, decodeRest, decodeSymbols, encodeFacts, type FileSymbols, symbolsIn } from "./codec.ts";
import { sketchOf } from "./sketch.ts";
import { type FactsEntry, type PendingWrites, Tables } from "./tables.ts";

export type FactsOrigin = Pick<FactsEntry, "key" | "language" | "engine" | "setup">;

interface StoreState {
  bytes: number;
  /** Why facts are not being kept on disk. */
  problem: string | undefined;
}

/** Half of the cache's 4 GB; the text filters and targets have the rest. */
const MAX_BYTES = 2 * 2 ** 30;
const MAX_REMEMBERED_FILES = 300_000;
const MAX_DECODED_BYTES = 96 * 2 ** 20;

/** Facts depend on the text and language alone, so branches, worktrees and copies share them. */
export function contentKey(language: string, text: string): string {
  return createHash("sha256").update(`${language}\0`).update(text).digest("base64").slice(0, 22);
}

/** Facts by content: in memory, and on disk if there is a `path` and it works. Callers must not change what they get. */
export class FactStore {
  private tables: Tables | undefined;
  private readonly files = new Map<string, { stamp: Stamp; entry: FactsEntry }>();
  private readonly decoded = new LRUCache<string, Decoded>({
    maxSize: MAX_DECODED_BYTES,
    sizeCalculation: weightOf,
  });
  private changes: PendingWrites = { added: [], seen: [], used: [] };
  private hour = 0;

  constructor(path: string | undefined, maxBytes: number = MAX_BYTES) {
    this.tables = path === undefined ? undefined : new Tables(path, maxBytes);
  }

  get state(): StoreState {
    const { tables } = this;
    return {
      bytes: tables?.bytes ?? 0,
      problem: tables ? tables.database.problem : "there is no database",
    };
  }

  /** Call before a run of lookups. If the database has gone, all is forgotten, so that it is filled again. */
  begin(): void {
    this.hour = Math.floor(Date.now() / 3_600_000);
    if (!this.tables?.database.dropIfReplaced()) return;
    this.files.clear();
    this.decoded.clear();
  }

  /** The entry of the file at an absolute path, if it had this stamp when it was last hashed. */
  entryAt(path: string, stamp: Stamp): FactsEntry | undefined {
    const known = this.files.get(path);
    if (known?.stamp === stamp) return this.use(known.entry);
    const entry = this.tables?.entryAt(path, stamp);
    if (entry) this.rememberFile(path, stamp, entry);
    return entry && this.use(entry);
  }

  /** The paths, relative to `root`, that have ever been hashed. */
  pathsUnder(root: string): Set<string> {
    return new Set(this.tables?.pathsUnder(root));
  }

  entryOf(key: string): FactsEntry | undefined {
    const entry = this.decoded.peek(key)?.entry ?? this.tables?.entryOf(key);
    return entry && this.use(entry);
  }

  /** `stamp` must have been settled when the content was read. */
  link(path: string, stamp: Stamp, entry: FactsEntry): void {
    this.rememberFile(path, stamp, entry);
    this.changes.seen.push([path, stamp, entry.key]);
  }

  /** `undefined` if it has been evicted or damaged. */
  symbols(entry: FactsEntry): FileSymbols | undefined {
    return this.load(entry)?.symbols;
  }

  /** Also `undefined` if only the outline is stored. */
  facts(entry: FactsEntry): FileFacts | undefined {
    const loaded = this.load(entry);
    if (!loaded || loaded.facts) return loaded?.facts;
    const rest = this.read(entry, "rest", decodeRest);
    const facts = rest && { ...loaded.symbols, ...rest };
    if (facts) this.keep({ entry, symbols: loaded.symbols, facts });
    return facts;
  }

  /** `wanted` keeps them in memory too. They reach the disk with the next `commit`. */
  add(origin: FactsOrigin, facts: FileFacts, wanted: boolean): FactsEntry {
    const symbols = symbolsIn(facts);
    const entry: FactsEntry = {
      ...origin,
      symbolCount: symbols.symbols.length,
      referenceCount: facts.limitedTo ? null : countReferences(facts.references),
      sketch: sketchOf(symbols.symbols.map(({ name }) => name)),
      used: this.hour,
    };
    if (wanted) this.keep(facts.limitedTo ? { entry, symbols } : { entry, symbols, facts });
    else this.decoded.delete(entry.key);
    if (this.tables) this.changes.added.push([entry, encodeFacts(facts, entry.key)]);
    return entry;
  }

  commit(): void {
    const { changes } = this;
    this.changes = { added: [], seen: [], used: [] };
    if (changes.added.length + changes.seen.length + changes.used.length === 0) return;
    if (this.tables?.apply(changes) !== false) return;
    // They must not pass for stored.
    for (const [path] of changes.seen) this.files.delete(path);
  }

  close(): void {
    this.commit();
    this.tables?.database.close();
    this.tables = undefined;
  }

  private use(entry: FactsEntry): FactsEntry {
    if (entry.used < this.hour) {
      entry.used = this.hour;
      this.changes.used.push(entry);
    }
    return entry;
  }

  private load(entry: FactsEntry): Decoded | undefined {
    const known = this.decoded.get(entry.key);
    if (known?.entry.setup === entry.setup) return known;
    const symbols = this.read(entry, "symbols", decodeSymbols);
    return symbols && this.keep({ entry, symbols });
  }

  private read<Part>(
    entry: FactsEntry,
    part: keyof Blobs,
    decode: (blob: Uint8Array, key: string) => Part,
  ): Part | undefined {
    const blob = this.tables?.blob(entry, part);
    try {
      return blob ? decode(blob, entry.key) : undefined;
    } catch {
      return undefined;
    }
  }

  private keep(decoded: Decoded): Decoded {
    this.decoded.set(decoded.entry.key, decoded);
    return decoded;
  }

  private rememberFile(path: string, stamp: Stamp, entry: FactsEntry): void {
    if (this.files.size >= MAX_REMEMBERED_FILES) this.files.clear();
    this.files.set(path, { stamp, entry });
  }
}

interface Decoded {
  entry: FactsEntry;
  symbols: FileSymbols;
  facts?: FileFacts;
}

/** About how many bytes of heap it takes. */
function weightOf({ entry, facts }: Decoded): number {
  return 1_000 + entry.symbolCount * 300 + (facts ? (entry.referenceCount ?? 0) * 30 : 0);
}
