import type { Edit } from "@dowse/engine";
import { decodeExactly, type Encoding, encodingOf } from "@dowse/sources";

const MARKS: Record<Encoding, number[]> = {
  utf8: [],
  latin1: [],
  "utf8-bom": [0xef, 0xbb, 0xbf],
  utf16le: [0xff, 0xfe],
  utf16be: [0xfe, 0xff],
};

/** A file's text together with how it was saved, which is what it takes to edit it and change nothing else. */
export class SavedText {
  /** With its own line ends, and without a byte-order mark. Planned edits are offsets into this. */
  readonly exact: string;

  private constructor(
    readonly bytes: Buffer,
    readonly encoding: Encoding,
  ) {
    this.exact = decodeExactly(bytes, encoding);
  }

  /** `undefined` for a binary file. Here a NUL anywhere makes it one, although searches look only at the start. */
  static of(bytes: Buffer): SavedText | undefined {
    const encoding = encodingOf(bytes);
    const saved = encoding && new SavedText(bytes, encoding);
    return saved && !saved.exact.includes("\0") ? saved : undefined;
  }

  /** As reading operations see it. */
  get text(): string {
    return withLineFeeds(this.exact);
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
      const edit = shrink({ ...whole, text: withLineFeeds(whole.text) }, text);
      const [start, end] = [toExact(edit.start), toExact(edit.end)];
      const needsPairs = text !== exact && edit.text.includes("\n") && this.endsInPair(start);
      return { start, end, text: needsPairs ? edit.text.replaceAll("\n", "\r\n") : edit.text };
    });
  }

  /** `undefined` if the bytes would not read back as that text. */
  encode(exact: string): Buffer | undefined {
    const { encoding, bytes } = this;
    const wide = encoding.startsWith("utf16");
    const body = Buffer.from(exact, wide ? "utf16le" : encoding === "latin1" ? "latin1" : "utf8");
    const oddByte = bytes.subarray(wide ? bytes.length & ~1 : bytes.length);
    const encoded = Buffer.concat([
      Buffer.from(MARKS[encoding]),
      encoding === "utf16be" ? body.swap16() : body,
      oddByte,
    ]);
    return SavedText.of(encoded)?.exact === exact ? encoded : undefined;
  }

  private endsInPair(offset: number): boolean {
    const next = this.exact.indexOf("\n", offset);
    return this.exact[(next === -1 ? this.exact.lastIndexOf("\n") : next) - 1] === "\r";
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

export function withLineFeeds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** Counts lines for offsets that never go backwards. */
export function lineCounter(text: string): (offset: number) => number {
  let [line, lineEnd] = [1, text.indexOf("\n")];
  return (offset) => {
    for (; lineEnd !== -1 && lineEnd < offset; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
    return line;
  };
}

function shrink({ start, end, text }: Edit, source: string): Edit {
  const most = Math.min(end - start, text.length);
  let [head, tail] = [0, 0];
  while (head < most && source[start + head] === text[head]) head++;
  while (head + tail < most && source[end - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
}
