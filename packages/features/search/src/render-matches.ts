import { counted, groupBy } from "@dowse/base";
import type { Match, Style } from "@dowse/core";
import { matchLines, pathLines, pathPrefix, wholeLines } from "./plain-lines.ts";
import type { SearchInput, SearchOutput } from "./search-operation.ts";

export function renderSearch(
  { matches, total, totalExact, fileCount }: SearchOutput,
  input: SearchInput,
  style: Style,
): string {
  if (total === 0) return totalExact ? "No matches" : "No matches so far";
  const atLeast = totalExact ? "" : "at least ";
  if (input.outputFormat === "files_only") {
    const paths = new Set(matches.map(({ path }) => style.path(path)));
    return [`${atLeast}${counted(fileCount, "file")}`, ...paths].join("\n");
  }
  const heading = `${atLeast}${counted(total, "match", "matches")} in ${counted(fileCount, "file")}`;
  if (input.outputFormat === "compact") {
    return [heading, ...matches.map(({ path, line }) => `${style.path(path)}:${line}`)].join("\n");
  }
  const byFile = groupBy(matches, ({ path }) => path);
  return [
    heading,
    ...[...byFile].flatMap(([path, inFile]) => [style.path(path), ...renderFile(inFile, style)]),
  ].join("\n");
}

/** For `--all` on a pipe, the lines are `path:line:column:text`, as editors read them, unless flags ask for others. */
export function searchLines(matches: readonly Match[], input: SearchInput): string {
  if (input.outputFormat === "files_only") return pathLines(matches, input);
  if (input.outputFormat === "compact")
    return matches.map(({ path, line }) => pathPrefix(path, ":", input) + line).join("\n");
  return matchLines(matches, input.plain ? input : { ...input, lineNumbers: true, columns: true });
}

/** Each line once, however many matches and contexts it belongs to. */
function renderFile(matches: Match[], style: Style): string[] {
  const rows = new Map<number, string>();
  const showsIndentation = matches.some(needsIndentation);
  const numbered = (line: number, mark: string, text: string): string =>
    `  ${style.paint("line", String(line))}${mark}${text && ` ${text}`}`;
  const row = (line: number, mark: string, text: string): void => {
    rows.set(line, numbered(line, mark, showsIndentation ? text : text.trimStart()));
  };
  for (const { line, endLine, before = [], after = [] } of matches) {
    for (const [index, text] of before.entries()) row(line - before.length + index, "-", text);
    for (const [index, text] of after.entries()) row(endLine + 1 + index, "-", text);
  }
  for (const match of matches.toReversed()) {
    const lines = wholeLines(match);
    for (const [index, text] of lines.entries())
      row(match.line + index, ":", highlight(text, match, match.line + index, style));
    const unshown = match.line + lines.length;
    if (unshown <= match.endLine && !rows.has(unshown))
      rows.set(unshown, style.paint("faint", `  … to line ${match.endLine}`));
  }
  for (const match of beyondTheCut(matches)) {
    const { line } = match;
    rows.set(line, `${rows.get(line)}\n${numbered(line, ":", wholeLines(match)[0] ?? "")}`);
  }
  for (const [line, heading] of scopeHeadings(matches, style)) rows.set(line - 0.5, heading);
  return [...rows].sort(([a], [b]) => a - b).map(([, text]) => text);
}

/** Indentation says nothing of a line that stands alone, unless it is part of the match. */
function needsIndentation(match: Match): boolean {
  const { line, endLine, column, before, after } = match;
  return endLine > line || Boolean(before ?? after) || column <= (wholeLines(match)[0] ?? "").search(/\S|$/);
}

/** Nodes on a line so long that the part shown for an earlier match does not reach them. Each needs its own row. */
function beyondTheCut(matches: Match[]): Match[] {
  let [line, reach] = [0, 0];
  return matches.filter((match) => {
    if (match.line === line && match.column < reach) return false;
    const isFurther = match.line === line;
    const shown = wholeLines(match)[0] ?? "";
    const rest = shown.slice(match.leading?.length ?? 0);
    line = match.line;
    reach = shown.endsWith("…") ? match.column + [...rest].length - 1 : Number.POSITIVE_INFINITY;
    return isFurther;
  });
}

/** Each heading with the line that it goes above: wherever the scope changes. */
function scopeHeadings(matches: Match[], style: Style): [number, string][] {
  const headings: [number, string][] = [];
  let previous: Match | undefined;
  for (const match of matches.toSorted((a, b) => a.line - b.line)) {
    const { path, line, scope, scopeLines: [first = 0, last = 0] = [], before = [] } = match;
    if (line === previous?.line) continue;
    const name = scope?.slice(path.length + 1);
    // A top-level symbol of one line is all there in the match.
    if (name && scope !== previous?.scope && (first < last || name.includes("."))) {
      const above = Math.max(line - before.length, first, (previous?.line ?? 0) + 1);
      headings.push([above, `  ${style.paint("symbol", name)} ${first < last ? `${first}-${last}` : first}`]);
    }
    previous = match;
  }
  return headings;
}

function highlight(text: string, match: Match, line: number, style: Style): string {
  // Columns do not apply to a line whose start was cut off.
  if (style.reader === "model" || text.startsWith("…")) return text;
  const characters = [...text];
  const start = line === match.line ? match.column - 1 : 0;
  const end = line === match.endLine ? match.endColumn - 1 : characters.length;
  const part = (from: number, to?: number): string => characters.slice(from, to).join("");
  return part(0, start) + style.paint("match", part(start, end)) + part(end);
}
