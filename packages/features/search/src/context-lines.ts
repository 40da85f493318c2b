import { resolve } from "node:path";
import { DowseError } from "@dowse/base";
import { excerpt, type Match, type Request } from "@dowse/core";
import {
  decodeText,
  MAX_WHOLE_BYTES,
  readListedFile,
  readPieces,
  reasonOf,
  splitLines,
  textView,
} from "@dowse/sources";
import type { SearchInput } from "./search-operation.ts";

/** A line's text by its number, or `undefined` past either end of the file. */
type LineAt = (line: number) => string | undefined;

/** Gives the matches of the file shown as `path` their `before` and `after` lines, if any were asked for. */
export async function addContext(
  request: Request,
  path: string,
  matches: Match[],
  input: SearchInput,
): Promise<void> {
  const before = input.before || input.context || 0;
  const after = input.after || input.context || 0;
  if (before + after === 0) return;
  const above = ({ line }: Match): number[] => numbersFrom(line - before, before);
  const below = ({ endLine }: Match): number[] => numbersFrom(endLine + 1, after);

  const absolute = resolve(request.access.base, path);
  const file = readListedFile(absolute, MAX_WHOLE_BYTES);
  let lineAt: LineAt;
  try {
    if ("bytes" in file) {
      const lines = splitLines(textView(path, decodeText(file.bytes, request.encoding) ?? ""));
      lineAt = (line) => lines[line - 1];
    } else if ("tooLarge" in file) {
      const wanted = new Set(matches.flatMap((match) => [...above(match), ...below(match)]));
      lineAt = await pickLines(absolute, wanted, input.maxLineLength, request);
    } else throw new Error("unreadable" in file ? file.unreadable : "it was deleted just now");
  } catch (error) {
    if (error instanceof DowseError) throw error;
    return request.report.add("truncated", `There are no context lines for ${path}: ${reasonOf(error)}.`);
  }
  const take = (numbers: number[]): string[] =>
    numbers.flatMap((line) => lineAt(line) ?? []).map((text) => excerpt(text, input.maxLineLength));
  for (const match of matches) {
    if (before > 0) match.before = take(above(match));
    if (after > 0) match.after = take(below(match));
  }
}

function numbersFrom(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => first + index);
}

/** Reads as far as the last wanted line, and keeps of each only enough to show that it is over `maxLength`. */
async function pickLines(
  path: string,
  wanted: ReadonlySet<number>,
  maxLength: number,
  { signal, encoding }: Request,
): Promise<LineAt> {
  const last = [...wanted].reduce((most, line) => Math.max(most, line), 0);
  // One more is for the CR of a CRLF.
  const enough = maxLength + 2;
  const picked = new Map<number, string>();
  let line = 1;
  for await (const piece of readPieces(path, encoding)) {
    signal.throwIfAborted();
    for (let start = 0; start < piece.length; line++) {
      const end = piece.indexOf("\n", start);
      const held = wanted.has(line) ? (picked.get(line) ?? "") : undefined;
      if (held !== undefined && held.length < enough) {
        const stop = Math.min(end === -1 ? piece.length : end, start + enough - held.length);
        // A slice would keep the whole piece alive.
        picked.set(line, held + Buffer.from(piece.slice(start, stop)).toString());
      }
      if (end === -1) break;
      start = end + 1;
    }
    if (line > last) break;
  }
  return (number) => picked.get(number)?.replace(/\r$/, "");
}
