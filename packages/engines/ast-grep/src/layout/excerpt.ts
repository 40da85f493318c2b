import { countUpTo, type Span } from "@dowse/base";

/** Some whole lines of a file, joined up, and the way back to where they came from. */
export class Excerpt {
  readonly text: string = "";
  /** For each run of kept lines: where it starts in the excerpt, and how much of the file was left out before it. */
  private readonly offsets: number[] = [];
  private readonly lines: number[] = [];
  private readonly skipped: { characters: number; lines: number }[] = [];

  /** `starts` has the offset of each line of `file` and of its end, and `kept` a 1 for each line to keep. */
  constructor(
    file: string,
    starts: readonly number[],
    private readonly kept: Uint8Array,
    private readonly hasRoutineErrors: boolean,
  ) {
    let lineCount = 0;
    for (let from = kept.indexOf(1); from >= 0; ) {
      const gap = kept.indexOf(0, from);
      const to = gap < 0 ? kept.length : gap;
      this.offsets.push(this.text.length);
      this.lines.push(lineCount + 1);
      this.skipped.push({ characters: (starts[from] as number) - this.text.length, lines: from - lineCount });
      this.text += file.slice(starts[from], starts[to]);
      lineCount += to - from;
      from = kept.indexOf(1, to);
    }
  }

  /** The lines that were kept, counting from 0. */
  linesOfFile(): number[] {
    return [...this.kept.keys()].filter((line) => this.kept[line]);
  }

  private offsetInFile(offset: number): number {
    return offset + (this.skipped[countUpTo(this.offsets, offset) - 1]?.characters ?? 0);
  }

  spanInFile({ start, end }: Span): Span {
    return {
      start: this.offsetInFile(start),
      end: this.offsetInFile(Math.max(start, end - 1)) + Math.min(1, end - start),
    };
  }

  /** Both count from 1. */
  lineInFile(line: number): number {
    return line + (this.skipped[countUpTo(this.lines, line) - 1]?.lines ?? 0);
  }

  /** Whether something has been left out of this span. */
  isCut({ start, end }: Span): boolean {
    return countUpTo(this.offsets, end - 1) > countUpTo(this.offsets, start);
  }

  /** Whether a syntax error may have changed how the blocks nest. The parser gets over any other within its statement. */
  isUpsetBy(error: Span): boolean {
    return this.isCut(error) || /[{}]/.test(this.text.slice(error.start, error.end));
  }

  /** Whether a parse with these errors can stand for the file's. An error may mean that a cut was wrong. */
  isSoundWith(errors: readonly Span[]): boolean {
    return errors.every((error) => this.hasRoutineErrors && !this.isUpsetBy(error));
  }
}
