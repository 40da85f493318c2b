const MAX_BRACKETED_LINES = 200;

/** The lines from a name to where the brackets that open after it on its line have closed: a call, or a function's head. */
export function bracketed(lines: readonly string[], line: number, column: number): string[] {
  const span = lines.slice(line - 1, line - 1 + MAX_BRACKETED_LINES);
  let depth = 0;
  const last = span.findIndex((text, index) => {
    const code = (index === 0 ? text.slice(column - 1) : text).replace(/"[^"]*"|'[^']*'/g, "");
    for (const [bracket] of code.matchAll(/[()]/g)) depth += bracket === "(" ? 1 : -1;
    return depth <= 0 && !(index === 0 && code.trimEnd().endsWith("<"));
  });
  return span.slice(0, last === -1 ? 1 : last + 1);
}
