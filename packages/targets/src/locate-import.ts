import { existsSync } from "node:fs";
import { join } from "node:path";
import { languageOfPath } from "@dowse/languages";
import { TargetCache } from "./cache.ts";
import type { Provider } from "./ecosystems/ecosystem.ts";
import { ECOSYSTEMS, SCHEMES } from "./ecosystems/list.ts";
import { openStandardLibrary, unlessNotInstalled } from "./installed.ts";
import { openPackageInUse } from "./package.ts";
import { Project } from "./project.ts";
import type { Target, TargetContext } from "./target.ts";

export interface ImportedModule {
  /** Its name, passed as a target, gives the same folder. */
  target: Target;
  /** The module's file in the target, or its folder where a module is one, as in Go and Java. */
  path: string;
  /** The names that lead on from there to the module, where it has no file of its own. */
  modulesBelow: string[];
}

/**
 * Where an import leads outside the project: to the standard library, or to the version of a dependency that the
 * importing file gets. `file` is absolute. Only what is on this machine is found, and the network is never used.
 */
export async function locateImport(
  specifier: string,
  file: string,
  { host, roots, signal }: Pick<TargetContext, "host" | "roots" | "signal">,
): Promise<ImportedModule | undefined> {
  const language = languageOfPath(file)?.id ?? "";
  const scheme = SCHEMES.find((one) => ECOSYSTEMS[one].languages.includes(language));
  if (!scheme) return undefined;
  const ecosystem = ECOSYSTEMS[scheme];
  const project = new Project(roots, host, signal, file);
  const context = { host, roots, signal, cache: new TargetCache(host), offline: true, report: () => {} };

  const standard = ecosystem.standardLibrary.providerOf(specifier);
  if (standard) {
    const opening = openStandardLibrary({ scheme, module: standard.name }, project, context);
    const found = await moduleIn(await opening.catch(unlessNotInstalled), standard);
    if (found) return found;
  }
  for (const provider of await ecosystem.providers(specifier, project.base, project)) {
    const target = await openPackageInUse({ kind: "package", scheme, name: provider.name }, project, context);
    const found = await moduleIn(target, provider);
    if (found) return found;
  }
  return undefined;
}

async function moduleIn(target: Target | undefined, provider: Provider): Promise<ImportedModule | undefined> {
  if (!target) return undefined;
  const { folder } = target;
  const paths = await provider.paths(folder);
  const path = paths.find((one) => !one.split(/[\\/]/).includes("..") && existsSync(join(folder, one)));
  return path === undefined ? undefined : { target, path, modulesBelow: provider.modulesBelow?.(path) ?? [] };
}
