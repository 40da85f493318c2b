// Matching files in this process: all of the built-in engine, and the second half of any program whose paths and
// line numbers can be trusted but whose columns and counts cannot.

import { isAscii } from "node:buffer";
import { getOrInsert, pacer, splitRecords } from "@dowse/base";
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
  encodingOf,
  isNotebook,
  keepsAscii,
  MAX_WHOLE_BYTES,
  readListedFile,
  readPieces,
  textView,
  withLineFeeds,
} from "@dowse/sources";
import { Matcher, type MatchOptions } from "./matcher.ts";
import { type Regex, regexOf } from "./regex.ts";
import { RegexTooSlow } from "./watchdog.ts";
import { LinesTooLong, mayOutgrowWindow, OVERLAP_LINES, windowsOf, withoutCrs } from "./windows.ts";

/** By path, the rising numbers of the lines that may match. No other line does. */
export type Leads = Map<string, number[]>;

const matchers = new WeakMap<Regex, Matcher>();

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
      const lines = getOrInsert(leads, path, () => []);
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
  const matcher = getOrInsert(matchers, regex, () => new Matcher(regex));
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
    const saved = readPieces(`${root}/${path}`, named);
    const pieces = regex.seeksCarriageReturn ? saved : withoutCrs(saved);
    for await (const { text, linesBefore, range } of windowsOf(pieces)) {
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
