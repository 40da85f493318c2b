import { columnAt } from "@dowse/sources";

/** Turns offsets into lines and columns, both from 1. */
export class Lines {
  private readonly starts = [0];
  private readonly text: string;
  private readonly hasSurrogates: boolean;
  /** Columns are counted on from the last one asked for, or one long line would take quadratic time. */
  private last = { line: 0, offset: 0, column: 1 };

  constructor(text: string) {
    this.text = text;
    this.hasSurrogates = /[\ud800-\udbff]/.test(text);
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
  }

  /** The text's length for a line past its end. */
  startOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  lineOf(offset: number): number {
    return countUpTo(this.starts, offset);
  }

  columnOf(offset: number, line: number): number {
    const start = this.starts[line - 1] as number;
    if (!this.hasSurrogates) return offset - start + 1;
    const from =
      this.last.line === line && this.last.offset <= offset ? this.last : { offset: start, column: 1 };
    this.last = { line, offset, column: from.column - 1 + columnAt(this.text, from.offset, offset) };
    return this.last.column;
  }
}

/** How many of the sorted numbers are at most `limit`. */
export function countUpTo(sorted: readonly number[], limit: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
