import type { NapiConfig } from "@ast-grep/napi";
import type { RewriteRequest } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import type { PatternNode, RuleMatcher } from "../backend.ts";
import { isMapping, readRuleDocument, refusal } from "../query/rule-document.ts";
import type { PatternShape } from "./align.ts";
import { indentUnit } from "./indent.ts";
import { type Token, tokenize } from "./template.ts";

/** A rule's `expandStart` or `expandEnd`. */
export type Expansion = { stopBy?: unknown } & Record<string, unknown>;

export interface Fix {
  template: Token[];
  indentUnit: string | undefined;
  expandStart?: Expansion | undefined;
  expandEnd?: Expansion | undefined;
  /** What `ast-grep-ignore` comments call the rule. A bare pattern has none, and they do not apply to it. */
  ruleId?: string;
  allowSyntaxErrors: boolean;
}

export interface Rewriter extends RuleMatcher {
  /** The patterns that may describe a match itself. One that is not sure to comes with the rule that tells. */
  patterns: { shape: PatternShape; onlyIf?: NapiConfig }[];
  commaMakesTuple: boolean;
}

/** What to put in place of each match, checked against what the query captures. */
export async function prepareRewrite(
  { query, replacement, allowSyntaxErrors }: RewriteRequest,
  matchers: ReadonlyMap<string, RuleMatcher>,
): Promise<{ rewriters: Map<string, Rewriter>; fix: Fix }> {
  const document = "rule" in query ? await readRuleDocument(query.rule) : undefined;
  const ownVariables = [...matchers.keys()].flatMap((id) => findLanguage(id)?.patterns?.ownVariables ?? []);
  const fix = readFix(replacement || (document?.fix ?? replacement), ownVariables);
  if (/"rewrite":|"rewrite\(/.test(JSON.stringify(document?.config.transform ?? ""))) {
    throw refusal(
      "A `rewrite` transform is not supported",
      "Run the inner rule as a replacement of its own.",
    );
  }
  const captured = new Set(
    [...matchers.values()].flatMap(({ variables }) => Object.values(variables).flat()),
  );
  for (const { variable, text } of fix.template) {
    if (variable === undefined || captured.has(variable) || matchers.size === 0) continue;
    const known = captured.size > 0 ? `It captures ${[...captured].join(", ")}.` : "It captures nothing.";
    throw refusal(
      `The replacement uses ${text}, which the query never captures`,
      `${known} Name a list as $$$ARGS to use it, and write \\$ for a dollar sign.`,
    );
  }
  const rewriters = Array.from(matchers, ([id, matcher]): [string, Rewriter] => [
    id,
    {
      ...matcher,
      commaMakesTuple: findLanguage(id)?.commaMakesTuple === true,
      patterns: matcher.ownPatterns.flatMap(({ pattern, nodes, written }) => {
        const shape = shapeOf(nodes, written);
        const onlyIf = nodes === matcher.patternNodes ? undefined : ({ rule: { pattern } } as NapiConfig);
        return shape ? { shape, onlyIf } : [];
      }),
    },
  ]);
  return { rewriters: new Map(rewriters), fix: { ...fix, ruleId: document?.id, allowSyntaxErrors } };
}

function readFix(written: unknown, ownVariables: RegExp[]): Omit<Fix, "allowSyntaxErrors"> {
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
  let text = String(template).replaceAll("\r\n", "\n");
  for (const dollar of ownVariables) text = text.replace(dollar, "\\$$");
  return {
    template: tokenize(text),
    indentUnit: indentUnit(text),
    expandStart: expandStart as Expansion | undefined,
    expandEnd: expandEnd as Expansion | undefined,
  };
}

function shapeOf(nodes: PatternNode[], written: string): PatternShape | undefined {
  // The code in which a pattern is read may add a semicolon that its writer left out.
  const added = nodes.at(-1)?.text === ";" && !written.trimEnd().endsWith(";");
  const [root] = nodes;
  const open: PatternShape[] = [];
  for (const { kind, named, depth, text, start, end, metavariable } of added ? nodes.slice(0, -1) : nodes) {
    if (!root || (text.trim() === "" && !(named && text !== ""))) continue;
    const level = depth - root.depth;
    open[level] = {
      kind,
      named,
      text: added && level === 0 ? text.slice(0, -1) : text,
      start: start - root.start,
      end: end - root.start,
      variable: metavariable ? { name: text.replace(/^\$+/, ""), isList: text.startsWith("$$$") } : undefined,
      children: [],
    };
    open[level - 1]?.children.push(open[level]);
  }
  return open[0];
}
