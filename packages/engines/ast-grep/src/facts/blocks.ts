import type { Region, RegionBlock } from "@dowse/engine";
import type { Lines } from "../lines.ts";
import type { Node, Span } from "./node.ts";

/** Parsing less than this takes about as long as starting a parse. */
const SHORTEST_RUN = 400;
const SHORTEST_DIVIDED = 1_200;
const MAX_STEPS_TO_BLOCK = 8;
const MAX_NESTING = 6;
const MAX_ERRORS = 100;

/** Divides long declarations, so that a search can parse one method of a class or a few statements of a function. */
export class Blocks {
  constructor(
    private readonly text: string,
    private readonly lines: Lines,
    private readonly kinds: readonly string[],
    private readonly errors: readonly Span[],
  ) {}

  /** Gives `region`, which holds `node`, its `inside` if it has one. */
  divide(region: Region, node: Node, nesting = 0): void {
    const inside = nesting < MAX_NESTING ? this.blockIn(node, nesting) : undefined;
    if (inside) region[3] = inside;
  }

  private blockIn(outer: Node, nesting: number): RegionBlock | undefined {
    const around = new Set<string>();
    let node: Node | undefined = outer;
    for (
      let steps = 0;
      node && steps < MAX_STEPS_TO_BLOCK && sizeOf(node.span()) >= SHORTEST_DIVIDED;
      steps++
    ) {
      if (node.kind() === "ERROR") break;
      around.add(node.kind());
      if (this.kinds.includes(node.kind())) {
        const runs = this.runsOf(this.itemsOf(node), nesting);
        return runs && [[...around], runs];
      }
      node = node.field("body") ?? largestOf(node.children());
    }
    return undefined;
  }

  /** Without what shares a line with the token that opens the block, such as the condition of an `#if`. */
  private itemsOf(block: Node): Node[] {
    const items = block.children();
    const { start } = block.span();
    const nextLine = this.lines.startOf(this.lines.lineOf(start) + 1);
    return items[0]?.span().start === start ? items : items.filter((item) => item.span().start >= nextLine);
  }

  /** `undefined` unless the items have their lines to themselves. */
  private runsOf(items: Node[], nesting: number): Region[] | undefined {
    const { text, lines } = this;
    const [first, last] = [items[0]?.span(), items.at(-1)?.span()];
    if (!first || !last) return undefined;
    const before = text.slice(lines.startOf(lines.lineOf(first.start)), first.start);
    const after = text.slice(last.end, lines.startOf(lines.lineOf(last.end - 1) + 1));
    if (!/^[\s;]*$/.test(before + after)) return undefined;

    const errors = this.errors.filter(
      ({ start, end }) => start <= last.end + after.length && first.start - before.length <= end,
    );
    if (errors.length > MAX_ERRORS) return undefined;

    const runs: Region[] = [];
    let runStart = 0;
    for (const item of items) {
      const { start, end } = item.span();
      const [line, endLine] = [lines.lineOf(start), lines.lineOf(Math.max(start, end - 1))];
      const run = runs.at(-1);
      if (run && (line <= run[1] || (!run[3] && end - runStart < SHORTEST_RUN))) {
        run[1] = Math.max(run[1], endLine);
        continue;
      }
      runs.push([line, endLine, 0]);
      runStart = start;
      this.divide(runs.at(-1) as Region, item, nesting + 1);
    }
    for (const run of runs) {
      const [start, end] = [lines.startOf(run[0]), lines.startOf(run[1] + 1)];
      if (errors.some((error) => error.start < end && start <= error.end)) run[2] = -1;
    }
    return runs;
  }
}

function sizeOf({ start, end }: Span): number {
  return end - start;
}

function largestOf(nodes: Node[]): Node | undefined {
  return nodes.reduce<Node | undefined>(
    (largest, node) => (largest && sizeOf(largest.span()) >= sizeOf(node.span()) ? largest : node),
    undefined,
  );
}
