import type { SgNode } from "@ast-grep/napi";
import type { FactRules } from "@dowse/languages/facts";
import { parse } from "../native.ts";
import { mayBeRespelled, parseRepaired } from "../syntax/repair.ts";
import { type Extraction, extractFacts } from "./extract.ts";

/** The facts of `text`. `code` is what to parse, if that is only part of it. */
export function readFacts(
  language: string,
  text: string,
  rules: FactRules,
  { code = text, blocks }: { code?: string; blocks?: readonly string[] | undefined },
): Extraction {
  const factsOf = (root: SgNode, parsed: string): Extraction => {
    const repair = rules.repair?.(parsed);
    const repaired = repair && { ...repair, root: parse(language, repair.text) };
    return extractFacts(root, text, rules, { repaired, blocks });
  };
  const root = parse(language, code);
  const first = factsOf(root, code);
  const { regions } = first.facts;
  // The regions tell of errors at no further cost. They stay those of the first tree, with which a search starts.
  if (!regions?.some(([, , errors]) => errors !== 0) || !mayBeRespelled(language, code)) return first;
  const respelled = parseRepaired(language, code, { root });
  if (respelled.root === root) return first;
  const second = factsOf(respelled.root, respelled.text);
  return { ...second, facts: { ...second.facts, regions } };
}
