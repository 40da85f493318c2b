import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { DowseError, messageOf } from "@dowse/base";
import { type Edit, type Rewrite, type RewriteRequest, satisfies } from "@dowse/engine";
import type { Matcher } from "../backend.ts";
import { withLfLineEnds } from "../line-ends.ts";
import { regionsHolding } from "../source-text.ts";
import { parse } from "../worker/native.ts";
import { captureOf } from "./captures.ts";
import { type Expansion, mentionedEnd, type PatternShape, reachedBy } from "./extent.ts";
import { fill } from "./fill.ts";
import { indentAt, type TemplatePart } from "./template.ts";

export interface Fix {
  template: TemplatePart[];
  expandStart?: Expansion | undefined;
  expandEnd?: Expansion | undefined;
}

export interface Rewriter extends Matcher {
  /** Of the rule's own `pattern`, if it has one. */
  shape: PatternShape | undefined;
  commaMakesTuple: boolean;
}

export function rewriteFile(
  file: RewriteRequest["files"][number],
  { rewriters, fix }: { rewriters: Map<string, Rewriter>; fix: Fix },
): Rewrite | undefined {
  const rewrite: Rewrite = { edits: [], nested: 0, misread: false };
  const source = withLfLineEnds(file.text);
  const lineEnd = source === file.text ? "\n" : "\r";
  const found = regionsHolding(file, rewriters).flatMap(({ language, start, end }) => {
    const rewriter = rewriters.get(language) as Rewriter;
    const text = source.slice(start, end);
    const root = parse(language, text, rewriter.sigilIndex);
    rewrite.misread ||= hasErrorNear(root, rewriter);
    return root
      .findAll(rewriter.config as NapiConfig)
      .map((node) => ({ node, rewriter, text, offset: start, start: start + node.range().start.index }));
  });
  let covered = 0;
  // Matches come parents first, and the sort is stable.
  for (const { node, rewriter, text, offset, start } of found.sort((a, b) => a.start - b.start)) {
    if (start < covered) {
      rewrite.nested++;
      continue;
    }
    const edit = editOf(node, rewriter, fix, text, file.path);
    // Two neighbours can both expand over the comma between them.
    rewrite.edits.push({
      start: Math.max(offset + edit.start, covered),
      end: offset + edit.end,
      text: edit.text.replaceAll("\n", lineEnd),
    });
    covered = offset + edit.end;
  }
  return found.length > 0 || rewrite.misread ? rewrite : undefined;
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

function editOf(node: SgNode, rewriter: Rewriter, fix: Fix, source: string, path: string): Edit {
  const range = node.range();
  const capture = (name: string) => {
    const found = captureOf(node, name, rewriter, source);
    if (found) return found;
    throw new DowseError(
      "bad_pattern",
      `The match at ${path}:${range.start.line + 1} did not capture $${name}`,
      "Capture it in every branch of the rule, or run the branches one at a time.",
    );
  };
  const spansLines = fix.template.some((part) =>
    (typeof part === "string" ? part : capture(part.name).text).includes("\n"),
  );
  const text = fill(
    fix.template,
    capture,
    spansLines ? indentAt(source, range.start.index) : "",
    rewriter.commaMakesTuple,
  );
  const [first, last] = expand(node, rewriter, fix);
  const start = (first ?? node).range().start.index;
  const end = (last ?? node).range().end.index;
  if (last || text.trim() === "" || !rewriter.shape) return { start, end, text };
  const mentioned = mentionedEnd(rewriter.shape, node);
  const bringsItsOwn = source.slice(mentioned, end).trim() === ";" && /;\s*$/.test(text);
  return { start, end: bringsItsOwn ? end : mentioned, text };
}

function expand(node: SgNode, matcher: Matcher, { expandStart, expandEnd }: Fix): (SgNode | undefined)[] {
  try {
    return [
      expandStart && reachedBy(expandStart, () => node.prevAll(), node.prev(), matcher),
      expandEnd && reachedBy(expandEnd, () => node.nextAll(), node.next(), matcher),
    ];
  } catch (error) {
    const message = `The fix's expandStart or expandEnd is not valid: ${messageOf(error).split("\n").at(-1)?.trim()}`;
    throw new DowseError("bad_pattern", message, 'Each takes a rule, as in `expandEnd: {regex: ","}`.');
  }
}
