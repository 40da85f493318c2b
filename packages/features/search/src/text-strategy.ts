import { excerpt, type Match, type Query, type Request, type Strategy } from "@dowse/core";
import { filesFrom, listCandidates, TextScan } from "@dowse/core/planner";
import { describeNeedles, type TextMatch } from "@dowse/engine";
import { compileRegex, Matcher, type Regex } from "@dowse/regex";
import { columnAt, isBinaryFile } from "@dowse/sources";

const LINE_END = /\r?\n/;

export async function textStrategy(query: Query, request: Request): Promise<Strategy> {
  const regex = compileRegex(query.query, { ...query, literal: query.type === "text" });
  request.report.explain(
    `${query.type} search, ${regex.query.ignoreCase ? "ignoring" : "matching"} case; needs ${describeNeedles(regex.needles)}`,
  );
  const candidates = await listCandidates(request, query, { containing: regex.needles, regex });
  const { source } = candidates;
  const scan = new TextScan(request, candidates, regex);
  const { maxCount = Number.POSITIVE_INFINITY } = query;
  const matcher = query.eachOccurrence ? new Matcher(regex) : undefined;

  return {
    get engine() {
      return scan.engine;
    },
    get reached() {
      return scan.reached && source.shown(scan.reached.path);
    },
    async *matches({ earlier, from, wanted, maxLineLength }) {
      const last = earlier.at(-1);
      // No file has more matching lines before the last result than that result's line number.
      const most = Math.min(maxCount, wanted + (last?.line ?? 0));
      const maxPerFile = Number.isFinite(most) ? most : undefined;
      for await (const [file, lines] of scan.matches(filesFrom(candidates, last?.path, from), maxPerFile)) {
        const path = source.shown(file.path);
        const taken = lines.slice(0, most);
        const found = matcher ? taken.flatMap((line) => occurrencesIn(line, matcher)) : taken;
        const matches = found.map((match) => toMatch(path, match, maxLineLength));
        const fresh = path === last?.path ? matches.filter((match) => isAfter(match, last)) : matches;
        yield fresh.slice(0, wanted);
      }
    },
    async *counts(unit) {
      if (query.maxCount === undefined) {
        for await (const [file, count] of scan.counts(unit)) yield [source.shown(file.path), count];
        return;
      }
      for await (const [file, lines] of scan.matches(candidates.names, maxCount)) {
        const each = lines.slice(0, maxCount).map(({ occurrences }) => (unit === "lines" ? 1 : occurrences));
        yield [source.shown(file.path), each.reduce((a, b) => a + b)];
      }
    },
    hintAtEmptiness() {
      const place = request.access.locate(query.path);
      const hint =
        place.isFile && isBinaryFile(source.absolute(place.path), request.encoding)
          ? `${source.shown(place.path)} is binary (it holds a NUL byte), so it was not searched.`
          : likelyMistake(query, regex);
      if (hint) request.report.add("hint", hint);
    },
  };
}

/** An engine gives only the first occurrence on a line, and how many there are. */
function occurrencesIn(match: TextMatch, matcher: Matcher): TextMatch[] {
  if (match.occurrences === 1) return [match];
  const firstLine = match.text.split(LINE_END, 1)[0] as string;
  const later = matcher
    .occurrences(match.text)
    .filter(({ index }) => index > match.start && index <= firstLine.length);
  return [
    match,
    ...later.map(({ index, 0: text }) => ({ ...match, start: index, end: index + text.length })),
  ];
}

function isAfter(match: Match, other: Match): boolean {
  return (match.line - other.line || match.column - other.column) > 0;
}

function toMatch(path: string, { line, text, start, end }: TextMatch, maxLineLength: number): Match {
  const [first = "", ...others] = text.replace(/\r$/, "").split(LINE_END);
  const shown = excerpt(first, maxLineLength, start);
  return {
    path,
    line,
    column: columnAt(text, 0, start),
    endLine: line + others.length,
    endColumn: columnAt(text, text.lastIndexOf("\n") + 1, end),
    text: [shown, ...others.map((other) => excerpt(other, maxLineLength))].join("\n"),
  };
}

function likelyMistake({ query, type, caseSensitive }: Query, regex: Regex): string | undefined {
  if (/\$\$\$|\$[A-Z][A-Z_\d]*\b/.test(query) && type === "regex") {
    return 'In a regex, $ is the end of a line. For a pattern with metavariables use type "ast"; for a dollar sign, \\$.';
  }
  if (type === "text") {
    return /\.[*+]|\\[bdsw]|\w\|\w/.test(query)
      ? 'Type "text" takes every character literally. For a regex, use type "regex".'
      : undefined;
  }
  if (query.includes("\\|"))
    return "\\| is a literal bar here, unlike in grep. For either of two patterns write a|b.";
  if (/\\\(.*\\\)\\[1-9+?]|\\\{\d+,?\d*\\\}/.test(query))
    return "Unlike in grep, groups and counts take no backslash: (ab){2}.";
  if (/\w\([\w\s,."']*\)|\w\[\w*\]|\w\+\+|\?\./.test(query)) {
    return 'Brackets, + and ? are regex syntax. To find them as written, use type "text".';
  }
  if (/\\s[*+]|\.[*+]/.test(query) && !regex.query.multiline)
    return "Lines are matched one at a time; multiline (-U) lets \\s cross them.";
  return caseSensitive === undefined && !regex.query.ignoreCase && /\p{Lu}/u.test(query)
    ? "Case was matched because the query has capitals; caseSensitive false (-i) ignores it."
    : undefined;
}
