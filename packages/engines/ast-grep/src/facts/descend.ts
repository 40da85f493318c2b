import { addTo } from "@dowse/base";
import type { FactRules } from "@dowse/languages/facts";
import type { Node, Span } from "./node.ts";

/**
 * The nodes that touch any of `spans`, in source order, with those that share a declaration with one: the rest of a
 * wrapper, and both sides of a decorator. `undefined` if there are more than `limit`.
 */
export function nodesOver(
  root: Node,
  spans: readonly Span[],
  rules: FactRules,
  limit: number,
): Node[] | undefined {
  const nodes: Node[] = [];
  const pending: [Node, readonly Span[]][] = [[root, spans]];
  const wraps = (node: Node): boolean =>
    Boolean(rules.wrappers?.includes(node.kind()) || rules.groups?.includes(node.kind()));
  const decorates = (node: Node | undefined): boolean =>
    Boolean(node && rules.decorators?.includes(node.kind()));

  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, own] = next;
    if (nodes.push(node) > limit) return undefined;
    const isWrapper = wraps(node);
    if (own.length === 0 && !isWrapper) continue;
    const children = node.children();
    const chosen = new Map<number, Span[]>(isWrapper ? children.map((_, index) => [index, []]) : []);
    for (const span of own) {
      for (let index = firstEndingAfter(children, span.start); index < children.length; index++) {
        if ((children[index] as Node).span().start >= span.end) break;
        addTo(chosen, index, span);
      }
    }
    // A map's iteration reaches the keys that are added on the way.
    for (const index of rules.decorators ? chosen.keys() : []) {
      if (decorates(children[index - 1]) && !chosen.has(index - 1)) chosen.set(index - 1, []);
      if (decorates(children[index]) && children[index + 1] && !chosen.has(index + 1))
        chosen.set(index + 1, []);
    }
    for (const [index, inner] of [...chosen].sort(([a], [b]) => b - a))
      pending.push([children[index] as Node, inner]);
  }
  return nodes;
}

function firstEndingAfter(nodes: readonly Node[], offset: number): number {
  let low = 0;
  for (let high = nodes.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((nodes[middle] as Node).span().end <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
