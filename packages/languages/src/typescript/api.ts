import { posix } from "node:path";
import { type ApiRules, type EntryPoint, splitParameter } from "../api.ts";
import type { ModuleFinder, ProjectFiles } from "../resolution.ts";
import { manifestAt } from "./modules.ts";

const DECLARATIONS = /\.d\.[cm]?ts$/;
const CODE = /\.[cm]?[jt]sx?$/;

export const typescriptApi: ApiRules = {
  // A compiler reads a package's declarations and never its code. A repository holds sources, and a few of those.
  describing(paths) {
    const declarations = paths.filter((path) => DECLARATIONS.test(path));
    const isBuilt = declarations.length > 0 && paths.some((path) => /\.[cm]?js$/.test(path));
    const sources = paths.filter((path) => /\.[cm]?tsx?$/.test(path)).length - declarations.length;
    const isDeclared =
      isBuilt && (sources <= declarations.length || paths.some((path) => path.startsWith("dist/")));
    return isDeclared ? paths.filter((path) => DECLARATIONS.test(path) || !CODE.test(path)) : paths;
  },

  entryPoints: (files, modules) =>
    files
      .paths()
      .filter((path) => posix.basename(path) === "package.json")
      .sort((a, b) => a.length - b.length)
      .flatMap((path) => entryPointsOf(path, files, modules)),

  parameters: (items) =>
    items
      .map(splitParameter)
      .filter(({ name }) => name !== "this")
      .map(({ name, type, hasDefault }) => ({
        name: name.replace(/^((public|private|protected|readonly) +)+|^\.\.\.|\?$/g, ""),
        type,
        by: "position",
        optional: hasDefault || name.endsWith("?"),
        rest: name.startsWith("..."),
      })),

  membersArePublic: true,
  restricted: /^[^(=]*\bprivate\s/,
  isChecked: true,
  anyTypes: ["any", "unknown", ""],
  required: /^\s*(readonly +)?[\w$]+ *[:(<]/,
  spread: /^\.\.\./,
};

function entryPointsOf(manifest: string, files: ProjectFiles, modules: ModuleFinder): EntryPoint[] {
  const { name, exports } = manifestAt(manifest, files) ?? {};
  if (typeof name !== "string") return [];
  const subpaths = Object.keys(exports ?? {}).filter((key) => /^\.\/[^*]*[^*/]$/.test(key));
  return [name, ...subpaths.map((subpath) => name + subpath.slice(1))].flatMap((specifier) => {
    const found = modules.find(specifier, manifest, []);
    const [file] = typeof found === "object" ? found.files : [];
    return file && CODE.test(file) ? { name: specifier, file } : [];
  });
}
