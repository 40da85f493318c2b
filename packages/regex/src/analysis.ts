import type { Regex } from "./regex.ts";
import { type CharSet, NEWLINE, nodesOf, type RegexNode } from "./syntax.ts";
import { holdsNewline } from "./translate.ts";

export function canMatchEmpty(node: RegexNode): boolean {
  if (node.type === "literal" || node.type === "class") return false;
  if (node.type === "sequence") return node.items.every(canMatchEmpty);
  if (node.type === "choice") return node.items.some(canMatchEmpty);
  if (node.type === "repeat") return node.min === 0 || canMatchEmpty(node.body);
  return node.type === "capture" ? canMatchEmpty(node.body) : true;
}

/** An upper bound on the paths that a backtracking engine tries from one position in a text of this length. */
export function waysToMatch(node: RegexNode, length: number = Number.POSITIVE_INFINITY): number {
  if (node.type === "sequence")
    return node.items.reduce((ways, item) => ways * waysToMatch(item, length), 1 + node.items.length / 100);
  if (node.type === "choice") return node.items.reduce((ways, item) => ways + waysToMatch(item, length), 0);
  if (node.type === "backreference") return length + 1;
  if (node.type !== "repeat") return "body" in node ? waysToMatch(node.body, length) : 1;
  const turns = Math.min(node.max, node.min + length);
  const each = waysToMatch(node.body, length);
  return (turns + 1) * (each === 1 ? 1 : each ** turns);
}

/**
 * Whether it repeats something that would rather match nothing, as in `(|a)*`. ripgrep then leaves the loop,
 * while JavaScript goes back to find a turn that takes a character.
 */
export function hasIdleLoop(root: RegexNode): boolean {
  const prefersEmpty = (node: RegexNode): boolean =>
    (node.type === "repeat" && node.lazy) ||
    (node.type === "choice" && node.items.slice(0, -1).some(canMatchEmpty));
  return [...nodesOf(root)].some(
    (node) =>
      node.type === "repeat" && canMatchEmpty(node.body) && [...nodesOf(node.body)].some(prefersEmpty),
  );
}

/** An upper bound on the line ends that one match, and what it looks at around itself, can hold. */
export function mostLineEnds(node: RegexNode): number {
  if (node.type === "literal") return Number(node.codePoint === NEWLINE);
  if (node.type === "class") return Number(holdsNewline(node.set));
  if (node.type === "backreference") return Number.POSITIVE_INFINITY;
  if (node.type === "anchor") return 0;
  if ("items" in node) return node.items.reduce((sum, item) => sum + mostLineEnds(item), 0);
  const inBody = mostLineEnds(node.body);
  if (node.type === "look" && node.behind && inBody > 1) return Number.POSITIVE_INFINITY;
  return node.type === "repeat" && inBody > 0 && node.max > 0 ? inBody * node.max : inBody;
}

export function setsOf(set: CharSet): CharSet[] {
  if (set.type === "union") return [set, ...set.items.flatMap(setsOf)];
  if (set.type === "both") return [set, ...setsOf(set.left), ...setsOf(set.right)];
  return set.type === "not" ? [set, ...setsOf(set.set)] : [set];
}

/** Whether a backtracking matcher is as good a choice as any: it has a few simple repeats at most. */
export function isBacktrackSafe({ root, needsBacktracking }: Regex): boolean {
  const repeats = [...nodesOf(root)].filter((node) => node.type === "repeat").filter(({ max }) => max > 1);
  return (
    !needsBacktracking &&
    repeats.length <= 2 &&
    repeats.every(({ body }) => body.type === "literal" || body.type === "class")
  );
}
