import type { Regex } from "./regex.ts";
import { nodesOf } from "./syntax.ts";

/** Whether a backtracking matcher is as good a choice as any: it has a few simple repeats at most. */
export function isBacktrackSafe({ root, needsBacktracking }: Regex): boolean {
  const repeats = [...nodesOf(root)].filter((node) => node.type === "repeat").filter(({ max }) => max > 1);
  return (
    !needsBacktracking &&
    repeats.length <= 2 &&
    repeats.every(({ body }) => body.type === "literal" || body.type === "class")
  );
}
