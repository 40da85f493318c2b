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
