// Everything here must stay weaker than ast-grep's own matching: a file without the needles is never parsed.
import { allOf, anyOf, type Needles, NO_NEEDLES } from "@dowse/engine";
import type { PatternNode, RuleConfig } from "../backend.ts";
import { isMapping, RELATIONS } from "./rule-document.ts";

const MAX_NEEDLES = 32;
/** Utility rules may call each other in cycles, or so that following them all takes for ever. */
const MAX_RULES_FOLLOWED = 200;

export function patternNeedles(
  nodes: PatternNode[],
  strictness: unknown,
  keywordsIgnoreCase = false,
): Needles {
  if (strictness === "signature") return NO_NEEDLES;
  const keepsKeywords = [undefined, "smart", "cst"].includes(strictness as string);
  const needles = nodes.flatMap((node, index): Needles[] => {
    if (!node.leaf || node.metavariable || (index > 0 && node.kind.includes("comment"))) return [];
    // The parser saw the sigil in place of `$`.
    if (node.named) return node.text.split(/[\r\n$]+/).flatMap((text) => (text.trim() ? [{ text }] : []));
    // A keyword is compared by kind, and not at all after `$$$`. One that opens its node cannot be after that.
    const opensNode = (nodes[index - 1]?.depth ?? -1) < node.depth;
    if (!keepsKeywords || !opensNode || !/^[a-z]+$/.test(node.text) || node.text !== node.kind) return [];
    return [{ text: node.text, ...(keywordsIgnoreCase && { ignoreCase: true }) }];
  });
  return allOf(needles.slice(0, MAX_NEEDLES));
}

/** With no grammar to ask, all that is known is that a pattern's words are in the file. */
export function wordNeedles(pattern: string, strictness: unknown): Needles {
  if (strictness !== undefined && strictness !== "smart" && strictness !== "cst") return NO_NEEDLES;
  const words = pattern.replace(/\$\$\$\w*\s+\w+/g, "").match(/(?<![$\w])[A-Za-z_]\w+/g) ?? [];
  return allOf(words.slice(0, MAX_NEEDLES).map((text) => ({ text, ignoreCase: true })));
}

export interface NeedleSources {
  ofPattern(pattern: unknown): Needles;
  ofRegex(regex: string): Needles;
  /** A constraint binds only if its variable is sure to be captured. */
  alwaysCaptured: readonly string[];
}

export function ruleNeedles({ rule, utils, constraints }: RuleConfig, sources: NeedleSources): Needles {
  let budget = MAX_RULES_FOLLOWED;
  const of = (part: unknown): Needles => {
    if (!isMapping(part) || budget-- <= 0) return NO_NEEDLES;
    const { pattern, regex, all, any, matches } = part;
    return allOf([
      pattern === undefined ? NO_NEEDLES : sources.ofPattern(pattern),
      typeof regex === "string" ? sources.ofRegex(regex) : NO_NEEDLES,
      Array.isArray(all) ? allOf(all.map(of)) : NO_NEEDLES,
      Array.isArray(any) && any.length > 0 ? anyOf(any.map(of)) : NO_NEEDLES,
      typeof matches === "string" && isMapping(utils) ? of(utils[matches]) : NO_NEEDLES,
      ...RELATIONS.map((relation) => of(part[relation])),
    ]);
  };
  const binding = isMapping(constraints) ? sources.alwaysCaptured.map((name) => constraints[name]) : [];
  return allOf([rule, ...binding].map(of));
}
