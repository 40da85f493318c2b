// A file too large to hold is matched a window at a time. Each window ends with lines that the next one starts with,
// so that a match is seen whole, and the result is that of matching all the text at once.
import { mostLineEnds } from "./analysis.ts";
import type { MatchOptions } from "./matcher.ts";
import type { Regex } from "./regex.ts";

export const OVERLAP_LINES = 1_000;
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

/** A piece may end between the CR and the LF of a line end. */
export async function* withoutCrs(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let held = "";
  for await (const piece of pieces) {
    const text = (held + piece).replaceAll("\r\n", "\n");
    held = text.endsWith("\r") ? "\r" : "";
    yield held ? text.slice(0, -1) : text;
  }
  yield held;
}
