import { countUpTo } from "@dowse/base";

/** The column, from 1 and in code points, of the UTF-16 `offset` on the line that starts at `lineStart`. */
export function columnAt(text: string, lineStart: number, offset: number): number {
  let column = offset - lineStart + 1;
  for (let index = lineStart + 1; index < offset; index++) {
    if ((text.charCodeAt(index) & 0xfc00) === 0xdc00 && (text.charCodeAt(index - 1) & 0xfc00) === 0xd800)
      column--;
  }
  return column;
}

/** The UTF-16 offset of a column on its line. */
export function offsetOfColumn(line: string, column: number): number {
  let offset = 0;
  for (let passed = 1; passed < column; passed++) offset += (line.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  return offset;
}

/** A final line end closes the last line; it does not start another. */
export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** Turns the offsets of a text into lines and columns, both from 1, and lines back into offsets. */
export class Lines {
  private readonly starts = [0];
  /** Where each surrogate pair ends. Columns are looked up in these and not counted, since a line may hold megabytes. */
  private pairEnds: number[] | undefined;

  constructor(private readonly text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
  }

  /** The text's length for a line past its end. */
  startOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  /** Before its line end. */
  endOf(line: number): number {
    return (this.starts[line] ?? this.text.length + 1) - 1;
  }

  lineOf(offset: number): number {
    return countUpTo(this.starts, offset);
  }

  columnOf(offset: number, line: number = this.lineOf(offset)): number {
    this.pairEnds ??= Array.from(
      this.text.matchAll(/[\ud800-\udbff][\udc00-\udfff]/g),
      ({ index }) => index + 2,
    );
    const start = this.startOf(line);
    return offset - start + 1 - (countUpTo(this.pairEnds, offset) - countUpTo(this.pairEnds, start));
  }
}
