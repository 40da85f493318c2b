/** The white space that starts the line holding `offset`. */
export function indentAt(text: string, offset: number): string {
  const start = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  let end = start;
  while (end < offset && (text[end] === " " || text[end] === "\t")) end++;
  return text.slice(start, end);
}

/** The step by which `text` most often indents a line further than the one before. */
export function indentUnit(text: string): string | undefined {
  const counts = new Map<string, number>();
  let previous = "";
  for (const [indent] of text.matchAll(/^[ \t]*(?=\S)/gm)) {
    const step = indent.startsWith(previous) ? indent.slice(previous.length) : "";
    if (/^(?:\t| {2,4}| {8})$/.test(step)) counts.set(step, (counts.get(step) ?? 0) + 1);
    previous = indent;
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The indentation of a line that moves along with one that was indented by `from`, and is now by `to`. */
export function shiftIndent(indent: string, from: string, to: string): string {
  if (indent.startsWith(from)) return to + indent.slice(from.length);
  return from.startsWith(indent) ? to.slice(0, Math.max(0, to.length - from.length + indent.length)) : indent;
}

/** Turns the indentation of a replacement's lines into the file's, so that lines written level stay level. */
export class IndentLevels {
  private readonly levels: { written: string; actual: string }[];

  constructor(
    base: string,
    private readonly writtenUnit: string | undefined,
    private readonly actualUnit: string | undefined,
  ) {
    this.levels = [{ written: "", actual: base }];
  }

  actual(written: string): string {
    while (!written.startsWith(this.levels.at(-1)?.written ?? "")) this.levels.pop();
    const level = this.levels.at(-1) as { written: string; actual: string };
    const { writtenUnit } = this;
    const deeper = written.slice(level.written.length);
    if (deeper === "" || !writtenUnit) return level.actual + deeper;
    return level.actual + deeper.replaceAll(writtenUnit, this.actualUnit ?? writtenUnit);
  }

  /** A line of the replacement has taken its indentation from the file. */
  learn(written: string, actual: string): void {
    this.actual(written);
    if (written !== "") this.levels.push({ written, actual });
  }
}
