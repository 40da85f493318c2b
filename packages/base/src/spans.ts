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

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Whether they overlap, or one ends where the other starts. */
export function touches(one: Span, other: Span): boolean {
  return one.start <= other.end && other.start <= one.end;
}

export function shifted<Item extends Span>(span: Item, by: number): Item {
  return { ...span, start: span.start + by, end: span.end + by };
}
