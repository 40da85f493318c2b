import { type Edit, trimEdit } from "@dowse/engine";
import {
  decode,
  type Encoding,
  encodingOf,
  endsLinesInCr,
  hasByteOrderMark,
  isMalformed,
  withLineFeeds,
  withoutLoneCrs,
} from "@dowse/sources";

const MAX_FILES = 256;
const MAX_BYTES = 4 * 2 ** 20;

/** A file's text together with how it was saved, which is what it takes to edit it and change nothing else. */
export class SavedText {
  /** With its own line ends, and without a byte-order mark. Planned edits are offsets into this. */
  readonly exact: string;
  readonly endsLinesInCr: boolean;
  /** It is read as UTF-8 only for want of a better word, and is not valid as that. */
  readonly isMalformed: boolean;

  private constructor(
    readonly bytes: Buffer,
    readonly encoding: Encoding,
    named: Encoding | undefined,
  ) {
    this.exact = decode(bytes, encoding);
    this.endsLinesInCr = endsLinesInCr(this.exact);
    this.isMalformed = isMalformed(bytes, named);
  }

  /** `undefined` for a binary file. Here a NUL anywhere makes it one, although searches look only at the start. */
  static of(bytes: Buffer, named: Encoding | undefined): SavedText | undefined {
    const encoding = encodingOf(bytes, named);
    const saved = encoding === undefined ? undefined : new SavedText(bytes, encoding, named);
    return saved && !saved.exact.includes("\0") ? saved : undefined;
  }

  get hasMark(): boolean {
    return hasByteOrderMark(this.bytes);
  }

  /** As reading operations see it. */
  get text(): string {
    return withLineFeeds(this.exact);
  }

  /** `exact` and edits of it, at the same offsets, with an LF in every line end so that lines can be counted. */
  inLines(edits: readonly Edit[]): { text: string; edits: readonly Edit[] } {
    if (!this.endsLinesInCr) return { text: this.exact, edits };
    return {
      text: withoutLoneCrs(this.exact),
      edits: edits.map((edit) => ({ ...edit, text: withoutLoneCrs(edit.text) })),
    };
  }

  /**
   * Turns edits of `text` into edits of `exact`. Each shrinks to what really changes, so that the lines it keeps
   * also keep their ends. A new line ends as the line that it is put into does.
   */
  place(edits: readonly Edit[]): Edit[] {
    const { exact, text } = this;
    let [passed, nextPair] = [0, exact.indexOf("\r\n")];
    const toExact = (offset: number): number => {
      for (; nextPair !== -1 && nextPair - passed < offset; passed++)
        nextPair = exact.indexOf("\r\n", nextPair + 2);
      return offset + passed;
    };
    return edits.map((whole) => {
      const edit = trimEdit({ ...whole, text: whole.text.replaceAll("\r\n", "\n") }, text);
      const [start, end] = [toExact(edit.start), toExact(edit.end)];
      const needsEnds = edit.text.includes("\n") && text !== exact;
      return { start, end, text: needsEnds ? edit.text.replaceAll("\n", this.lineEndAt(start)) : edit.text };
    });
  }

  private lineEndAt(offset: number): string {
    if (this.endsLinesInCr) return "\r";
    const next = this.exact.indexOf("\n", offset);
    return this.exact[(next === -1 ? this.exact.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
  }
}

/** `edits` are in order and do not overlap. */
export function applyEdits(text: string, edits: readonly Edit[], from = 0, to: number = text.length): string {
  let [result, copied] = ["", from];
  for (const edit of edits) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied, to);
}

/** Opens files a few megabytes at a time: enough to keep every parser busy, and no more in memory. */
export function* inBatches<Item, Opened extends { saved: SavedText }>(
  items: readonly Item[],
  open: (item: Item) => Opened | undefined,
): Generator<[Item, Opened][]> {
  let batch: [Item, Opened][] = [];
  let bytes = 0;
  for (const item of items) {
    const opened = open(item);
    if (!opened) continue;
    batch.push([item, opened]);
    bytes += opened.saved.bytes.length;
    if (batch.length < MAX_FILES && bytes < MAX_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
