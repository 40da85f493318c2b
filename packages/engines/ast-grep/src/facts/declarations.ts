import { shorten } from "@dowse/engine";
import type { Node, Span } from "./node.ts";
import type { Reading } from "./reading.ts";
import type { Survey } from "./survey.ts";

const MAX_SIGNATURE = 200;

/** On one line, and without the punctuation that leads on to a body or a value. */
export function tidySignature(text: string): string {
  const oneLine = text.replace(/\s+/g, " ");
  const leadsOn = /[ >{(:;,=[]/.test(oneLine.at(-1) ?? "");
  return shorten(leadsOn ? oneLine.replace(/(?: ?(?:=>|[{(:;,=[]))* ?$/, "") : oneLine, MAX_SIGNATURE);
}

/** Finds the text that belongs to a declaration: its wrappers, decorators and doc comment. */
export class Declarations {
  /** Each maps the end of a node, less trailing space, to its start. */
  private readonly commentStarts = new Map<number, number>();
  private readonly decoratorStarts = new Map<number, number>();
  private readonly decoratorEnds = new Map<number, number>();

  constructor(
    private readonly reading: Reading,
    { opaque, decorators }: Survey,
  ) {
    for (const { start, end } of opaque.filter(({ comment }) => comment)) {
      if (!this.commentStarts.has(this.skipBack(end))) this.commentStarts.set(this.skipBack(end), start);
    }
    for (const { start, end } of decorators) {
      this.decoratorStarts.set(this.skipBack(end), start);
      this.decoratorEnds.set(start, end);
    }
  }

  /** The whole declaration, without trailing space. */
  extent(node: Node, own: Span): Span {
    const { rules, lines } = this.reading;
    let { start, end } = own;
    for (let outer = rules.wrappers || rules.groups ? node.parent() : null; outer; outer = outer.parent()) {
      const kind = outer.kind();
      const isGroup = rules.groups?.includes(kind);
      if (!isGroup && !rules.wrappers?.includes(kind)) break;
      const span = outer.span();
      if (isGroup && lines.lineOf(span.start) !== lines.lineOf(start)) break;
      start = span.start;
      end = Math.max(end, span.end);
    }
    for (let before = this.decoratorBefore(start); before !== undefined; before = this.decoratorBefore(start))
      start = before;
    return { start, end: Math.max(this.skipBack(end), start + 1) };
  }

  /** Where the declaration starts once its decorators are passed. */
  afterDecorators(start: number): number {
    let at = start;
    for (let end = this.decoratorEnds.get(at); end !== undefined; end = this.decoratorEnds.get(at)) {
      at = end;
      while (this.reading.text.charCodeAt(at) <= 32) at++;
    }
    return at;
  }

  /** `bodyStart` is where to cut. Without one, what spans lines is cut after the line of the name. */
  signature({ start, end }: Span, nameEnd: number, bodyStart: number | undefined): string {
    let text = this.reading.text.slice(start, Math.min(bodyStart ?? end, start + MAX_SIGNATURE * 4));
    const lineEnd = bodyStart === undefined ? text.indexOf("\n", nameEnd - start) : -1;
    if (lineEnd >= 0) text = text.slice(0, lineEnd);
    if (text.includes("\n")) {
      text = text
        .replaceAll("\\\n", "\n")
        .replace(/\/\*[\s\S]*?\*\/|(?<=\s)(?:\/\/|# ).*/g, "")
        .replace(/([(<[])\s*\n\s*/g, "$1")
        .replace(/,?\s*\n\s*([)>\]])/g, "$1");
    }
    return tidySignature(text);
  }

  /** The comments that stand on their own lines directly above `start`. */
  commentAbove(start: number): string | undefined {
    const { text, lines } = this.reading;
    let top = start;
    for (;;) {
      const end = this.skipBack(top);
      const comment = this.commentStarts.get(end);
      if (comment === undefined || lines.lineOf(top) - lines.lineOf(end) > 1) break;
      const previous = this.skipBack(comment);
      if (previous > 0 && lines.lineOf(previous - 1) === lines.lineOf(comment)) break;
      top = comment;
      if (text.startsWith("/*", comment)) break;
    }
    return top < start ? text.slice(top, start) : undefined;
  }

  private decoratorBefore(start: number): number | undefined {
    return this.decoratorStarts.get(this.skipBack(start));
  }

  private skipBack(offset: number): number {
    let at = offset;
    while (at > 0 && this.reading.text.charCodeAt(at - 1) <= 32) at--;
    return at;
  }
}
