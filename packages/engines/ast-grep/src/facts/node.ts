import type { SgNode } from "@ast-grep/napi";
import type { Span } from "@dowse/base";
import { spanOf } from "../syntax/tree.ts";

export type { Span };

/** A syntax node that asks native code each question only once, since rules often retrace each other's steps. */
export class Node {
  private knownKind: string | undefined;
  private knownSpan: Span | undefined;
  private knownText: string | undefined;
  private knownParent: Node | null | undefined;
  private knownChildren: Node[] | undefined;
  private fields: Map<string, Node | null> | undefined;

  /** `source` is the text that the tree was parsed from. */
  constructor(
    readonly native: SgNode,
    private readonly source: string,
    parent?: Node,
  ) {
    this.knownParent = parent;
  }

  kind(): string {
    this.knownKind ??= this.native.kind() as string;
    return this.knownKind;
  }

  span(): Span {
    this.knownSpan ??= spanOf(this.native);
    return this.knownSpan;
  }

  text(): string {
    this.knownText ??= this.knownSpan
      ? this.source.slice(this.knownSpan.start, this.knownSpan.end)
      : this.native.text();
    return this.knownText;
  }

  parent(): Node | null {
    if (this.knownParent === undefined) this.knownParent = this.wrap(this.native.parent());
    return this.knownParent;
  }

  field(name: string): Node | null {
    this.fields ??= new Map();
    let child = this.fields.get(name);
    if (child === undefined) {
      child = this.wrap(this.native.field(name), this);
      this.fields.set(name, child);
    }
    return child;
  }

  children(): Node[] {
    this.knownChildren ??= this.adopt(this.native.namedChildren());
    return this.knownChildren;
  }

  adopt(children: SgNode[]): Node[] {
    return children.map((child) => new Node(child, this.source, this));
  }

  wrap(other: SgNode | null, parent?: Node): Node | null {
    return other && new Node(other, this.source, parent);
  }
}
