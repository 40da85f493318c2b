// Where a name stands for several symbols, how it is used can tell which is meant.
import { CALLABLE_KINDS, type ReferenceFact } from "@dowse/engine";
import { headAfterName, parametersIn } from "@dowse/languages/facts";
import type { Codebase } from "./project.ts";
import type { Types } from "./types.ts";
import { type Declaration, isNamespace, isType, parentOf, type Unit } from "./unit.ts";
import { EXTERNAL, UNKNOWN, type Value } from "./values.ts";

/** A type, a field and a method of one name are each used in their own way. */
export function narrowByUse(unit: Unit, { kind, site }: ReferenceFact, value: Value): Value {
  if (value.is !== "symbol") return value;
  const without = (unfit: (symbol: Declaration) => boolean, otherwise: Value): Value => {
    const symbols = value.symbols.filter((symbol) => !unfit(symbol));
    return symbols.length > 0 ? { ...value, symbols } : otherwise;
  };
  if (kind === "type")
    return without((symbol) => symbol.kind === "function" || symbol.kind === "field", EXTERNAL);
  if (!unit.resolution.fieldsAreNotCalled || kind === "import") return value;
  if (kind !== "call" && site !== "qualified") return without((symbol) => symbol.kind === "method", UNKNOWN);
  // A record's fields are also its accessors.
  const isField = (symbol: Declaration): boolean =>
    symbol.kind === "field" && parentOf(symbol)?.kind !== "record";
  return without((symbol) => isField(symbol) || (kind === "call" && isNamespace(symbol)), UNKNOWN);
}

/** If none of a type's own overloads takes that many arguments, an inherited one may. */
export function narrowByArguments(
  project: Codebase,
  types: Types,
  { argumentCount }: ReferenceFact,
  value: Value,
): Value {
  if (value.is !== "symbol" || argumentCount === undefined) return value;
  const fitting = overloadsTaking(project, value.symbols, argumentCount);
  if (fitting.length > 0) return { ...value, symbols: fitting };
  const first = value.symbols[0] as Declaration;
  const inherited = [...types.ancestry(types.ownersOf(first)).types]
    .map((type) => overloadsTaking(project, types.ownMembers(type, first.name), argumentCount))
    .find((some) => some.length > 0);
  return inherited ? { ...value, symbols: inherited } : value;
}

/**
 * As written in its file, since a signature may be cut short.
 * A type has parameters if they follow its name, as a primary constructor's do.
 */
export function parametersOf(project: Codebase, symbol: Declaration): string[] {
  const head = headAfterName(project.read(symbol.unit.path) ?? "", symbol);
  return isType(symbol) && !/^[^:{]*\(/.test(head) ? [] : parametersIn(head);
}

function isFunction({ kind, prototype, signature }: Declaration): boolean {
  return CALLABLE_KINDS.has(kind) || (prototype && signature.includes("("));
}

/** Of overloads, those that can take this many arguments. A prototype's defaults hold for its definition too. */
function overloadsTaking(
  project: Codebase,
  symbols: readonly Declaration[],
  count: number,
): readonly Declaration[] {
  const takes = (symbol: Declaration): boolean => {
    const { arityOf } = symbol.unit.resolution;
    if (!arityOf || !isFunction(symbol)) return true;
    const arities = parametersOf(project, symbol)
      .map(arityOf)
      .filter((arity) => arity !== "none");
    const required = arities.filter((arity) => arity === undefined).length;
    return count >= required && (count <= arities.length || arities.includes("any"));
  };
  const fitting = symbols.filter(takes);
  return symbols.filter((one) => fitting.some((other) => isSameOverload(project, one, other)));
}

/** Whether they are one declaration, or a prototype and its definition. */
export function isSameOverload(project: Codebase, a: Declaration, b: Declaration): boolean {
  if (a === b || a.prototype === b.prototype) return a === b;
  const [ours = [], theirs = []] = [a, b].map((one) =>
    parametersOf(project, one).map(
      (parameter) =>
        parameter
          .replace(/=.*/s, "")
          // `char const*` is `const char*`.
          .replace(/^([^*&]+?)\s+const\b(?=\s*[*&])/, "const $1")
          .match(/\w+(?!\w|::)|[*&]/g) ?? [],
    ),
  );
  // Either may leave out the parameter's name, or give another.
  const areAlike = (one: string[], other: string[] = []): boolean =>
    [one, one.slice(0, -1)].some(
      (type) => type.length > 0 && [other, other.slice(0, -1)].map(String).includes(String(type)),
    );
  return ours.length === theirs.length && ours.every((one, index) => areAlike(one, theirs[index]));
}
