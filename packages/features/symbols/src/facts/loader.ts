import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { counted, getOrInsert, groupBy, pacer } from "@dowse/base";
import { type Request, type Store, skipInvalidBytes } from "@dowse/core";
import { withInvalidBytesInCode } from "@dowse/core/planner";
import {
  BINARY_SOURCE,
  type FileFacts,
  type FileText,
  type Focus,
  MAX_PARSED_BYTES,
  TOO_LARGE_TO_PARSE,
} from "@dowse/engine";
import { contentKey, databasePath, FactStore, type FactsEntry, type Sketch } from "@dowse/index/facts";
import { findLanguage, isNotebook, type Language, languageOfPath } from "@dowse/languages";
import {
  codeView,
  currentStamp,
  decode,
  decodeText,
  isMalformed,
  isSettled,
  languageOfFile,
  NOT_A_NOTEBOOK,
  readListedFile,
  type Source,
  type Stamp,
  sizeIn,
  stampOf,
} from "@dowse/sources";
import { extract, setupsFor } from "./extract.ts";

/** A `SourceFile` will do. With the live index's `stamp`, the file is not even looked at. */
export interface Listed {
  readonly path: string;
  readonly stamp?: Stamp | undefined;
}

/** Which part of the facts is wanted, and how to take it from the store or from a parse. */
export interface Part<Value> {
  stored(store: FactStore, entry: FactsEntry): Value | undefined;
  /** `entry` is absent for facts that are not to be stored. */
  parsed(facts: FileFacts, entry: FactsEntry | undefined): Value;
  /** The symbols are enough, without their types. */
  isOutline: boolean;
  /** Worth keeping in memory for the next call. */
  wanted: boolean;
}

export interface LoadOptions {
  /** False leaves out a file that has been parsed before. It must be true of any file that matters. */
  mayDefine?: ((sketch: Sketch) => boolean) | undefined;
  /** The same for a file that has not, going by its text. */
  worthParsing?: ((text: string, path: string) => boolean) | undefined;
  /** For an outline. A file that has not been parsed before may then give only these symbols, which are not stored. */
  focus?: ((path: string) => Focus) | undefined;
  /** Leave out larger files, and do not report them. */
  maxBytes?: number | undefined;
  /** Nobody is waiting. Awaited between steps, so that it can give way to queries. */
  yieldToQueries?: (() => Promise<void> | undefined) | undefined;
  /** Parse even what is stored. */
  afresh?: boolean | undefined;
}

export interface Loaded<File, Value> {
  file: File;
  value: Value;
  engine: string;
}

interface Slot<File, Value> {
  file: File;
  value?: Value | undefined;
  engine?: string;
  miss?: (FileText & { language: Language; key: string; link?: (entry: FactsEntry) => void }) | undefined;
  malformed?: Malformed;
}

/** A file that is not valid UTF-8. Its stamp is linked to its facts only once they are known not to depend on that. */
interface Malformed extends FileText {
  link: ((entry: FactsEntry) => void) | undefined;
  entry?: FactsEntry;
}

const MAX_INSPECTED_BYTES = 64 * 2 ** 20;
const WINDOW_FILES = 256;
/** Where few files are worth parsing, those few must not wait until all the others have been read. */
const WINDOW_REACH = 1_024;
/** What a window holds is stored only once all of it is parsed, so a deadline or a crash loses little. */
const WINDOW_BYTES_PER_CORE = 128 * 2 ** 10;
const RETRY_FAILURE_MS = 10 * 60_000;

/** Gets one part of the facts of files as they are now: by stamp, else by content, else by parsing. */
export class Loader<Value> {
  private parsed = 0;
  private parsedInPart = 0;
  private readonly index: FactsIndex;
  private readonly setups = new Map<string, Map<string, string>>();

  constructor(
    private readonly request: Request,
    private readonly source: Source,
    private readonly part: Part<Value>,
    private readonly options: LoadOptions = {},
  ) {
    this.index = request.store.open(FactsIndex);
    this.index.facts.begin();
    // Each language of each window in flight listens to it.
    setMaxListeners(0, request.signal);
  }

  /** In the order given, a few at a time. Files without facts are left out; those that should have some are reported. */
  async *files<File extends Listed>(files: readonly File[]): AsyncGenerator<Loaded<File, Value>[]> {
    const { request } = this;
    const { yieldToQueries } = this.options;
    const windowBytes = WINDOW_BYTES_PER_CORE * (yieldToQueries ? 1 : Math.min(availableParallelism(), 8));
    const pause = yieldToQueries ?? pacer(request.signal);
    const inFlight: Promise<Loaded<File, Value>[]>[] = [];
    try {
      for (let next = 0; next < files.length; ) {
        const window: Slot<File, Value>[] = [];
        let bytes = 0;
        const end = Math.min(files.length, next + WINDOW_REACH);
        while (next < end && bytes < windowBytes && window.length < WINDOW_FILES) {
          const resting = pause();
          if (resting) await resting;
          const slot = this.lookUp(files[next++] as File);
          if (slot) window.push(slot);
          bytes += slot?.miss?.text.length ?? 0;
        }
        const loading = this.loadWindow(window);
        // The caller may stop before it gets this far.
        loading.catch(() => {});
        inFlight.push(loading);
        // The parsers work on the next windows while this one is stored.
        while (inFlight.length > (bytes > 0 && !yieldToQueries ? 2 : 0))
          yield await (inFlight.shift() as typeof loading);
        if (this.parsed > 0) request.progress("Parsing", next, files.length);
      }
      for (const loading of inFlight) yield await loading;
    } finally {
      this.index.facts.commit();
      const inPart = this.parsedInPart > 0 ? `, ${this.parsedInPart} of them only in part` : "";
      request.report.explain(`facts of ${counted(files.length, "file")}: ${this.parsed} parsed${inPart}`);
    }
  }

  async text(path: string, text: string): Promise<Loaded<Listed, Value> | undefined> {
    const slot = this.lookUpText({ path }, text);
    return slot && (await this.loadWindow([slot]))[0];
  }

  private lookUp<File extends Listed>(file: File): Slot<File, Value> | undefined {
    if (!languageOfFile(this.source.root, file)) return undefined;
    const store = this.index.facts;
    // What is stored for a stamp is the file read as UTF-8.
    const indexing = this.request.store.indexing && this.request.encoding === undefined;
    const path = `${this.source.root}/${file.path}`;
    const stamp = indexing ? (file.stamp ?? currentStamp(path)) : undefined;
    // Most of a notebook is output, which is never parsed.
    const maxBytes = isNotebook(file.path) ? undefined : this.options.maxBytes;
    if (maxBytes && stamp && sizeIn(stamp) > maxBytes) return undefined;
    const known = stamp && this.take(file, store.entryAt(path, stamp));
    if (known) return known.engine ? known : undefined;

    const readAt = Date.now();
    const limit =
      maxBytes ??
      (this.options.worthParsing || isNotebook(file.path) ? MAX_INSPECTED_BYTES : MAX_PARSED_BYTES);
    const read = readListedFile(path, limit, { borrow: true });
    if ("unreadable" in read) this.skip(file, read.unreadable);
    if ("tooLarge" in read && !maxBytes) this.skip(file, TOO_LARGE_TO_PARSE);
    if (!("bytes" in read)) return undefined;
    const text = decodeText(read.bytes, this.request.encoding);
    if (text === undefined) {
      // Where no name is sought, a video that is called `a.ts` is told from code by not being UTF-8.
      if (this.options.worthParsing?.(decode(read.bytes), file.path) ?? !isMalformed(read.bytes, undefined))
        this.skip(file, BINARY_SOURCE);
      return undefined;
    }
    const vouches = indexing && isSettled(read.stats, readAt);
    const readStamp = stampOf(read.stats);
    const link = vouches ? (entry: FactsEntry) => store.link(path, readStamp, entry) : undefined;
    if (!isMalformed(read.bytes, this.request.encoding)) return this.lookUpText(file, text, link);

    const malformed: Malformed = { path: file.path, text, link };
    const slot = this.lookUpText(file, text, (entry) => {
      malformed.entry = entry;
    });
    const matters = text.length <= MAX_PARSED_BYTES && (this.options.worthParsing?.(text, file.path) ?? true);
    return matters ? { ...(slot ?? { file }), malformed } : slot;
  }

  private lookUpText<File extends Listed>(
    file: File,
    saved: string,
    link?: (entry: FactsEntry) => void,
  ): Slot<File, Value> | undefined {
    const { worthParsing, mayDefine } = this.options;
    const text = codeView(file.path, saved);
    if (text === undefined) {
      if (worthParsing?.(saved, file.path) ?? true) this.skip(file, NOT_A_NOTEBOOK);
      return undefined;
    }
    if (text.length > MAX_PARSED_BYTES) {
      if (languageOfPath(file.path, text) && (worthParsing?.(text, file.path) ?? true))
        this.skip(file, TOO_LARGE_TO_PARSE);
      return undefined;
    }
    // A lookup by name passes over most of its files, and need not hash those.
    if (mayDefine && worthParsing && !worthParsing(text, file.path)) return undefined;
    const language = languageOfPath(file.path, text);
    if (!language) return undefined;
    const key = contentKey(language.id, text);
    const entry = this.index.facts.entryOf(key);
    const known = this.take(file, entry);
    if (known) {
      link?.(entry as FactsEntry);
      return known.engine ? known : undefined;
    }
    if (!mayDefine && worthParsing && !worthParsing(text, file.path)) return undefined;
    const failure = this.index.failures.get(key);
    if (!failure || failure.until < Date.now())
      return { file, miss: { path: file.path, text, language, key, link } };
    this.skip(file, failure.reason);
    return undefined;
  }

  /** `undefined` if the entry is of no use. A slot without an engine is a file known to have nothing to give. */
  private take<File>(file: File, entry: FactsEntry | undefined): Slot<File, Value> | undefined {
    if (!entry || this.options.afresh) return undefined;
    if (entry.setup !== this.setupsOf(entry.language, entry.engine).get(entry.engine)) return undefined;
    if (this.options.mayDefine?.(entry.sketch) === false) return { file };
    const value = this.part.stored(this.index.facts, entry);
    return value === undefined ? undefined : { file, value, engine: entry.engine };
  }

  private async loadWindow<File extends Listed>(window: Slot<File, Value>[]): Promise<Loaded<File, Value>[]> {
    const misses = window.filter(({ miss }) => miss);
    const byLanguage = groupBy(misses, ({ miss }) => miss?.language as Language);
    await Promise.all(Array.from(byLanguage, ([language, slots]) => this.parse(language, slots)));
    await this.checkMalformed(window.flatMap(({ malformed }) => malformed ?? []));
    if (misses.length > 0) this.index.facts.commit();
    return window.filter((slot): slot is Loaded<File, Value> => slot.value !== undefined);
  }

  private async checkMalformed(files: readonly Malformed[]): Promise<void> {
    if (files.length === 0) return;
    const misread = await withInvalidBytesInCode(this.request, files);
    for (const { path, link, entry } of files) {
      if (misread.has(path)) skipInvalidBytes(this.request, this.source, path);
      else if (entry) link?.(entry);
    }
  }

  private async parse(language: Language, slots: Slot<Listed, Value>[]): Promise<void> {
    const { request, options } = this;
    const misses = slots.flatMap(({ miss }) => miss ?? []);
    const best = request.store.engines.inOrder("symbols")[0]?.name ?? "";
    // Taken first, so that a grammar installed during the parse outdates its result.
    // Only for the best engine, since asking the others means a look along PATH.
    const before = this.setupsOf(language.id, best).get(best);
    const extraction = await extract(
      request,
      this.source.root,
      language,
      misses.map(({ path, text }) => ({ path, text, focus: options.focus?.(path) })),
      { outline: this.part.isOutline, background: options.yieldToQueries !== undefined },
    );
    const { engine, lasting } = extraction;
    const setups = this.setupsOf(language.id, engine);
    const setup = lasting && setups.get(best) === before ? setups.get(engine) : undefined;
    const pause = options.yieldToQueries ?? pacer(request.signal);
    for (const [index, { path, key, link }] of misses.entries()) {
      const slot = slots[index] as Slot<Listed, Value>;
      const reason = extraction.failures.get(path);
      slot.miss = undefined;
      const facts = extraction.facts.get(path) ?? { symbols: [], heuristic: false };
      const isPart = facts.limitedTo === "focus";
      this.parsed++;
      if (isPart) this.parsedInPart++;
      if (reason !== undefined) {
        // A lesser engine's failure must not keep the file from a better one.
        if (engine === best) this.index.failures.set(key, { reason, until: Date.now() + RETRY_FAILURE_MS });
        this.skip(slot.file, reason);
        continue;
      }
      await pause();
      const origin = { key, language: language.id, engine, setup: setup ?? "" };
      const entry =
        setup === undefined || isPart ? undefined : this.index.facts.add(origin, facts, this.part.wanted);
      if (entry) link?.(entry);
      Object.assign(slot, { engine, value: this.part.parsed(facts, entry) });
    }
  }

  private setupsOf(languageId: string, last: string): Map<string, string> {
    return getOrInsert(this.setups, `${languageId} ${last}`, () => {
      const language = findLanguage(languageId);
      return language ? setupsFor(this.request.store, language, last) : new Map();
    });
  }

  private skip({ path }: Listed, reason: string): void {
    this.request.report.skip(this.source, [{ path, reason }]);
  }
}

/** Lets the next calls try the files that the parser gave up on. */
export function forgetParseFailures(store: Store): void {
  store.open(FactsIndex).failures.clear();
}

/** What a store keeps of parsed files between calls. */
export class FactsIndex {
  static readonly isShared = true;
  readonly facts: FactStore;
  /** Why the parser gave up, by content key. Trying again would cost each query the same timeout. */
  readonly failures = new Map<string, { reason: string; until: number }>();

  constructor(store: Store) {
    this.facts = new FactStore(store.indexing ? databasePath(store.host.cacheDir) : undefined);
  }

  close(): void {
    this.facts.close();
  }
}
