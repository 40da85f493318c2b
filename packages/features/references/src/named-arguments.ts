// An argument that is given by name may be a parameter's, a field's, or both.
import { parametersOf } from "./narrowing.ts";
import type { Codebase } from "./project.ts";
import type { Resolver } from "./resolver.ts";
import { isOnlyAssigned } from "./types.ts";
import type { Declaration } from "./unit.ts";

interface WrittenParameter {
  callee: Declaration;
  text: string;
}

export function parameterNamed(
  project: Codebase,
  name: string,
  callees: readonly Declaration[],
): WrittenParameter | undefined {
  for (const callee of callees) {
    const { parameterName } = callee.unit.resolution;
    const text = parameterName && parametersOf(project, callee).find((one) => parameterName(one) === name);
    if (text) return { callee, text };
  }
  return undefined;
}

/** Whether the parameter is itself the field, as one of a record or a primary constructor is. */
export function declaresField({ callee, text }: WrittenParameter, field: Declaration): boolean {
  const { unit, nameLine, signature } = field;
  const isInside = unit === callee.unit && callee.nameLine <= nameLine && nameLine <= callee.endLine;
  return isInside && !isOnlyAssigned(field) && text.replace(/\s+/g, " ").includes(signature);
}

/** In a plain class, only the constructor's own code sets a field, so a named argument is a parameter's. */
export function mayBeSetByArgument({ project, types }: Resolver, field: readonly Declaration[]): boolean {
  const { unit, kind, signature } = field[0] as Declaration;
  const { setsFieldsFromArguments } = unit.resolution;
  // What a call declares may be a framework's column or option, in a class that is mixed into one of the framework's.
  if (!setsFieldsFromArguments || (kind === "variable" && signature.includes("("))) return true;
  return field
    .flatMap((one) => [...types.ancestryOfMember(one).types])
    .some((type) => setsFieldsFromArguments(project.textOf(type), types.unseenSupertypes(type)));
}
