import type { SgNode } from "@ast-grep/napi";
import { getOrInsert, type Span } from "@dowse/base";
import type { Needles } from "@dowse/engine";
import { factRules, type LayoutRules } from "@dowse/languages/facts";
import { macros } from "@dowse/languages/repairs";
import type { RuleMatcher } from "../backend.ts";
import { possibleCalls } from "../call-shapes.ts";
import type { Excerpt } from "../layout/excerpt.ts";
import { Layout } from "../layout/layout.ts";
import { parse } from "../native.ts";
import { BLOCK_KIND, findMatches, type SyntaxFindings } from "./find.ts";
import { spanOf } from "./tree.ts";

const LOOKS_OUTSIDE = /"(?:inside|follows|precedes|nthChild|range)":|"kind":"\w*[^\w"]/;
const fileKinds = new Map<string, string>();

interface CodeFindings {
  /** What was parsed. The offsets in `findings` are into this. */
  text: string;
  findings: SyntaxFindings;
  spanInCode(span: Span): Span;
}

/** The matches in some code. `reach` is the least that must be parsed: their own items, the next ones too, or all. */
export function findInCode(
  language: string,
  code: string,
  matcher: RuleMatcher,
  reach: "own" | "neighbours" | "all" = "own",
): CodeFindings {
  const rules = reach === "all" ? undefined : factRules[language]?.layout;
  const part = matchInExcerpt(language, code, rules, matcher, reach === "neighbours");
  if (!part)
    return { text: code, findings: findMatches(language, code, matcher), spanInCode: (span) => span };
  const { excerpt, findings } = part;
  return { text: excerpt.text, findings, spanInCode: (span) => excerpt.spanInFile(span) };
}

/** The kind of node that every match is, if a match is no more than an item and depends on nothing outside it. */
function selfContainedKind(
  language: string,
  { config, patternNodes: [top] }: RuleMatcher,
): string | undefined {
  const kind = top && !top.metavariable ? top.kind : (config.rule as { kind?: unknown }).kind;
  const fileKind = getOrInsert(fileKinds, language, () => String(parse(language, "").kind()));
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
  matcher: RuleMatcher,
  withNeighbours: boolean = false,
): { excerpt: Excerpt; findings: SyntaxFindings } | undefined {
  const kind = selfContainedKind(language, matcher);
  const layout = kind ? Layout.of(text, rules) : undefined;
  const lines = layout && likelyLines(text, layout, matcher);
  if (!kind || !layout || !lines) return undefined;
  let excerpt = layout.around(lines, [], withNeighbours);
  let root: SgNode | undefined = parse(language, excerpt.text, matcher.sigilIndex);
  // A macro's arguments may hold a match that this tree does not show.
  const kinds = [kind, macros[language]?.kind ?? kind].map((one) => ({ kind: one }));
  const incomplete = root
    .findAll({ rule: { any: kinds } })
    .map(spanOf)
    .filter((span) => excerpt.isCut(span))
    .map((span) => excerpt.spanInFile(span));
  if (incomplete.length > 0) [excerpt, root] = [layout.around(lines, incomplete, withNeighbours), undefined];
  const findings = findMatches(language, excerpt.text, matcher, root);
  return excerpt.isSoundWith(findings.views[0].errors.map(spanOf)) ? { excerpt, findings } : undefined;
}

/** As few lines as can be found such that every match has one. */
function likelyLines(
  text: string,
  layout: Layout,
  { needles, calls, config, patternNodes }: RuleMatcher,
): number[] | undefined {
  // Any other rule may be met by the text of a comment.
  const seeksCode =
    patternNodes.length > 0 &&
    patternNodes.every(({ kind }) => !kind.includes("comment")) &&
    Object.keys(config.rule as object).length === 1 &&
    !config.constraints;
  const choices = [rarestOffsets(text, needles), ...calls.map((call) => [...possibleCalls(text, call)])];
  return choices
    .filter((offsets) => offsets !== undefined)
    .map((offsets) => offsets.map((offset) => layout.lineAt(offset)))
    .map((lines) => (seeksCode ? lines.filter((line) => !layout.isInDocComment(line)) : lines))
    .sort((a, b) => a.length - b.length)[0];
}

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
