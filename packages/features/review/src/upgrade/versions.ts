// Reads one version of a package, or of a repository, as a tree of names with its entry points.
import { posix } from "node:path";
import { groupBy } from "@dowse/base";
import type { Request } from "@dowse/core";
import { languageOfPath } from "@dowse/languages";
import { Source, sourceFile, Tier, walk } from "@dowse/sources";
import { factsOf, isInDocument } from "@dowse/symbols";
import { PackageFiles, type Target } from "@dowse/targets";
import { CodeTree } from "./code-tree.ts";
import { type CodeFile, type Module, rulesFor } from "./items.ts";

export interface PackageName {
  name: string;
  /** Ids of the languages whose code can import it. */
  languages: readonly string[];
}

/** `published` is absent for a repository. */
export async function readVersion(
  request: Request,
  target: Target,
  published: PackageName | undefined,
): Promise<CodeTree> {
  const { folder: root, isPackage, excluded = [] } = target;
  const listing = await walk({
    root,
    folder: "",
    includeHidden: false,
    noIgnore: isPackage,
    signal: request.signal,
  });
  const shipped = listing.paths
    .filter((path) => isShipped(path, isPackage) && !excluded.includes(path.split("/")[0] ?? ""))
    .sort();
  const views = new Set(shipped.flatMap((path) => rulesFor(path).api?.describing ?? []));
  const described = [...views].reduce<readonly string[]>((kept, describing) => describing(kept), shipped);
  const isCode = (path: string): boolean =>
    !isInDocument(path) && (published?.languages.includes(languageOfPath(path)?.id ?? "") ?? true);
  const treeOf = async (paths: readonly string[]): Promise<CodeTree> => {
    const facts = await factsOf(
      request,
      new Source(root),
      paths.filter(isCode).map((path) => ({ path })),
    );
    const tree = new CodeTree(new PackageFiles(root, paths), facts);
    for (const files of groupBy(tree.files.values(), ({ rules }) => rules.api).values())
      addEntryPoints(tree, files, published);
    return tree;
  };
  const tree = await treeOf(described);
  // A few stray declarations describe no entry point.
  return tree.entryPoints.size === 0 && described.length < shipped.length ? treeOf(shipped) : tree;
}

/** The module of a package that an import names, if any. It may be one that the package does not advertise. */
export function findModule(tree: CodeTree, specifier: string): Module | undefined {
  const known = tree.entryPoints.get(specifier);
  if (known) return known;
  const [, root] =
    [...tree.entryPoints].find(
      ([name]) => specifier.startsWith(name) && /^[./]/.test(specifier.slice(name.length)),
    ) ?? [];
  const found = root && tree.finderFor(root.location.files[0] ?? "")?.find(specifier, "index", []);
  return typeof found === "object" ? tree.moduleAt(found, specifier) : undefined;
}

/** A package may offer helpers for tests, as `django.test` does, or ship generated code. A repository has much that no release holds. */
function isShipped(path: string, isPackage: boolean): boolean {
  const { tier, intent } = sourceFile(isPackage ? path.replace("/test/", "/") : path);
  if (/[.-]min\.[cm]?js$/.test(path)) return false;
  return tier === Tier.source || intent === "build" || (isPackage && intent === "generated");
}

function addEntryPoints(tree: CodeTree, files: CodeFile[], published: PackageName | undefined): void {
  const [{ path, rules }] = files as [CodeFile];
  const finder = tree.finderFor(path);
  const declared = (finder && rules.api?.entryPoints?.(tree.listing, finder)) ?? [];
  const add = (name: string, module: Module): void => {
    if (!tree.entryPoints.has(name)) tree.entryPoints.set(name, Object.assign(module, { name }));
  };
  for (const { name, file } of declared) {
    const found = finder?.find(name, file, []);
    add(name, tree.moduleAt(typeof found === "object" ? found : { files: [file] }, name));
  }
  if (declared.length > 0 || (published && rules.api?.entryPoints)) return;
  for (const file of files.filter((one) => !one.rules.api?.internalFiles?.test(one.path))) {
    const module = tree.moduleOf(file);
    const place = file.rules.resolution?.sees === "folder" ? posix.dirname(file.path) : file.path;
    add(module.location.name ?? posix.join(published?.name ?? "", place), module);
  }
}
