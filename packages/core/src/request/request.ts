import { setMaxListeners } from "node:events";
import { DowseError, hasCode } from "@dowse/base";
import type { Needles } from "@dowse/engine";
import type { Regex } from "@dowse/regex";
import type { Encoding, FileTest, Place, Source, SourceFile, Stamp, Unentered } from "@dowse/sources";
import type { Budget } from "../budget.ts";
import { type Notice, Report } from "../report.ts";
import type { Filters } from "../schema/fields.ts";
import type { Access } from "./access.ts";
import type { NameResolver } from "./name-resolver.ts";
import type { SearchModes } from "./search-mode.ts";
import type { Store } from "./store.ts";

/** What one call was given. It never changes: work that needs another takes a copy, as `aside` does. */
export interface Request {
  /** The name of the operation. */
  readonly operation: string;
  /** Aborts with a `DowseError` whose code is `cancelled` or `timeout`. */
  readonly signal: AbortSignal;
  readonly options: Readonly<RequestOptions>;
  readonly access: Access;
  readonly store: Store;
  readonly files: FileProvider;
  readonly searchModes: SearchModes;
  readonly resolver: NameResolver;
  readonly report: Report;
  /** How much the results may take of the reply. */
  readonly budget: Budget;
  /** That of files with no byte-order mark, if the caller named one. */
  readonly encoding?: Encoding | undefined;
  /** The stored results that `searchId` named. */
  readonly snapshot?: Snapshot | undefined;
  readonly progress: (message: string, done: number, total?: number) => void;
}

export interface RequestOptions {
  signal?: AbortSignal | undefined;
  /** After this long, work stops and what was found so far is the answer. */
  timeoutMs?: number | undefined;
  /** The reply goes to a model, so it must fit a token budget. */
  budgeted?: boolean | undefined;
  /** The reply is printed by a command, rather than given to a program as a value. */
  printed?: boolean | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Return every result of a paged operation. With a function, hand them to it as found instead, as plain lines. */
  all?: boolean | ((lines: string) => Promise<void>) | undefined;
  /** Asked about each change before any is written. */
  confirm?: Confirm | undefined;
  /** Record the steps taken in the report's `plan`. */
  explain?: boolean | undefined;
}

export interface Progress {
  message: string;
  done: number;
  total?: number | undefined;
}

/** "all" takes this change and every later one; "quit" declines them, and keeps those taken so far. */
export type Confirmation = "yes" | "no" | "all" | "quit";

export type Confirm = (change: { diff: string; number: number; total: number }) => Promise<Confirmation>;

/** The results of one query, as far as it has been run. */
export interface Snapshot<Item extends { path: string } = { path: string }, Summary = unknown> {
  id: string;
  operation: string;
  input: Record<string, unknown>;
  roots: string[];
  /** It was made where secret files are visible. */
  seesSecrets: boolean;
  items: Item[];
  /** False while more results may follow the stored ones. */
  finished: boolean;
  timedOut: boolean;
  summary: Summary;
  /** What each later page must say again. */
  notices: Notice[];
  /** Each result file's stamp when it was read. */
  stamps: Record<string, Stamp | null>;
}

/** Where a request's files come from: the disk, for roots and fetched targets, or a Zoekt server. */
export interface FileProvider {
  /** The files in `place` that pass the filters and may satisfy the narrowing, in result order. */
  select(request: Request, place: Place, filters: FileScope, narrowing: Narrowing): Promise<Candidates>;
  /** How many secret files in `place` pass the filters. */
  countWithheld?(request: Request, place: Place, filters: Filters): Promise<number>;
  unentered?(request: Request, place: Place, filters: Filters): Promise<Unentered>;
  /** A hint that the request will select from the whole of this source many times. */
  expectManySelections?(request: Request, source: Source): Promise<void>;
}

export interface FileScope extends Filters {
  /** Leave out the files that would be selected without `includeHidden`, because they have been searched. */
  hiddenOnly?: boolean;
}

export interface Narrowing {
  /** Files that cannot satisfy it may be left out. Some that do not satisfy it may remain. */
  containing?: Needles | undefined;
  /** What `containing` came from, for a server that can run it. The caller then scans for it with `TextScan`. */
  regex?: Regex | undefined;
  /** A further test on paths. */
  only?: FileTest | undefined;
}

/** Files that are ready to be read from `source`. Binary ones are included, since only reading tells. */
export interface Selection {
  source: Source;
  /** In result order. */
  files: SourceFile[];
}

/** Files known by name, whose content may still be on a server. */
export interface Candidates {
  source: Source;
  /** In result order. */
  names: SourceFile[];
  /** Makes these files readable, and returns those that now are. The others are reported. */
  read(files: readonly SourceFile[], purpose?: "parse"): Promise<SourceFile[]>;
  /** How many files the live index holds, if it chose these. */
  indexed?: number | undefined;
  /** These are only the hidden files of a query that has been answered, and seldom worth starting an engine for. */
  isAside?: boolean | undefined;
  /** Their content is on a server until it is read. */
  isRemote?: boolean;
}

/** A request for side work, whose notices stay in a report of its own. It stops when this one does, or sooner. */
export function aside(request: Request, timeoutMs?: number): Request {
  const signal = timeoutMs === undefined ? request.signal : new Deadline(request.signal, timeoutMs).signal;
  return { ...request, signal, report: new Report(request.report.recordsPlan), progress: () => {} };
}

/** A request's signal, which aborts when its caller's does or when time runs out. */
export class Deadline {
  readonly signal: AbortSignal;
  private readonly controller = new AbortController();
  private readonly timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly outer: AbortSignal | undefined,
    timeoutMs: number | undefined,
    hint: string = "Try again.",
  ) {
    this.signal = this.controller.signal;
    // Any number of engines and parsers may wait on it at once.
    setMaxListeners(0, this.signal);
    if (outer?.aborted) this.cancel();
    outer?.addEventListener("abort", this.cancel);
    if (timeoutMs === undefined) return;
    const message = `The call ran out of time after ${timeoutMs / 1000} s`;
    const expire = (): void => this.controller.abort(new DowseError("timeout", message, hint));
    this.timer = setTimeout(expire, timeoutMs).unref();
  }

  clear(): void {
    clearTimeout(this.timer);
    this.outer?.removeEventListener("abort", this.cancel);
  }

  private readonly cancel = (): void => this.controller.abort(cancelled(this.outer?.reason));
}

/** The error for a caller's abort. Work done on behalf of another request runs out of time along with it. */
export function cancelled(reason: unknown): DowseError {
  return hasCode(reason, "timeout")
    ? reason
    : new DowseError("cancelled", "The call was cancelled", "Run it again to get the answer.");
}
