import { CALLABLE_KINDS, type SymbolFact, shorten, summarise, TYPE_KINDS } from "@dowse/engine";
import type { MaskedLines } from "./layout.ts";

/** A definition as a regex or ctags sees it. Lines and offsets count from 0. */
export interface Sighting {
  name: string;
  kind: string;
  line: number;
  /** Of the name in its line. */
  offset: number;
  container?: string | undefined;
  endLine?: number | undefined;
}

const MAX_SIGNATURE = 200;

/** Makes nested symbols with whole ranges from sightings, which must come in source order. */
export class OutlineBuilder {
  readonly symbols: SymbolFact[] = [];
  private readonly open: number[] = [];

  constructor(private readonly layout: MaskedLines) {}

  /** The innermost symbol that reaches `line`. */
  around(line: number): SymbolFact | undefined {
    const last = (): SymbolFact | undefined => this.symbols[this.open.at(-1) ?? -1];
    while ((last()?.endLine ?? line + 1) <= line) this.open.pop();
    return last();
  }

  add({ name, kind, line, offset, container: named, endLine }: Sighting): void {
    const { layout } = this;
    // Of two on one line, the second is inside the first only if it says so.
    const previous = this.around(line);
    if (previous?.nameLine === line + 1 && !named?.endsWith(previous.name)) this.open.pop();
    const parent = this.around(line);
    const start = Math.max(layout.startOf(line), Math.min(parent?.nameLine ?? 0, line));
    const end = Math.max(line, endLine ?? layout.endOf(line, name));
    const symbol: SymbolFact = {
      name,
      kind: kind === "function" && TYPE_KINDS.has(parent?.kind ?? "") ? "method" : kind,
      line: start + 1,
      endLine: Math.min(end + 1, parent?.endLine ?? end + 1),
      nameLine: line + 1,
      nameColumn: [...(layout.lines[line] ?? "").slice(0, offset)].length + 1,
      signature: shorten(layout.signature(start, line, offset + name.length), MAX_SIGNATURE),
    };
    const outer = [parent?.container, parent?.name].filter(Boolean).join(".");
    // `void Cart::add()` adds to the namespace around it, whereas ctags may name all or the last part of that.
    const isMore = named && (!parent || !named.split(".").includes(parent.name));
    const container = [outer, isMore && named].filter(Boolean).join(".");
    // What is hidden above a heading is the end of the section before it.
    const doc = kind === "heading" ? "" : summarise(layout.commentAbove(start));
    if (container) symbol.container = container;
    if (parent) symbol.parent = this.open.at(-1) as number;
    if (doc) symbol.doc = doc;
    if (parent?.local || CALLABLE_KINDS.has(parent?.kind ?? "")) symbol.local = true;
    this.open.push(this.symbols.push(symbol) - 1);
  }
}
