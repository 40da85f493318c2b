// What only a rule's fix can do: take in a match's neighbours, and be turned off by a comment.
import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { DowseError, messageOf, type Span } from "@dowse/base";
import type { RuleMatcher } from "../backend.ts";
import type { TreeNode } from "../syntax/tree.ts";
import type { Expansion, Fix } from "./prepare.ts";

const DIRECTIVE = /ast-grep-ignore(?:[ \t]*:([^\n]*))?/g;

export function looksBeyondMatch({ expandStart, expandEnd, ruleId }: Fix, code: string): boolean {
  return Boolean(expandStart || expandEnd) || (ruleId !== undefined && code.search(DIRECTIVE) !== -1);
}

export function expand(
  { native, start, end }: TreeNode,
  matcher: RuleMatcher,
  { expandStart, expandEnd }: Fix,
): Span {
  try {
    const first = expandStart && reachedBy(expandStart, () => native.prevAll(), native.prev(), matcher);
    const last = expandEnd && reachedBy(expandEnd, () => native.nextAll(), native.next(), matcher);
    return { start: first?.range().start.index ?? start, end: last?.range().end.index ?? end };
  } catch (error) {
    const message = `The fix's expandStart or expandEnd is not valid: ${messageOf(error).split("\n").at(-1)?.trim()}`;
    throw new DowseError("bad_pattern", message, 'Each takes a rule, as in `expandEnd: {regex: ","}`.');
  }
}

/** The sibling that an expansion reaches, among `siblings` from the nearest outwards. */
function reachedBy(
  { stopBy = "neighbor", ...rule }: Expansion,
  siblings: () => SgNode[],
  nearest: SgNode | null,
  { config }: RuleMatcher,
): SgNode | undefined {
  const fits = (node: SgNode, wanted: unknown): boolean =>
    node.matches({ rule: wanted, utils: config.utils } as NapiConfig);
  for (const sibling of stopBy === "neighbor" ? (nearest ? [nearest] : []) : siblings()) {
    if (fits(sibling, rule)) return sibling;
    if (typeof stopBy === "object" && fits(sibling, stopBy)) break;
  }
  return undefined;
}

/**
 * Tells whether an `ast-grep-ignore` comment covers a match that starts at an offset. As in `ast-grep scan`, one
 * after code covers its own line, one alone the next, and one on the first line with an empty line after it the file.
 */
export function suppressions(root: TreeNode, ruleId: string): (offset: number) => boolean {
  const { source } = root;
  const lineStart = (offset: number): number => (offset === 0 ? 0 : source.lastIndexOf("\n", offset - 1) + 1);
  const lines = new Set<number>();
  for (const { 1: ids, index } of source.matchAll(DIRECTIVE)) {
    const comment = root.around({ start: index, end: index + 1 });
    if (!comment.isComment || (ids && !ids.split(",").some((id) => /[^\s*]+/.exec(id)?.[0] === ruleId)))
      continue;
    const start = lineStart(comment.start);
    const nextLine = source.indexOf("\n", comment.end) + 1 || source.length;
    const isAlone = /^[\s{]*$/.test(source.slice(start, comment.start));
    if (isAlone && start === 0 && /^[ \t]*\n/.test(source.slice(nextLine, nextLine + 200))) return () => true;
    lines.add(isAlone ? nextLine : start);
  }
  return (offset) => lines.size > 0 && lines.has(lineStart(offset));
}
