import { clip, type Position, positionOf } from "../paging/page.ts";
import type { Request } from "../request/request.ts";

export interface PatchPage extends Position {
  patch: string;
}

const FILE_START = "diff --git ";
const HUNK_START = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/**
 * As much of a patch as fits `room` characters, from line `offset`. It ends with a whole file if it can, else with
 * a whole hunk, and cuts a hunk only if that alone overflows a page.
 */
export function pageOfPatch(request: Request, patch: string, offset: number = 1, room: number): PatchPage {
  const whole = patch.split("\n").slice(0, -1);
  const start = offset - 1;
  const lines = whole.map((line) => clip(line, Math.max(200, Math.floor(room / 4))));
  const heading = start < lines.length ? headingAt(lines, start) : [];
  const end = endOfPage(lines, start, room - sizeOf(heading));
  const shown = lines.slice(start, end);
  if (shown.some((line, index) => line !== whole[start + index]))
    request.report.add("truncated", "Very long lines were shortened, so this patch will not apply.");
  if (shown.length > 0 && shown.length < lines.length)
    request.report.add(
      "shortened",
      "This patch is cut to fit, so it will not apply as it stands. Its pages are counted in lines.",
    );
  const text = [...heading, ...shown].map((line) => `${line}\n`).join("");
  return { patch: text, ...positionOf(lines.length, offset, end) };
}

function endOfPage(lines: readonly string[], start: number, room: number): number {
  let [fileEnd, hunkEnd] = [0, 0];
  let pastHeader = !lines[start]?.startsWith(FILE_START);
  let end = start;
  for (let left = room; end < lines.length; end++) {
    const line = lines[end] as string;
    if (line.startsWith(FILE_START)) {
      pastHeader = false;
      if (end > start) fileEnd = end;
    } else if (line.startsWith("@@")) {
      if (pastHeader && end > start) hunkEnd = end;
      pastHeader = true;
    }
    left -= line.length + 1;
    // A file's header is never parted from its first line.
    if (
      left < 0 &&
      (fileEnd ||
        hunkEnd ||
        (pastHeader && end > start && !lines[end - 1]?.startsWith("@@") && !line.startsWith("@@")))
    ) {
      // A page that whole files leave mostly empty goes on into the next file.
      return hunkEnd > fileEnd && sizeOf(lines.slice(start, fileEnd)) < room / 2 ? hunkEnd : fileEnd || end;
    }
  }
  return end;
}

/** What a page that starts inside a file must repeat: the file's header, and where in a hunk it takes up. */
function headingAt(lines: readonly string[], start: number): string[] {
  const file = lines.findLastIndex((line, index) => index <= start && line.startsWith(FILE_START));
  const hunks = lines
    .slice(file, start + 1)
    .flatMap((line, index) => (line.startsWith("@@") ? [file + index] : []));
  const header = lines.slice(file, hunks[0] ?? start);
  const hunk = hunks.at(-1) ?? start;
  if (hunk === start) return header;
  const [, oldStart, oldCount = 1, newStart, newCount = 1] = HUNK_START.exec(lines[hunk] as string) ?? [];
  const passed = lines.slice(hunk + 1, start);
  const rest = (from: unknown, count: unknown, sign: string): string => {
    const done = passed.filter((line) => line[0] === " " || line[0] === sign).length;
    return `${sign}${Number(from) + done},${Number(count) - done}`;
  };
  return [...header, `@@ ${rest(oldStart, oldCount, "-")} ${rest(newStart, newCount, "+")} @@ (continued)`];
}

function sizeOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + line.length + 1, 0);
}
