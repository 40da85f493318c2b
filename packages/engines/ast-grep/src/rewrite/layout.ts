// Decides where in the replacement each gap of a match goes. Where the replacement repeats two neighbouring tokens of
// the pattern, the source between them is copied whole. Elsewhere what it holds follows the token on one side.

import type { Span } from "@dowse/base";
import type { TreeNode } from "../syntax/tree.ts";
import type { MatchGap, PatternMatch } from "./match.ts";
import { isCloser, isOpener, type Token } from "./template.ts";

/** A stretch of the source to copy, and the unnamed nodes in it. */
export interface CopiedSpan extends Span {
  nodes: TreeNode[];
}

/** What the source adds to one token of the replacement, in the order in which it is written. */
export interface Additions {
  /** In place of the token's own white space. */
  space?: CopiedSpan;
  before: CopiedSpan[];
  after: CopiedSpan[];
}

/** The ways to lay a match out, from the best. */
export const LAYOUT_STYLES = [
  { keepsLayout: true, triesOtherSide: false },
  { keepsLayout: false, triesOtherSide: false },
  { keepsLayout: true, triesOtherSide: true },
] as const;

/** By the index of each token, or the unnamed node that has no place in the replacement. */
export function layOut(
  match: PatternMatch,
  { keepsLayout, triesOtherSide }: (typeof LAYOUT_STYLES)[number],
): Additions[] | { homeless: TreeNode } {
  const { template, node } = match;
  const additions = template.map((): Additions => ({ before: [], after: [] }));
  const at = (index: number): Additions => additions[index] as Additions;
  const end = template.length - 1;
  const textOf = (start: number, stop: number): string => node.source.slice(start, stop);

  function placeCode(gap: MatchGap, nodes: TreeNode[]): boolean {
    const [first, last] = [nodes[0] as TreeNode, nodes.at(-1) as TreeNode];
    // What ends its parent belongs with the code before it, and anything else with the code after.
    const trails = (last.parent as TreeNode).end <= gap.end;
    const [byLeft, byRight] = [gap.left, gap.right === undefined ? undefined : gap.right - 1];
    const previous = trails === triesOtherSide ? (byRight ?? byLeft) : (byLeft ?? byRight);
    if (previous === undefined || end === 1) return false;
    if (!trails) at(previous + 1).before.push({ start: first.start, end: gap.end, nodes });
    else {
      at(previous).after.push({ start: gap.start, end: last.end, nodes });
      if (keepsLayout) keepLineBreak({ ...gap, start: last.end, unnamed: gap.unnamed.slice(nodes.length) });
    }
    return true;
  }

  function placeComment(gap: MatchGap, comment: TreeNode): boolean {
    const { right } = gap;
    const siblings = gap.unnamed;
    const start = siblings[siblings.indexOf(comment) - 1]?.end ?? gap.start;
    const stop = siblings[siblings.indexOf(comment) + 1]?.start ?? gap.end;
    const endsItsLine =
      !textOf(start, comment.start).includes("\n") && textOf(comment.end, stop).includes("\n");
    // One that follows a comma and ends the line is about the item before the comma.
    const previous =
      endsItsLine && node.source[gap.start - 1] === "," ? match.gaps[match.gaps.indexOf(gap) - 1] : undefined;
    const left = previous?.left ?? gap.left;
    if (
      right !== undefined &&
      right !== end &&
      (left === undefined || !(endsItsLine || isCloser(template[right])))
    )
      at(right).before.push({ start: comment.start, end: stop, nodes: [comment] });
    else if (left !== undefined || right === end) {
      const owner = left ?? end - 1;
      const separator = Number(
        /^[,;]$/.test(template[owner + 1]?.text ?? "") && textOf(comment.end, stop).includes("\n"),
      );
      at(owner + separator).after.push({ start, end: comment.end, nodes: [comment] });
    } else return false;
    return true;
  }

  /** A list that had lines to itself inside its brackets still has, and keeps its last comma. */
  function keepLineBreak(gap: MatchGap): void {
    const { right, unnamed } = gap;
    const space = { start: unnamed.at(-1)?.end ?? gap.start, end: gap.end, nodes: [] };
    if (!textOf(space.start, space.end).includes("\n")) return;
    const index = lineBreakIndex(match, gap);
    if (index === undefined || template[index]?.space.includes("\n")) return;
    at(index).space = space;
    const comma = unnamed.find(({ kind }) => kind === ",");
    const previous = template[index - 1] as Token;
    if (comma && index === right && isCloser(template[index]) && previous.text !== "," && !isOpener(previous))
      at(index - 1).after.unshift({ start: comma.start, end: comma.end, nodes: [comma] });
  }

  for (const gap of match.gaps) {
    const { left, right, unnamed } = gap;
    const isInner = left !== undefined && right === left + 1 && left > 0 && right < end;
    if (isInner && keepsLayout && keepsSpace(match, gap)) {
      at(right).space = { start: gap.start, end: gap.end, nodes: unnamed };
      continue;
    }
    if (unnamed.length === 0 && isSpaceInText(node, gap)) {
      const space = { start: gap.start, end: gap.end, nodes: [] };
      if (right !== undefined && template[right]?.variable) at(right).before.push(space);
      else if (left !== undefined) at(left).after.push(space);
      continue;
    }
    const code = unnamed.filter((one) => !one.isComment);
    const endsStatement = right === end && code.at(-1)?.kind === ";";
    const needsNoEnd = endsStatement && (end === 1 || template[end - 1]?.text === ";");
    if (code.some((one) => !isOptional(one)) || (isInner && keepsLayout && code.length > 0)) {
      if (!placeCode(gap, needsNoEnd ? unnamed.slice(0, -1) : unnamed))
        return { homeless: code.find((one) => !isOptional(one)) as TreeNode };
      continue;
    }
    const homeless = unnamed.find((one) => one.isComment && (end === 1 || !placeComment(gap, one)));
    if (homeless) return { homeless };
    const semicolon = code.at(-1) as TreeNode;
    if (endsStatement && !needsNoEnd)
      at(end - 1).after.unshift({
        start: unnamed.length === 1 ? gap.start : semicolon.start,
        end: semicolon.end,
        nodes: [semicolon],
      });
    if (keepsLayout && !isInner) keepLineBreak(gap);
  }
  return additions;
}

/** Between the children of an element, a space is part of the text, though the grammar leaves it out. */
function isSpaceInText(match: TreeNode, { start, end }: Span): boolean {
  return (
    /^[ \t]+$/.test(match.source.slice(start, end)) &&
    /^(?:jsx_)?element$/.test(match.around({ start: start - 1, end: end + 1 }).kind)
  );
}

/** The token before which a gap's line break goes, when the tokens around the gap are no longer neighbours. */
function lineBreakIndex({ template }: PatternMatch, { left, right }: MatchGap): number | undefined {
  if (right !== undefined && isCloser(template[right])) return right;
  if (left !== undefined && (isOpener(template[left]) || template[left]?.text === ":")) return left + 1;
  if (right === undefined || right === 1) return undefined;
  const startsItem = template[right - 1]?.text === ",";
  return startsItem || /^\??\.$/.test(template[right]?.text ?? "") ? right : undefined;
}

/** Punctuation that a writer may as well leave out: a semicolon, a list's last comma, the brackets of a Ruby call. */
export function isOptional({ kind, parent, start }: TreeNode): boolean {
  if (kind !== ",") return kind === ";" || kind === "(" || kind === ")";
  const next = parent?.children.find((sibling) => sibling.start > start && !sibling.isComment);
  return next !== undefined && /^[)\]}>|]$/.test(next.kind);
}

/** The source's white space stays unless the replacement asks for other than the pattern had, or for a new line. */
function keepsSpace({ template, captures, node }: PatternMatch, gap: MatchGap): boolean {
  const { space, variable = "" } = template[gap.right as number] as Token;
  const spansLines = ({ start, end }: Span): boolean => node.source.slice(start, end).includes("\n");
  if (space.includes("\n")) return space === gap.space && spansLines(gap);
  const capture = captures.get(variable);
  return space === gap.space || (capture !== undefined && spansLines(capture) && spansLines(gap));
}
