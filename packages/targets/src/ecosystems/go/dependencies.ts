import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Project, readText } from "../../project.ts";
import { type Dependency, folderAt, type Installed } from "../ecosystem.ts";

/** One line of go.mod or go.work, such as `require` and what follows it. */
interface Directive {
  verb: string;
  words: string[];
  isIndirect: boolean;
}

interface ModFile {
  folder: string;
  path: string;
  content: Directive[];
}

function parseDirectives(text: string): Directive[] {
  let block: string | undefined;
  return text.split("\n").flatMap((line) => {
    const tokens = line.match(/"[^"]*"|`[^`]*`|\/\/.*|[()]|(?:(?!\/\/)[^\s()])+/g) ?? [];
    const words = tokens
      .filter((token) => !token.startsWith("//"))
      .map((word) => word.replace(/^["`]|["`]$/g, ""));
    if (words.at(-1) === "(" || words[0] === ")") {
      block = words[0] === ")" ? undefined : words[0];
      return [];
    }
    const [verb, ...rest] = block ? [block, ...words] : words;
    return verb && rest.length > 0 ? { verb, words: rest, isIndirect: /\/\/\s*indirect/.test(line) } : [];
  });
}

export async function goDependencies(name: string, folder: string, project: Project): Promise<Dependency[]> {
  const own = await moduleIn(folder, project);
  if (!own) return [];
  const work = await workspaceOf(folder, project);
  const modules = work?.modules ?? [own];
  const required = (file: ModFile): Directive[] =>
    directives(file, "require").filter(({ words }) => words[0] === name);
  const role = required(own).some(({ isIndirect }) => !isIndirect) ? "direct" : "indirect";
  const local = modules.find((module) => holds(module, name));
  if (local) {
    const source = folderAt(local.folder);
    return [
      { name: pathOf(local), role: local.path === own.path ? "self" : role, origin: local.path, source },
    ];
  }

  // A workspace is built with the highest version that any of its modules asks for.
  const { rcompare, valid } = (await import("semver")).default;
  const [highest] = modules
    .flatMap((module) =>
      required(module).map(({ words: [, version = ""] }) => ({ version, origin: module.path })),
    )
    .sort((a, b) => (valid(a.version) && valid(b.version) ? rcompare(a.version, b.version) : 0));
  const files = [...(work ? [work] : []), ...modules];
  const found = files.map((file) => replacementIn(file, name, highest?.version)).find(Boolean) ?? highest;
  if (!found) return belowLocalModule(name, files, folder, project);
  const installed = (): Installed | undefined =>
    vendored(name, found.version, work?.folder ?? folder, project);
  return [{ name, role, isResolved: true, installed, ...found }];
}

/**
 * A path that continues that of a module which the proxy is never asked for would give that module's name away. It is
 * a package of the module, or else whatever lies at that place in its folder.
 */
async function belowLocalModule(
  name: string,
  files: readonly ModFile[],
  folder: string,
  project: Project,
): Promise<Dependency[]> {
  const [outer] = files
    .flatMap((file) => [...directives(file, "module"), ...directives(file, "replace")])
    .map(({ words: [path = ""] }) => path)
    .filter((path) => name.startsWith(`${path}/`))
    .sort((a, b) => b.length - a.length);
  const [module] = outer ? await goDependencies(outer, folder, project) : [];
  if (!outer || !module) return [];
  const rest = name.slice(outer.length);
  // Another major version is another module.
  if (module.source?.kind !== "folder") return /^\/v\d+(\/|$)/.test(rest) ? [] : [module];
  const at = join(module.source.at, rest);
  return [isPackageFolder(at) ? module : { ...module, name, source: folderAt(at) }];
}

/** The paths of the modules that the nearest go.mod requires or replaces. */
export async function modulesNamedAbove(folder: string, project: Project): Promise<string[]> {
  const file = await project.nearest(folder, "go.mod", parseDirectives);
  return file
    ? [...directives(file, "require"), ...directives(file, "replace")].map(({ words }) => words[0] ?? "")
    : [];
}

function directives({ content }: ModFile, wanted: string): Directive[] {
  return content.filter(({ verb }) => verb === wanted);
}

function pathOf(module: ModFile): string {
  return directives(module, "module")[0]?.words[0] ?? "";
}

/** Whether `name` is the module, or a package in it. */
function holds(module: ModFile, name: string): boolean {
  const path = pathOf(module);
  return (
    name === path ||
    (name.startsWith(`${path}/`) && isPackageFolder(join(module.folder, name.slice(path.length))))
  );
}

function isPackageFolder(folder: string): boolean {
  return existsSync(folder) && !existsSync(join(folder, "go.mod"));
}

async function moduleIn(folder: string, project: Project): Promise<ModFile | undefined> {
  const path = join(folder, "go.mod");
  const content = await project.read(path, parseDirectives);
  return content && { folder, path, content };
}

async function workspaceOf(
  folder: string,
  project: Project,
): Promise<(ModFile & { modules: ModFile[] }) | undefined> {
  const work =
    project.host.env.GOWORK === "off" ? undefined : await project.nearest(folder, "go.work", parseDirectives);
  const used = work ? directives(work, "use").map(({ words }) => resolve(work.folder, words[0] ?? "")) : [];
  if (!work || !used.includes(folder)) return undefined;
  const modules = await Promise.all(used.map((one) => moduleIn(one, project)));
  return { ...work, modules: modules.filter((module) => module !== undefined) };
}

/** One that names a version holds for that version alone, and before one that names none. */
function replacementIn(
  file: ModFile,
  name: string,
  required: string | undefined,
): (Pick<Dependency, "origin" | "version"> & Partial<Dependency>) | undefined {
  const named = directives(file, "replace").filter(({ words }) => words[0] === name);
  const chosen =
    named.find(({ words }) => words[1] === required) ?? named.find(({ words }) => words[1] === "=>");
  if (!chosen) return undefined;
  const [other = "", version] = chosen.words.slice(chosen.words.indexOf("=>") + 1);
  if (!version) return { origin: file.path, source: folderAt(file.folder, other) };
  return { origin: file.path, name: other, alias: other === name ? undefined : name, version };
}

function vendored(
  name: string,
  version: string | undefined,
  top: string,
  project: Project,
): Installed | undefined {
  const lines = (readText(join(top, "vendor/modules.txt")) ?? "").split("\n");
  const isListed = lines.some((line) => line.startsWith(`# ${name} `) && line.endsWith(` ${version}`));
  const folder = isListed ? project.reach(join(top, "vendor", name)) : undefined;
  // A module whose path continues this one's lies inside its folder.
  const inner = lines.flatMap((line) =>
    line.startsWith(`# ${name}/`) ? (line.split(" ")[1]?.slice(name.length + 1) ?? []) : [],
  );
  return folder ? { folder, excluded: inner.filter((path) => !path.includes("/")) } : undefined;
}
