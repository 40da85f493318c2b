// Parsing costs a hundred times as much as pairing brackets. So a file is first divided by its brackets and lines into
// blocks of items (declarations, statements, or the elements of a list), and the parser is given only the items that
// matter, inside the heads and closing lines of the blocks around them. That is still valid code, and means the same.
import { countUpTo, type Span } from "@dowse/base";
import type { LayoutRules } from "@dowse/languages/facts";
import { Excerpt } from "./excerpt.ts";
import { codeStart, type LineTable, lineTableOf, matchesAt, UNCUTTABLE } from "./line-table.ts";

/** Lines count from 0 in this file, and `to` is exclusive. */
interface Block {
  from: number;
  to: number;
  level: number;
}

const MAX_HEAD_LINES = 40;
const MAX_HEAD = 2_000;
const STARRED = /[ \t]*\* /y;

export class Layout {
  private readonly file: Block;

  private constructor(
    private readonly text: string,
    private readonly rules: LayoutRules,
    private readonly table: LineTable,
  ) {
    this.file = { from: 0, to: table.levels.length, level: 0 };
  }

  /** `undefined` if there are no rules, or the text does not follow them. */
  static of(text: string, rules: LayoutRules | undefined): Layout | undefined {
    const table = rules && lineTableOf(text, rules);
    return table && new Layout(text, rules, table);
  }

  lineAt(offset: number): number {
    return Math.min(countUpTo(this.table.starts, offset), this.file.to) - 1;
  }

  startOf(line: number): number {
    return this.table.starts[line] ?? this.text.length;
  }

  /** The lines of those offsets that are neither in a comment that ends its line nor in a body that holds no symbol. */
  linesThatMayDeclare(offsets: readonly number[]): number[] {
    const inCode = offsets.filter((offset) => offset < (this.table.codeEnds[this.lineAt(offset)] as number));
    const lines = [...new Set(inCode.map((offset) => this.lineAt(offset)))];
    return this.inSkeleton(lines).filter((line, index) => line === lines[index]);
  }

  /** The items that hold these lines, perhaps with the one on each side, and all of the `whole` spans, which lie in those. */
  around(lines: readonly number[], whole: readonly Span[] = [], withNeighbours: boolean = false): Excerpt {
    const kept = new Uint8Array(this.file.to);
    this.keepItems(kept, this.file, inOrder(lines), withNeighbours);
    for (const { start, end } of whole) kept.fill(1, this.lineAt(start), this.lineAt(end - 1) + 1);
    return this.excerptOf(kept);
  }

  /** Whether it is one of the starred lines inside a block comment, with no code after that. */
  isInDocComment(line: number): boolean {
    const start = this.startOf(line);
    return (
      !this.isCuttableAt(line) && this.table.codeEnds[line] === start && matchesAt(STARRED, this.text, start)
    );
  }

  /** False if the line starts inside a comment, a literal or a branch that leaves a bracket open. */
  isCuttableAt(line: number): boolean {
    return this.table.depths[line] !== UNCUTTABLE;
  }

  /** The file without the bodies that declare nothing, and without these lines. */
  skeleton(without: readonly number[] = []): Excerpt {
    const kept = new Uint8Array(this.file.to).fill(1);
    for (const body of this.plainBodies(this.file)) {
      kept.fill(0, body.from, body.to);
      // The first statement may be a docstring.
      this.keepItems(kept, body, this.rules.indented ? [body.from] : []);
    }
    for (const line of without) kept[line] = 0;
    return this.excerptOf(kept);
  }

  /** For each line, the nearest that the skeleton has: itself, or the one that opens the body which it lies in. */
  inSkeleton(lines: readonly number[]): number[] {
    if (lines.length === 0) return [];
    const bodies = this.plainBodies(this.file, inOrder(lines));
    const starts = bodies.map(({ from }) => from);
    return lines.map((line) => {
      const body = bodies[countUpTo(starts, line) - 1];
      return body && line < body.to ? body.from - 1 : line;
    });
  }

  private excerptOf(kept: Uint8Array): Excerpt {
    for (const lines of this.table.conditionals) {
      if (kept.subarray(lines[0], (lines.at(-1) as number) + 1).includes(1))
        for (const line of lines) kept[line] = 1;
    }
    return new Excerpt(this.text, this.table.starts, kept, this.rules.hasRoutineErrors ?? false);
  }

  /** `lines` are in order. */
  private keepItems(kept: Uint8Array, block: Block, lines: readonly number[], withNeighbours = false): void {
    const neighbours = withNeighbours
      ? this.itemsHolding(block, lines).flatMap(({ from, to }) => [from - 1, to])
      : [];
    // Nothing but its last statement says where an indented block ends.
    const last = this.rules.indented && block !== this.file ? [block.to - 1] : [];
    const wanted = inOrder([...lines, ...neighbours, ...last]);
    for (const item of this.itemsHolding(block, wanted)) {
      // The comments before the next item can be longer than all that is wanted.
      let end = Math.max(this.codeLineBefore(item.to), linesIn(item, wanted).at(-1) as number) + 1;
      while (end < item.to && this.table.depths[end] === UNCUTTABLE) end++;
      kept.fill(1, item.from, end);
      for (const inner of this.blocksIn(item)) {
        kept.fill(0, inner.from, inner.to);
        this.keepItems(kept, inner, linesIn(inner, lines), withNeighbours);
      }
    }
  }

  private itemsHolding(block: Block, lines: readonly number[]): Block[] {
    const items: Block[] = [];
    for (const line of lines) {
      const done = items.at(-1)?.to ?? block.from;
      if (line < done || line >= block.to) continue;
      const item = { from: line, to: line + 1, level: block.level };
      while (item.from > done && !this.startsItem(item.from, block)) item.from--;
      while (item.to < block.to && !this.startsItem(item.to, block)) item.to++;
      items.push(item);
    }
    return items;
  }

  /** The outermost bodies that hold no symbol; with `lines`, only those that hold one of them. */
  private plainBodies(outer: Block, lines?: readonly number[], found: Block[] = []): Block[] {
    const { body } = this.rules;
    if (!body) return found;
    for (const block of this.blocksIn(outer, lines)) {
      const isPlain =
        body.head.test(this.headOf(block)) &&
        !body.declares.test(this.text.slice(this.startOf(block.from), this.startOf(block.to)));
      if (isPlain) found.push(block);
      else this.plainBodies(block, lines, found);
    }
    return found;
  }

  /** The outermost blocks inside `outer` whose items may be left out; with `lines`, only those that hold one of them. */
  private blocksIn(outer: Block, lines?: readonly number[], found: Block[] = []): Block[] {
    const { levels } = this.table;
    for (let line = outer.from; line < outer.to; line++) {
      if ((levels[line] as number) <= outer.level) continue;
      const block = { from: line, to: line, level: levels[line] as number };
      for (; line < outer.to && (levels[line] as number) > outer.level; line++)
        block.level = Math.min(block.level, levels[line] as number);
      block.to = line;
      if (lines && countUpTo(lines, block.to - 1) === countUpTo(lines, block.from - 1)) continue;
      if (this.isDivisible(block)) found.push(block);
      else this.blocksIn(block, lines, found);
    }
    return found;
  }

  private isDivisible(block: Block): boolean {
    const { from, to, level } = block;
    const { depths } = this.table;
    if (depths[from] !== level) return false;
    if (this.rules.indented) return true;
    if (depths[to] !== level || !this.codeOf(from - 1).endsWith("{")) return false;
    const closing = this.codeOf(to);
    return closing.startsWith("}") && !this.rules.indivisible?.test(this.headOf(block) + closing);
  }

  private startsItem(line: number, block: Block): boolean {
    const { text, rules, table } = this;
    if (table.depths[line] !== block.level || table.levels[line] !== block.level) return false;
    const start = codeStart(text, table, line);
    if (start < 0) return false;
    const before = this.codeBefore(line);
    if (before.endsWith(",") && !rules.indented) return this.startsElement(line, block);
    if (rules.starts && !before.endsWith("<") && matchesAt(rules.starts, text, start)) return true;
    return rules.ends.test(before) && !matchesAt(rules.continues, text, start);
  }

  /** A comma also parts bases, declarators and type parameters, but their later lines are indented further. */
  private startsElement(line: number, block: Block): boolean {
    if (block === this.file || this.codeBefore(block.to).endsWith(";")) return false;
    const indentOf = (one: number): number => codeStart(this.text, this.table, one) - this.startOf(one);
    let first = block.from;
    while (indentOf(first) < 0) first++;
    return indentOf(line) === indentOf(first) && !this.codeOf(line).startsWith(">");
  }

  /** The code from the start of the item that a block belongs to, up to the block. Empty if that is very long. */
  private headOf({ from }: Block): string {
    if (this.rules.indented) return this.codeBefore(from);
    const { depths, levels } = this.table;
    let head = "";
    for (let line = from - 1; line >= 0; line = this.codeLineBefore(line)) {
      if (from - line > MAX_HEAD_LINES || head.length > MAX_HEAD) return "";
      head = head ? `${this.codeOf(line)}\n${head}` : this.codeOf(line);
      if (depths[line] !== levels[from - 1]) continue;
      const before = this.codeBefore(line);
      if (before.endsWith("{") || this.rules.ends.test(before)) break;
    }
    return head.length > MAX_HEAD ? "" : head;
  }

  private codeOf(line: number): string {
    return this.text.slice(this.startOf(line), this.table.codeEnds[line]).trim();
  }

  /** -1 if there is none. */
  private codeLineBefore(line: number): number {
    let before = line - 1;
    while (before >= 0 && codeStart(this.text, this.table, before) < 0) before--;
    return before;
  }

  /** The last line of code before `line`, with the earlier lines that it cannot be cut from. */
  private codeBefore(line: number): string {
    const last = this.codeLineBefore(line);
    let first = last;
    while (this.table.depths[first] === UNCUTTABLE) first--;
    return last < 0 ? "" : this.text.slice(this.startOf(first), this.table.codeEnds[last]).trim();
  }
}

function inOrder(lines: readonly number[]): number[] {
  return lines.toSorted((a, b) => a - b);
}

function linesIn({ from, to }: Block, sorted: readonly number[]): number[] {
  return sorted.slice(countUpTo(sorted, from - 1), countUpTo(sorted, to - 1));
}
