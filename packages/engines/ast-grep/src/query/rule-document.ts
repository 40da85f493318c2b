import { DowseError, messageOf } from "@dowse/base";
import { findLanguage, type Language } from "@dowse/languages";
import type { RuleConfig } from "../backend.ts";

export const RELATIONS = ["inside", "has", "precedes", "follows"] as const;

const EXAMPLE =
  "A rule looks like:\nid: example\nlanguage: python\nrule:\n  pattern: print($A)\n  inside: {kind: function_definition, stopBy: end}";
const MAX_VALUES = 20_000;
const MAX_DEPTH = 64;
/** The keys of an ast-grep document that have no bearing on which nodes match. */
const OTHER_KEYS = ["id", "message", "note", "severity", "url", "metadata", "labels", "fix", "rewriters"];

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Without a `language` of its own, a rule is tried in every language, as a pattern is. */
export async function readRuleDocument(
  source: string,
): Promise<{ config: RuleConfig; language?: Language; fix: unknown; id: string }> {
  const document = await parseYaml(source);
  if (!isMapping(document) || !isMapping(document.rule)) {
    throw refusal(
      "The rule has no `rule:` mapping at its top level",
      `For a bare pattern use type \`ast\`. ${EXAMPLE}`,
    );
  }
  const { rule, constraints, utils, transform, language: name, ...rest } = document;
  const stray = Object.keys(rest).find((key) => !OTHER_KEYS.includes(key));
  if (stray === "files" || stray === "ignores") {
    throw refusal(
      `A rule's \`${stray}\` is not applied`,
      "Remove it, and pass filePattern or excludePattern.",
    );
  }
  if (stray)
    throw refusal(
      `The rule has an unknown top-level key \`${stray}\``,
      `Indent it under \`rule:\`. ${EXAMPLE}`,
    );
  const parts = Object.entries({ constraints, utils, transform }).filter(([, value]) => value != null);
  const config = { rule, ...Object.fromEntries(parts) };
  const about = { fix: rest.fix, id: String(rest.id ?? "") };
  if (name == null) return { config, ...about };
  const language = typeof name === "string" ? findLanguage(name) : undefined;
  if (language) return { config, language, ...about };
  throw refusal(
    `The rule's language ${JSON.stringify(name)} is unknown`,
    "Use a name such as typescript or python.",
  );
}

/** A copy with each `pattern` replaced. */
export async function mapPatterns(
  config: RuleConfig,
  map: (pattern: unknown) => Promise<unknown>,
): Promise<RuleConfig> {
  const mapValues = async (
    value: unknown,
    each: (key: string, value: unknown) => unknown,
  ): Promise<unknown> => {
    if (!isMapping(value)) return value;
    const entries = [];
    for (const [key, inner] of Object.entries(value)) entries.push([key, await each(key, inner)]);
    return Object.fromEntries(entries);
  };
  const inRule = (rule: unknown): Promise<unknown> =>
    Array.isArray(rule)
      ? Promise.all(rule.map(inRule))
      : mapValues(rule, (key, value) => (key === "pattern" ? map(value) : inRule(value)));
  const mapped = mapValues(config, (key, value) => {
    if (key === "transform") return value;
    return key === "rule" ? inRule(value) : mapValues(value, (_name, rule) => inRule(rule));
  });
  return mapped as Promise<RuleConfig>;
}

/** The patterns that can apply to a match itself: the rule's own, and those in its `all`, `any` and `matches`. */
export function ownPatterns({ rule, utils }: RuleConfig): unknown[] {
  const rules = new Set([rule]);
  for (const part of rules) {
    if (!isMapping(part)) continue;
    const util = isMapping(utils) && typeof part.matches === "string" ? utils[part.matches] : undefined;
    for (const inner of [part.all, part.any, util].flat()) rules.add(inner);
  }
  return [...rules].flatMap((part) => (isMapping(part) && part.pattern ? [part.pattern] : []));
}

/** Turns ast-grep's chain of causes into one sentence and a next step. */
export function explainObjection(objection: string, title: string): DowseError {
  const cause = (objection.split(/\|->|╰▻/).at(-1) as string).replace(/\s+/g, " ").trim().replace(/\.$/, "");
  const hints: [RegExp, string][] = [
    [
      /kind|selector|field.*invalid/i,
      "dump_tree (`dowse tree`) on a sample shows this language's kinds and fields.",
    ],
    [/Standalone/, "Put it inside some code, as in `foo($$$)`."],
    [/neighbor/, "Write `stopBy: end` to look at every level, and not only the nearest."],
    [/regex/, "`regex` takes Rust's syntax, which has no look-around or back-references."],
    [/is not defined/, "Define it under a top-level `utils:`."],
    [
      /Undefined meta var/,
      "Constraints and transforms name a variable that a pattern captures; a constraint's key has no `$`.",
    ],
  ];
  const misspelt = cause.startsWith("unknown field");
  const hint = (misspelt ? undefined : hints.find(([test]) => test.test(cause))?.[1]) ?? EXAMPLE;
  return refusal(`The query is not valid for ${title}: ${cause}`, hint);
}

async function parseYaml(source: string): Promise<unknown> {
  const { parse } = await import("yaml");
  let document: unknown;
  try {
    document = parse(source, { logLevel: "error", merge: true });
  } catch (error) {
    const problem = (messageOf(error).split("\n")[0] as string).replace(/:$|; please use.*/, "");
    const hint =
      "Send one document. Quote a pattern that holds `: ` or `#`, or starts with a bracket, quote or `@`.";
    // The library throws a ReferenceError for any fault of an alias.
    throw refusal(
      `The rule is not valid YAML: ${problem}`,
      error instanceof ReferenceError ? USE_UTILS : hint,
    );
  }
  // An alias can hold itself, or multiply a small text into a huge value.
  let values = 0;
  const measure = (value: unknown, depth: number): void => {
    if (++values > MAX_VALUES || depth > MAX_DEPTH)
      throw refusal("The rule is too large or too deep", USE_UTILS);
    if (typeof value === "object" && value)
      for (const inner of Object.values(value)) measure(inner, depth + 1);
  };
  measure(document, 0);
  return document;
}

const USE_UTILS = "Name shared parts under `utils:` and use them with `matches:`, in place of YAML aliases.";

export function refusal(message: string, hint: string): DowseError {
  return new DowseError("bad_pattern", message, hint);
}
