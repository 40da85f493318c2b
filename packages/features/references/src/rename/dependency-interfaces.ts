// Where a type implements an interface just by having its methods, only the dependency's own source tells that it does.
import { posix } from "node:path";
import { uniqueBy } from "@dowse/base";
import { aside } from "@dowse/core";
import { sourceFile } from "@dowse/sources";
import { Project } from "../project.ts";
import { Resolver } from "../resolver.ts";
import { haveSameTypes, isInterface } from "../types.ts";
import { type Declaration, familyOf, parentOf, staysInFolder } from "../unit.ts";
import { symbolsOf } from "../values.ts";
import { hasWord } from "../whole-words.ts";
import type { RenameGroup } from "./group.ts";

/** By the module's path. `undefined` if it is not installed. */
const opened = new WeakMap<Project, Map<string, { project: Project; folder: string } | undefined>>();

/** Why a method may be needed by a package that is imported where its type is named. */
export async function doubtFromDependencies(
  { project, resolver }: Pick<RenameGroup, "project" | "resolver">,
  method: Declaration,
): Promise<string | undefined> {
  const { structural, rename } = method.unit.resolution;
  if (structural !== "interfaces" || method.kind !== "method" || staysInFolder(method)) return undefined;
  const owners = await project.resolve(() => resolver.types.ownersOf(method));
  const has = (required: Declaration): boolean =>
    symbolsOf(resolver.types.find(owners, required.name)).some((own) => haveSameTypes(own, required));
  let absent: string | undefined;
  for (const { module, importer } of await importsAround({ project, resolver }, method, owners)) {
    const dependency = await open(project, module, importer);
    if (!dependency && !rename?.standardModules?.test(module)) absent ??= module;
    for (const { name, methods } of dependency ? await interfacesWith(dependency, method) : [])
      if (await project.resolve(() => methods.every(has))) return `may implement ${name} of ${module}`;
  }
  return absent && `may implement an interface of ${absent}, which is not installed`;
}

/** The type's name need not be a whole word, since `NewCart` gives a `Cart` too. */
async function importsAround(
  { project, resolver }: Pick<RenameGroup, "project" | "resolver">,
  { unit }: Declaration,
  [owner]: readonly Declaration[],
): Promise<{ module: string; importer: string }[]> {
  const name = owner?.name;
  const naming = name
    ? await project.search({ text: name }, (text) => text.includes(name), familyOf(unit.language))
    : [];
  const outside = await project.resolveEach([unit, ...naming], (one) => {
    const imports = one.imports.map(({ module }) => ({
      module,
      found: resolver.names.module(one, undefined, module),
    }));
    const seesType =
      posix.dirname(one.path) === posix.dirname(unit.path) ||
      imports.some(({ found }) => found.is === "module" && found.location.files.includes(unit.path));
    return imports
      .filter(({ found }) => seesType && found.is === "external")
      .map(({ module }) => ({ module, importer: project.source.absolute(one.path) }));
  });
  return uniqueBy(outside.flat(), ({ module }) => module);
}

async function open(
  project: Project,
  module: string,
  importer: string,
): Promise<{ project: Project; folder: string } | undefined> {
  const modules = opened.get(project) ?? new Map();
  opened.set(project, modules);
  if (!modules.has(module)) {
    // A dependency's file that cannot be parsed is no gap in the answer.
    const found = await project.request.resolver.moduleOf(aside(project.request), module, importer);
    const place = found?.request.access.locate(found.path || ".");
    modules.set(
      module,
      found && place && { project: new Project(found.request, place.source, place.path), folder: place.path },
    );
  }
  return modules.get(module);
}

/** The public interfaces in a folder that ask for this method, each with all that it asks for. */
async function interfacesWith(
  { project, folder }: { project: Project; folder: string },
  method: Declaration,
): Promise<{ name: string; methods: Declaration[] }[]> {
  const { name, unit } = method;
  const paths = project
    .filesIn(folder)
    .filter((path) => posix.extname(path) === posix.extname(unit.path) && sourceFile(path).intent !== "test")
    .filter((path) => [name, "interface"].every((word) => hasWord(project.read(path) ?? "", word)));
  const contracts = (await project.include(paths))
    .flatMap((one) => one.named(name))
    .filter((one) => haveSameTypes(method, one))
    .flatMap((one) => parentOf(one) ?? [])
    .filter((one) => isInterface(one) && one.exported);
  const { types } = new Resolver(project);
  return project.resolveEach(contracts, (one) => ({ name: one.name, methods: types.methodsOf(one) }));
}
