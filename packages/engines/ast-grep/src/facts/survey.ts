import type { NapiConfig, SgNode } from "@ast-grep/napi";
import type { FactRules, Repair } from "@dowse/languages/facts";
import { parse } from "../native.ts";
import { mayBeRespelled, parseRepaired } from "../syntax/repair.ts";
import { lastStartingBy } from "../syntax/tree.ts";
import { Node, type Span } from "./node.ts";
import { type Duties, planFor } from "./plan.ts";

export interface FoundNode extends Span {
  node: Node;
  duties: Duties;
}

/** The tree of a text, and a second that is believed inside `spans`. If those cover the text, the two are one. */
export interface Trees {
  root: SgNode;
  repaired?: Repair & { root: SgNode };
  /** The tree of the text with nothing hidden, which may have to be parsed first. */
  unrepaired(): SgNode;
}

/** The nodes that a language's rules name, sorted by what is to be done with them. Each list is in source order. */
export interface Survey {
  found: FoundNode[];
  opaque: (Span & { comment: boolean })[];
  decorators: Span[];
  errors: Span[];
}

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

export function surveyOf(
  { root, repaired }: Trees,
  text: string,
  rules: FactRules,
  matcher: NapiConfig,
): Survey {
  const survey: Survey = { found: [], opaque: [], decorators: [], errors: [] };
  const plan = planFor(rules, root);
  const add = (node: Node): void => {
    const duties = plan.duties.get(node.kind());
    const { start, end } = node.span();
    if (duties) record(survey, { node, start, end, duties }, rules.syntax?.unparsed?.literal);
  };
  const isRepaired = ({ start }: Span): boolean =>
    start < (lastStartingBy(repaired?.spans ?? [], start)?.end ?? 0);
  for (const native of root === repaired?.root ? [] : root.findAll(matcher)) {
    const node = new Node(native, text);
    if (!isRepaired(node.span())) add(node);
  }
  if (repaired) for (const native of repaired.root.findAll(matcher)) add(new Node(native, repaired.text));
  // A second tree or a divided literal upsets the order.
  if (repaired || rules.syntax?.interpolations)
    for (const spans of [survey.found, survey.opaque]) spans.sort((a, b) => a.start - b.start);
  return survey;
}

function record(survey: Survey, found: FoundNode, unparsedLiteral: RegExp | undefined): void {
  const { opaque } = survey;
  const { node, start, end, duties } = found;
  const comment = duties.roles.has("comment");
  if (!comment) survey.found.push(found);
  if (comment || duties.roles.has("literal")) opaque.push({ start, end, comment });
  if (duties.roles.has("error")) survey.errors.push({ start, end });
  if (duties.roles.has("decorator")) survey.decorators.push({ start, end });
  if (duties.roles.has("unparsed") && unparsedLiteral) {
    for (const { 0: literal, index, groups } of node.text().matchAll(unparsedLiteral)) {
      const at = start + index;
      opaque.push({ start: at, end: at + literal.length, comment: Boolean(groups?.comment) });
    }
  }
  // Code divides the literal that holds it in two.
  const literal =
    duties.roles.has("interpolation") && opaque.findLast((one) => one.start <= start && end <= one.end);
  if (!literal) return;
  opaque.push({ ...literal, start: end });
  literal.end = start;
}
