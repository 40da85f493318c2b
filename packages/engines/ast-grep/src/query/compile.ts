import { DowseError } from "@dowse/base";
import { type Needles, NO_NEEDLES, type Problem, type StructureQuery } from "@dowse/engine";
import type { Language } from "@dowse/languages";
import { compileRegex } from "@dowse/regex";
import type { Backend, Matcher, RuleConfig } from "../backend.ts";
import { callShapes } from "../call-shapes.ts";
import { type Dialect, type Reading, readPattern, readSelected } from "./pattern.ts";
import { patternNeedles, ruleNeedles, wordNeedles } from "./required-text.ts";
import { explainObjection, isMapping, mapPatterns, ownPatterns, readRuleDocument } from "./rule-document.ts";

interface Attempt {
  matcher: Matcher;
  doubt: Problem | undefined;
  flaws: number;
}

export type Compiled = Attempt | { invalid: Problem };

/** A pattern is the rule that holds only that pattern. */
export async function readQuery(query: StructureQuery): Promise<{ config: RuleConfig; language?: Language }> {
  return "rule" in query ? readRuleDocument(query.rule) : { config: { rule: { pattern: query.pattern } } };
}

export async function compile(config: RuleConfig, language: Language, backend: Backend): Promise<Compiled> {
  const attempts: Attempt[] = [];
  let invalid: Problem | undefined;
  for (const sigilIndex of backend.sigilIndices(language)) {
    const dialect = { backend, language, sigil: language.patterns?.sigils?.[sigilIndex] ?? "$" };
    try {
      attempts.push(await compileWith(config, dialect, sigilIndex));
    } catch (error) {
      if (!(error instanceof DowseError && error.code === "bad_pattern")) throw error;
      invalid ??= { message: error.message, hint: error.hint };
    }
  }
  return attempts.sort((a, b) => a.flaws - b.flaws)[0] ?? { invalid: invalid as Problem };
}

/** What a file must hold to have been worth parsing, for a language with no grammar. */
export function guessNeedles(config: RuleConfig): Needles {
  const ofPattern = (pattern: unknown): Needles => {
    const { context, selector, strictness } = spelledOut(pattern);
    return typeof context === "string" && selector === undefined
      ? wordNeedles(context, strictness)
      : NO_NEEDLES;
  };
  return ruleNeedles(config, { ofPattern, ofRegex, alwaysCaptured: [] });
}

async function compileWith(written: RuleConfig, dialect: Dialect, sigilIndex: number): Promise<Attempt> {
  const { backend, language } = dialect;
  const readings = new Map<unknown, Reading & { written: string }>();
  const config = await mapPatterns(written, async (pattern) => {
    const { context, selector, ...rest } = spelledOut(pattern);
    if (typeof context !== "string") {
      throw new DowseError("bad_pattern", "A `pattern` in the rule is not text", "Put it in quotes.");
    }
    const { ownVariables } = language.patterns ?? {};
    const code = ownVariables ? context.replace(ownVariables, "$$ ") : context;
    const reading = await (selector == null
      ? readPattern(code, dialect)
      : readSelected(code, String(selector), dialect));
    const placed = { ...rest, ...reading.pattern };
    readings.set(placed, {
      ...reading,
      written: selector == null ? context : (reading.nodes[0]?.text ?? ""),
    });
    return placed;
  });

  const all = [...readings.values()];
  const topPattern = (config.rule as { pattern?: unknown }).pattern;
  const top = readings.get(topPattern);
  const ofPattern = (pattern: unknown): Needles =>
    patternNeedles(
      readings.get(pattern)?.nodes ?? [],
      spelledOut(pattern).strictness,
      language.patterns?.keywordsIgnoreCase,
    );
  const matcher: Matcher = {
    config,
    sigilIndex,
    calls: top && spelledOut(topPattern).strictness === undefined ? callShapes(top.nodes) : [],
    patternNodes: top?.nodes ?? [],
    ownPatterns: ownPatterns(config).map((pattern) => {
      const { nodes, written } = readings.get(pattern) as Reading & { written: string };
      return { pattern, written, nodes };
    }),
    variables: {
      single: variablesOf(all, /^\${1,2}([A-Z]\w*)$/),
      multiple: variablesOf(all, /^\${3}([A-Z]\w*)$/),
      transformed: isMapping(config.transform) ? Object.keys(config.transform) : [],
    },
    needles: ruleNeedles(config, {
      ofPattern,
      ofRegex,
      alwaysCaptured: variablesOf(top ? [top] : [], /^\$([A-Z]\w*)$/),
    }),
  };
  const objection = await backend.objection(language.id, matcher);
  if (objection !== undefined) throw explainObjection(objection, language.title);
  const flaws = all.reduce((sum, reading) => sum + reading.flaws, 0);
  return { matcher, flaws, doubt: all.find(({ doubt }) => doubt)?.doubt };
}

function spelledOut(pattern: unknown): Record<string, unknown> {
  if (isMapping(pattern)) return pattern;
  // YAML reads `pattern: 42` as a number.
  return { context: typeof pattern === "object" ? pattern : String(pattern) };
}

function variablesOf(readings: Reading[], form: RegExp): string[] {
  const nodes = readings.flatMap((reading) => reading.nodes).filter(({ metavariable }) => metavariable);
  return [...new Set(nodes.flatMap(({ text }) => form.exec(text)?.[1] ?? []))];
}

function ofRegex(regex: string): Needles {
  try {
    return compileRegex(regex, { caseSensitive: true, multiline: true }).needles;
  } catch {
    // Whether it is valid is for ast-grep to say.
    return NO_NEEDLES;
  }
}
