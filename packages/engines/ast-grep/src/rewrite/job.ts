// A rewrite changes only what its pattern names. Each match is lined up with the pattern (align.ts, match.ts), what the
// pattern left unnamed is given a place in the replacement (layout.ts, draft.ts), and the file is parsed again to see
// that nothing has changed its meaning (verify.ts). A match for which no draft passes is left, with the reason.
import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { DowseError, messageOf } from "@dowse/base";
import { type Rewrite, type RewriteRequest, satisfies } from "@dowse/engine";
import { findLanguage, type Language } from "@dowse/languages";
import type { Matcher } from "../backend.ts";
import { withPlaces } from "../locate.ts";
import { parse } from "../native.ts";
import { regionsHolding } from "../source-text.ts";
import { faultsOf } from "../syntax/job.ts";
import { choose } from "./choose.ts";
import { indentUnit } from "./indent.ts";
import { MatchReader } from "./match.ts";
import type { Expansion, Fix, Rewriter } from "./prepare.ts";
import { suppressions } from "./suppression.ts";
import { contains, type Span, TreeNode } from "./tree.ts";
import { type Candidate, runTrials } from "./trials.ts";

type RegionRewrite = Omit<Rewrite, "left"> & { left: { start: number; reason: string }[] };

export function rewriteFile(
  file: RewriteRequest["files"][number],
  { rewriters, fix }: { rewriters: Map<string, Rewriter>; fix: Fix },
): Rewrite | undefined {
  const whole: RegionRewrite = { edits: [], left: [], nested: 0, misread: false };
  const source = file.text;
  const lineEnd = source === file.text ? "\n" : "\r";
  for (const { language, start, end } of regionsHolding(file, rewriters)) {
    const rewriter = rewriters.get(language) as Rewriter;
    const part = rewriteCode(
      source.slice(start, end),
      findLanguage(language) as Language,
      rewriter,
      fix,
      file.path,
    );
    for (const edit of part.edits)
      whole.edits.push({
        start: start + edit.start,
        end: start + edit.end,
        text: edit.text.replaceAll("\n", lineEnd),
      });
    for (const one of part.left) whole.left.push({ ...one, start: start + one.start });
    whole.nested += part.nested;
    whole.misread ||= part.misread;
  }
  // A match in markup may hold a script that has matches too.
  let covered = 0;
  const edits = whole.edits
    .sort((a, b) => a.start - b.start)
    .filter(({ start, end }) => {
      if (start < covered) return false;
      covered = end;
      return true;
    });
  const left = withPlaces(source, whole.left).map(({ line, column, reason }) => ({ line, column, reason }));
  const isEmpty = edits.length + whole.left.length === 0 && !whole.misread;
  return isEmpty
    ? undefined
    : { ...whole, edits, left, nested: whole.nested + whole.edits.length - edits.length };
}

function rewriteCode(
  code: string,
  language: Language,
  rewriter: Rewriter,
  fix: Fix,
  path: string,
): RegionRewrite {
  const treeOf = (text: string): TreeNode =>
    new TreeNode(parse(language.id, text, rewriter.sigilIndex), text);
  const withErrors = (root: TreeNode) => ({ root, errors: faultsOf(root.native, root.source) });
  const root = treeOf(code);
  const rewrite: RegionRewrite = {
    edits: [],
    left: [],
    nested: 0,
    misread: hasErrorNear(root.native, rewriter),
  };
  // Parents come first.
  let nodes = root.native.findAll(rewriter.config as NapiConfig).map((found) => placeIn(root, found));
  if (nodes.length === 0) return rewrite;

  const original = withErrors(root);
  const reader = new MatchReader(rewriter, fix.template, path);
  const isSuppressed = fix.ruleId === undefined ? () => false : suppressions(root, fix.ruleId);
  const indentation = { ofTemplate: fix.indentUnit, ofFile: indentUnit(code) };
  const leave = ({ start }: Span, reason: string): void => void rewrite.left.push({ start, reason });

  // The matches inside one that is left get their turn in the next pass.
  while (nodes.length > 0) {
    const candidates: (Candidate & { inner: TreeNode[] })[] = [];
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
    runTrials(candidates, original, (text) => withErrors(treeOf(text)), language);
    nodes = [];
    for (const { start, end, choice, match, inner } of candidates) {
      if (choice && "text" in choice) {
        rewrite.edits.push({ start, end, text: choice.text });
        rewrite.nested += inner.length;
      } else {
        leave(match.node, choice?.reason as string);
        nodes = nodes.concat(inner);
      }
    }
  }
  return rewrite;
}

/** A match with its captures, and with the nodes above it. */
function placeIn(root: TreeNode, found: SgNode): TreeNode {
  const span = new TreeNode(found, root.source);
  const path = root.pathTo(span).filter((node) => contains(node, span));
  const own = path.findLast(({ native }) => native.id() === found.id());
  return new TreeNode(found, root.source, own ? own.parent : path.at(-1));
}

/** Whether a top-level declaration holds both a syntax error and the text that a match requires. */
function hasErrorNear(root: SgNode, { needles }: Matcher): boolean {
  const declarations = root
    .findAll({ rule: { kind: "ERROR" } })
    .map((error) => error.ancestors().at(-2) ?? error);
  return [...new Map(declarations.map((node) => [node.id(), node])).values()].some((node) => {
    const code = node.text();
    return satisfies(needles, ({ text, ignoreCase }) => ignoreCase === true || code.includes(text));
  });
}

function expand({ native, start, end }: TreeNode, matcher: Matcher, { expandStart, expandEnd }: Fix): Span {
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
  { config }: Matcher,
): SgNode | undefined {
  const fits = (node: SgNode, wanted: unknown): boolean =>
    node.matches({ rule: wanted, utils: config.utils } as NapiConfig);
  for (const sibling of stopBy === "neighbor" ? (nearest ? [nearest] : []) : siblings()) {
    if (fits(sibling, rule)) return sibling;
    if (typeof stopBy === "object" && fits(sibling, stopBy)) break;
  }
  return undefined;
}
