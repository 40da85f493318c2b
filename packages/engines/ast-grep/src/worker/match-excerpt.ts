import type { SgNode } from "@ast-grep/napi";
import type { Needles } from "@dowse/engine";
import type { LayoutRules } from "@dowse/languages/facts";
import { macros } from "@dowse/languages/repairs";
import type { Matcher } from "../backend.ts";
import type { Excerpt } from "../layout/excerpt.ts";
import { Layout } from "../layout/layout.ts";
import { parse } from "../native.ts";
import { BLOCK_KIND, type Findings, findMatches } from "../syntax/find.ts";
import { spanOf } from "../syntax/tree.ts";

const LOOKS_OUTSIDE = /"(?:inside|follows|precedes|nthChild|range)":|"kind":"\w*[^\w"]/;
const fileKinds = new Map<string, string>();

/** The kind of node that every match is, if a match is no more than an item and depends on nothing outside it. */
function selfContainedKind(language: string, { config, patternNodes: [top] }: Matcher): string | undefined {
  const kind = top && !top.metavariable ? top.kind : (config.rule as { kind?: unknown }).kind;
  const fileKind = fileKinds.get(language) ?? String(parse(language, "").kind());
  fileKinds.set(language, fileKind);
  if (typeof kind !== "string" || kind === fileKind || kind === "ERROR" || BLOCK_KIND.test(kind))
    return undefined;
  return LOOKS_OUTSIDE.test(JSON.stringify(config)) ? undefined : kind;
}

/**
 * Searches only the items that hold the text which a match needs. No node of the match's kind has anything left out
 * of it, so the matches are those of the file. `undefined` if the whole file has to be parsed.
 */
export function matchInExcerpt(
  language: string,
  text: string,
  rules: LayoutRules | undefined,
  matcher: Matcher,
): { excerpt: Excerpt; findings: Findings } | undefined {
  const kind = selfContainedKind(language, matcher);
  const layout = kind ? Layout.of(text, rules) : undefined;
  const lines = layout && rarestOffsets(text, matcher.needles)?.map((offset) => layout.lineAt(offset));
  if (!kind || !layout || !lines) return undefined;
  let excerpt = layout.around(lines);
  let root: SgNode | undefined = parse(language, excerpt.text, matcher.sigilIndex);
  // A macro's arguments may hold a match that this tree does not show.
  const kinds = [kind, macros[language]?.kind ?? kind].map((one) => ({ kind: one }));
  const incomplete = root
    .findAll({ rule: { any: kinds } })
    .map(spanOf)
    .filter((span) => excerpt.isCut(span))
    .map((span) => excerpt.spanInFile(span));
  if (incomplete.length > 0) [excerpt, root] = [layout.around(lines, incomplete), undefined];
  const findings = findMatches(language, excerpt.text, matcher, root);
  return excerpt.isSoundWith(findings.views[0].errors.map(spanOf)) ? { excerpt, findings } : undefined;
}

/** As few places as can be found such that every match holds one. */
function rarestOffsets(text: string, needles: Needles): number[] | undefined {
  if ("text" in needles) {
    if (needles.ignoreCase || needles.text === "") return undefined;
    const offsets: number[] = [];
    for (let at = text.indexOf(needles.text); at >= 0; at = text.indexOf(needles.text, at + 1))
      offsets.push(at);
    return offsets;
  }
  const parts = ("all" in needles ? needles.all : needles.any).map((part) => rarestOffsets(text, part));
  const known = parts.filter((part) => part !== undefined);
  if ("all" in needles) return known.sort((a, b) => a.length - b.length)[0];
  return known.length === parts.length ? known.flat() : undefined;
}
