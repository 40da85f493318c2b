import { isUtf8 } from "node:buffer";
import { listed } from "@dowse/base";
import { type Comparison, compare, type FileChange, type Sides } from "@dowse/git";
import { compareFiles, decode, keepsAscii, sourceFile } from "@dowse/sources";
import { type Budget, clip, type PagePosition, positionOf } from "../budget.ts";
import type { Request } from "../request/request.ts";
import type { Checkout } from "./checkout.ts";

const FILE_START = "diff --git ";
const HUNK_START = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Source first and lockfiles last, so that the first page is the one worth reading. */
export function inResultOrder<File extends { path: string }>(files: readonly File[]): File[] {
  return files
    .map((file) => ({ file, rank: sourceFile(file.path) }))
    .sort((a, b) => compareFiles(a.rank, b.rank))
    .map(({ file }) => file);
}

/** The whole patch between two sides, without secret files. */
export function patchBetween(checkout: Checkout, sides: Sides, context: number): Promise<string> {
  return compare(checkout.repository, sides, async (comparison) => {
    checkout.skipUncompared(comparison);
    const files = inResultOrder(checkout.visible(await comparison.files()));
    return (await patchesOf(checkout, comparison, files, context)).join("");
  });
}

export async function patchesOf(
  checkout: Checkout,
  comparison: Comparison,
  files: readonly FileChange[],
  context: number,
): Promise<string[]> {
  const patches = await comparison.patches(files, context);
  const name = (some: readonly FileChange[]): string => listed(some.map(({ path }) => checkout.shown(path)));
  const { encoding } = checkout.request;
  const advice = encoding ? "" : " To read it, pass encoding, such as windows-1252 or shift_jis.";
  const unmerged = files.filter(({ status }) => status === "unmerged");
  const recoded = files.filter((_, index) => !isUtf8(patches[index] as Buffer));
  if (unmerged.length > 0)
    checkout.request.report.add("left_out", `In conflict, and so without a patch: ${name(unmerged)}.`);
  if (recoded.length > 0)
    checkout.request.report.add(
      "encoding",
      `Not UTF-8, so the patch will not apply: ${name(recoded)}.${advice}`,
    );
  return patches.map((patch) => {
    // Git writes the header, with the paths, in UTF-8.
    const hunks = patch.indexOf("\n@@ ");
    if (hunks === -1 || !keepsAscii(encoding)) return decode(patch);
    return decode(patch.subarray(0, hunks)) + decode(patch.subarray(hunks), encoding);
  });
}

export interface PatchPage extends PagePosition {
  patch: string;
}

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
