import { hasCode, sumBy } from "@dowse/base";
import { allOf, anyOf, type Needles, NO_NEEDLES, type Problem, type StructureQuery } from "@dowse/engine";
import type { Language } from "@dowse/languages";
import { compileRegex } from "@dowse/regex";
import type { Backend, PatternNode, RuleConfig, RuleMatcher } from "../backend.ts";
import { callShapes } from "../call-shapes.ts";
import { type Dialect, type PatternReading, readPattern, readSelected } from "./pattern.ts";
import {
  explainObjection,
  isMapping,
  mapPatterns,
  ownPatterns,
  RELATIONS,
  readRuleDocument,
  refusal,
} from "./rule-document.ts";

const MAX_NEEDLES = 32;
/** Utility rules may call each other in cycles, or so that following them all takes for ever. */
const MAX_RULES_FOLLOWED = 200;

interface CompiledQuery {
  matcher: RuleMatcher;
  doubt: Problem | undefined;
  flaws: number;
}

export type Compiled = CompiledQuery | { invalid: Problem };

/** A pattern is the rule that holds only that pattern. */
export async function readQuery(query: StructureQuery): Promise<{ config: RuleConfig; language?: Language }> {
  return "rule" in query ? readRuleDocument(query.rule) : { config: { rule: { pattern: query.pattern } } };
}

export async function compile(config: RuleConfig, language: Language, backend: Backend): Promise<Compiled> {
  const attempts: CompiledQuery[] = [];
  let invalid: Problem | undefined;
  for (const sigilIndex of backend.sigilIndices(language)) {
    const dialect = { backend, language, sigil: language.patterns?.sigils?.[sigilIndex] ?? "$" };
    try {
      attempts.push(await compileWith(config, dialect, sigilIndex));
    } catch (error) {
      if (!hasCode(error, "bad_pattern")) throw error;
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
  return ruleNeedles(config, ofPattern);
}

async function compileWith(
  written: RuleConfig,
  dialect: Dialect,
  sigilIndex: number,
): Promise<CompiledQuery> {
  const { backend, language } = dialect;
  const readings = new Map<unknown, PatternReading & { written: string }>();
  const config = await mapPatterns(written, async (pattern) => {
    const { context, selector, ...rest } = spelledOut(pattern);
    if (typeof context !== "string")
      throw refusal("A `pattern` in the rule is not text", "Put it in quotes.");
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
  const matcher: RuleMatcher = {
    config,
    sigilIndex,
    calls: top && spelledOut(topPattern).strictness === undefined ? callShapes(top.nodes) : [],
    patternNodes: top?.nodes ?? [],
    ownPatterns: ownPatterns(config).map((pattern) => {
      const { nodes, written } = readings.get(pattern) as PatternReading & { written: string };
      return { pattern, written, nodes };
    }),
    variables: {
      single: variablesOf(all, /^\${1,2}([A-Z]\w*)$/),
      multiple: variablesOf(all, /^\${3}([A-Z]\w*)$/),
      transformed: isMapping(config.transform) ? Object.keys(config.transform) : [],
    },
    unboundLists: all.flatMap(({ unboundLists = [] }) => unboundLists),
    needles: ruleNeedles(config, ofPattern, variablesOf(top ? [top] : [], /^\$([A-Z]\w*)$/)),
  };
  const objection = await backend.objection(language.id, matcher);
  if (objection !== undefined) throw explainObjection(objection, language.title);
  const flaws = sumBy(all, (reading) => reading.flaws);
  return { matcher, flaws, doubt: all.find(({ doubt }) => doubt)?.doubt };
}

function spelledOut(pattern: unknown): Record<string, unknown> {
  if (isMapping(pattern)) return pattern;
  // YAML reads `pattern: 42` as a number.
  return { context: typeof pattern === "object" ? pattern : String(pattern) };
}

function variablesOf(readings: PatternReading[], form: RegExp): string[] {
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

// Everything here must stay weaker than ast-grep's own matching: a file without the needles is never parsed.

function patternNeedles(nodes: PatternNode[], strictness: unknown, keywordsIgnoreCase = false): Needles {
  if (strictness === "signature") return NO_NEEDLES;
  const keepsKeywords = [undefined, "smart", "cst"].includes(strictness as string);
  const needles = nodes.flatMap((node, index): Needles[] => {
    if (!node.leaf || node.metavariable || (index > 0 && node.kind.includes("comment"))) return [];
    // The parser saw the sigil in place of `$`.
    if (node.named) return node.text.split(/[\r\n$]+/).flatMap((text) => (text.trim() ? [{ text }] : []));
    // A keyword is compared by kind, and not at all after `$$$`. One that opens its node cannot be after that.
    const opensNode = (nodes[index - 1]?.depth ?? -1) < node.depth;
    if (!keepsKeywords || !opensNode || !/^[a-z]+$/.test(node.text) || node.text !== node.kind) return [];
    return [{ text: node.text, ...(keywordsIgnoreCase && { ignoreCase: true }) }];
  });
  return allOf(needles.slice(0, MAX_NEEDLES));
}

/** With no grammar to ask, all that is known is that a pattern's words are in the file. */
function wordNeedles(pattern: string, strictness: unknown): Needles {
  if (strictness !== undefined && strictness !== "smart" && strictness !== "cst") return NO_NEEDLES;
  const words = pattern.replace(/\$\$\$\w*\s+\w+/g, "").match(/(?<![$\w])[A-Za-z_]\w+/g) ?? [];
  return allOf(words.slice(0, MAX_NEEDLES).map((text) => ({ text, ignoreCase: true })));
}

/** A constraint binds only if its variable is `alwaysCaptured`. */
function ruleNeedles(
  { rule, utils, constraints }: RuleConfig,
  ofPattern: (pattern: unknown) => Needles,
  alwaysCaptured: readonly string[] = [],
): Needles {
  let budget = MAX_RULES_FOLLOWED;
  const of = (part: unknown): Needles => {
    if (!isMapping(part) || budget-- <= 0) return NO_NEEDLES;
    const { pattern, regex, all, any, matches } = part;
    return allOf([
      pattern === undefined ? NO_NEEDLES : ofPattern(pattern),
      typeof regex === "string" ? ofRegex(regex) : NO_NEEDLES,
      Array.isArray(all) ? allOf(all.map(of)) : NO_NEEDLES,
      Array.isArray(any) && any.length > 0 ? anyOf(any.map(of)) : NO_NEEDLES,
      typeof matches === "string" && isMapping(utils) ? of(utils[matches]) : NO_NEEDLES,
      ...RELATIONS.map((relation) => of(part[relation])),
    ]);
  };
  const binding = isMapping(constraints) ? alwaysCaptured.map((name) => constraints[name]) : [];
  return allOf([rule, ...binding].map(of));
}
