/** A stretch of text, in UTF-16 units. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** From 1, and with its last line. */
export interface LineRange {
  line: number;
  endLine: number;
}

export function holdsLine({ line, endLine }: LineRange, sought: number): boolean {
  return line <= sought && sought <= endLine;
}
