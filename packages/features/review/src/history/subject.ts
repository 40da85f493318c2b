import { statSync } from "node:fs";
import { DowseError, type LineRange } from "@dowse/base";
import type { Request } from "@dowse/core";
import { type Checkout, openAround } from "@dowse/core/git";
import { compare, listTree, WORK_TREE } from "@dowse/git";
import { readListedText, splitLines } from "@dowse/sources";
import { parseLocator, qualifiedName, resolveSymbol } from "@dowse/symbols";

const MAX_FILE_BYTES = 2 ** 28;

/** What a history is asked of, as the working tree has it. */
export interface HistorySubject {
  checkout: Checkout;
  /** In the repository; `""` for all of it. */
  path: string;
  onDisk: "file" | "folder" | undefined;
  range?: LineRange | undefined;
  /** Qualified. */
  symbol?: string;
}

export async function findSubject(request: Request, written: string | undefined): Promise<HistorySubject> {
  if (written === undefined)
    return { checkout: (await openAround(request)).checkout, path: "", onDisk: "folder" };
  const locator = parseLocator(request, written);
  if (locator.symbol !== undefined) return symbolSubject(request, written);
  const { checkout, path } = await openAround(request, locator.path);
  const stats = statSync(checkout.absolute(path), { throwIfNoEntry: false });
  const subject: HistorySubject = {
    checkout,
    path,
    onDisk: stats && (stats.isDirectory() ? "folder" : "file"),
  };
  if (!locator.lines) return subject;
  const text = readListedText(checkout.absolute(path), MAX_FILE_BYTES, request.encoding);
  if (text === undefined)
    throw new DowseError(
      "bad_path",
      `${locator.path} is not a text file of the working tree`,
      "Leave out the lines.",
    );
  const count = splitLines(text).length;
  if (locator.lines.line > count)
    throw new DowseError(
      "bad_input",
      `${locator.path} has no line ${locator.lines.line}`,
      `It ends at line ${count}.`,
    );
  return { ...subject, range: { line: locator.lines.line, endLine: Math.min(locator.lines.endLine, count) } };
}

export async function symbolSubject(request: Request, written: string): Promise<HistorySubject> {
  const { path, symbol } = (await resolveSymbol(request, written)).definition;
  const range = { line: symbol.line, endLine: symbol.endLine };
  return { ...(await openAround(request, path)), onDisk: "file", range, symbol: qualifiedName(symbol) };
}

/** Where a file and some of its lines are in `head`, before the renames and edits that are not committed. */
export async function asCommitted(
  { checkout, path, range }: HistorySubject,
  head: string,
): Promise<{ path: string; hash?: string | undefined; range?: LineRange | undefined }> {
  const { repository } = checkout;
  const [entry] = await listTree(repository, head, path);
  if (entry && !range) return entry;
  return compare(repository, { from: head, to: WORK_TREE, untracked: !entry }, async (comparison) => {
    const file = (await comparison.files()).find((one) => one.path === path);
    if (!file) return { path, hash: entry?.hash, range: entry && range };
    if (!file.before || checkout.hides(file)) return { path };
    const [patch = ""] = range ? await comparison.patches([file], 0) : [];
    return {
      path: file.oldPath ?? path,
      hash: file.before.hash,
      range: range && rangeBefore(String(patch), range),
    };
  });
}

/** Undefined if all of the lines are new. `patch` has no context lines. */
function rangeBefore(patch: string, range: LineRange): LineRange | undefined {
  let { line, endLine } = range;
  for (const hunk of patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)) {
    const [oldCount, newCount] = [Number(hunk[2] ?? 1), Number(hunk[4] ?? 1)];
    // An empty side is numbered by the line before it.
    const oldStart = Number(hunk[1]) + Number(oldCount === 0);
    const newStart = Number(hunk[3]) + Number(newCount === 0);
    const shift = oldStart + oldCount - (newStart + newCount);
    if (range.line >= newStart) line = range.line >= newStart + newCount ? range.line + shift : oldStart;
    if (range.endLine >= newStart)
      endLine = range.endLine >= newStart + newCount ? range.endLine + shift : oldStart + oldCount - 1;
  }
  return line <= endLine ? { line, endLine } : undefined;
}
