import { posix } from "node:path";
import { foldersAbove } from "../module-paths.ts";
import type { ModuleAnswer, ModuleFinder, ModuleLocation, ProjectFiles } from "../resolution.ts";

const OWN_CRATE = /(^|\/)(src\/bin|tests|examples|benches)\/[^/]+\.rs$/;
const OWNS_FOLDER = /(^|\/)(lib|main|mod|build)\.rs$/;

/** Finds where a path starts: `crate`, `self`, `super`, or a crate of the workspace. Cargo's default layout is assumed. */
export class RustModules implements ModuleFinder {
  private crates: Map<string, string> | undefined;

  constructor(private readonly project: ProjectFiles) {}

  find(head: string, from: string, inside: readonly string[]): ModuleAnswer {
    if (head === "self") return { files: [from], inside };
    if (head === "super") return this.parent({ files: [from], inside });
    if (head === "crate") return this.rootOf(from);
    this.crates ??= librariesIn(this.project);
    const library = this.crates.get(head);
    if (library) return { files: [library] };
    // A capitalised head is a type, and a module declared by a macro has no `mod` item to be found by.
    return this.child({ files: [from], inside }, head) ?? (/^[a-z]/.test(head) ? "external" : undefined);
  }

  child(parent: ModuleLocation, name: string): ModuleLocation | undefined {
    if (name === "super") return this.parent(parent);
    const [file = ""] = parent.files;
    const folder =
      OWNS_FOLDER.test(file) || this.isOwnCrate(file) ? posix.dirname(file) : file.replace(/\.rs$/, "");
    const stem = posix.join(folder, ...(parent.inside ?? []), name);
    return this.firstOf([`${stem}.rs`, `${stem}/mod.rs`]);
  }

  private parent({ files, inside = [] }: ModuleLocation): ModuleLocation | undefined {
    if (inside.length > 0) return { files, inside: inside.slice(0, -1) };
    const folder = posix.dirname((files[0] ?? "").replace(/\/mod\.rs$/, ""));
    return this.firstOf([
      ...["mod.rs", "lib.rs", "main.rs"].map((name) => posix.join(folder, name)),
      `${folder}.rs`,
    ]);
  }

  private rootOf(file: string): ModuleLocation | undefined {
    if (this.isOwnCrate(file) || /(^|\/)(lib|main)\.rs$/.test(file)) return { files: [file] };
    for (const folder of foldersAbove(file)) {
      const files = ["lib.rs", "main.rs"]
        .map((name) => posix.join(folder, name))
        .filter((path) => this.project.isFile(path));
      if (files.length > 0) return { files };
    }
    return undefined;
  }

  private isOwnCrate(file: string): boolean {
    const manifest = file.replace(OWN_CRATE, "$1Cargo.toml");
    if (manifest === file || !this.project.isFile(manifest)) return false;
    // One test crate may gather the files beside it as its modules.
    const { dir, name } = posix.parse(file);
    const declared = (root: string): string[] =>
      this.project.read(`${dir}/${root}`)?.match(/(?<=\bmod )\w+(?=;)/g) ?? [];
    return !["lib.rs", "main.rs"].flatMap(declared).includes(name);
  }

  private firstOf(paths: string[]): ModuleLocation | undefined {
    const file = paths.find((path) => this.project.isFile(path));
    return file === undefined ? undefined : { files: [file] };
  }
}

/** The root file of each crate that has a library, by the name that code gives it. */
export function librariesIn(project: ProjectFiles): Map<string, string> {
  return new Map(
    project
      .paths()
      .filter((path) => posix.basename(path) === "Cargo.toml")
      .flatMap((path) => {
        const manifest = project.read(path) ?? "";
        const name = setting(manifest, "lib", "name") ?? setting(manifest, "package", "name");
        const library = posix.join(posix.dirname(path), setting(manifest, "lib", "path") ?? "src/lib.rs");
        return name && project.isFile(library) ? [[name.replaceAll("-", "_"), library] as const] : [];
      }),
  );
}

function setting(manifest: string, table: string, key: string): string | undefined {
  const body = manifest.split(/^\s*\[/m).find((section) => section.startsWith(`${table}]`));
  return new RegExp(`^\\s*${key}\\s*=\\s*["']([^"']+)`, "m").exec(body ?? "")?.[1];
}
