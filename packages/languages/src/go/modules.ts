import { posix } from "node:path";
import { getOrInsert } from "@dowse/base";
import { foldersAbove } from "../module-paths.ts";
import type { ModuleAnswer, ModuleFinder, ProjectFiles } from "../resolution.ts";

/** A package is a folder, found through the `module` line of each go.mod in the project, or under `vendor`. */
export class GoModules implements ModuleFinder {
  private readonly packageNames = new Map<string, string>();
  private modules: { folder: string; name: string }[] | undefined;
  private folderNames: Set<string> | undefined;

  constructor(private readonly project: ProjectFiles) {}

  find(module: string, from: string): ModuleAnswer {
    this.modules ??= this.project
      .paths()
      .filter((path) => posix.basename(path) === "go.mod")
      .map((path) => ({
        folder: posix.dirname(path),
        name: /^\s*module\s+"?([^\s"]+)/m.exec(this.project.read(path) ?? "")?.[1] ?? "",
      }))
      .sort((a, b) => b.name.length - a.name.length);
    const above = foldersAbove(from);
    const own = this.modules.filter(({ folder }) => above.includes(folder));
    const folders = [
      ...[...own, ...this.modules]
        .filter(({ name }) => `${module}/`.startsWith(`${name}/`))
        .map(({ folder, name }) => posix.join(folder, module.slice(name.length))),
      // The standard library's packages go by their paths alone.
      ...own.flatMap(({ folder, name }) => (name === "std" ? [posix.join(folder, module)] : [])),
      ...own.map(({ folder }) => posix.join(folder, "vendor", module)),
    ];
    for (const folder of folders) {
      const files = this.project.filesIn(folder).filter((path) => path.endsWith(".go"));
      // Only a package's own external tests see what its test files export.
      const visible = folder === above[0] ? files : files.filter((path) => !path.endsWith("_test.go"));
      if (visible.length > 0) return { files: visible };
    }
    if (own.length > 0) return "external";
    const last = posix.basename(module);
    this.folderNames ??= new Set(this.project.paths().flatMap((path) => path.split("/").slice(0, -1)));
    return last === this.project.rootName || this.folderNames.has(last) ? undefined : "external";
  }

  nameOf(module: string, from: string): string {
    return getOrInsert(this.packageNames, module, () => {
      const found = this.find(module, from);
      const declared = (typeof found === "object" ? found.files : [])
        .filter((path) => !path.endsWith("_test.go"))
        .slice(0, 3)
        .map((path) => /^package (\w+)/m.exec(this.project.read(path) ?? "")?.[1]);
      const guessed = posix.basename(module.replace(/[/.]v\d+$/, "")).replace(/^go-|[-.]go$/, "");
      return declared.find((one) => one && one !== "main") ?? guessed;
    });
  }
}
