import type { SgNode } from "@ast-grep/napi";
import { contains, type Span, sumBy, touches } from "@dowse/base";
import { applyPatches, blank, type Patch, type Respelling, respellings } from "@dowse/languages/repairs";
import { parse } from "../native.ts";
import { spanOf, TreeNode } from "./tree.ts";

export interface Parsed {
  root: SgNode;
  /** What was parsed: the code, perhaps respelled. Its offsets are those of the code. */
  text: string;
  errors: SgNode[];
}

/** One error can hide the next, but only so many times. */
const MAX_ROUNDS = 8;
/** How far from the cause of an error the parser may report it. */
const NEAR = 2;

export function errorNodes(root: SgNode): SgNode[] {
  return root.findAll({ rule: { kind: "ERROR" } });
}

/** The tree of `code`, respelled where the grammar cannot read what is valid in the language. */
export function parseRepaired(
  language: string,
  code: string,
  {
    sigilIndex = 0,
    root = parse(language, code, sigilIndex),
    errorsOf = errorNodes,
  }: { sigilIndex?: number; root?: SgNode; errorsOf?: typeof errorNodes } = {},
): Parsed {
  let latest: Parsed = { root, text: code, errors: errorsOf(root) };
  let best = latest;
  for (let round = 0; round < MAX_ROUNDS && latest.errors.length > 0; round++) {
    const text = respell(language, latest);
    if (text === latest.text) break;
    const tree = parse(language, text, sigilIndex);
    latest = { root: tree, text, errors: errorsOf(tree) };
    if (unreadLength(latest) < unreadLength(best)) best = latest;
  }
  return best;
}

/** Whether `code`, should it have a syntax error, might be read differently after a repair. */
export function mayBeRespelled(language: string, code: string): boolean {
  return respellings[language]?.some(({ find }) => code.search(find) !== -1) ?? false;
}

export function respell(language: string, { root, text, errors }: Parsed): string {
  const tree = new TreeNode(root, text);
  const spans = errors.map(spanOf);
  const applies = ({ atError }: Respelling, span: Span): boolean => {
    const node = tree.around({ start: span.start, end: span.start + 1 });
    if (atError) {
      const near = { start: span.start - NEAR, end: span.end + NEAR };
      const endsNear = ({ start, end }: Span): boolean =>
        [start, end].some((at) => contains(near, { start: at, end: at }));
      return node.kind === "ERROR" || node.parent?.kind === "ERROR" || spans.some(endsNear);
    }
    return (
      !/comment|string_(?:content|fragment)|string_literal/.test(node.kind) ||
      spans.some((error) => touches(error, span))
    );
  };
  const patches: Patch[] = [];
  for (const rule of respellings[language] ?? []) {
    for (const { 0: found, index: at } of text.matchAll(rule.find)) {
      const spelled = typeof rule.as === "function" ? rule.as(found, at, text) : (rule.as ?? blank(found));
      if (spelled === found || !applies(rule, { start: at, end: at + found.length })) continue;
      patches.push(...(typeof spelled === "string" ? [{ at, text: spelled.padEnd(found.length) }] : spelled));
    }
  }
  return applyPatches(text, patches);
}

function unreadLength({ errors }: Parsed): number {
  return sumBy(errors, (error) => 1 + error.text().length);
}
