// No table of precedence is needed: the file is parsed with the draft in it, and the tree shows whether each capture
// is still one node, whether the result is, and whether what was carried over still has its old role.
import { contains, type Span, shifted, touches } from "@dowse/base";
import type { Language } from "@dowse/languages";
import { BLOCK_KIND } from "../syntax/find.ts";
import type { TreeNode } from "../syntax/tree.ts";
import { type Attempt, RESULT } from "./draft.ts";
import { isOptional } from "./layout.ts";
import type { PatternMatch } from "./match.ts";

/** The file with drafts in place of their matches. */
export interface Trial {
  root: TreeNode;
  errors: Span[];
  /** Where an offset of the source, outside those matches or at their edges, is now. */
  moved(offset: number): number;
}

export interface Verification {
  /** A syntax error in or around the draft. */
  error: Span | undefined;
  /**
   * The pieces that are not read as one node, captures first. One that is `loose` may stay so if it takes no brackets,
   * as the `a.b` of `this.a.b`.
   */
  split: Map<number, "loose" | "broken">;
  /** The pieces whose brackets are read as something other than grouping. */
  misbracketed: number[];
  /** An unnamed node that would have another role in its new place. */
  misplaced: TreeNode | undefined;
  /** What held the match, if that is no longer one node. */
  brokenParent: Span | undefined;
}

export function isSound({ error, split, misplaced, brokenParent }: Verification): boolean {
  return !error && !misplaced && !brokenParent && ![...split.values()].includes("broken");
}

const GROUP_KIND = /parenthesized|^tuple(?:_type)?$|^token_tree$/;
const TEXT_KIND = /string|comment|heredoc|jsx_text|scalar|regex|attribute_value|^text$|^word$|preproc_arg/;
/** Grammars let these be an operator's last operand, where they cannot be misread, but few languages do. */
const LOOSEST_KIND = /assignment_expression$|^(?:arrow_function|lambda|lambda_expression|yield_expression)$/;
const OPERATION_KIND = /^(?:binary|unary|boolean|not|await)_(?:expression|operator)$/;
/** `a && (b && c)` means the same without its brackets. */
const ASSOCIATIVE = /^(?:&&|\|\||\?\?|and|or)$/;

export function verify(
  match: PatternMatch,
  { draft, bracketed }: Attempt,
  offset: number,
  trial: Trial,
  language: Language,
): Verification {
  const { root } = trial;
  const placed = (span: Span): Span => shifted(span, offset);
  const split: Verification["split"] = new Map();
  const misbracketed: number[] = [];
  for (const [index, piece] of draft.pieces) {
    const span = placed(piece);
    const capture = match.captures.get(match.template[index]?.variable ?? "");
    if (bracketed.has(index)) {
      const group = nodesAt(root, { start: span.start - 1, end: span.end + 1 });
      const node = group.find(({ kind }) => GROUP_KIND.test(kind));
      if (!node || language.rewrites?.needsBrackets?.(node) || isListItem(capture?.nodes, language))
        misbracketed.push(index);
      continue;
    }
    const state = capture
      ? captureState(root, span, capture.nodes, language)
      : resultState(root, span, match.node, language);
    if (state !== "whole") split.set(index, state);
  }
  const variables = [...draft.pieces].flatMap(([index, piece]) =>
    index === RESULT ? [] : { name: match.template[index]?.variable as string, ...placed(piece) },
  );
  const whole = placed({ start: 0, end: draft.text.length });
  const parent = parentOf(match.node);
  const holder = parent && root.codeIn({ start: trial.moved(parent.start), end: trial.moved(parent.end) });
  return {
    error: trial.errors.find((error) => touches(error, whole)),
    split,
    misbracketed,
    misplaced: draft.carried.find((one) => !keepsRole(one.node, root, placed(one), match, variables))?.node,
    brokenParent:
      holder && holder.start < holder.end && nodesAt(root, holder).length === 0 ? holder : undefined,
  };
}

type State = "whole" | "loose" | "broken";

function captureState(root: TreeNode, span: Span, nodes: TreeNode[], language: Language): State {
  const { source } = root;
  const isPartOfWord = (offset: number): boolean => /^\w\w$/.test(source.slice(offset - 1, offset + 1));
  if (isPartOfWord(span.start) || isPartOfWord(span.end)) return "whole";
  if (isListItem(nodes, language) && !TEXT_KIND.test(root.around(span).kind)) {
    const isInList = nodesAt(root, span).some(({ parent }) =>
      language.rewrites?.listItems?.listKind.test(parent?.kind ?? ""),
    );
    return isInList ? "whole" : "broken";
  }
  const state = stateOf(root, root.codeIn(span), nodes[0] as TreeNode, language);
  if (!Array.isArray(state)) return state;
  // A list may be spread among other items, and so may a block's statements. A tuple may not.
  return nodes.length > 1 || isSequence(state, [";"]) ? "whole" : partOfNode(state);
}

/** Such as `*args` or `key=1`, which no brackets can make a value. */
function isListItem(nodes: TreeNode[] | undefined, { rewrites }: Language): boolean {
  return nodes?.length === 1 && rewrites?.listItems?.kind.test(nodes[0]?.kind ?? "") === true;
}

function resultState(root: TreeNode, span: Span, match: TreeNode, language: Language): State {
  const last = root.around({ start: span.end - 1, end: span.end });
  const swallowed = span.start < span.end && last.isComment ? root.source.slice(span.end, last.end) : "";
  if (!match.isComment && !/^[\s;]*$/.test(swallowed)) return "broken";
  const code = root.codeIn(span);
  const semicolon = /^\s*;/.exec(root.source.slice(code.end, code.end + 80))?.[0] ?? "";
  // An expression may become statements, of which the last takes the semicolon that was there.
  for (const one of semicolon ? [code, { ...code, end: code.end + semicolon.length }] : [code]) {
    const state = stateOf(root, one, match, language);
    if (state === "whole") return state;
    if (Array.isArray(state)) return isSequence(state, [",", ";"]) ? "whole" : partOfNode(state);
  }
  return stateOf(root, code, match, language) as State;
}

function isSequence(run: TreeNode[], separators: string[]): boolean {
  return run.every(({ named, kind, start }, at) =>
    named ? !run[at - 1]?.named || run[at - 1]?.end !== start : separators.includes(kind),
  );
}

/** Some grammars have no node for the `a.b` of `a.b()`. But an `if` that is only part of one has gained an `else`. */
function partOfNode([first, ...rest]: TreeNode[]): State {
  return first?.named || rest.every(({ named }) => !named) ? "loose" : "broken";
}

/** How code that was `old`, or stands in its place, is read at `span`. If it is several siblings, those. */
function stateOf(root: TreeNode, span: Span, old: TreeNode, language: Language): State | TreeNode[] {
  if (span.start === span.end) return "whole";
  const { rewrites } = language;
  // The `/` before it would start a comment.
  if (
    /^\/[*/]$/.test(root.source.slice(span.start - 1, span.start + 1)) &&
    !TEXT_KIND.test(root.around(span).kind)
  )
    return "broken";
  const nodes = nodesAt(root, span);
  const node = nodes.at(-1);
  if (node) {
    // An object at the start of a statement or of an arrow function's body.
    const becameBlock = BLOCK_KIND.test(node.kind) && rewrites?.readAsBlock?.(old);
    const isOperand = LOOSEST_KIND.test(node.kind) && OPERATION_KIND.test(node.parent?.kind ?? "");
    return becameBlock || isOperand || rewrites?.needsBrackets?.(node) ? "loose" : "whole";
  }
  const around = root.around(span);
  if (TEXT_KIND.test(around.kind)) return "whole";
  if (around.kind === rewrites?.tokenTree?.kind) {
    const [before, after] = [
      root.source.slice(around.start, span.start),
      root.source.slice(span.end, around.end),
    ];
    const isDelimited = /(?:[([{,;]|[^=!<>]=|=>)\s*$/.test(before.slice(-80)) && /^\s*[)\]},;]/.test(after);
    return isDelimited || !rewrites.tokenTree.operatorKind.test(old.kind) ? "whole" : "loose";
  }
  const run = around.children.filter((child) => child.end > span.start && child.start < span.end);
  const extent = run[0] && root.codeIn({ start: run[0].start, end: (run.at(-1) as TreeNode).end });
  if (extent?.start === span.start && extent.end === span.end) return run;
  if (continuesChain(root, span, around)) return "whole";
  return /(?:\.|::|->|\\)$/.test(root.source.slice(Math.max(0, span.start - 2), span.start))
    ? "loose"
    : "broken";
}

/** Whether `span` is a run of whole operands in a chain of one associative operator. */
function continuesChain(root: TreeNode, span: Span, around: TreeNode): boolean {
  const operator = around.children[1]?.kind ?? "";
  if (!ASSOCIATIVE.test(operator)) return false;
  const operands: Span[] = [];
  for (const pending = [around]; pending.length > 0; ) {
    const node = pending.pop() as TreeNode;
    if (node.children[1]?.kind === operator) pending.push(...node.children.filter((one) => one.named));
    else operands.push(root.codeIn(node));
  }
  return operands.some(({ start }) => start === span.start) && operands.some(({ end }) => end === span.end);
}

/** The nodes whose code is exactly that in `span`, outermost first. */
function nodesAt(root: TreeNode, span: Span): TreeNode[] {
  const nodes: TreeNode[] = [];
  for (const node of root.pathTo(span).reverse()) {
    const { start, end } = root.codeIn(node);
    if (start !== span.start || end !== span.end) break;
    nodes.unshift(node);
  }
  return nodes;
}

/** The nearest node that holds more than the match and its semicolon, short of the whole file. */
function parentOf(match: TreeNode): TreeNode | undefined {
  let { parent } = match;
  while (parent?.start === match.start && /^\s*;?$/.test(match.source.slice(match.end, parent.end)))
    ({ parent } = parent);
  return parent?.parent && parent;
}

/**
 * An unnamed node keeps its role if each node above it, up to the match, is of the same kind and has the same
 * captures on each side of it.
 */
function keepsRole(
  old: TreeNode,
  root: TreeNode,
  span: Span,
  match: PatternMatch,
  variables: PatternMatch["variables"],
): boolean {
  if (old.isComment) return root.around(span).isComment;
  if (old.kind === ";") return true;
  let fresh = root
    .pathTo(span)
    .findLast((node) => node.kind === old.kind && contains(span, root.codeIn(node)));
  if (!fresh?.parent) return false;
  const commas = fresh.parent.children.filter(({ kind }) => kind === ",").length;
  if (isOptional(old)) return fresh.parent.kind === old.parent?.kind || (old.kind === "," && commas > 1);
  // The further items of `let a = 1, b = 2` share its keyword, and would change along with it.
  if (old.kind === "," && listHead(old.parent as TreeNode) !== listHead(fresh.parent)) return false;
  for (let node = old; node !== match.node; node = node.parent as TreeNode) {
    if (!fresh?.parent || placeOf(node, match.variables) !== placeOf(fresh, variables)) return false;
    fresh = fresh.parent;
  }
  return true;
}

function placeOf(node: TreeNode, variables: PatternMatch["variables"]): string {
  const { kind, children } = node.parent as TreeNode;
  const namesIn = (child: TreeNode): string[] =>
    [...new Set(variables.filter((one) => contains(child, one)).map(({ name }) => name))].sort();
  const siblings = children.map((child) => (child === node ? "here" : namesIn(child).join()));
  return [kind, ...siblings.filter((names, at) => names !== "" && names !== siblings[at - 1])].join(" ");
}

/** The text before the first item of a list. */
function listHead({ children }: TreeNode): string {
  const firstItem = children.findIndex(({ kind }) => kind === ",") - 1;
  return children
    .slice(0, Math.max(0, firstItem))
    .map(({ text }) => text)
    .join(" ");
}
