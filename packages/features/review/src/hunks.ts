import { structuredPatch } from "diff";

const CONTEXT_LINES = 3;

export interface Hunk {
  /** The `@@` line. */
  header: string;
  /** Each starts with a space, `-` or `+`. */
  lines: string[];
}

/** For part of a file, which git cannot compare on its own. */
export function hunksBetween(before: string, after: string): Hunk[] {
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const { hunks } = structuredPatch("", "", before, after, undefined, undefined, { context: CONTEXT_LINES });
  return hunks.map(({ oldStart, oldLines, newStart, newLines, lines }) => ({
    header: `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    lines,
  }));
}
