import type { NapiConfig, SgNode } from "@ast-grep/napi";
import type { Matcher } from "../backend.ts";

/** A pattern's tree, without the tokens that a parser invented for it. */
export interface PatternShape {
  kind: string;
  variable: "one" | "many" | undefined;
  children: PatternShape[];
}

/** A rule's `expandStart` or `expandEnd`. */
export type Expansion = { stopBy?: unknown } & Record<string, unknown>;

/**
 * Where the part of `node` that the pattern spells out ends. A node may go on after it, with a semicolon or an
 * `else`, and ast-grep would delete that unseen. If the two cannot be lined up, it is the end of the node.
 */
export function mentionedEnd(pattern: PatternShape, node: SgNode): number {
  const whole = node.range().end.index;
  const last = pattern.children.at(-1);
  if (!last || last.variable === "many") return whole;
  const children = node.children();
  let at = -1;
  for (const { kind, variable } of pattern.children) {
    if (variable === "many") continue;
    at = children.findIndex(
      (child, index) =>
        index > at &&
        (variable ? child.isNamed() && !String(child.kind()).includes("comment") : child.kind() === kind),
    );
    if (at === -1) return whole;
  }
  // After `$$$`, a kind alone does not tell which child was meant.
  const unsure =
    pattern.children.some(({ variable }) => variable === "many") &&
    children.slice(at + 1).some((one) => one.isNamed());
  return unsure ? whole : mentionedEnd(last, children[at] as SgNode);
}

/** The sibling that an expansion reaches, among `siblings` from the nearest outwards. */
export function reachedBy(
  { stopBy = "neighbor", ...rule }: Expansion,
  siblings: () => SgNode[],
  nearest: SgNode | null,
  { config }: Matcher,
): SgNode | undefined {
  const fits = (node: SgNode, wanted: unknown): boolean =>
    node.matches({ rule: wanted, utils: config.utils } as NapiConfig);
  for (const sibling of stopBy === "neighbor" ? (nearest ? [nearest] : []) : siblings()) {
    if (fits(sibling, rule)) return sibling;
    if (typeof stopBy === "object" && fits(sibling, stopBy)) break;
  }
  return undefined;
}
