import type { Span } from "@dowse/base";
import type { Literal } from "@dowse/engine";
import { literalsIn } from "../syntax/literals.ts";
import type { TreeNode } from "../syntax/tree.ts";
import { IndentLevels, indentAt, shiftIndent } from "./indent.ts";
import type { Additions, CopiedSpan } from "./layout.ts";
import type { PatternMatch } from "./match.ts";
import { isCloser, isOpener } from "./template.ts";

/** Stands for the whole replacement among the indices of its tokens. */
export const RESULT = -1;

/** The text to put in place of a match. Its spans are offsets into that text. */
export interface Draft {
  text: string;
  /** The result and each capture, by the index of its token, without any brackets that were added. */
  pieces: Map<number, Span>;
  /** The unnamed nodes that were carried over. */
  carried: (Span & { node: TreeNode })[];
}

/** A draft, and the pieces of it that were given brackets. */
export interface Attempt {
  draft: Draft;
  bracketed: ReadonlySet<number>;
}

export interface Indentation {
  ofTemplate: string | undefined;
  ofFile: string | undefined;
}

/** Writes a match's replacement, with brackets around the pieces in `bracketed`. */
export function writeDraft(
  { node, template, captures, origins }: PatternMatch,
  additions: readonly Additions[],
  bracketed: ReadonlySet<number>,
  indentation: Indentation,
): Draft {
  const { source } = node;
  const writer = new Writer(source, node.start);
  const levels = new IndentLevels(writer.indent(), indentation.ofTemplate, indentation.ofFile);
  const pieces = new Map<number, Span>();
  /** For each open bracket: its line's indentation, and that of its items if the source gave them their own lines. */
  const open: { origin: number | undefined; indent: string; items?: string }[] = [];

  function writeSpace(index: number): void {
    const [previous, token] = [template[index - 1], template[index]];
    const written = token?.space ?? "";
    const { space } = additions[index] as Additions;
    const bracket = open.at(-1);
    if (space) {
      // A closing bracket lines up with the line that opened it.
      const opener = isCloser(token) && bracket?.origin !== undefined ? bracket : undefined;
      writer.copy(space, opener?.origin, opener?.indent);
      if (written.includes("\n")) levels.learn(written.slice(written.lastIndexOf("\n") + 1), writer.indent());
      else if (bracket && isOpener(previous) && writer.atLineStart()) bracket.items = writer.indent();
    } else if (written.includes("\n")) {
      const lastLine = written.lastIndexOf("\n") + 1;
      const lineEnds = written.slice(0, lastLine).replace(/[ \t]/g, "");
      writer.write(lineEnds + (token?.text === "" ? "" : levels.actual(written.slice(lastLine))));
    } else if (bracket?.items !== undefined && previous?.text === "," && !isCloser(token))
      writer.write(`\n${bracket.items}`);
    else writer.write(written);
  }

  const result = { start: 0, end: 0 };
  for (const [index, token] of template.entries()) {
    const { before, after } = additions[index] as Additions;
    if (index === template.length - 1) {
      if (bracketed.has(RESULT)) writer.write(")");
      result.end = writer.text.length - Number(bracketed.has(RESULT));
    }
    writeSpace(index);
    if (index === 1) {
      if (bracketed.has(RESULT)) writer.write("(");
      result.start = writer.text.length;
    }
    for (const copy of before) writer.copy(copy);
    const capture = captures.get(token.variable ?? "");
    if (!capture) writer.write(token.text);
    else if (capture.transformed !== undefined) writer.paste(capture.transformed, capture.start);
    else {
      const indent = bracketed.has(index) && hasOwnLines(capture, source) ? `\n${writer.indent()}` : "";
      if (bracketed.has(index)) writer.write(`(${indent && indent + (indentation.ofFile ?? "    ")}`);
      const span = writer.capture(capture);
      if (bracketed.has(index)) writer.write(`${indent})`);
      pieces.set(
        index,
        bracketed.has(index)
          ? { start: writer.text.lastIndexOf("(", span.start - 1) + 1, end: writer.text.length - 1 }
          : span,
      );
    }
    if (isOpener(token)) open.push({ origin: origins.get(index), indent: writer.indent() });
    if (isCloser(token)) open.pop();
    for (const copy of after) writer.copy(copy);
  }
  writer.finish(node.end);
  pieces.set(RESULT, { start: Math.min(result.start, result.end), end: result.end });
  return { text: writer.text, pieces, carried: writer.carried };
}

function hasOwnLines({ start, end }: Span, source: string): boolean {
  return (
    source[start - indentAt(source, start).length - 1] === "\n" && source.slice(start, end).includes("\n")
  );
}

/** Text that is copied from the source moves left or right as far as the line on which it starts has moved. */
class Writer {
  text = "";
  readonly carried: Draft["carried"] = [];
  /** The text ends in a comment that runs to the end of its line. */
  private inComment = false;

  constructor(
    private readonly source: string,
    private readonly origin: number,
  ) {}

  /** Of the line being written. */
  indent(): string {
    return this.text.includes("\n")
      ? indentAt(this.text, this.text.length)
      : indentAt(this.source, this.origin);
  }

  atLineStart(): boolean {
    return this.text.endsWith(`\n${this.indent()}`);
  }

  write(text: string): void {
    if (this.inComment && text !== "") {
      this.inComment = false;
      if (!/^[ \t]*\n/.test(text)) {
        this.text += `\n${this.indent()}${text.trimStart()}`;
        return;
      }
    }
    this.text += text;
  }

  /** Writes text whose first line was at `origin` in the source. */
  paste(text: string, origin: number, to?: string, isInString = (_offset: number) => false): void {
    if (!text.includes("\n")) {
      this.write(text);
      return;
    }
    const [from, target] = [indentAt(this.source, origin), to ?? this.indent()];
    const shift = (whole: string, indent: string, offset: number): string =>
      text[offset + whole.length] === "\n" || isInString(offset)
        ? whole
        : `\n${shiftIndent(indent, from, target)}`;
    this.write(from === target ? text : text.replace(/\n([ \t]*)/g, shift));
  }

  capture({ start, end, nodes }: CopiedSpan, origin = start, to?: string): Span {
    let literals: Literal[] | undefined;
    const isInString = (offset: number): boolean => {
      literals ??= nodes.flatMap(({ native }) => literalsIn(native, "\n"));
      const at = start + offset;
      return literals.findLast((one) => one.start <= at && at < one.end)?.kind === "string";
    };
    if (this.inComment) this.write(" ");
    const first = this.text.length;
    this.paste(this.source.slice(start, end), origin, to, isInString);
    const last = nodes.at(-1);
    // Some grammars count the comment after a block's last statement into the block.
    const tail = last?.around({ start: last.end - 1, end: last.end });
    this.inComment = tail?.isComment === true && !tail.text.endsWith("*/") && this.source[end] === "\n";
    return { start: first, end: this.text.length };
  }

  copy({ start, end, nodes }: CopiedSpan, origin = start, to: string = this.indent()): void {
    let copied = start;
    for (const node of nodes) {
      this.paste(this.source.slice(copied, node.start), origin, to);
      this.carried.push({
        ...this.capture({ start: node.start, end: node.end, nodes: [node] }, origin, to),
        node,
      });
      copied = node.end;
    }
    this.paste(this.source.slice(copied, end), origin, to);
  }

  /** Keeps a last comment from swallowing what follows the match on its line. */
  finish(end: number): void {
    if (this.inComment && !/^[ \t]*(?:\n|$)/.test(this.source.slice(end, end + 200))) this.write(" ");
  }
}
