// Matching files in this process: all of the built-in engine, and the second half of any program whose paths and
// line numbers can be trusted but whose columns and counts cannot.
import { constants, isAscii } from "node:buffer";
import { pacer, splitRecords } from "@dowse/base";
import {
  asciiNeedles,
  type CountRequest,
  type Scan,
  satisfies,
  type TextMatch,
  type TextRequest,
} from "@dowse/engine";
import { decode, encodingOf, keepsAscii, readListedFile, withLineFeeds } from "@dowse/sources";
import { Matcher, type MatchOptions } from "./matcher.ts";
import { type Regex, regexOf } from "./regex.ts";
import { RegexTooSlow } from "./watchdog.ts";

/** By path, the rising numbers of the lines that may match. No other line does. */
export type Leads = Map<string, number[]>;

const matchers = new WeakMap<Regex, Matcher>();

export function matchFiles(request: TextRequest, leads?: Leads): Promise<Scan<TextMatch[]>> {
  return scanFiles(request, leads, (matcher, text, options) => {
    const matches = matcher.lines(text, { ...options, max: request.maxPerFile });
    return matches.length > 0 ? matches : undefined;
  });
}

export function countInFiles(request: CountRequest, leads?: Leads): Promise<Scan<number>> {
  return scanFiles(
    request,
    leads,
    (matcher, text, options) => matcher.count(text, request.unit, options) || undefined,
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
  inspect: (matcher: Matcher, text: string, options: MatchOptions) => Result | undefined,
): Promise<Scan<Result>> {
  const regex = regexOf(query);
  const matcher = matchers.get(regex) ?? new Matcher(regex);
  matchers.set(regex, matcher);
  const needles = asciiNeedles(regex.needles);
  const scan: Scan<Result> = { results: new Map(), skipped: [] };
  const pause = pacer(signal);

  for (const path of leads ? paths.filter((one) => leads.has(one)) : paths) {
    await pause();
    const file = readListedFile(`${root}/${path}`, constants.MAX_STRING_LENGTH, { borrow: true });
    if ("unreadable" in file) scan.skipped.push({ path, reason: file.unreadable });
    if ("tooLarge" in file) scan.skipped.push({ path, reason: "it is over 512 MB, which needs ripgrep" });
    if (!("bytes" in file)) continue;
    const { bytes } = file;
    const encoding = encodingOf(bytes, named);
    if (encoding === undefined) continue;
    if (
      keepsAscii(encoding) &&
      !satisfies(needles, ({ text, ignoreCase }) => ignoreCase === true || bytes.includes(text, 0, "latin1"))
    )
      continue;
    const ascii = keepsAscii(encoding) && isAscii(bytes);
    const exact = decode(bytes, encoding);
    const text = regex.seeksCarriageReturn ? exact : withLineFeeds(exact);
    try {
      const result = inspect(matcher, text, { ascii, among: leads?.get(path) });
      if (result !== undefined) scan.results.set(path, result);
    } catch (error) {
      if (!(error instanceof RegexTooSlow)) throw error;
      scan.skipped.push({ path, reason: error.message });
    }
  }
  return scan;
}
