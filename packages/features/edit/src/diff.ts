import { isAscii, isUtf8 } from "node:buffer";
import { linesWithEnds, pacer, quoteForGit, shifted } from "@dowse/base";
import type { Budget, Request } from "@dowse/core";
import type { Edit } from "@dowse/engine";
import { keepsAscii, Lines } from "@dowse/sources";
import { diffArrays } from "diff";
import { type FilePlan, reopen } from "./plan.ts";
import { applyEdits, type SavedText } from "./saved-text.ts";

/** The least with which `git apply` takes a patch. */
const CONTEXT_LINES = 1;
/** Past this many differing lines in one edit, finding the lines that stay is not worth its quadratic cost. */
const MAX_ALIGNED_LINES = 1_000;

/** Lines of the old text, from the index `at`, and those that take their place. All keep their ends. */
interface LineChange {
  at: number;
  removed: string[];
  added: string[];
}

/** The hunks of a unified diff, each with its line end. Built from the edits, so it takes linear time. */
export function hunksOf(saved: SavedText, planned: readonly Edit[]): string[] {
  // To git the mark is part of the first line.
  const mark = saved.encoding === "utf-8" && saved.hasMark ? "\ufeff" : "";
  const lined = saved.inLines(planned);
  const text = mark + lined.text;
  const edits = lined.edits.map((edit) => shifted(edit, mark.length));
  const lines = linesWithEnds(text);
  const groups: LineChange[][] = [];
  for (const change of changesOf(text, edits)) {
    const last = groups.at(-1)?.at(-1);
    if (last && change.at - last.at - last.removed.length <= CONTEXT_LINES * 2) groups.at(-1)?.push(change);
    else groups.push([change]);
  }

  let shift = 0;
  return groups.map((changes) => {
    const first = Math.max(0, (changes[0] as LineChange).at - CONTEXT_LINES);
    let [body, next, growth] = ["", first, 0];
    for (const { at, removed, added } of changes) {
      body += marked(" ", lines.slice(next, at)) + marked("-", removed) + marked("+", added);
      next = at + removed.length;
      growth += added.length - removed.length;
    }
    const trailing = lines.slice(next, next + CONTEXT_LINES);
    const length = next + trailing.length - first;
    const header = `@@ -${range(first, length)} +${range(first + shift, length + growth)} @@\n`;
    shift += growth;
    return header + body + marked(" ", trailing);
  });
}

/** Without `diff --git`, so that git takes the paths as relative to the working directory, as dowse prints them. */
export function diffHeader(path: string, movedTo: string = path): string {
  const name = (plain: string): string =>
    quoteForGit(plain) + (quoteForGit(plain) === plain && plain.includes(" ") ? "\t" : "");
  return `--- ${name(`a/${path}`)}\n+++ ${name(`b/${movedTo}`)}\n`;
}

/** Only git's own header can say that a file moves. */
export function moveHeader(from: string, to: string): string {
  return `diff --git ${quoteForGit(`a/${from}`)} ${quoteForGit(`b/${to}`)}\nrename from ${quoteForGit(from)}\nrename to ${quoteForGit(to)}\n`;
}

function changesOf(text: string, edits: readonly Edit[]): LineChange[] {
  const stretches: { from: number; to: number; edits: Edit[] }[] = [];
  for (const edit of edits) {
    let last = stretches.at(-1);
    if (!last || (edit.start >= last.to && last.to < text.length)) {
      last = { from: edit.start === 0 ? 0 : text.lastIndexOf("\n", edit.start - 1) + 1, to: -1, edits: [] };
      stretches.push(last);
    }
    // Up to a line end that the edit leaves alone, so that the new text is whole lines too.
    if (edit.end >= last.to) last.to = text.indexOf("\n", edit.end) + 1 || text.length;
    last.edits.push(edit);
  }

  const lines = new Lines(text);
  const changes: LineChange[] = [];
  for (const { from, to, edits } of stretches) {
    const [before, after] = [
      linesWithEnds(text.slice(from, to)),
      linesWithEnds(applyEdits(text, edits, from, to)),
    ];
    let at = lines.lineOf(from) - 1;
    const steps = diffArrays(before, after, { maxEditLength: MAX_ALIGNED_LINES }) ?? [
      { value: before, removed: true, added: false },
      { value: after, removed: false, added: true },
    ];
    for (const { value, removed, added } of steps) {
      if (removed || added) {
        const last = changes.at(-1);
        const change = last && last.at + last.removed.length === at ? last : { at, removed: [], added: [] };
        if (change !== last) changes.push(change);
        for (const line of value) (removed ? change.removed : change.added).push(line);
      }
      if (!added) at += value.length;
    }
  }
  return changes;
}

function marked(sign: string, lines: readonly string[]): string {
  return lines
    .map((line) => sign + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`))
    .join("");
}

function range(index: number, length: number): string {
  return `${length === 0 ? index : index + 1},${length}`;
}

/** The share of a reply that its list of files may take, and likewise its leftovers. */
const LIST_SHARE = 0.2;

interface Preview {
  diff: string;
  /** The first place that did not fit. */
  cutAt: string | undefined;
  /** Why the first file shown that git cannot patch is not shown as saved. */
  recoded: string | undefined;
}

/** The diff of the first `limit` edits, in whole hunks and within the budget. */
export async function diffOf(files: readonly FilePlan[], limit: number, budget: Budget): Promise<Preview> {
  // What was found by the deadline is still shown.
  const pause = pacer();
  let [diff, editsLeft, roomLeft] = ["", limit, budget];
  let cutAt: string | undefined;
  let recoded: string | undefined;
  for (const file of files) {
    if (editsLeft <= 0 || cutAt) break;
    await pause();
    const saved = reopen(file);
    const moving = file.move ? moveHeader(file.shown, file.move.shown) : "";
    let header = moving + diffHeader(file.shown, file.move?.shown);
    // The empty line keeps the next file's header from being read as part of this one.
    if (file.edits.length === 0) diff += `${moving}\n`;
    for (const hunk of hunksOf(saved, file.edits.slice(0, editsLeft))) {
      roomLeft = roomLeft.after([header + hunk]);
      if (roomLeft.limit < 0) {
        cutAt = `${file.shown}:${/\d+/.exec(hunk)?.[0]}`;
        break;
      }
      diff += header + hunk;
      header = "";
    }
    if (header === "") recoded ??= whyRecoded(file.shown, saved);
    editsLeft -= file.edits.length;
  }
  return { diff, cutAt, recoded };
}

export function fitList<Item>(request: Request, items: Item[], what: string): Item[] {
  const kept = request.budget.share(LIST_SHARE).fit(items, JSON.stringify);
  if (kept.length < items.length)
    request.report.add("shortened", `Only the first ${kept.length} of ${items.length} ${what} are listed.`);
  return kept;
}

function whyRecoded(
  shown: string,
  { bytes, encoding, endsLinesInCr, isMalformed }: SavedText,
): string | undefined {
  if (isMalformed) return `${shown} is not valid UTF-8; to read all of it, pass encoding`;
  if (encoding === "utf-8" ? !isUtf8(bytes) : !isAscii(bytes) || !keepsAscii(encoding))
    return `${shown} is not UTF-8, though the diff shows it so`;
  return endsLinesInCr ? `${shown} ends its lines in CR, though the diff shows LF` : undefined;
}
