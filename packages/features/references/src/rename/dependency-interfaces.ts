// Where a type implements an interface just by having its methods, only the dependency's own source tells that it does.
import { posix } from "node:path";
import { getOrInsert, uniqueBy } from "@dowse/base";
import { aside } from "@dowse/core";
import { sourceFile } from "@dowse/sources";
import { Codebase } from "../project.ts";
import { Resolver } from "../resolver.ts";
import { haveSameTypes, isInterface } from "../types.ts";
import { type Declaration, parentOf, staysInFolder } from "../unit.ts";
import { symbolsOf } from "../values.ts";
import { hasWord } from "../words.ts";
import type { RenameGroup } from "./group.ts";

interface DependencyFolder {
  project: Codebase;
  folder: string;
}

/** By the module's path. `undefined` if it is not installed. */
const opened = new WeakMap<Codebase, Map<string, Promise<DependencyFolder | undefined>>>();

/** Why a method may be needed by a package that is imported where its type is named. */
export async function doubtFromDependencies(
  group: RenameGroup,
  method: Declaration,
): Promise<string | undefined> {
  const { project, resolver } = group;
  const { structural, rename } = method.unit.resolution;
  if (structural !== "interfaces" || method.kind !== "method" || staysInFolder(method)) return undefined;
  const owners = await project.resolve(() => resolver.types.ownersOf(method));
  const has = (required: Declaration): boolean =>
    symbolsOf(resolver.types.find(owners, required.name)).some((own) => haveSameTypes(own, required));
  let absent: string | undefined;
  for (const { module, importer } of await importsAround(group, method, owners)) {
    const dependency = await open(project, module, importer);
    if (!dependency && !rename?.standardModules?.test(module)) absent ??= module;
    for (const { name, methods } of dependency ? await interfacesWith(dependency, method) : [])
      if (await project.resolve(() => methods.every(has))) return `may implement ${name} of ${module}`;
  }
  return absent && `may implement an interface of ${absent}, which is not installed`;
}

/** The type's name need not be a whole word, since `NewCart` gives a `Cart` too. */
async function importsAround(
  { project, resolver }: RenameGroup,
  { unit }: Declaration,
  [owner]: readonly Declaration[],
): Promise<{ module: string; importer: string }[]> {
  const name = owner?.name;
  const naming = name ? await project.search({ text: name }, (text) => text.includes(name), unit.family) : [];
  const outside = await project.resolveAll([unit, ...naming], (one) => {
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
  return uniqueBy(outside, ({ module }) => module);
}

function open(project: Codebase, module: string, importer: string): Promise<DependencyFolder | undefined> {
  const modules = getOrInsert(opened, project, () => new Map());
  return getOrInsert(modules, module, async () => {
    // A dependency's file that cannot be parsed is no gap in the answer.
    const found = await project.request.resolver.moduleOf(aside(project.request), module, importer);
    if (!found) return undefined;
    const { source, path } = found.request.access.locate(found.path || ".");
    return { project: new Codebase(found.request, source, path), folder: path };
  });
}

/** The public interfaces in a folder that ask for this method, each with all that it asks for. */
async function interfacesWith(
  { project, folder }: DependencyFolder,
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
