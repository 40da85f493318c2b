// Results as programs read them: one to a line, with no heading and no total.
import { flag, type Match, Style } from "@dowse/core";
import type * as z from "zod";

export const plainFields = {
  plain: flag.describe("Print every result as a line, as ripgrep does on a pipe"),
  withPath: flag.describe("Start plain lines with the path, even if only one file was named"),
  nullAfterPath: flag.describe("End each path with a NUL, for xargs -0"),
};

type PathLayout = z.output<z.ZodObject<typeof plainFields>>;

export interface LineLayout extends PathLayout {
  lineNumbers?: boolean | undefined;
  columns?: boolean | undefined;
  onlyMatching?: boolean | undefined;
}

const style = new Style("terminal");

/** With `nullAfterPath` the names are exact, whatever characters they hold. */
export function pathLines(results: readonly { path: string }[], { nullAfterPath }: PathLayout): string {
  const paths = [...new Set(results.map(({ path }) => path))];
  return nullAfterPath
    ? paths.map((path) => `${path}\0`).join("")
    : style.finish(paths.map((path) => style.path(path)).join("\n"));
}

/** What starts a line about a file. `mark` sets the path apart from what follows. */
export function pathPrefix(
  path: string,
  mark: string,
  { withPath = true, nullAfterPath }: PathLayout,
): string {
  if (!withPath) return "";
  return nullAfterPath ? `${path}\0` : style.finish(style.path(path)) + mark;
}

/** `path:line:column:text`, with those parts that the layout asks for. Context has `-` for `:`. */
export function matchLines(matches: readonly Match[], layout: LineLayout): string {
  const row = (path: string, line: number, column: number | undefined, text: string): string => {
    const mark = column === undefined ? "-" : ":";
    const place = [layout.lineNumbers && line, layout.columns && column].filter(Boolean);
    return (
      pathPrefix(path, mark, layout) + place.map((number) => number + mark).join("") + style.finish(text)
    );
  };
  let printed = 0;
  const lines = matches.flatMap((match, at) => {
    const { path, line, column, endLine, before = [], after = [] } = match;
    // A line is context once, and never if it is a match.
    const from = path === matches[at - 1]?.path ? printed : 0;
    const until = path === matches[at + 1]?.path ? (matches[at + 1] as Match).line : Number.POSITIVE_INFINITY;
    const around = (texts: string[], first: number): string[] =>
      texts.flatMap((text, index) =>
        first + index > from && first + index < until ? row(path, first + index, undefined, text) : [],
      );
    printed = Math.max(from, endLine, Math.min(endLine + after.length, until - 1));
    const parts = layout.onlyMatching ? matchedParts(match) : wholeLines(match);
    return [
      ...around(before, line - before.length),
      ...parts.map((part, index) => row(path, line + index, index === 0 ? column : 1, part)),
      ...around(after, endLine + 1),
    ];
  });
  return lines.join("\n");
}

export function wholeLines({ leading = "", text, trailing = "", line, endLine }: Match): string[] {
  const lines = (leading + text).split("\n");
  // A match that was shortened no longer reaches its last line.
  return lines.length > endLine - line ? lines.with(-1, lines.at(-1) + trailing) : lines;
}

/** A structural match's text is the node itself, and a text match's is its whole lines. */
function matchedParts({ text, column, endColumn, captures }: Match): string[] {
  const lines = text.split("\n");
  if (captures) return lines;
  return lines.map((line, index) =>
    [...line]
      .slice(index === 0 ? column - 1 : 0, index === lines.length - 1 ? endColumn - 1 : undefined)
      .join(""),
  );
}
