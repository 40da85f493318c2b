import { getOrInsert } from "@dowse/base";
import type { NodePath, NodeRule } from "@dowse/languages/facts";
import type { Node } from "./node.ts";

type PathStep = (node: Node) => Node[];

const compiled = new Map<string, PathStep[]>();

/** The nodes that a path leads to. `NodePath` describes the notation. */
export function select(node: Node, path: NodePath | undefined): Node[] {
  if (path === undefined) return [];
  if (typeof path !== "string") {
    for (const alternative of path) {
      const found = select(node, alternative);
      if (found.length > 0) return found;
    }
    return [];
  }
  const steps = getOrInsert(compiled, path, () => path.split(" ").map(compileStep));
  let nodes = [node];
  for (const step of steps) nodes = nodes.length === 1 ? step(nodes[0] as Node) : nodes.flatMap(step);
  return nodes;
}

export function applies({ when, unless }: NodeRule, node: Node): boolean {
  return (when === undefined || select(node, when).length > 0) && select(node, unless).length === 0;
}

export function unquote(text: string): string {
  return /^(["'`]).*\1$|^<.*>$/s.test(text) ? text.slice(1, -1) : text;
}

function compileStep(source: string): PathStep {
  const [, axis = "", negated, kindList, regex] = /^([^:=]+)(?::(!)?([^=]+))?(?:=(.*))?$/.exec(source) ?? [];
  const kinds = kindList?.split("|");
  const move = compileAxis(axis, kinds ?? []);
  const text = regex === undefined ? undefined : new RegExp(`^(?:${regex})$`, "s");
  if (!kinds && !text) return move;
  return (node) =>
    move(node).filter(
      (one) =>
        (!kinds || kinds.includes(one.kind()) !== Boolean(negated)) && (!text || text.test(one.text())),
    );
}

function compileAxis(axis: string, kinds: string[]): PathStep {
  const listOf = (node: Node | null | undefined): Node[] => (node ? [node] : []);
  switch (axis) {
    case ".":
      return (node) => [node];
    case "..":
      return (node) => listOf(node.parent());
    case "^":
      return ancestorsOf;
    case "*":
      return (node) => node.children();
    case "**":
      return (node) =>
        node.native
          .findAll({ rule: { any: kinds.map((kind) => ({ kind })) } })
          .flatMap((one) => node.wrap(one) ?? []);
    case "<":
      return (node) => listOf(node.wrap(node.native.prev()));
    case ">":
      return (node) => listOf(node.wrap(node.native.next()));
  }
  if (/^-?\d+$/.test(axis)) return (node) => listOf(node.children().at(Number(axis)));
  const field = axis.replace(/[+*]$/, "");
  if (axis.endsWith("+")) return (node) => node.adopt(node.native.fieldChildren(field));
  if (!axis.endsWith("*")) return (node) => listOf(node.field(field));
  return (node) => {
    let last = node;
    for (let next = node.field(field); next; next = next.field(field)) last = next;
    return [last];
  };
}

function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let outer = node.parent(); outer; outer = outer.parent()) ancestors.push(outer);
  return ancestors.reverse();
}
