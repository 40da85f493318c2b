// A member's owner cannot always be followed to its type. Its name alone is poor evidence, since most `get` and `new`
// have nothing to do with the package, so this weighs what else is known.
import { type Chain, plainChain } from "@dowse/engine";
import { follow, isType } from "./chains.ts";
import type { CodeTree } from "./code-tree.ts";
import type { CodeFile } from "./items.ts";

const MAX_DEPTH = 8;

/** Where the value at the end of a chain comes from, going by as much of the chain as can be followed. */
export function originOf(
  chain: Chain,
  file: CodeFile,
  scope: number | undefined,
  dependency: CodeTree,
  depth: number = 0,
): "dependency" | "elsewhere" | "unknown" {
  const steps = plainChain(chain).split(" ");
  for (let length = steps.length; length > 0 && depth < MAX_DEPTH; length--) {
    const item = follow(steps.slice(0, length).join(" "), file, scope)?.item;
    if (!item) continue;
    const typed = item.kind === "declaration" ? item.parts.find(({ symbol }) => symbol.type) : undefined;
    if (plainChain(typed?.symbol.type ?? "?") === "#") return "elsewhere";
    if (item.tree === dependency) return "dependency";
    if (item.kind !== "declaration" || (isType(item) && length === steps.length)) return "elsewhere";
    return typed?.symbol.type
      ? originOf(typed.symbol.type, typed.file, typed.symbol.parent, dependency, depth + 1)
      : "unknown";
  }
  // Any other name is built in, or is imported from another package.
  const [head = ""] = steps;
  const isOwn = file.facts.imports?.some(
    ({ module, name, as }) => (as ?? name) === head && module.startsWith("."),
  );
  return isOwn || /^([?(@]|this\b)/.test(head) ? "unknown" : "elsewhere";
}
