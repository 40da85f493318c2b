import type { LayoutRules } from "@dowse/languages/facts";

/** What one pass over a text's brackets, comments and literals learns of each line. Lines count from 0 here. */
export interface LineTable {
  /** One more than there are lines: the last is the text's length. */
  starts: number[];
  /** Where the line's code ends: before a comment that runs to its end. */
  codeEnds: number[];
  /** The nesting at the line's start, or `UNCUTTABLE`. */
  depths: number[];
  /** The least nesting anywhere on the line, which is how a formatter would indent it. */
  levels: number[];
  /** For each `#if`, the lines of its directives. */
  conditionals: number[][];
}

/** The line starts inside a comment or a literal, or in a branch of an `#if` that leaves a bracket open. */
export const UNCUTTABLE = -1;
const MAX_DEPTH = 200;

const PLAIN = /[^\n()[\]{}"'`/#\\]*/.source;
/**
 * All up to the next character that matters, brackets that close at once included. A regex is native code from the
 * start, while a loop over characters is ten times slower until V8 has optimised it.
 */
const UP_TO_MARK = new RegExp(String.raw`${PLAIN}(?:(?:\(${PLAIN}\)|\[${PLAIN}\])${PLAIN}){0,100}`, "y");
const OPENER_OF = { ")": "(", "]": "[", "}": "{" };
const REST_IS_BLANK = /[ \t]*(?:\n|$)/y;

/** `undefined` if the brackets do not pair up, which means that the text is broken or has been misread. */
export function lineTableOf(text: string, rules: LayoutRules): LineTable | undefined {
  const scanner = new Scanner(text, rules);
  if (!scanner.scan()) return undefined;
  return !rules.indented || levelByIndentation(text, scanner.table) ? scanner.table : undefined;
}

export function matchesAt(sticky: RegExp, text: string, at: number): boolean {
  sticky.lastIndex = at;
  return sticky.test(text);
}

/** The offset of the first character of a line's code, or -1 if it has none. */
export function codeStart(text: string, { starts, codeEnds }: LineTable, line: number): number {
  for (let at = starts[line] as number; at < (codeEnds[line] as number); at++)
    if (text.charCodeAt(at) > 32) return at;
  return -1;
}

class Scanner {
  readonly table: LineTable = { starts: [0], codeEnds: [], depths: [0], levels: [], conditionals: [] };
  private open: string[] = [];
  private level = 0;
  private commentStart = -1;
  private readonly branches: { lines: number[]; open: string[]; isLopsided: boolean }[] = [];

  constructor(
    private readonly text: string,
    private readonly rules: LayoutRules,
  ) {}

  scan(): boolean {
    const { text } = this;
    for (let at = 0; matchesAt(UP_TO_MARK, text, at) && UP_TO_MARK.lastIndex < text.length; ) {
      const start = UP_TO_MARK.lastIndex;
      const mark = text[start] as string;
      at = start + 1;
      if (mark === "\n") this.endLine(start, this.open.length);
      else if (mark === "(" || mark === "{" || mark === "[") {
        if (this.open.push(mark) > MAX_DEPTH) return false;
      } else if (mark === ")" || mark === "}" || mark === "]") {
        if (this.open.pop() !== OPENER_OF[mark]) return false;
        this.level = Math.min(this.level, this.open.length);
      } else {
        const end = this.passQuoted(start);
        if (end === undefined && mark === "`") return false;
        at = end ?? at;
      }
    }
    this.endLine(text.length, 0);
    this.table.starts[this.table.levels.length] = text.length;
    return this.open.length === 0 && this.branches.length === 0;
  }

  private endLine(at: number, nextDepth: number): void {
    const { starts, codeEnds, depths, levels } = this.table;
    codeEnds.push(this.commentStart < 0 ? at : this.commentStart);
    levels.push(this.level);
    starts.push(at + 1);
    depths.push(nextDepth);
    this.level = this.open.length;
    this.commentStart = -1;
  }

  /** The end of the comment or literal that starts here, if one does. */
  private passQuoted(start: number): number | undefined {
    const { text, rules, table } = this;
    const isComment = matchesAt(rules.comment, text, start);
    if (!isComment && !matchesAt(rules.literal, text, start)) return undefined;
    const end = (isComment ? rules.comment : rules.literal).lastIndex;
    const quoted = text.slice(start, end);
    const directive = isComment ? undefined : rules.conditional?.exec(quoted)?.groups;
    const endsCode = directive !== undefined || (isComment && matchesAt(REST_IS_BLANK, text, end));
    const firstLine = table.levels.length;
    if (endsCode) this.commentStart = start;
    for (let at = quoted.indexOf("\n"); at >= 0; at = quoted.indexOf("\n", at + 1)) {
      this.endLine(start + at, UNCUTTABLE);
      if (endsCode) this.commentStart = start + at + 1;
    }
    if (directive) this.readDirective(directive, firstLine);
    return end;
  }

  /** Every branch of an `#if` starts with the brackets that were open before it. */
  private readDirective(directive: Record<string, string | undefined>, firstLine: number): void {
    const { depths, levels, conditionals } = this.table;
    if (directive.if) this.branches.push({ lines: [], open: [...this.open], isLopsided: false });
    const branch = this.branches.at(-1);
    if (!branch) return;
    for (let line = firstLine; line <= levels.length; line++) branch.lines.push(line);
    if (directive.else) {
      branch.isLopsided ||= this.open.length !== branch.open.length;
      this.open = [...branch.open];
      this.level = Math.min(this.level, this.open.length);
    } else if (directive.end) {
      if (branch.isLopsided) depths.fill(UNCUTTABLE, (branch.lines[0] as number) + 1);
      conditionals.push(branch.lines);
      this.branches.pop();
    }
  }
}

/** A line with no code, or one that carries on a statement, takes the level of the line before. */
function levelByIndentation(text: string, table: LineTable): boolean {
  const { starts, depths, levels } = table;
  for (let line = 0, level = 0; line < levels.length; line++) {
    const start = depths[line] === 0 ? codeStart(text, table, line) : -1;
    if (start >= 0) level = start - (starts[line] as number);
    if (level > MAX_DEPTH) return false;
    depths[line] = depths[line] === 0 ? level : UNCUTTABLE;
    levels[line] = level;
  }
  return true;
}
