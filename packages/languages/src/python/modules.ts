import { posix } from "node:path";
import { groupBy } from "@dowse/base";
import { foldersAbove } from "../module-paths.ts";
import type { ModuleAnswer, ModuleFinder, ModuleLocation, ProjectFiles } from "../resolution.ts";

/** With no `sys.path` to go by, any folder that is not itself a package may be on it, the nearest first. */
export class PythonModules implements ModuleFinder {
  private modulesByName: Map<string, string[]> | undefined;

  constructor(private readonly project: ProjectFiles) {}

  find(module: string, from: string): ModuleAnswer {
    const [, dots = "", dotted = ""] = /^(\.*)(.*)$/s.exec(module) ?? [];
    const parts = dotted.split(".").filter(Boolean);
    if (dots) return this.at(posix.join(posix.dirname(from), ...Array(dots.length - 1).fill(".."), ...parts));
    const under = (folder: string): ModuleLocation | undefined => this.at(posix.join(folder, ...parts));
    for (const folder of foldersAbove(from)) {
      const found = this.isPackage(folder) ? undefined : (under(folder) ?? under(posix.join(folder, "src")));
      if (found) return found;
    }
    const [first = "", ...rest] = parts;
    // The root may be the package itself, whose own name no path shows.
    if (this.isPackage(".") && (first === this.project.rootName || rest.length > 0)) {
      const found = this.at(posix.join(".", ...rest));
      if (found && first === this.project.rootName) return found;
      if (found) return undefined;
    }
    const homes = this.homesOf(first);
    const found = homes.map(under).filter((location) => location !== undefined);
    return found.length === 1 ? found[0] : homes.length === 0 ? "external" : undefined;
  }

  child({ folder }: ModuleLocation, name: string): ModuleLocation | undefined {
    return folder === undefined ? undefined : this.at(posix.join(folder, name));
  }

  private at(path: string): ModuleLocation | undefined {
    const existing = (stem: string): string[] =>
      [`${stem}.py`, `${stem}.pyi`].filter((file) => this.project.isFile(file)).slice(0, 1);
    const initialiser = existing(posix.join(path, "__init__"));
    if (initialiser.length > 0) return { files: initialiser, folder: path };
    const files = existing(path);
    if (files.length > 0) return { files };
    return this.project.filesIn(path).some((file) => file.endsWith(".py"))
      ? { files: [], folder: path }
      : undefined;
  }

  private isPackage(folder: string): boolean {
    return this.project.isFile(posix.join(folder, "__init__.py"));
  }

  /** The folders, none of them a package, that hold a module or package of this name. */
  private homesOf(name: string): string[] {
    this.modulesByName ??= groupBy(
      this.project.paths().flatMap((path) => /^(.*?)(?:\/__init__)?\.py$/s.exec(path)?.[1] ?? []),
      (module) => posix.basename(module),
    );
    const homes = new Set(this.modulesByName.get(name)?.map(posix.dirname));
    return [...homes].filter((home) => !this.isPackage(home));
  }
}
