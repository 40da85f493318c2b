import { constants } from "node:buffer";
import { counted, pacer, sumBy } from "@dowse/base";
import {
  areAscii,
  BINARY_SOURCE,
  type Declined,
  type Engine,
  isDeclined,
  type Scan,
  type Skipped,
  type TextMatch,
  type TextRequest,
} from "@dowse/engine";
import { isNotebook, languageOfPath } from "@dowse/languages";
import { invalidBytesMatter, isBacktrackSafe, Matcher, type Regex, RegexTooSlow } from "@dowse/regex";
import {
  BINARY_SNIFF_BYTES,
  decode,
  encodingOf,
  formOf,
  MAX_WHOLE_BYTES,
  REPLACEMENT_CHARACTER,
  readListedFile,
  readPieces,
  readStart,
  type SourceFile,
  sampleOf,
  type TextForm,
  withLineFeeds,
} from "@dowse/sources";
import { loadBuiltin } from "../engines/engines.ts";
import { WINDOW } from "../paging/paginate.ts";
import { skipInvalidBytes } from "../request/invalid-bytes.ts";
import type { Candidates, Request } from "../request/request.ts";

type TextJob<Result> = (
  engine: Pick<Engine, "name" | "matchText" | "countText">,
  request: TextRequest,
) => Promise<Scan<Result> | Declined> | undefined;

const SMALLEST_BATCH = 32;
const LARGEST_BATCH = 8_192;
const COUNTED_BATCH = 16_384;

// Starting a program from a process that holds an index takes longer than reading a few hundred files.
const LARGE_INDEX_FILES = 100;
const IN_PROCESS_BUDGET_MS = 60;
const IN_PROCESS_MS_A_FILE = 0.015;
const IN_PROCESS_BYTES_A_MS = 1_500_000;
const UNKNOWN_SIZE = 100_000;

/** Runs one regex over a selection, a batch at a time and in result order, so that the caller can stop early. */
export class TextScan {
  /** The engine that did the work; the built-in one if no other was needed. */
  engine = "builtin";
  /** The last file of the last batch that `matches` has handed out. */
  reached: SourceFile | undefined;
  /** How much more work to do here rather than in an engine. */
  private inProcessMs: number;
  /** Files that passed for UTF-8 on their start alone. */
  private readonly sampled: string[] = [];

  constructor(
    private readonly request: Request,
    private readonly candidates: Candidates,
    private readonly regex: Regex,
  ) {
    const worthIt =
      (candidates.isAside || (candidates.indexed ?? 0) >= LARGE_INDEX_FILES) &&
      isBacktrackSafe(regex) &&
      !request.store.engines.chosenByUser;
    this.inProcessMs = worthIt ? IN_PROCESS_BUDGET_MS : 0;
  }

  async *matches(
    files: readonly SourceFile[],
    maxPerFile?: number,
  ): AsyncGenerator<[SourceFile, TextMatch[]]> {
    const job: TextJob<TextMatch[]> = (engine, request) => engine.matchText?.({ ...request, maxPerFile });
    const goal = Math.max(WINDOW + 1, maxPerFile ?? Number.POSITIVE_INFINITY);
    let found = 0;
    for (
      let done = 0, size = this.inProcessMs > 0 ? SMALLEST_BATCH : SMALLEST_BATCH * 8;
      done < files.length;
    ) {
      const batch = files.slice(done, done + size);
      const results = await this.scanBatch(batch, job);
      done += batch.length;
      this.request.progress("Searching", done, files.length);
      for (const matches of results.values()) found += matches.length;
      yield* inOrder(batch, results);
      this.reached = batch.at(-1);
      // The caller will stop at the goal, so aim at where the matches so far suggest it lies.
      // Another batch costs an engine a start, and this process nothing.
      const margin = this.inProcessMs > 0 ? 0.8 : 1.25;
      const likelyEnough = found < goal ? Math.ceil((margin * (goal - found) * done) / found) : LARGEST_BATCH;
      size = Math.max(
        SMALLEST_BATCH,
        Math.min(likelyEnough, size * (this.inProcessMs > 0 ? 2 : 8), LARGEST_BATCH),
      );
    }
  }

  async *counts(unit: "lines" | "occurrences"): AsyncGenerator<[SourceFile, number]> {
    const { names: files } = this.candidates;
    const start = (from: number): Promise<[SourceFile, number][]> => {
      const batch = files.slice(from, from + COUNTED_BATCH);
      const counts = this.scanBatch(batch, countJob(unit)).then((results) => inOrder(batch, results));
      // It is awaited below, unless the batch before it fails first.
      counts.catch(() => {});
      return counts;
    };
    let next = start(0);
    for (let done = 0; done < files.length; ) {
      const current = next;
      done = Math.min(done + COUNTED_BATCH, files.length);
      // An engine works on one core while it starts, so batches overlap.
      next = start(done);
      yield* await current;
      this.request.progress("Searching", done, files.length);
    }
  }

  private async scanBatch<Result>(
    files: readonly SourceFile[],
    job: TextJob<Result>,
  ): Promise<Map<string, Result>> {
    const { request } = this;
    const { source } = this.candidates;
    const paths: Record<TextForm, string[]> = { plain: [], encoded: [], malformed: [], binary: [] };
    const pause = pacer(request.signal);
    const isLegacy = request.encoding !== undefined && request.encoding !== "utf-8";
    let costMs = 0;
    for (const file of await this.candidates.read(files)) {
      if (!file.form) await pause();
      // A form says how a file reads as UTF-8.
      const known = (file.size ?? 0) > MAX_WHOLE_BYTES ? undefined : file.form;
      const form = isLegacy || isNotebook(file.path) ? "encoded" : (known ?? this.inspect(file));
      if (form) paths[form].push(file.path);
      costMs += IN_PROCESS_MS_A_FILE + (file.size ?? UNKNOWN_SIZE) / IN_PROCESS_BYTES_A_MS;
    }

    const results = new Map<string, Result>();
    const common = { root: source.root, query: this.regex.query, signal: request.signal };
    const inProcess = async (some: string[]): Promise<Skipped[]> => {
      if (some.length === 0) return [];
      const scan = (await job(await loadBuiltin(), {
        ...common,
        paths: some,
        encoding: request.encoding,
      })) as Scan<Result>;
      for (const [path, result] of scan.results) results.set(path, result);
      request.report.explain(`searched ${counted(some.length, "file")} in process`);
      return scan.skipped;
    };

    let forEngine = paths.plain;
    if (costMs <= this.inProcessMs) {
      this.inProcessMs -= costMs;
      forEngine = (await inProcess(forEngine)).map(({ path }) => path);
    }
    if (forEngine.length > 0) {
      this.inProcessMs = 0;
      const { answer, engine } = await request.store.engines.ask(request, "text", (one) =>
        job(one, { ...common, paths: forEngine }),
      );
      this.engine = engine;
      for (const [path, result] of answer.results) results.set(path, result);
      request.report.skip(source, answer.skipped);
      request.report.explain(`${engine} searched ${counted(forEngine.length, "file")}`);
    }
    request.report.skip(source, await inProcess([...paths.encoded, ...paths.malformed]));
    await this.reportUnread(paths);
    await this.reportLateInvalidBytes();
    return results;
  }

  /** Names the files that could have more matches, among invalid bytes or in source code that counts as binary. */
  private async reportUnread({ malformed, binary }: Record<TextForm, string[]>): Promise<void> {
    const { request, regex } = this;
    const { source } = this.candidates;
    const doubtful = binary.filter((path) => languageOfPath(path)).concat(request.encoding ? [] : malformed);
    if (doubtful.length === 0) return;
    const matter = invalidBytesMatter(regex);
    const matcher = new Matcher(regex);
    const pause = pacer(request.signal);
    for (const path of doubtful) {
      await pause();
      const file = readListedFile(source.absolute(path), constants.MAX_STRING_LENGTH, { borrow: true });
      if (!("bytes" in file)) continue;
      const text = withLineFeeds(decode(file.bytes));
      try {
        if (encodingOf(file.bytes, undefined)) {
          if (matter(text)) skipInvalidBytes(request, source, path);
        } else if (matcher.lines(text, { max: 1 }).length > 0)
          request.report.skip(source, [{ path, reason: BINARY_SOURCE }]);
      } catch (error) {
        if (!(error instanceof RegexTooSlow)) throw error;
        request.report.skip(source, [{ path, reason: error.message }]);
      }
    }
  }

  /** Text that is not ASCII could be hiding among invalid bytes further on in a huge file. */
  private async reportLateInvalidBytes(): Promise<void> {
    const { request, regex } = this;
    const { source } = this.candidates;
    const paths = this.sampled.splice(0);
    if (request.encoding || areAscii(regex.needles)) return;
    for (const path of paths) {
      for await (const piece of readPieces(source.absolute(path), undefined)) {
        request.signal.throwIfAborted();
        if (!piece.includes(REPLACEMENT_CHARACTER)) continue;
        skipInvalidBytes(request, source, path);
        break;
      }
    }
  }

  private inspect({ path }: SourceFile): TextForm | undefined {
    const { source } = this.candidates;
    const file = readListedFile(source.absolute(path), MAX_WHOLE_BYTES, { borrow: true });
    if ("unreadable" in file) this.request.report.skip(source, [{ path, reason: file.unreadable }]);
    if (!("tooLarge" in file)) return "bytes" in file ? formOf(file.bytes) : undefined;
    const form = formOf(sampleOf(readStart(source.absolute(path), BINARY_SNIFF_BYTES)));
    if (form === "plain") this.sampled.push(path);
    // To match across lines, a program would hold the whole file in memory.
    return form === "plain" && this.regex.query.multiline ? "encoded" : form;
  }
}

function countJob(unit: "lines" | "occurrences"): TextJob<number> {
  const sum = (matches: TextMatch[]): number =>
    unit === "lines" ? matches.length : sumBy(matches, ({ occurrences }) => occurrences);
  return async (engine, request) => {
    // Programs disagree on how to count a match that spans lines.
    if (engine.countText && (!request.query.multiline || engine.name === "builtin"))
      return engine.countText({ ...request, unit });
    const scan = (await engine.matchText?.(request)) ?? { declined: "it does not match text" };
    if (isDeclined(scan)) return scan;
    return { ...scan, results: new Map([...scan.results].map(([path, matches]) => [path, sum(matches)])) };
  };
}

function inOrder<Result>(files: readonly SourceFile[], results: Map<string, Result>): [SourceFile, Result][] {
  return files
    .filter(({ path }) => results.has(path))
    .map((file) => [file, results.get(file.path) as Result]);
}
