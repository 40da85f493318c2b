import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { getOrInsert } from "@dowse/base";
import stripJsonComments from "strip-json-comments";
import { foldersAbove } from "../module-paths.ts";
import type { ModuleAnswer, ModuleFinder, ProjectFiles } from "../resolution.ts";

const EXTENSIONS = "ts tsx js jsx mts cts mjs cjs d.ts d.mts d.cts vue svelte astro".split(" ");
const WRITTEN_EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;
const OUTPUT_FOLDER = /^(\.\/)?(dist|lib|build|out)\/((esm|cjs|dts|types|src)\/)?/;

type Json = Record<string, unknown>;

interface PathMapping {
  baseUrl?: string | undefined;
  paths?: { folder: string; patterns: Json } | undefined;
}

/** Relative paths, tsconfig `paths` and `baseUrl`, `#imports`, and the packages of a workspace. */
export class NodeModules implements ModuleFinder {
  private readonly documents = new Map<string, Json | undefined>();
  private packages: Map<unknown, string> | undefined;

  constructor(private readonly project: ProjectFiles) {}

  find(module: string, from: string): ModuleAnswer {
    if (isBuiltin(module) && module.includes(":")) return "external";
    const isRelative = /^\.\.?(\/|$)/.test(module);
    const file = isRelative
      ? this.sourceAt(posix.join(posix.dirname(from), module))
      : (this.mapped(module, from) ?? this.inPackage(module, from));
    if (file) return { files: [file] };
    return !isRelative && (isBuiltin(module) || this.isDependency(module, from)) ? "external" : undefined;
  }

  /** What an import of this file must mention. */
  spellings(path: string): string[] {
    const stem = posix.basename(path).replace(WRITTEN_EXTENSION, "");
    const owner = foldersAbove(path)
      .map((folder) => this.json(posix.join(folder, "package.json"))?.name)
      .find(Boolean);
    const byPackage = typeof owner === "string" ? [`${owner}"`, `${owner}'`] : [];
    if (stem !== "index") return [`/${stem}`, `"${stem}`, `'${stem}`, ...byPackage];
    return [posix.basename(posix.dirname(path)), "/index", '."', ".'", './"', "./'", ...byPackage];
  }

  private sourceAt(path: string): string | undefined {
    const stem = path.replace(WRITTEN_EXTENSION, "").replace(/\/$/, "");
    // TypeScript imports name the file that will be built, so its source comes first.
    const built = path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2");
    const candidates = [
      ...(/\.\w+$/.test(path) ? [built, path] : []),
      ...EXTENSIONS.map((extension) => `${stem}.${extension}`),
      ...EXTENSIONS.map((extension) => posix.join(path, `index.${extension}`)),
    ];
    return candidates.find((candidate) => this.project.isFile(candidate));
  }

  private mapped(module: string, from: string): string | undefined {
    const configs = foldersAbove(from).flatMap((folder) =>
      ["tsconfig.json", "jsconfig.json"].map((name) => posix.join(folder, name)),
    );
    for (const config of configs.flatMap((path) => [path, ...this.referenced(path)])) {
      const { baseUrl, paths } = this.mappingOf(config, 0);
      const targets = paths
        ? substitute(paths.patterns, module).map((to) => posix.join(baseUrl ?? paths.folder, to))
        : [];
      if (baseUrl !== undefined) targets.push(posix.join(baseUrl, module));
      const file = targets.map((target) => this.sourceAt(target)).find(Boolean);
      if (file) return file;
    }
    return undefined;
  }

  /** A config that only lists others, as Vite's does, leaves the options to them. */
  private referenced(config: string): string[] {
    const { references } = this.json(config) ?? {};
    return (Array.isArray(references) ? references : [])
      .map((reference) => String(reference?.path))
      .filter((path) => path.endsWith(".json"))
      .map((path) => posix.join(posix.dirname(config), path));
  }

  private mappingOf(config: string, depth: number): PathMapping {
    const json = this.json(config);
    if (!json || depth > 8) return {};
    const folder = posix.dirname(config);
    const mapping: PathMapping = {};
    for (const base of strings(json.extends)) {
      const [name, rest] = splitPackage(base);
      const start = base.startsWith(".") ? folder : this.packageFolder(name);
      if (start === undefined) continue;
      const path = posix.join(start, base.startsWith(".") ? base : rest || "tsconfig.json");
      Object.assign(mapping, this.mappingOf(path.endsWith(".json") ? path : `${path}.json`, depth + 1));
    }
    const { baseUrl, paths } = objectOf(json.compilerOptions) ?? {};
    if (typeof baseUrl === "string") mapping.baseUrl = posix.join(folder, baseUrl);
    const patterns = objectOf(paths);
    if (patterns) mapping.paths = { folder, patterns };
    return mapping;
  }

  private inPackage(module: string, from: string): string | undefined {
    const [name, rest] = splitPackage(module);
    const own = foldersAbove(from).find((folder) => this.json(posix.join(folder, "package.json")));
    const isOwn =
      module.startsWith("#") ||
      (own !== undefined && this.json(posix.join(own, "package.json"))?.name === name);
    const folder = isOwn ? own : isBuiltin(module) ? undefined : this.packageFolder(name);
    if (folder === undefined) return undefined;
    const manifest = this.json(posix.join(folder, "package.json")) ?? {};
    const { exports, imports, source, module: esm, main, types, typings } = manifest;
    const subpaths = objectOf(exports);
    const hasSubpaths = subpaths && Object.keys(subpaths).some((key) => key.startsWith("."));
    const declared = module.startsWith("#")
      ? substitute(objectOf(imports) ?? {}, module)
      : [
          ...substitute(hasSubpaths ? subpaths : { ".": exports }, rest ? `./${rest}` : "."),
          ...(rest ? [rest] : strings([source, esm, main, types, typings])),
        ];
    const sources = declared.map((target) => target.replace(OUTPUT_FOLDER, "src/"));
    return [...sources, ...declared, `src/${rest}`, rest]
      .map((target) => this.sourceAt(posix.join(folder, target)))
      .find(Boolean);
  }

  private packageFolder(name: string): string | undefined {
    // Reversed, so that of two packages with one name the first in result order wins: source before fixtures.
    this.packages ??= new Map(
      this.project
        .paths()
        .filter((path) => posix.basename(path) === "package.json" && !path.includes("node_modules/"))
        .map((path) => [this.json(path)?.name, posix.dirname(path)] as const)
        .reverse(),
    );
    return this.packages.get(name);
  }

  private isDependency(module: string, from: string): boolean {
    const [name] = splitPackage(module);
    if (this.packageFolder(name) !== undefined) return false;
    return foldersAbove(from).some((folder) => {
      const manifest = this.json(posix.join(folder, "package.json")) ?? {};
      return Object.keys(manifest).some(
        (key) => /dependencies$/i.test(key) && objectOf(manifest[key])?.[name],
      );
    });
  }

  private json(path: string): Json | undefined {
    return getOrInsert(this.documents, path, () => manifestAt(path, this.project));
  }
}

/** The targets of the most specific pattern that matches, with its `*` filled in. */
function substitute(patterns: Json, module: string): string[] {
  if (Object.hasOwn(patterns, module)) return strings(patterns[module]);
  const [best] = Object.keys(patterns)
    .map((pattern) => ({ pattern, parts: pattern.split("*") as [string, string] }))
    .filter(({ parts }) => parts.length === 2 && module.startsWith(parts[0]) && module.endsWith(parts[1]))
    .sort((a, b) => b.parts[0].length - a.parts[0].length);
  if (!best) return [];
  const middle = module.slice(best.parts[0].length, module.length - best.parts[1].length);
  return strings(patterns[best.pattern]).map((target) => target.replaceAll("*", () => middle));
}

function splitPackage(module: string): [name: string, rest: string] {
  const parts = module.split("/");
  return [parts.splice(0, module.startsWith("@") ? 2 : 1).join("/"), parts.join("/")];
}

/** Every string in a value, under whatever conditions. */
function strings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(strings) : [];
}

function objectOf(value: unknown): Json | undefined {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Json) : undefined;
}

/** A config that cannot be read maps nothing, which leaves the imports that need it unresolved. */
export function manifestAt(path: string, project: ProjectFiles): Json | undefined {
  const text = project.read(path);
  try {
    return text === undefined
      ? undefined
      : objectOf(JSON.parse(stripJsonComments(text, { trailingCommas: true })));
  } catch {
    return undefined;
  }
}
