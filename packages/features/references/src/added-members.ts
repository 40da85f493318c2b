// Members that a value has although its type does not declare them.
import type { Codebase } from "./project.ts";
import type { Types } from "./types.ts";
import type { Declaration, Unit } from "./unit.ts";
import { symbolValue, typesOf, type Value } from "./values.ts";

/** An extension, or a top-level symbol as another language sees it. `holder` is asked for only if there may be one. */
export function addedMember(
  project: Codebase,
  types: Types,
  holder: () => Value,
  name: string,
): Value | undefined {
  const units = project
    .declaring(name)
    .filter(({ resolution }) => resolution.extendedType ?? resolution.fileClass);
  if (units.length === 0) return undefined;
  const value = holder();
  const extensions = units.flatMap((unit) => unit.named(name)).filter(extendedType);
  return inFileClass(project, units, value, name) ?? extensionOf(types, extensions, value);
}

function extendedType(symbol: Declaration): string | undefined {
  return symbol.unit.resolution.extendedType?.(symbol);
}

function inFileClass(
  project: Codebase,
  units: readonly Unit[],
  holder: Value,
  name: string,
): Value | undefined {
  const written = holder.is === "unbound" ? holder.name : holder.is === "module" && holder.location.name;
  if (!written) return undefined;
  const className = written.split(".").at(-1);
  const files = units.filter(
    ({ path, resolution }) => resolution.fileClass?.(path, project.read(path) ?? "") === className,
  );
  return symbolValue(files.flatMap((unit) => unit.declaredIn(undefined, name)));
}

function extensionOf(types: Types, extensions: readonly Declaration[], holder: Value): Value | undefined {
  if (extensions.length === 0) return undefined;
  const ancestry = types.ancestry(typesOf(holder));
  const names = ["*", ...ancestry.outside, ...Array.from(ancestry.types, (type) => type.name)];
  if (holder.is === "external" && holder.type) names.push(holder.type);
  const fitting = extensions.filter((one) => names.includes(extendedType(one) ?? ""));
  if (holder.is === "instance" && (fitting.length > 0 || ancestry.outside.size === 0))
    return symbolValue(fitting);
  // A library's type may have a member of its own by this name, which would come first.
  return { is: "symbol", symbols: fitting.length > 0 ? fitting : extensions, unsure: true };
}
