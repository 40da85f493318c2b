// A rewrite that is restricted to some places: to a stretch of the file, or to the uses of a symbol.
import type { Edit, Restriction } from "@dowse/engine";
import { contains, type Span, type TreeNode } from "../syntax/tree.ts";
import type { MatchReader } from "./match.ts";

/** The matches to rewrite, of `nodes` in source order, and the indices of the spans that they answer to. */
export function restrict(
  nodes: readonly TreeNode[],
  { spans, rule }: Restriction,
  reader: MatchReader,
): { nodes: TreeNode[]; matched: number[] } {
  if (rule === "inside")
    return { nodes: nodes.filter((node) => spans.some((span) => contains(span, node))), matched: [] };
  // A name in an argument does not make the call around it a use.
  const isAbout = (node: TreeNode, name: Span): boolean => {
    const parts = reader.partsOf(node) ?? [];
    const isSpelled = parts.some(
      ({ by, nodes }) => by && !by.variable && nodes.some((one) => contains(one, name)),
    );
    const first = parts.find(({ by }) => by?.variable)?.nodes.at(-1);
    return isSpelled || (rule === "captured" && first?.end === name.end);
  };
  const owners = spans.map((span) => nodes.findLast((node) => contains(node, span) && isAbout(node, span)));
  const chosen = new Set(owners);
  return {
    nodes: nodes.filter((node) => chosen.has(node)),
    matched: owners.flatMap((owner, index) => (owner ? index : [])),
  };
}

/** The edit without the text at either end that it leaves as it is, where another edit can then go. */
export function trimmed({ start, end, text }: Edit, code: string): Edit {
  const [old, fresh] = [[...code.slice(start, end)], [...text]];
  let [head, tail] = [0, 0];
  const most = Math.min(old.length, fresh.length);
  while (head < most && old[head] === fresh[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const kept = old.slice(0, head).join("").length;
  const keptAfter = old.slice(old.length - tail).join("").length;
  return { start: start + kept, end: end - keptAfter, text: text.slice(kept, text.length - keptAfter) };
}
