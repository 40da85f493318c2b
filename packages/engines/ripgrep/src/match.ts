import { getOrInsert, pathArguments, splitRecords } from "@dowse/base";
import {
  type CountRequest,
  type Declined,
  isDeclined,
  type Scan,
  type Skipped,
  type TextMatch,
  type TextRequest,
} from "@dowse/engine";
import {
  collectLeads,
  countInFiles,
  type Leads,
  matchFiles,
  regexOf,
  toPcre2,
  toRipgrep,
} from "@dowse/regex";
import { type Invocation, relativePath, runRipgrep } from "./command.ts";

export interface Ripgrep {
  path: string;
  /** Any of `pcre2` and `half-boundaries`. */
  features: readonly string[];
}

type Data = { text: string } | { bytes: string };

interface MatchRecord {
  path: Data;
  lines: Data;
  line_number: number;
  submatches: { start: number; end: number }[];
}

export async function matchText(
  ripgrep: Ripgrep,
  request: TextRequest,
): Promise<Scan<TextMatch[]> | Declined> {
  const { maxPerFile, query } = request;
  if (regexOf(query).matchesEmpty) return byLines(ripgrep, request, matchFiles);
  const results = new Map<string, TextMatch[]>();
  const limit = maxPerFile === undefined || query.multiline ? [] : [`--max-count=${maxPerFile}`];
  const outcome = await search(ripgrep, request, {
    args: ["--json", ...limit],
    onOutput: splitRecords("\n", (line) => {
      if (!line.startsWith('{"type":"match"')) return;
      const record = (JSON.parse(line) as { data: MatchRecord }).data;
      const path = relativePath(textOf(record.path));
      const matches = getOrInsert(results, path, () => []);
      addMatches(record, matches);
    }),
  });
  return isDeclined(outcome) ? outcome : { results, skipped: outcome };
}

export async function countText(ripgrep: Ripgrep, request: CountRequest): Promise<Scan<number> | Declined> {
  const { unit, query } = request;
  if (unit === "occurrences" && regexOf(query).matchesEmpty) return byLines(ripgrep, request, countInFiles);
  // A count is printed where a line number would be.
  const counts: Leads = new Map();
  const outcome = await search(ripgrep, request, {
    args: [unit === "lines" ? "--count" : "--count-matches", "--with-filename", "--null"],
    onOutput: collectLeads(counts, relativePath),
  });
  if (isDeclined(outcome)) return outcome;
  return { results: new Map([...counts].map(([path, [count = 0]]) => [path, count])), skipped: outcome };
}

/** ripgrep finds empty matches between the bytes of a character, and misses one at the very end of a file. */
async function byLines<Request extends TextRequest, Result>(
  ripgrep: Ripgrep,
  request: Request,
  finish: (request: Request, leads?: Leads) => Promise<Scan<Result>>,
): Promise<Scan<Result> | Declined> {
  if (request.query.multiline) return finish(request);
  const leads: Leads = new Map();
  const outcome = await search(ripgrep, request, {
    args: ["--line-number", "--with-filename", "--no-heading", "--null", "--max-columns=1"],
    onOutput: collectLeads(leads, relativePath),
  });
  if (isDeclined(outcome)) return outcome;
  const { results, skipped } = await finish(request, leads);
  return { results, skipped: [...outcome, ...skipped] };
}

async function search(
  { path, features }: Ripgrep,
  { root, paths, query, signal }: TextRequest,
  output: Pick<Invocation, "args" | "onOutput">,
): Promise<Skipped[] | Declined> {
  const regex = regexOf(query);
  const own = regex.needsBacktracking ? undefined : toRipgrep(regex);
  const needsPcre2 = own === undefined || (own.includes("\\b{") && !features.includes("half-boundaries"));
  if (needsPcre2 && !features.includes("pcre2")) return { declined: "this build has no PCRE2" };
  // On stdin, since Linux limits one argument to 128 KB.
  const input = needsPcre2 ? toPcre2(regex) : own;
  if (input === undefined) return { declined: "PCRE2 cannot ignore case in a Unicode property" };
  const args = [
    ...output.args,
    ...["--text", "--no-ignore", "--encoding=none", "--file=-"],
    ...(needsPcre2 ? ["--pcre2"] : []),
    ...(query.multiline ? ["--multiline"] : []),
  ];
  const skipped: Skipped[] = [];
  for (const batch of pathArguments(paths)) {
    const outcome = await runRipgrep(path, {
      ...output,
      root,
      signal,
      input,
      args: [...args, "--", ...batch],
    });
    if (isDeclined(outcome)) return outcome;
    skipped.push(...outcome);
  }
  return skipped;
}

/** One record is one line, or in multiline mode a run of lines that any number of matches touch. */
function addMatches({ lines, line_number, submatches }: MatchRecord, matches: TextMatch[]): void {
  const whole = textOf(lines);
  const text = whole.endsWith("\n") ? whole.slice(0, -1) : whole;
  const toIndex = indexer(whole);
  const endOfLine = (from: number): number =>
    text.includes("\n", from) ? text.indexOf("\n", from) : text.length;
  let [line, lineStart, lineEnd] = [line_number, 0, endOfLine(0)];
  for (const submatch of submatches) {
    const [start, end] = [toIndex(submatch.start), toIndex(submatch.end)];
    if (start > text.length) break;
    while (lineEnd < start) [line, lineStart, lineEnd] = [line + 1, lineEnd + 1, endOfLine(lineEnd + 1)];
    const last = matches.at(-1);
    if (last?.line === line) {
      last.occurrences++;
      continue;
    }
    const stop = endOfLine(Math.max(start, end - 1));
    matches.push({
      line,
      text: text.slice(lineStart, stop),
      start: start - lineStart,
      end: Math.min(end, stop) - lineStart,
      occurrences: 1,
    });
  }
}

/** Turns byte offsets, which must not fall, into UTF-16 indices. */
function indexer(text: string): (offset: number) => number {
  if (Buffer.byteLength(text) === text.length) return (offset) => offset;
  let [index, bytes] = [0, 0];
  return (offset) => {
    while (bytes < offset && index < text.length) {
      const codePoint = text.codePointAt(index) as number;
      bytes += codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
      index += codePoint < 0x10000 ? 1 : 2;
    }
    return index;
  };
}

function textOf(data: Data): string {
  return "text" in data ? data.text : Buffer.from(data.bytes, "base64").toString();
}
