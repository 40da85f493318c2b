// A name that a file neither declares nor imports may be any symbol of the project, unless something rules that out.
import type { ReferenceFact } from "@dowse/engine";
import type { Codebase } from "./project.ts";
import { isListed } from "./steps.ts";
import { type Declaration, enclosing, type Unit } from "./unit.ts";

/** Whether such a name is sure to mean something other than these declarations. */
export function meansOtherGlobal(
  project: Codebase,
  unit: Unit,
  reference: ReferenceFact,
  declarations: readonly Declaration[],
): boolean {
  if (declarations.some((one) => one.unit === unit || one.kind === "macro")) return false;
  return declarations.every((one) => isKeptToModule(project, one)) || meansBuiltIn(project, unit, reference);
}

/** What a module exports does not count, since a framework may import it unasked. */
function isKeptToModule(project: Codebase, { unit, name, parent, exported }: Declaration): boolean {
  if (parent !== undefined || exported) return false;
  if (unit.imports.some((fact) => fact.exported && fact.name === name)) return false;
  const text = project.read(unit.path) ?? "";
  return unit.imports.length > 0 && unit.resolution.moduleMark?.test(text) === true;
}

function meansBuiltIn(project: Codebase, unit: Unit, { name, scope, uncertain }: ReferenceFact): boolean {
  const { builtIns, pastesFile } = unit.resolution;
  if (uncertain || !isListed(builtIns, name)) return false;
  // A wildcard may bring in more than dowse can see, and a macro's body is read where the macro is used.
  if (unit.imports.some((fact) => fact.name === "*" || fact.as === name)) return false;
  if (enclosing(unit.at(scope)).some(({ kind }) => kind === "macro")) return false;
  return !pastesFile || !project.searchedUnits.some(({ path }) => pastesFile.test(project.read(path) ?? ""));
}
