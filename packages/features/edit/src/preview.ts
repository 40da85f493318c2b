import { pacer } from "@dowse/base";
import { diffHeader, hunksOf, moveHeader } from "./diff.ts";
import { type FilePlan, reopen } from "./plan.ts";

interface Preview {
  diff: string;
  /** The first place that did not fit. */
  cutAt: string | undefined;
  /** The first file shown that is not saved as UTF-8. */
  recoded: string | undefined;
}

/** The diff of the first `limit` edits, in whole hunks and at most `room` characters. */
export async function diffOf(files: readonly FilePlan[], limit: number, room: number): Promise<Preview> {
  // What was found by the deadline is still shown.
  const pause = pacer(new AbortController().signal);
  let [diff, editsLeft, roomLeft] = ["", limit, room];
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
      roomLeft -= Number.isFinite(room) ? JSON.stringify(header + hunk).length : 0;
      if (roomLeft < 0) {
        cutAt = `${file.shown}:${/\d+/.exec(hunk)?.[0]}`;
        break;
      }
      diff += header + hunk;
      header = "";
    }
    if (header === "" && !saved.encoding.startsWith("utf8")) recoded ??= file.shown;
    editsLeft -= file.edits.length;
  }
  return { diff, cutAt, recoded };
}
