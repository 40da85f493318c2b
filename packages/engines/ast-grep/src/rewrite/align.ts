// ast-grep says that a node matches, but not how. It passes over keywords, comments and whatever follows the pattern's
// last child at any level, so a matched node can hold much that its pattern never named. This finds what.
import { getOrInsert, type Span } from "@dowse/base";
import { TreeNode } from "../syntax/tree.ts";

/** A pattern's tree, without the tokens that a parser invented for it. Offsets are into the pattern. */
export interface PatternShape extends Span {
  kind: string;
  named: boolean;
  text: string;
  /** Its name is empty, or starts with `_`, if it captures nothing. */
  variable?: { name: string; isList: boolean };
  children: PatternShape[];
}

/** Nodes of the match, and the token or variable of the pattern that names them. Without one they are unnamed. */
export interface AlignedPart {
  by?: PatternShape;
  nodes: TreeNode[];
}

interface Step {
  cost: number;
  parts: AlignedPart[];
  next?: Step;
}

/** ast-grep lets a token of the pattern go unmatched only next to `$$$`, or at a low strictness. */
const UNMATCHED_TOKEN = 2 ** 20;
const OTHER_TEXT = 2 ** 10;

/** The match from left to right, read so that the pattern names as much of it as it can. */
export function align(pattern: PatternShape, match: TreeNode): AlignedPart[] | undefined {
  const captured = new Map<string, string | undefined>();
  const capturedText = (name: string): string | undefined =>
    getOrInsert(captured, name, () => {
      const node = match.matched.getMatch(name);
      return node ? new TreeNode(node, match.source).text.trim() : undefined;
    });

  function alignNode(goal: PatternShape, node: TreeNode): Step | undefined {
    const whole = (cost: number): Step => ({ cost, parts: [{ by: goal, nodes: [node] }] });
    if (goal.variable) {
      const text = capturedText(goal.variable.name);
      if (text !== undefined) return text === node.text.trim() ? whole(0) : undefined;
      return whole(node.named && !node.isComment ? 0 : OTHER_TEXT);
    }
    const sameKind = goal.kind === node.kind || goal.kind === "ERROR";
    if (goal.children.length > 0) return sameKind ? alignChildren(goal.children, node.children) : undefined;
    if (goal.text === node.text || (sameKind && !goal.named)) return whole(0);
    // A low strictness takes one name for another, and one kind of quote for the other.
    return sameKind || (/^['"]$/.test(goal.text) && /^['"]$/.test(node.text)) ? whole(OTHER_TEXT) : undefined;
  }

  /** `best[n]` is the cheapest way to line up the goals seen so far, from the last, with the nodes from `n` on. */
  function alignChildren(goals: PatternShape[], nodes: TreeNode[]): Step | undefined {
    let best: (Step | undefined)[] = [];
    best[nodes.length] = { cost: 0, parts: [] };
    for (let at = nodes.length - 1; at >= 0; at--)
      best[at] = then(unnamed(nodes[at] as TreeNode), best[at + 1]);
    for (const goal of goals.toReversed()) {
      const later = best;
      best = [];
      for (let at = nodes.length; at >= 0; at--) {
        const node = nodes[at];
        const skipped = { cost: goal.variable ? 0 : UNMATCHED_TOKEN, parts: [{ by: goal, nodes: [] }] };
        if (goal.variable?.isList) {
          const taken = node && { cost: 0, parts: [{ by: goal, nodes: [node] }] };
          best[at] = cheapest(then(skipped, later[at]), then(taken, best[at + 1]));
          continue;
        }
        best[at] = cheapest(
          node && later[at + 1] && then(alignNode(goal, node), later[at + 1]),
          node && then(unnamed(node), best[at + 1]),
          goal.named || goal.variable ? undefined : then(skipped, later[at]),
        );
      }
    }
    const parts: AlignedPart[] = [];
    for (let step = best[0]; step; step = step.next) for (const part of step.parts) parts.push(part);
    return best[0] && { cost: best[0].cost, parts };
  }

  const parts = alignNode(pattern, match)?.parts;
  return parts && joinLists(parts);
}

function unnamed(node: TreeNode): Step {
  return { cost: 1, parts: [{ nodes: [node] }] };
}

function then(step: Step | undefined, next: Step | undefined): Step | undefined {
  return step && next && { cost: step.cost + next.cost, parts: step.parts, next };
}

function cheapest(...steps: (Step | undefined)[]): Step | undefined {
  return steps.reduce((best, step) => (step && (!best || step.cost < best.cost) ? step : best));
}

function joinLists(parts: AlignedPart[]): AlignedPart[] {
  const joined: AlignedPart[] = [];
  for (const { by, nodes } of parts) {
    const last = joined.at(-1);
    if (by && last?.by === by) last.nodes.push(...nodes);
    else joined.push({ by, nodes: [...nodes] });
  }
  return joined;
}
