import { isAscii, isUtf8 } from "node:buffer";
import { pacer } from "@dowse/base";
import type { Budget, Request } from "@dowse/core";
import { keepsAscii } from "@dowse/sources";
import { diffHeader, hunksOf, moveHeader } from "./diff.ts";
import { type FilePlan, reopen } from "./plan.ts";
import type { SavedText } from "./saved-text.ts";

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
  const pause = pacer(new AbortController().signal);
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
