import type { SgNode } from "@ast-grep/napi";
import { partitionPoint, type Span } from "@dowse/base";
import type { CodeNode } from "@dowse/languages";

/** A node without the white space at its ends, which some grammars count in, and without children that are only that. */
export class TreeNode implements CodeNode, Span {
  readonly start: number;
  readonly end: number;
  private knownKind: string | undefined;
  private knownChildren: TreeNode[] | undefined;

  constructor(
    readonly native: SgNode,
    readonly source: string,
    readonly parent?: TreeNode,
    /** For a match, the node that holds its captures. It may be of another tree of the same code. */
    readonly matched: SgNode = native,
  ) {
    const span = spanOf(native);
    const trimmed = withoutSpace(source, span);
    const isText =
      trimmed.end - trimmed.start < span.end - span.start &&
      /^(?:string|template)_(?:content|fragment)$/.test(this.kind);
    ({ start: this.start, end: this.end } = isText ? span : trimmed);
  }

  get kind(): string {
    this.knownKind ??= String(this.native.kind());
    return this.knownKind;
  }

  get named(): boolean {
    return this.native.isNamed();
  }

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get isComment(): boolean {
    return this.kind.includes("comment");
  }

  get children(): TreeNode[] {
    this.knownChildren ??= this.native
      .children()
      .map((child) => new TreeNode(child, this.source, this))
      .filter(({ start, end }) => start < end);
    return this.knownChildren;
  }

  /** This node and those below it that hold all of `span`, outermost first. A comment has no parts. */
  pathTo({ start, end }: Span): TreeNode[] {
    const path: TreeNode[] = [];
    for (let node: TreeNode | undefined = this; node; ) {
      path.push(node);
      const child: TreeNode | undefined = node.isComment ? undefined : lastStartingBy(node.children, start);
      node = child && end <= child.end ? child : undefined;
    }
    return path;
  }

  /** The innermost node that holds all of `span`. */
  around(span: Span): TreeNode {
    return this.pathTo(span).at(-1) as TreeNode;
  }

  /** Without the comments at its ends, which grammars attach to one node or the next as it suits them. */
  codeIn(span: Span): Span {
    let { start, end } = withoutSpace(this.source, span);
    while (start < end) {
      const [first, last] = [this.around({ start, end: start + 1 }), this.around({ start: end - 1, end })];
      if (first.isComment) start = Math.min(first.end, end);
      else if (last.isComment) end = last.start;
      else break;
      ({ start, end } = withoutSpace(this.source, { start, end }));
    }
    return { start, end };
  }
}

export function spanOf(node: SgNode): Span {
  // An edit carries the same offsets as a range, in one object instead of three.
  const { startPos, endPos } = node.replace("");
  return { start: startPos, end: endPos };
}

/** `spans` are in order. */
export function lastStartingBy<Item extends Span>(spans: readonly Item[], offset: number): Item | undefined {
  return spans[partitionPoint(spans, ({ start }) => start <= offset) - 1];
}

/** In order, without those that start inside another. */
export function outermost<Item extends Span>(spans: readonly Item[]): Item[] {
  const kept: Item[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end))
    if (span.start >= (kept.at(-1)?.end ?? 0)) kept.push(span);
  return kept;
}

function withoutSpace(text: string, { start, end }: Span): Span {
  const isSpace = (offset: number): boolean => text.charCodeAt(offset) <= 32;
  while (start < end && isSpace(start)) start++;
  while (start < end && isSpace(end - 1)) end--;
  return { start, end };
}
