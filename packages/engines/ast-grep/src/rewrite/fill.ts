import type { TemplatePart } from "./template.ts";

/** What a variable stands for in one match. */
export interface Capture {
  text: string;
  /** Of the source line on which it starts. */
  indent: string;
  /** It comes from `$$$`, so the commas beside it belong to a list. */
  list: boolean;
  /** Where in `text` its last token ends. Any comments follow. */
  codeEnd: number;
  /** If it ends in a comment that runs to the end of the line: that line end, and the next line's indentation. */
  lineBreak: string;
  /** Whether the line end at this offset of `text` is part of a string's value. */
  isInString(offset: number): boolean;
}

/** The template with its variables filled in, to stand on a line indented by `indent`. */
export function fill(
  template: readonly TemplatePart[],
  captureOf: (name: string) => Capture,
  indent: string,
  commaMakesTuple: boolean,
): string {
  const parts = [...template];
  const gaps: number[] = [];
  let filled = "";
  for (const [index, part] of parts.entries()) {
    if (typeof part === "string") {
      const continues = index < parts.length - 1;
      filled += part.replace(continues ? /\n(?!\n)/g : /\n(?!\n|$)/g, `\n${indent}`);
      continue;
    }
    const capture = captureOf(part.name);
    // Text and variables alternate, and text comes last.
    let next = parts[index + 1] as string;
    let { text } = capture;
    if (capture.list && text === "") {
      const inList = /,\s*$/.test(filled) || /^\s*,/.test(next);
      [filled, next] = closeGap(filled, next);
      if (inList) gaps.unshift(filled.length);
    } else if (capture.list && /^\s*,/.test(next)) {
      const code = text.slice(0, capture.codeEnd);
      const needsComma = code !== "" && !code.endsWith(",");
      if (capture.lineBreak || !needsComma) next = next.replace(capture.lineBreak ? /^\s*, */ : /^\s*,/, "");
      if (capture.lineBreak && needsComma) text = `${code},${text.slice(code.length)}`;
    }
    const isLast = index === parts.length - 2 && next === "";
    if (capture.lineBreak && !isLast && !/^[ \t]*\n/.test(next)) text += capture.lineBreak;
    filled += reindent(text, capture, indent + part.indent);
    parts[index + 1] = next;
  }
  return commaMakesTuple ? gaps.reduce(keepTuple, filled) : filled;
}

/** `(x, $$$REST)` with no rest is still a tuple, and `(x)` would not be. */
function keepTuple(code: string, gap: number): string {
  const open: { at: number; hasComma: boolean }[] = [];
  for (const { 0: token, index } of code.matchAll(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])*'|[()[\]{},]/g)) {
    if ("([{".includes(token)) open.push({ at: index, hasComma: false });
    else if (token === "," && open.length > 0) (open.at(-1) as { hasComma: boolean }).hasComma = true;
    const group = ")]}".includes(token) ? open.pop() : undefined;
    if (!group || group.at >= gap || index < gap) continue;
    const isCall = /[\w)\]>!]/.test(code[group.at - 1] ?? "");
    const items = code.slice(group.at + 1, index).trimEnd();
    if (token !== ")" || isCall || group.hasComma || items === "") break;
    return `${code.slice(0, group.at + 1)}${items},${code.slice(group.at + 1 + items.length)}`;
  }
  return code;
}

/** Takes away the comma, and the line, that an empty list leaves without a purpose. */
function closeGap(before: string, after: string): [string, string] {
  const following = /^[ \t]*,[ \t]*/.exec(after);
  const rest = after.slice(following?.[0].length ?? 0);
  const head =
    !following && /^\s*([)\]}>|]|$)/.test(after) ? before.replace(/,[ \t]*(?=(\n[ \t]*)?$)/, "") : before;
  if (rest.startsWith("\n")) return [head.replace(/\n?[ \t]*$/, ""), rest];
  // In `{ a, $$$REST }` the space before the brace stays, and in `f(a, $$$REST,)` none is left.
  return [following && /^[)\]]/.test(rest) ? head.replace(/, +$/, ",") : head, rest];
}

function reindent(text: string, { indent: from, isInString, text: original }: Capture, to: string): string {
  if (from === to) return text;
  const extra = to.startsWith(from) ? to.slice(from.length) : "";
  let lineEnd = -1;
  return text.replace(/\n([ \t]*)/g, (whole, space: string, offset: number) => {
    lineEnd = original.indexOf("\n", lineEnd + 1);
    if (text[offset + whole.length] === "\n" || (lineEnd !== -1 && isInString(lineEnd))) return whole;
    return `\n${space.startsWith(from) ? to + space.slice(from.length) : extra + space}`;
  });
}
