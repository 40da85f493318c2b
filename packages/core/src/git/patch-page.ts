import { type Budget, clip, type Position, positionOf } from "../budget.ts";
import type { Request } from "../request/request.ts";

export interface PatchPage extends Position {
  patch: string;
}

const FILE_START = "diff --git ";
const HUNK_START = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/**
 * As much of a patch as fits the budget, from line `offset`. It ends with a whole file if it can, else with
 * a whole hunk, and cuts a hunk only if that alone overflows a page.
 */
export function pageOfPatch(
  request: Request,
  patch: string,
  offset: number = 1,
  budget: Budget = request.budget,
): PatchPage {
  const whole = patch.split("\n").slice(0, -1);
  const start = offset - 1;
  const lines = whole.map((line) => clip(line, Math.max(200, budget.inCharacters / 4)));
  const heading = start < lines.length ? headingAt(lines, start) : [];
  const end = endOfPage(lines, start, budget.after(heading));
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

function endOfPage(lines: readonly string[], start: number, budget: Budget): number {
  const fitting = start + budget.fit(lines.slice(start)).length;
  let [fileEnd, hunkEnd] = [0, 0];
  let pastHeader = !lines[start]?.startsWith(FILE_START);
  for (let end = start; end < lines.length; end++) {
    const line = lines[end] as string;
    if (line.startsWith(FILE_START)) {
      pastHeader = false;
      if (end > start) fileEnd = end;
    } else if (line.startsWith("@@")) {
      if (pastHeader && end > start) hunkEnd = end;
      pastHeader = true;
    }
    // A file's header is never parted from its first line.
    const isInHunk = pastHeader && end > start && !lines[end - 1]?.startsWith("@@") && !line.startsWith("@@");
    if (end < fitting || !(fileEnd || hunkEnd || isInHunk)) continue;
    // A page that whole files leave mostly empty goes on into the next file.
    return hunkEnd > fileEnd && budget.share(0.5).holds(lines.slice(start, fileEnd))
      ? hunkEnd
      : fileEnd || end;
  }
  return Math.max(start, lines.length);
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
