// A rewrite changes only what its pattern names. Each match is lined up with the pattern (align.ts, match.ts), what the
// pattern left unnamed is given a place in the replacement (layout.ts, draft.ts), and the code is parsed again to see
// that nothing has changed its meaning (verify.ts). A match for which no draft passes is left, with the reason.

import type { SgNode } from "@ast-grep/napi";
import { contains, type Span, shifted, touches } from "@dowse/base";
import { type Edit, type Restriction, type Rewrite, type RewriteRequest, trimEdit } from "@dowse/engine";
import { findLanguage, isNotebook, type Language } from "@dowse/languages";
import { Lines } from "@dowse/sources";
import { withPlaces } from "../locate.ts";
import { regionsHolding } from "../source-text.ts";
import type { ParseView } from "../syntax/find.ts";
import { findInCode } from "../syntax/find-in-excerpt.ts";
import { faultNodes, quote } from "../syntax/job.ts";
import type { Parsed } from "../syntax/repair.ts";
import { outermost, spanOf, TreeNode } from "../syntax/tree.ts";
import { type Choice, choose } from "./choose.ts";
import type { Indentation } from "./draft.ts";
import { indentUnit } from "./indent.ts";
import { MatchReader } from "./match.ts";
import type { Fix, Rewriter } from "./prepare.ts";
import { expand, looksBeyondMatch, suppressions } from "./rule-fix.ts";
import { type RewriteTrial, runTrials } from "./trials.ts";

const INSIDE_ANOTHER = "it lies in what another match changes";

/** What the matches in one stretch of a file are rewritten by. */
interface Setting {
  language: Language;
  rewriter: Rewriter;
  fix: Fix;
  reader: MatchReader;
  indentation: Indentation;
  only: Restriction | undefined;
}

interface ViewRewrite {
  edits: Edit[];
  left: { start: number; reason: string; hasError?: boolean }[];
  nested: number;
  matched: number[];
}

export function rewriteFile(
  file: RewriteRequest["files"][number],
  { rewriters, fix }: { rewriters: Map<string, Rewriter>; fix: Fix },
): Rewrite {
  const all: ViewRewrite = { edits: [], left: [], nested: 0, matched: [] };
  const unreadable: { start: number }[] = [];
  for (const { language, start, end } of regionsHolding(file, rewriters)) {
    const rewriter = rewriters.get(language) as Rewriter;
    const code = file.text.slice(start, end);
    // A draft can run into the statement on either side, as one that starts with a bracket does. It reaches no further.
    const reach = file.only || looksBeyondMatch(fix, code) ? "all" : "neighbours";
    const { text, findings, spanInCode } = findInCode(language, code, rewriter, reach);
    const inFile = (span: Span): Span => shifted(spanInCode(span), start);
    const offsetInFile = (at: number): number => inFile({ start: at, end: at }).start;
    const placeOf = (at: number): string => `${file.path}:${new Lines(file.text).lineOf(offsetInFile(at))}`;
    for (const at of findings.unreadable) unreadable.push({ start: offsetInFile(at) });
    const setting: Setting = {
      language: findLanguage(language) as Language,
      rewriter,
      fix,
      reader: new MatchReader(rewriter, fix.template, placeOf),
      indentation: { ofTemplate: fix.indentUnit, ofFile: indentUnit(code) },
      only: file.only && { ...file.only, spans: file.only.spans.map((span) => shifted(span, -start)) },
    };
    for (const view of findings.views.filter(({ found }) => found.length > 0)) {
      const part = rewriteView(view, text, setting);
      for (const edit of part.edits) all.edits.push({ ...edit, ...inFile(edit) });
      for (const one of part.left) all.left.push({ ...one, start: offsetInFile(one.start) });
      all.nested += part.nested;
      all.matched = all.matched.concat(part.matched);
    }
  }
  // A match may hold a script, or a macro, that has matches too.
  const edits = outermost(all.edits);
  return {
    edits: withEmptiedLines(edits, file),
    left: withPlaces(file.text, all.left),
    unreadable: withPlaces(file.text, unreadable),
    nested: all.nested + all.edits.length - edits.length,
    matched: all.matched,
  };
}

/** A deletion at the end of a line takes the space before it, and the line too if nothing else is left on it. */
function withEmptiedLines(edits: readonly Edit[], { path, text }: RewriteRequest["files"][number]): Edit[] {
  const isSpace = (offset: number): boolean => text[offset] === " " || text[offset] === "\t";
  const widened: Edit[] = [];
  for (const [index, edit] of edits.entries()) {
    let { start, end } = edit;
    while (isSpace(end)) end++;
    const endsLine = (text[end] ?? "\n") === "\n" && (edits[index + 1]?.start ?? end) >= end;
    widened.push(edit);
    if (edit.text !== "" || !endsLine) continue;
    // Neighbours that are deleted too stay edits of their own, so that the count is that of the matches.
    for (let at = index; ; at--) {
      const previous = widened[at - 1];
      while (start > (previous?.end ?? 0) && isSpace(start - 1)) start--;
      widened[at] = { ...(widened[at] as Edit), start };
      if (previous?.text !== "" || previous.end < start || text[start - 1] === "\n") break;
      start = previous.start;
    }
    // In a notebook, that line end may be the edge of a cell.
    const takesLine = (text[start - 1] ?? "\n") === "\n" && end < text.length && !isNotebook(path);
    widened[index] = { ...(widened[index] as Edit), end: takesLine ? end + 1 : end };
  }
  return widened;
}

function rewriteView(view: ParseView, code: string, setting: Setting): ViewRewrite {
  const { language, rewriter, fix, reader, indentation, only } = setting;
  const treeOf = ({ root, errors }: Parsed, text: string) => ({
    root: new TreeNode(root, text),
    errors: errors.map(spanOf),
  });
  const root = new TreeNode(view.root, code);
  // They take half as long to find as a parse, and matter only if a draft has errors too.
  let oldErrors: Span[] | undefined;
  const errors = (): Span[] => {
    oldErrors ??= faultNodes(view.root).map(spanOf);
    return oldErrors;
  };
  const rewrite: ViewRewrite = { edits: [], left: [], nested: 0, matched: [] };
  let nodes = view.found.map((found) => placeIn(root, found));
  if (only) ({ nodes, matched: rewrite.matched } = restrict(nodes, only, reader));
  // No use of a symbol may be passed over, and a second run would rewrite the outer one again.
  const rewritesNested = only !== undefined && only.rule !== "inside";
  const isSuppressed = fix.ruleId === undefined ? () => false : suppressions(root, fix.ruleId);
  const leave = ({ start }: Span, reason: string): void => void rewrite.left.push({ start, reason });

  // The matches inside one that is left get their turn in the next pass.
  while (nodes.length > 0) {
    const candidates: (RewriteTrial & { inner: TreeNode[] })[] = [];
    for (const node of nodes) {
      const previous = candidates.at(-1);
      if (previous && node.start < previous.end) {
        previous.inner.push(node);
        continue;
      }
      const match = isSuppressed(node.start) ? "it is under ast-grep-ignore" : reader.read(node);
      if (typeof match !== "object") {
        leave(node, match ?? "its text is not what the pattern spells");
        continue;
      }
      const { start, end } = expand(node, rewriter, fix);
      // Two neighbours can both expand over the comma between them.
      const span = { start: Math.max(start, previous?.end ?? 0), end };
      candidates.push({ ...span, match, chooser: choose(match, indentation), inner: [] });
    }
    runTrials(candidates, { root, errors }, (text) => treeOf(view.parse(text), text), language);
    nodes = [];
    for (const { start, end, choice, match, inner } of candidates) {
      const chosen = choice as Choice;
      if ("reason" in chosen || (chosen.hasError && !fix.allowSyntaxErrors)) {
        rewrite.left.push({ start: match.node.start, ...whyLeft(chosen) });
        nodes = nodes.concat(inner);
      } else if (rewritesNested) {
        const edit = trimEdit({ start, end, text: chosen.text }, code);
        if (rewrite.edits.some((other) => touches(other, edit))) leave(match.node, INSIDE_ANOTHER);
        else rewrite.edits.push(edit);
        for (const node of inner) {
          const isMoved = (node.start < edit.end && edit.start < node.end) || edit.text.includes(node.text);
          if (isMoved) leave(node, INSIDE_ANOTHER);
          else nodes.push(node);
        }
      } else {
        rewrite.edits.push({ start, end, text: chosen.text });
        rewrite.nested += inner.length;
      }
    }
  }
  return rewrite;
}

function whyLeft(choice: Choice): { reason: string; hasError?: boolean } {
  if ("reason" in choice) return choice;
  const subject = choice.text === "" ? "deleting it" : quote(choice.text);
  return { reason: `${subject} would add a syntax error`, hasError: true };
}

/** A match with its captures, and with the nodes above it. */
function placeIn(root: TreeNode, found: SgNode): TreeNode {
  const span = new TreeNode(found, root.source);
  const path = root.pathTo(span).filter((node) => contains(node, span));
  const own =
    path.findLast(({ native }) => native.id() === found.id()) ??
    path.findLast(({ kind, start }) => kind === span.kind && start === span.start);
  return new TreeNode(own?.native ?? found, root.source, own ? own.parent : path.at(-1), found);
}

/** The matches to rewrite, of `nodes` in source order, and the indices of the spans that they answer to. */
function restrict(
  nodes: readonly TreeNode[],
  { spans, rule }: Restriction,
  reader: MatchReader,
): { nodes: TreeNode[]; matched: number[] } {
  if (rule === "inside")
    return { nodes: nodes.filter((node) => spans.some((span) => contains(span, node))), matched: [] };
  // A name in an argument does not make the call around it a use.
  const isAbout = (node: TreeNode, name: Span): boolean => {
    const parts = reader.partsOf(node) ?? [];
    const isSpelled = parts.some(
      ({ by, nodes }) => by && !by.variable && nodes.some((one) => contains(one, name)),
    );
    const first = parts.find(({ by }) => by?.variable)?.nodes.at(-1);
    return isSpelled || (rule === "captured" && first?.end === name.end);
  };
  const owners = spans.map((span) => nodes.findLast((node) => contains(node, span) && isAbout(node, span)));
  const chosen = new Set(owners);
  return {
    nodes: nodes.filter((node) => chosen.has(node)),
    matched: owners.flatMap((owner, index) => (owner ? index : [])),
  };
}
