// Where a name stands for several symbols, how it is used can tell which is meant.
import { NAMESPACE_KINDS, type ReferenceFact } from "@dowse/engine";
import { overloadsTaking } from "./parameters.ts";
import type { Project } from "./project.ts";
import type { Types } from "./types.ts";
import { type Declaration, parentOf, type Unit } from "./unit.ts";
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
  return without(
    (symbol) => isField(symbol) || (kind === "call" && NAMESPACE_KINDS.has(symbol.kind)),
    UNKNOWN,
  );
}

/** If none of a type's own overloads takes that many arguments, an inherited one may. */
export function narrowByArguments(
  project: Project,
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
