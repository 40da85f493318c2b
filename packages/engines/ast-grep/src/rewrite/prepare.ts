import { DowseError } from "@dowse/base";
import type { RewriteRequest } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import type { Matcher } from "../backend.ts";
import { isMapping, readRuleDocument } from "../query/rule-document.ts";
import type { Expansion, PatternShape } from "./extent.ts";
import type { Fix, Rewriter } from "./job.ts";
import { parseTemplate } from "./template.ts";

/** What to put in place of each match, checked against what the query captures. */
export async function prepareRewrite(
  { query, replacement }: RewriteRequest,
  matchers: ReadonlyMap<string, Matcher>,
): Promise<{ rewriters: Map<string, Rewriter>; fix: Fix }> {
  const document = "rule" in query ? await readRuleDocument(query.rule) : undefined;
  const fix = readFix(replacement || (document?.fix ?? replacement));
  if (/"rewrite":|"rewrite\(/.test(JSON.stringify(document?.config.transform ?? ""))) {
    throw refusal(
      "A `rewrite` transform is not supported",
      "Run the inner rule as a replacement of its own.",
    );
  }
  const captured = new Set(
    [...matchers.values()].flatMap(({ variables }) => Object.values(variables).flat()),
  );
  for (const part of fix.template) {
    if (typeof part === "string" || captured.has(part.name) || matchers.size === 0) continue;
    const known = captured.size > 0 ? `It captures ${[...captured].join(", ")}.` : "It captures nothing.";
    throw refusal(
      `The replacement uses ${part.written}, which the query never captures`,
      `${known} Name a list as $$$ARGS to use it, and write \\$ for a dollar sign.`,
    );
  }
  const pattern =
    "pattern" in query
      ? query.pattern
      : (document?.config.rule as { pattern?: unknown } | undefined)?.pattern;
  const rewriters = Array.from(matchers, ([id, matcher]): [string, Rewriter] => [
    id,
    {
      ...matcher,
      commaMakesTuple: findLanguage(id)?.commaMakesTuple === true,
      shape: typeof pattern === "string" ? shapeOf(matcher.patternNodes, pattern) : undefined,
    },
  ]);
  return { rewriters: new Map(rewriters), fix };
}

function readFix(written: unknown): Fix {
  // Of several fixes to choose from, ast-grep applies the first.
  const fix = Array.isArray(written) ? written[0] : written;
  const { template, expandStart, expandEnd } = isMapping(fix)
    ? fix
    : ({ template: fix } as Record<string, unknown>);
  if (typeof template !== "string" && typeof template !== "number" && typeof template !== "boolean") {
    throw refusal(
      "There is no replacement, and the rule has no `fix` that is text",
      'Give one of them, in quotes if it starts with a bracket. "" deletes the matches.',
    );
  }
  return {
    template: parseTemplate(String(template)),
    expandStart: expandStart as Expansion | undefined,
    expandEnd: expandEnd as Expansion | undefined,
  };
}

function shapeOf(nodes: Matcher["patternNodes"], written: string): PatternShape | undefined {
  // The code in which a pattern is read may add a semicolon that its writer left out.
  const added = nodes.at(-1)?.text === ";" && !written.trimEnd().endsWith(";");
  const open: PatternShape[] = [];
  for (const { kind, depth, text, metavariable } of added ? nodes.slice(0, -1) : nodes) {
    if (text === "") continue;
    const level = depth - (nodes[0]?.depth ?? 0);
    const variable = metavariable ? (text.startsWith("$$$") ? "many" : "one") : undefined;
    open[level] = { kind, variable, children: [] };
    open[level - 1]?.children.push(open[level]);
  }
  return open[0];
}

function refusal(message: string, hint: string): DowseError {
  return new DowseError("bad_pattern", message, hint);
}
