import type { SgNode } from "@ast-grep/napi";
import type { FactRules } from "@dowse/languages/facts";
import { parse } from "../native.ts";
import { mayBeRespelled, parseRepaired } from "../syntax/repair.ts";
import type { Span } from "./node.ts";
import type { Trees } from "./survey.ts";

/** Parses `code` and extracts from it, and does both again if what the grammar stumbled on can be respelled. */
export function withRepairs<Result extends { errors: readonly Span[] }>(
  language: string,
  code: string,
  rules: FactRules,
  wants: { uses: boolean },
  extract: (trees: Trees) => Result,
): Result {
  const treesOf = (text: string, tree?: SgNode): Trees => {
    const repair = rules.repair?.(text, wants);
    const unrepaired = (): SgNode => (tree ??= parse(language, text));
    if (!repair) return { root: unrepaired(), unrepaired };
    const repaired = { ...repair, root: parse(language, repair.text) };
    const isWhole = repair.spans.some(({ start, end }) => end - start >= text.length);
    return { root: isWhole ? repaired.root : unrepaired(), repaired, unrepaired };
  };
  const trees = treesOf(code);
  const first = extract(trees);
  if (first.errors.length === 0 || !mayBeRespelled(language, code)) return first;
  const respelled = parseRepaired(language, code, { root: trees.unrepaired() });
  return respelled.text === code ? first : extract(treesOf(respelled.text, respelled.root));
}
