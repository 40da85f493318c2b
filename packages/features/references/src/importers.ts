// Who imports a file, and which of its names they take.
import { posix } from "node:path";
import { groupBy, isWithin } from "@dowse/base";
import { type ImportFact, NO_NEEDLES, readReferences } from "@dowse/engine";
import { modulePathOf } from "@dowse/languages";
import type { Codebase } from "./project.ts";
import type { UseHit } from "./relations.ts";
import { Resolver } from "./resolver.ts";
import type { Unit } from "./unit.ts";
import { symbolsOf, type Value } from "./values.ts";
import { anyText } from "./words.ts";

/** One hit for each module that a file imports. */
export async function findImporters(project: Codebase, file: Unit): Promise<UseHit[]> {
  const { modules } = file.resolution;
  if (file.sees !== "nothing")
    project.request.report.add(
      "hint",
      "In this language a file can be used with no import. Ask about a symbol for every use.",
    );
  const units = await candidates(project, file);
  const resolver = new Resolver(project);
  const imports = units.flatMap((unit) =>
    unit === file ? [] : unit.imports.map((fact) => ({ unit, fact })),
  );
  const found = await project.resolveAll(imports, ({ unit, fact }) => {
    if (!modules) return spellsPath(fact, file) ? [{ unit, fact, names: [] }] : [];
    const names = namesTaken(resolver, unit, fact, file);
    return names ? [{ unit, fact, names }] : [];
  });
  const statements = groupBy(found, ({ unit, fact }) => `${unit.path}\0${fact.module}\0${fact.scope}`);
  return Array.from(statements.values(), (parts): UseHit => {
    const { unit, fact } = parts[0] as (typeof found)[number];
    const isBeside =
      withoutExtension(posix.join(posix.dirname(unit.path), fact.module)) === withoutExtension(file.path);
    return {
      unit,
      name: fact.module,
      line: fact.line,
      column: 1,
      scope: fact.scope,
      kind: fact.exported === "only" ? "export" : "import",
      site: "plain",
      depth: 1,
      names: [...new Set(parts.flatMap(({ names }) => names))],
      doubt: modules || isBeside ? undefined : "text match",
    };
  });
}

/** The files that spell some name of this one, and those that can reach it by a relative path with no name. */
async function candidates(project: Codebase, file: Unit): Promise<Unit[]> {
  const module = modulePathOf(file.path);
  const spelled = await project.resolve(() => project.finderFor(file)?.spellings?.(file.path));
  const isPackage = file.sees === "folder" || file.sees === "namespace";
  const packageNames = isPackage
    ? [file.facts.namespace ?? "", posix.basename(posix.dirname(file.path))]
    : [];
  const words = (spelled ?? [posix.basename(module), ...packageNames]).filter((word) => word !== "");
  const family = file.family;
  const named = await project.search(
    anyText(words),
    (text) => words.some((word) => text.includes(word)),
    family,
  );
  if (spelled || module === withoutExtension(file.path)) return named;
  const inFolder = await project.search(NO_NEEDLES, (_, path) => isWithin(path, module), family);
  return [...new Set([...named, ...inFolder])];
}

/** `undefined` if the import does not lead to the file. */
function namesTaken(resolver: Resolver, unit: Unit, fact: ImportFact, file: Unit): string[] | undefined {
  const filesOf = (value: Value): readonly string[] => (value.is === "module" ? value.location.files : []);
  const isOwn = (value: Value): boolean => symbolsOf(value).some((one) => one.unit === file);
  const namesUsed = (): string[] =>
    [...new Set(file.symbols.filter(({ parent }) => parent === undefined).map(({ name }) => name))].filter(
      (name) =>
        readReferences(unit.facts.references, name).some((use) => isOwn(resolver.resolve(unit, use).value)),
    );
  const files = filesOf(resolver.names.module(unit, unit.at(fact.scope), fact.module));
  const { name } = fact;
  if (name === undefined || name === "*") {
    if (!files.includes(file.path)) return undefined;
    const names = namesUsed();
    // A package of several files is imported for this one only if something of this one is used.
    return names.length > 0 || files.length === 1 ? names : undefined;
  }
  if (files.length === 1 && files[0] === file.path) return [name];
  if (name !== posix.basename(modulePathOf(file.path)) && file.named(name).length === 0) return undefined;
  const value = resolver.names.imported(unit, fact);
  if (filesOf(value).includes(file.path)) return namesUsed();
  // Where a path goes on into a type, as in a static import, the module is no list of files.
  return isOwn(value) && (files.length === 0 || files.includes(file.path)) ? [name] : undefined;
}

/** With no rules for modules, as for `#include`, an import is matched by the end of its path. */
function spellsPath({ module }: ImportFact, { path }: Unit): boolean {
  const tail = `/${module.replace(/^[<"]|[>"]$/g, "").replace(/^(\.\.?\/)+/, "")}`;
  return [path, withoutExtension(path)].some((one) => `/${one}`.endsWith(tail));
}

function withoutExtension(path: string): string {
  return path.slice(0, path.length - posix.extname(path).length);
}
