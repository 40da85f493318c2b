// Matching files in this process: all of the built-in engine, and the second half of any program whose paths and
// line numbers can be trusted but whose columns and counts cannot.

import { isAscii } from "node:buffer";
import { createReadStream } from "node:fs";
import { pacer, splitRecords } from "@dowse/base";
import {
  asciiNeedles,
  type CountRequest,
  type Scan,
  satisfies,
  type TextMatch,
  type TextRequest,
} from "@dowse/engine";
import {
  decode,
  decodePieces,
  encodingOf,
  isNotebook,
  keepsAscii,
  readListedFile,
  textView,
  withLineFeeds,
} from "@dowse/sources";
import { mostLineEnds } from "./analysis.ts";
import { Matcher, type MatchOptions } from "./matcher.ts";
import { type Regex, regexOf } from "./regex.ts";
import { RegexTooSlow } from "./watchdog.ts";

// A file too large to hold is matched a window at a time. Each window ends with lines that the next one starts with,
// so that a match is seen whole, and the result is that of matching all the text at once.

const OVERLAP_LINES = 1_000;
const WINDOW_CHARACTERS = 8 * 2 ** 20;
const MAX_WINDOW_CHARACTERS = 256 * 2 ** 20;

export class LinesTooLong extends Error {
  constructor() {
    super("its lines are too long to search");
  }
}

export interface Window {
  text: string;
  /** How many lines of the file come before `text`. */
  linesBefore: number;
  /** Where in `text` a match may start. Matching moves `from` on to the end of each match. */
  range: NonNullable<MatchOptions["range"]>;
}

/** Whether a match could be longer than the overlap, and so be missed. */
export function mayOutgrowWindow({ root, query }: Regex): boolean {
  return query.multiline && mostLineEnds(root) >= OVERLAP_LINES;
}

export async function* windowsOf(
  pieces: AsyncIterable<string>,
  size: number = WINDOW_CHARACTERS,
): AsyncGenerator<Window> {
  let [text, linesBefore, from, enough] = ["", 0, 0, size];
  for await (const piece of pieces) {
    text += piece;
    if (text.length < enough) continue;
    const end = text.lastIndexOf("\n") + 1;
    const before = startOfLineAbove(text, end, OVERLAP_LINES);
    if (before > from) {
      const range = { from, before };
      yield { text: text.slice(0, end), linesBefore, range };
      // A line is kept in front, for look-behind and so that no match takes the window's start for the file's.
      const kept = startOfLineAbove(text, before, 1);
      for (let at = text.indexOf("\n"); at !== -1 && at < kept; at = text.indexOf("\n", at + 1))
        linesBefore++;
      from = Math.max(before, range.from) - kept;
      text = text.slice(kept);
    } else if (text.length > MAX_WINDOW_CHARACTERS) throw new LinesTooLong();
    enough = text.length + size;
  }
  yield { text, linesBefore, range: { from, before: Number.POSITIVE_INFINITY } };
}

function startOfLineAbove(text: string, lineStart: number, lines: number): number {
  let start = lineStart;
  for (let left = lines; left > 0 && start > 0; left--)
    start = start === 1 ? 0 : text.lastIndexOf("\n", start - 2) + 1;
  return start;
}

/** By path, the rising numbers of the lines that may match. No other line does. */
export type Leads = Map<string, number[]>;

const matchers = new WeakMap<Regex, Matcher>();

/** A larger file is never held in memory whole. */
export const MAX_WHOLE_BYTES: number = 128 * 2 ** 20;
const PIECE_BYTES = 2 ** 20;

/** What is made of a text, which may be the next window of a file that has given `earlier`. */
type Inspect<Result> = (
  matcher: Matcher,
  text: string,
  options: MatchOptions,
  window?: { earlier: Result | undefined; linesBefore: number },
) => Result | undefined;

export function matchFiles(request: TextRequest, leads?: Leads): Promise<Scan<TextMatch[]>> {
  const { maxPerFile = Number.POSITIVE_INFINITY } = request;
  const inspect: Inspect<TextMatch[]> = (matcher, text, options, window) => {
    const matches = window?.earlier ?? [];
    for (const match of matcher.lines(text, { ...options, max: maxPerFile - matches.length })) {
      match.line += window?.linesBefore ?? 0;
      matches.push(match);
    }
    return matches.length > 0 ? matches : undefined;
  };
  return scanFiles(request, leads, inspect, (matches) => matches.length >= maxPerFile);
}

export function countInFiles(request: CountRequest, leads?: Leads): Promise<Scan<number>> {
  return scanFiles<number>(
    request,
    leads,
    (matcher, text, options, window) =>
      (window?.earlier ?? 0) + matcher.count(text, request.unit, options) || undefined,
  );
}

/** Makes an `onOutput` handler that reads grep's `PATH NUL LINE … LF` into `leads`. A path may hold an LF. */
export function collectLeads(
  leads: Leads,
  pathOf: (printed: string) => string,
): (chunk: Buffer) => undefined {
  let pending = "";
  return splitRecords("\n", (record) => {
    const split = record.indexOf("\0");
    if (split !== -1) {
      const path = pathOf(pending + record.slice(0, split));
      const line = Number.parseInt(record.slice(split + 1, split + 16), 10);
      if (!(line > 0)) throw new Error("its output has no line number where one should be");
      const lines = leads.get(path) ?? [];
      leads.set(path, lines);
      if (lines.at(-1) !== line) lines.push(line);
    }
    pending = split === -1 ? `${pending}${record}\n` : "";
  });
}

/** Reads each file, and keeps what `inspect` makes of its text. */
async function scanFiles<Result>(
  { root, paths, query, encoding: named, signal }: TextRequest,
  leads: Leads | undefined,
  inspect: Inspect<Result>,
  isEnough: (result: Result) => boolean = () => false,
): Promise<Scan<Result>> {
  const regex = regexOf(query);
  const matcher = matchers.get(regex) ?? new Matcher(regex);
  matchers.set(regex, matcher);
  const needles = asciiNeedles(regex.needles);
  const scan: Scan<Result> = { results: new Map(), skipped: [] };
  const pause = pacer(signal);

  const scanWhole = (path: string, bytes: Buffer): void => {
    const encoding = encodingOf(bytes, named);
    if (encoding === undefined) return;
    const isAsSaved = keepsAscii(encoding) && !isNotebook(path);
    if (
      isAsSaved &&
      !satisfies(needles, ({ text, ignoreCase }) => ignoreCase === true || bytes.includes(text, 0, "latin1"))
    )
      return;
    const ascii = isAsSaved && isAscii(bytes);
    const exact = decode(bytes, encoding);
    const text = regex.seeksCarriageReturn ? exact : textView(path, withLineFeeds(exact));
    const result = inspect(matcher, text, { ascii, among: leads?.get(path) });
    if (result !== undefined) scan.results.set(path, result);
  };

  const scanWindows = async (path: string): Promise<void> => {
    const pieces = decodePieces(createReadStream(`${root}/${path}`, { highWaterMark: PIECE_BYTES }), named);
    for await (const { text, linesBefore, range } of windowsOf(
      regex.seeksCarriageReturn ? pieces : withoutCrs(pieces),
    )) {
      signal.throwIfAborted();
      const result = inspect(matcher, text, { range }, { earlier: scan.results.get(path), linesBefore });
      if (result !== undefined) scan.results.set(path, result);
      if (result !== undefined && isEnough(result)) break;
    }
    if (mayOutgrowWindow(regex))
      scan.skipped.push({
        path,
        reason: `only matches of over ${OVERLAP_LINES} lines, since it is over 128 MB`,
      });
  };

  for (const path of leads ? paths.filter((one) => leads.has(one)) : paths) {
    await pause();
    const file = readListedFile(`${root}/${path}`, MAX_WHOLE_BYTES, { borrow: true });
    try {
      if ("unreadable" in file) scan.skipped.push({ path, reason: file.unreadable });
      if ("bytes" in file) scanWhole(path, file.bytes);
      if ("tooLarge" in file) await scanWindows(path);
    } catch (error) {
      if (!(error instanceof RegexTooSlow || error instanceof LinesTooLong)) throw error;
      scan.skipped.push({ path, reason: error.message });
    }
  }
  return scan;
}

/** A piece may end between the CR and the LF of a line end. */
async function* withoutCrs(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let held = "";
  for await (const piece of pieces) {
    const text = (held + piece).replaceAll("\r\n", "\n");
    held = text.endsWith("\r") ? "\r" : "";
    yield held ? text.slice(0, -1) : text;
  }
  yield held;
}
