// ast-grep passes over a comment before a token or a metavariable, but not before a larger part of a pattern. So
// `if ($A) { return $B; }` would miss a block that opens with a comment. Such comments are hidden for a second search.

import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { getOrInsert } from "@dowse/base";
import { factRules } from "@dowse/languages/facts";
import { applyPatches, blank } from "@dowse/languages/repairs";
import type { PatternNode, RuleMatcher } from "../backend.ts";
import { parse } from "../native.ts";
import type { Parsed } from "./repair.ts";
import { spanOf } from "./tree.ts";

type Rule = NapiConfig["rule"];

const COMMENT_KINDS = ["comment", "line_comment", "block_comment", "multiline_comment"];
/** A query like this may depend on the comments themselves. */
const SEES_COMMENTS = /"kind":"\w*comment|"strictness":"cst"|"not":\{"regex"/;

/** A bracket that may follow a comment. Few files have one, which spares most searches for a call a walk of the tree. */
const BRACKET_AFTER_COMMENT = /(?:^|\*\/|-->|\]\]|-\})[ \t]*\(/m;

const commentRules = new Map<string, Rule[]>();

/** The matches in a tree of the same text without the comments that stand in a pattern's way, if it has any. */
export function findPastComments(language: string, { root, text }: Parsed, matcher: RuleMatcher): SgNode[] {
  // Most excerpts have none, and building the rule below costs more than searching one.
  const comment = factRules[language]?.layout?.comment;
  if (comment && !new RegExp(comment, comment.flags.replace("y", "")).test(text)) return [];
  const places = matcher.ownPatterns
    .flatMap(({ nodes }) => placesBeforeParts(nodes))
    .filter(({ isBracketed }) => !isBracketed || BRACKET_AFTER_COMMENT.test(text));
  const kinds = commentKindsOf(language);
  if (places.length === 0 || kinds.length === 0 || SEES_COMMENTS.test(JSON.stringify(matcher.config)))
    return [];
  const isComment = { any: kinds };
  const any = places.map(({ kind, inside }) => ({ inside, precedes: { kind, stopBy: { not: isComment } } }));
  const comments = root.findAll({ rule: { all: [isComment, { any }] } });
  if (comments.length === 0) return [];
  const patches = comments
    .map(spanOf)
    .map(({ start, end }) => ({ at: start, text: blank(text.slice(start, end)) }));
  return parse(language, applyPatches(text, patches), matcher.sigilIndex).findAll(
    matcher.config as NapiConfig,
  );
}

/** Each part of a pattern that has parts of its own, with a rule for the nodes around it. */
function placesBeforeParts(nodes: PatternNode[]): { kind: string; inside: Rule; isBracketed: boolean }[] {
  const open: Rule[] = [];
  return nodes.flatMap(({ kind, depth, named }, index) => {
    if (!named || (nodes[index + 1]?.depth ?? 0) <= depth) return [];
    const inside = open[depth - 1];
    // To ast-grep, an error in a pattern is a node of any kind.
    open[depth] = { ...(kind === "ERROR" ? { regex: "" } : { kind }), ...(inside && { inside }) };
    return inside ? { kind, inside, isBracketed: nodes[index + 1]?.text === "(" } : [];
  });
}

/** The addon lists no kinds, but refuses one that the grammar lacks. */
function commentKindsOf(language: string): Rule[] {
  const isKnown = (rule: Rule): boolean => {
    try {
      parse(language, "").find({ rule });
      return true;
    } catch {
      return false;
    }
  };
  return getOrInsert(commentRules, language, () => COMMENT_KINDS.map((kind) => ({ kind })).filter(isKnown));
}
