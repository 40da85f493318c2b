import type { NapiConfig, SgNode } from "@ast-grep/napi";
import type { FactRules, Repair } from "@dowse/languages/facts";
import { lastStartingBy } from "../syntax/tree.ts";
import { Node, type Span } from "./node.ts";
import { type Duties, planFor } from "./plan.ts";

export interface Found extends Span {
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

export function surveyOf(
  { root, repaired }: Trees,
  text: string,
  rules: FactRules,
  matcher: NapiConfig,
): Survey {
  const survey = new Survey(planFor(rules, root).duties, repaired?.spans, rules.syntax?.unparsed?.literal);
  if (root !== repaired?.root)
    for (const node of root.findAll(matcher)) survey.add(new Node(node, text), false);
  if (repaired)
    for (const node of repaired.root.findAll(matcher)) survey.add(new Node(node, repaired.text), true);
  if (repaired || rules.syntax?.interpolations) survey.sort();
  return survey;
}

/** Sorts the nodes that a language's rules name by what is to be done with them. */
export class Survey {
  readonly found: Found[] = [];
  readonly opaque: (Span & { comment: boolean })[] = [];
  readonly decorators: Span[] = [];
  readonly errors: Span[] = [];

  constructor(
    private readonly duties: ReadonlyMap<string, Duties>,
    private readonly repairedSpans: readonly Span[] = [],
    private readonly unparsedLiteral?: RegExp,
  ) {}

  /** Each tree's nodes come in source order. */
  add(node: Node, isRepaired: boolean): void {
    const duties = this.duties.get(node.kind());
    if (!duties) return;
    const { start, end } = node.span();
    const repair = isRepaired ? undefined : lastStartingBy(this.repairedSpans, start);
    if (repair && start < repair.end) return;
    if (duties.roles.has("error")) this.errors.push({ start, end });
    const comment = duties.roles.has("comment");
    if (comment || duties.roles.has("literal")) this.opaque.push({ start, end, comment });
    if (duties.roles.has("unparsed") && this.unparsedLiteral) {
      for (const { 0: literal, index, groups } of node.text().matchAll(this.unparsedLiteral))
        this.opaque.push({
          start: start + index,
          end: start + index + literal.length,
          comment: Boolean(groups?.comment),
        });
    }
    if (duties.roles.has("interpolation")) this.cutOut({ start, end });
    if (duties.roles.has("decorator")) this.decorators.push({ start, end });
    if (!comment) this.found.push({ node, start, end, duties });
  }

  /** Restores source order after a second tree or a divided literal. */
  sort(): void {
    for (const spans of [this.found, this.opaque]) spans.sort((a, b) => a.start - b.start);
  }

  /** Divides the literal that holds `code` in two. */
  private cutOut(code: Span): void {
    const literal = this.opaque.findLast(({ start, end }) => start <= code.start && code.end <= end);
    if (!literal) return;
    this.opaque.push({ ...literal, start: code.end });
    literal.end = code.start;
  }
}
