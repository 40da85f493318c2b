import { setsOf, waysToMatch } from "./analysis.ts";
import { nodesOf, type RegexNode } from "./syntax.ts";

const MAX_WAYS = 512;
const MAX_ITEMS = 48;
export const LITERAL_WEIGHT = 4;

/**
 * The rarest piece of a pattern that every match must hold, and that is cheap and safe to seek with any engine.
 * Invariant: it takes at least one character, and matches on every line that the whole does.
 */
export function prefilterOf(node: RegexNode): RegexNode | undefined {
  if (node.type === "capture" || (node.type === "repeat" && node.min > 0 && !isSteady(node)))
    return prefilterOf(node.body);
  if (node.type === "choice") {
    const items = node.items.map(prefilterOf);
    return items.every((item) => item !== undefined) ? { type: "choice", items } : undefined;
  }
  if (node.type !== "sequence") return isSteady(node) && weightOf(node) > 0 ? node : undefined;

  const parts: (RegexNode | undefined)[] = [];
  let run: RegexNode[] = [];
  for (const item of node.items) {
    const steady = isSteady(item);
    if (!steady) parts.push(prefilterOf(item));
    const longer: RegexNode = { type: "sequence", items: [...run, item] };
    if (steady && run.length < MAX_ITEMS && waysToMatch(longer) <= MAX_WAYS) run.push(item);
    else {
      parts.push({ type: "sequence", items: run });
      run = steady ? [item] : [];
    }
  }
  return [...parts, { type: "sequence", items: run } as const]
    .filter((part): part is RegexNode => part !== undefined && weightOf(part) > 0)
    .sort((a, b) => weightOf(b) - weightOf(a))[0];
}

/** Bounded, and read alike by every build of PCRE2, whatever its Unicode tables. */
function isSteady(root: RegexNode): boolean {
  return (
    waysToMatch(root) <= MAX_WAYS &&
    [...nodesOf(root)].every((node) => {
      if (node.type === "anchor") return /^(line|text)/.test(node.kind);
      if (node.type === "class") return setsOf(node.set).every(({ type }) => !/property|both/.test(type));
      return node.type !== "look" && node.type !== "backreference";
    })
  );
}

/** Roughly how unlikely a line is to match by chance. */
export function weightOf(node: RegexNode): number {
  if (node.type === "literal") return LITERAL_WEIGHT;
  if (node.type === "sequence") return node.items.reduce((sum, item) => sum + weightOf(item), 0);
  if (node.type === "choice") return Math.min(...node.items.map(weightOf));
  if (node.type === "repeat") return node.min * weightOf(node.body);
  return node.type === "capture" ? weightOf(node.body) : Number(node.type === "class");
}
