import type { OutlineRules } from "./rules.ts";

const CARRIES_ON = /^\s*(?:\{|(?:where|rescue|ensure|after|begin|contains|is|as|var)\s*$|rescue\b|where\b)/i;
const CLOSES = /^\s*(?:end\w*\b|[})\]])/i;
const ANNOTATION = /^\s*(?:@(?!interface|end)[\w.]+(?:\(.*\))?|#\[.*\])\s*$/;
/** Markup and directives are hidden as comments are, but describe nothing. */
const PROSE = /^\s*(?!<|#(?:!|if|el|endif|include|pragma))\S/;
const MAX_HEAD_LINES = 30;

/** A file's lines, and what their brackets and indentation say of its structure. Lines count from 0 here. */
export class MaskedLines {
  readonly lines: string[];
  /** The same without comments or the contents of strings. */
  readonly code: string[];
  /** For each line, the last one reached by a bracket or string that opens on it. */
  private readonly reach: Int32Array;
  private readonly indents: number[];

  constructor(
    text: string,
    private readonly rules: OutlineRules,
  ) {
    const { comments, strings } = rules;
    const opaque = new RegExp(`(${comments.source})${strings ? `|${strings.source}` : ""}`, "gm");
    // A string that spans lines is put in brackets of its own, so that it reaches as far as they do.
    const masked = text.replace(opaque, (found: string, comment: string | undefined) => {
      const blank = found.replace(/[^\n]+/g, (run) => " ".repeat(run.length));
      if (comment !== undefined || found.length < 2 || found.endsWith("\n")) return blank;
      return found.includes("\n")
        ? `\x02${blank.slice(1, -1)}\x03`
        : `${found[0]}${blank.slice(1, -1)}${found[0]}`;
    });
    this.lines = text.split("\n");
    this.code = masked.split("\n");
    this.indents = this.code.map((line) => line.search(/\S/));
    this.reach = new Int32Array(this.code.length);
    const open: number[] = [];
    for (let at = 0, line = 0; at < masked.length; at++) {
      const character = masked[at] as string;
      if (character === "\n") line++;
      else if ("([{\x02".includes(character)) open.push(line);
      else if (")]}\x03".includes(character) && open.length > 0) this.reach[open.pop() as number] = line;
    }
  }

  /** The first line of the definition whose name is on `line`. */
  startOf(line: number): number {
    const { preamble = ANNOTATION } = this.rules;
    let start = line;
    while (start > 0 && line - start < MAX_HEAD_LINES && preamble.test(this.head(start - 1))) start--;
    return start;
  }

  /** The last line of the definition of `name` that starts on `line`. */
  endOf(line: number, name: string): number {
    const indent = this.indentOf(line);
    for (let end = line; ; ) {
      while ((this.reach[end] as number) > end) end = this.reach[end] as number;
      const next = this.nextCode(end);
      const text = this.head(next);
      const isClause = this.rules.clauses && text.startsWith(name) && !/[\w']/.test(text[name.length] ?? "");
      const isFinished =
        this.indentOf(end) <= indent && /(?:[;}]|\bend)\s*$/.test(this.code[end]?.slice(-80) ?? "");
      if (next === this.code.length || (!isClause && (isFinished || this.indentOf(next) < indent)))
        return end;
      if (isClause || this.indentOf(next) > indent || CARRIES_ON.test(text)) end = next;
      else return CLOSES.test(text) ? next : end;
    }
  }

  /** The last line before `limit` that is not empty. */
  lastBefore(limit: number, lines: readonly string[]): number {
    let end = limit - 1;
    while (end > 0 && !lines[end]?.trim()) end--;
    return end;
  }

  hasBraces(line: number): boolean {
    for (let at = line; at < line + MAX_HEAD_LINES; at++) {
      const found = /[{;]/.exec(this.code[at] ?? ";");
      if (found) return found[0] === "{";
    }
    return false;
  }

  /** The comments directly above a line. */
  commentAbove(line: number): string {
    let top = line;
    while (top > 0 && this.indentOf(top - 1) < 0 && PROSE.test(this.lines[top - 1] as string)) top--;
    return this.lines.slice(top, line).join("\n");
  }

  /** From `start` to the end of the parameters that open on `line`, or to the body if that comes first. */
  signature(start: number, line: number, nameEnd: number): string {
    let text = "";
    for (let at = start, depth = 0; at <= line + MAX_HEAD_LINES && at < this.code.length; at++) {
      const code = this.head(at).trimEnd();
      if (at < line && ANNOTATION.test(code)) continue;
      let end = at < line ? code.length : at === line ? nameEnd : 0;
      for (; end < code.length && (depth > 0 || code[end] !== "{"); end++) {
        if (code[end] === "(") depth++;
        else if (code[end] === ")") depth--;
      }
      text += ` ${this.lines[at]?.slice(0, end)}`;
      if (at >= line && depth <= 0) break;
    }
    return text
      .replace(/\s+/g, " ")
      .replace(/\( /g, "(")
      .replace(/,? \)/g, ")")
      .replace(/^ |(?: do| ?(?:=>|->|[:;,=[]))? ?$/g, "");
  }

  /** As much of a line's code as is ever matched, which bounds the time that a regex can take. */
  head(line: number): string {
    return this.code[line]?.slice(0, 300) ?? "";
  }

  private nextCode(line: number): number {
    let next = line + 1;
    while (next < this.code.length && this.indentOf(next) < 0) next++;
    return next;
  }

  private indentOf(line: number): number {
    return this.indents[line] ?? 0;
  }
}
