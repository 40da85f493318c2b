// Joins the resolver, which stops at the edge of a project, to the targets, which know what lies beyond it.
import { DowseError } from "@dowse/base";
import type { Meaning, NameAt, NameResolver, Request } from "@dowse/core";
import type { ImportOrigin } from "@dowse/references";

const MAX_MODULES = 20;

const references = () => import("@dowse/references");

export const NAME_RESOLVER: NameResolver = {
  async meaningOf(request, at) {
    const found = await (await references()).findDefinition(request, at);
    return Array.isArray(found) ? inDependency(request, at, found) : { request, ...found };
  },
  moduleOf: installedModule,
  importOf: async (request, name, filters) => (await references()).findImport(request, name, filters),
  unusedAmong: async (request, path, symbols) => (await references()).findUnused(request, path, symbols),
};

async function installedModule(
  request: Request,
  specifier: string,
  importer: string,
): Promise<(Meaning & { modulesBelow: readonly string[] }) | undefined> {
  const { access, store, signal } = request;
  access.needsCaller();
  const { locateImport } = await import("@dowse/targets");
  const module = await locateImport(specifier, importer, { host: store.host, roots: access, signal });
  if (!module) return undefined;
  const { target, path, modulesBelow } = module;
  return {
    request: { ...request, access: access.within({ ...target, isPackage: true }) },
    path,
    modulesBelow,
  };
}

async function inDependency(
  request: Request,
  at: NameAt,
  origins: readonly ImportOrigin[],
): Promise<Meaning> {
  let hint =
    "No installed copy of it was found. Install it, or name its package as a target, such as npm:NAME or pypi:NAME.";
  // A dependency may in turn have the name from another.
  const pending = [...origins];
  for (const [tried, { specifier, importer, steps }] of pending.entries()) {
    if (tried === MAX_MODULES) break;
    const module = await installedModule(request, specifier, importer);
    if (!module) continue;
    const { request: inside, path, modulesBelow } = module;
    const found = await (await references()).findExport(inside, path, [
      ...modulesBelow.map((name) => `.${name}`),
      ...steps,
    ]);
    if (!Array.isArray(found)) return { request: inside, ...found };
    pending.push(...found);
    hint = `That is ${path} in the target ${inside.access.target?.name}, where the trail ends. Try find_symbols (dowse symbols) with that target.`;
  }
  const modules = [...new Set(origins.map(({ module }) => module))].join(" or ");
  throw new DowseError("not_found", `${at.name} at ${at.path}:${at.line} comes from ${modules}`, hint);
}
