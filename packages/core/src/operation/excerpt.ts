const CUT = "…";

/** At most `max` characters of a line, around the place where the match starts. */
export function excerpt(line: string, max: number, matchStart: number = 0): string {
  if (line.length <= max) return line;
  const start = Math.max(0, Math.min(matchStart - Math.floor(max / 4), line.length - max));
  const end = start + max;
  const middle = line.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/gu, CUT);
  // A slice would keep the whole line alive.
  return Buffer.from(`${start > 0 ? CUT : ""}${middle}${end < line.length ? CUT : ""}`).toString();
}
