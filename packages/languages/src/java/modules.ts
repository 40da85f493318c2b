import { posix } from "node:path";
import { groupBy } from "@dowse/base";
import type { ModuleFinder, ModuleLocation, ProjectFiles } from "../resolution.ts";

/** A package is every folder whose path ends in its name, under any source root. Any dotted name may be one. */
export class JavaModules implements ModuleFinder {
  private byFolder: Map<string, string[]> | undefined;

  constructor(private readonly project: ProjectFiles) {}

  find(name: string): ModuleLocation {
    this.byFolder ??= groupBy(
      this.project.paths().filter((path) => path.endsWith(".java")),
      (path) => `/${posix.dirname(path)}`,
    );
    const ending = `/${name.replaceAll(".", "/")}`;
    return {
      name,
      files: [...this.byFolder].flatMap(([folder, files]) => (folder.endsWith(ending) ? files : [])),
    };
  }

  child(parent: ModuleLocation, name: string): ModuleLocation {
    return this.find(`${parent.name}.${name}`);
  }

  /** A class that other files use lies in a file of its own name. */
  filesFor({ files }: ModuleLocation, name: string): string[] {
    return files.filter((path) => posix.basename(path) === `${name}.java`);
  }
}
