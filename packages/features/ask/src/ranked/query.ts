// The syntax of a ranked search. Pure.
import { DowseError } from "@dowse/base";
import { findLanguage } from "@dowse/languages";
import { INTENTS } from "@dowse/sources";

export type RankedQuery = { all: RankedQuery[] } | { any: RankedQuery[] } | { not: RankedQuery } | Leaf;

export interface Leaf {
  field: "word" | "phrase" | Qualifier;
  value: string;
}

const QUALIFIERS = ["kind", "category", "path", "lang", "name", "intent", "source"] as const;
type Qualifier = (typeof QUALIFIERS)[number];

const CHOICES: Partial<Record<Qualifier, readonly string[]>> = {
  category: ["callable", "type", "data", "module"],
  intent: INTENTS,
  source: ["code", "symbol", "docs"],
};
const MAX_DEPTH = 32;
const SHOWN_AROUND = 40;
const SYNTAX =
  'Words are all required. Use OR, (groups), -excluded, "a phrase", and qualifiers such as kind:function.';

export function parseQuery(query: string): RankedQuery {
  let at = 0;
  const fail = (problem: string, place: number, hint: string = SYNTAX): never => {
    const start = Math.max(0, place - SHOWN_AROUND);
    const line = query.slice(start, place + SHOWN_AROUND).replace(/\s/g, " ");
    const column = [...query.slice(0, place)].length + 1;
    const pointer = `${" ".repeat([...query.slice(start, place)].length)}^`;
    throw new DowseError("bad_pattern", `${problem}, at column ${column}:\n${line}\n${pointer}`, hint);
  };
  const take = (pattern: RegExp): string | undefined => {
    const taken = pattern.exec(query.slice(at))?.[0];
    at += taken?.length ?? 0;
    return taken;
  };
  const isAtEndOfTerms = (): boolean => {
    take(/^\s*/);
    return /^($|\)|OR(?=[\s("]|$))/.test(query.slice(at));
  };

  const alternatives = (depth: number): RankedQuery => {
    const any = [conjunction(depth)];
    while (take(/^OR/)) any.push(conjunction(depth));
    return any.length === 1 ? (any[0] as RankedQuery) : { any };
  };

  const conjunction = (depth: number): RankedQuery => {
    const all = [term(depth)];
    while (!isAtEndOfTerms()) {
      take(/^AND(?=[\s("]|$)/);
      all.push(term(depth));
    }
    return all.length === 1 ? (all[0] as RankedQuery) : { all };
  };

  const term = (depth: number): RankedQuery => {
    if (isAtEndOfTerms()) fail("A word is missing", at);
    const start = at;
    if (depth > MAX_DEPTH) fail("The query is nested too deeply", start);
    if (take(/^-(?=\S)|^NOT(?=\s+\S)/)) return { not: term(depth + 1) };
    if (take(/^\(/)) {
      const inner = alternatives(depth + 1);
      return take(/^\)/) ? inner : fail("This parenthesis is never closed", start);
    }
    // Two colons belong to a name, as in `Cart::add`.
    const field = take(/^[a-z]+:(?![:/])|^path:/)?.slice(0, -1);
    const valueStart = at;
    const quoted =
      query[at] === '"' ? (take(/^"[^"]*"/) ?? fail("This quote is never closed", at)) : undefined;
    const value = quoted?.slice(1, -1).trim() ?? take(/^([^\s()"]|(?<=\w)\(\))*/) ?? "";
    if (field !== undefined) return qualified(field, value, start, valueStart);
    if (quoted === undefined && !/[\p{L}\p{N}]/u.test(value))
      fail("A word needs a letter or digit; quote anything else", start);
    return value === "" ? fail("This phrase is empty", start) : { field: quoted ? "phrase" : "word", value };
  };

  const qualified = (written: string, value: string, start: number, valueStart: number): Leaf => {
    const field =
      QUALIFIERS.find((known) => known === written) ??
      fail(
        `Unknown qualifier "${written}"`,
        start,
        `Use one of ${QUALIFIERS.join(", ")}, or quote the text.`,
      );
    if (value === "") fail(`${field}: needs a value`, valueStart);
    if (field === "lang" && !findLanguage(value))
      fail(`Unknown language "${value}"`, valueStart, "Use a name such as typescript, python, go or rust.");
    const choices = CHOICES[field];
    if (choices && !choices.includes(value))
      fail(`Unknown ${field} "${value}"`, valueStart, `Use one of ${choices.join(", ")}.`);
    return { field, value };
  };

  const expression = alternatives(0);
  return at < query.length ? fail("This parenthesis was never opened", at) : expression;
}

/** `undefined` where it depends on a leaf that `test` cannot decide. */
export function evaluate(
  expression: RankedQuery,
  test: (leaf: Leaf) => boolean | undefined,
): boolean | undefined {
  if ("field" in expression) return test(expression);
  if ("not" in expression) {
    const inner = evaluate(expression.not, test);
    return inner === undefined ? undefined : !inner;
  }
  const decisive = "any" in expression;
  const results = ("any" in expression ? expression.any : expression.all).map((part) => evaluate(part, test));
  if (results.includes(decisive)) return decisive;
  return results.includes(undefined) ? undefined : !decisive;
}

export function leavesOf(expression: RankedQuery, isWanted = true): { leaf: Leaf; isWanted: boolean }[] {
  if ("field" in expression) return [{ leaf: expression, isWanted }];
  if ("not" in expression) return leavesOf(expression.not, !isWanted);
  return ("any" in expression ? expression.any : expression.all).flatMap((part) => leavesOf(part, isWanted));
}
