import { posix } from "node:path";
import { addTo, getOrInsert } from "@dowse/base";
import { foldersAbove } from "../module-paths.ts";
import type { ModuleAnswer, ModuleFinder, ModuleLocation, ProjectFiles } from "../resolution.ts";

const OWN_CRATE = /(^|\/)(src\/bin|tests|examples|benches)\/[^/]+\.rs$/;
const OWNS_FOLDER = /(^|\/)(lib|main|mod|build)\.rs$/;

/** In `#[path]` or `#[cfg_attr]`. The module's name is only looked ahead to, since it may have several. */
const GIVEN_PATH = /(?<=[[,]\s*)path\s*=\s*"([^"]+)"(?=[^;{}]{0,1000}?\bmod\s+(\w+)\s*;)/g;
/** At the root of a crate, it holds in all its files. */
const RENAMED_CRATE = /\bextern\s+crate\s+(?<crate>\w+)\s+as\s+(?<alias>\w+)/g;
/** `alias = { package = "crate" }`, or the same as a table or with a dotted key. */
const RENAMED_DEPENDENCY =
  /(?:^\s*|dependencies\.)(?<alias>[\w-]+)(?:\s*=\s*\{[^}]*?|\](?:\n(?!\[).*)*?\n\s*|\.)\bpackage\s*=\s*["'](?<crate>[\w-]+)/gm;

/** Finds where a path starts: `crate`, `self`, `super`, or a crate of the workspace. Cargo's default layout is assumed. */
export class RustModules implements ModuleFinder {
  private crates: Map<string, string> | undefined;
  private readonly pathsGiven = new Map<string, Map<string, string[]>>();
  private readonly aliases = new Map<string, Map<string, string>>();

  constructor(private readonly project: ProjectFiles) {}

  find(head: string, from: string, inside: readonly string[]): ModuleAnswer {
    if (head === "self") return { files: [from], inside };
    if (head === "super") return this.parent({ files: [from], inside });
    if (head === "crate") return this.rootOf(from);
    const crate = this.cratesRenamedFor(from).get(head) ?? head;
    if (crate === "self") return this.rootOf(from);
    this.crates ??= librariesIn(this.project);
    const library = this.crates.get(crate) ?? this.crates.get(head);
    if (library) return { files: [library] };
    // A capitalised head is a type, and a module declared by a macro has no `mod` item to be found by.
    return this.child({ files: [from], inside }, head) ?? (/^[a-z]/.test(head) ? "external" : undefined);
  }

  child(parent: ModuleLocation, name: string): ModuleLocation | undefined {
    if (name === "super") return this.parent(parent);
    const {
      files: [file = ""],
      inside = [],
    } = parent;
    const folder = this.folderOf(parent);
    const stem = posix.join(folder, name);
    const start = inside.length > 0 ? folder : posix.dirname(file);
    const given = (this.pathsGivenIn(file).get(name) ?? []).map((path) => posix.join(start, path));
    const files = [
      ...(this.firstOf([`${stem}.rs`, `${stem}/mod.rs`])?.files ?? []),
      ...given.filter((path) => this.project.isFile(path)),
    ];
    return files.length > 0 ? { files: [...new Set(files)] } : undefined;
  }

  folderOf({ files: [file = ""], inside = [] }: ModuleLocation): string {
    const ownsFolder =
      OWNS_FOLDER.test(file) || this.isOwnCrate(file) || this.giverOfPath(file) !== undefined;
    return posix.join(ownsFolder ? posix.dirname(file) : file.replace(/\.rs$/, ""), ...inside);
  }

  private parent({ files, inside = [] }: ModuleLocation): ModuleLocation | undefined {
    if (inside.length > 0) return { files, inside: inside.slice(0, -1) };
    const [file = ""] = files;
    const giver = this.giverOfPath(file);
    return this.firstOf(giver ? [giver] : ownersOf(posix.dirname(file.replace(/\/mod\.rs$/, ""))));
  }

  /** The module around a file that names it in a `#[path]`. */
  private giverOfPath(file: string): string | undefined {
    const givesIt = (owner: string): boolean =>
      [...this.pathsGivenIn(owner).values()]
        .flat()
        .some((path) => posix.join(posix.dirname(owner), path) === file);
    return foldersAbove(file).flatMap(ownersOf).find(givesIt);
  }

  /** By the name of the module. One may have a path for each platform. */
  private pathsGivenIn(file: string): Map<string, string[]> {
    return getOrInsert(this.pathsGiven, file, () => {
      const paths = new Map<string, string[]>();
      for (const [, path = "", name = ""] of (this.project.read(file) ?? "").matchAll(GIVEN_PATH))
        addTo(paths, name, path);
      return paths;
    });
  }

  /** The real name of each crate that goes by another in this file. */
  private cratesRenamedFor(file: string): Map<string, string> {
    return getOrInsert(this.aliases, file, () => {
      const manifests = foldersAbove(file).map((folder) => posix.join(folder, "Cargo.toml"));
      const aliases = new Map<string, string>();
      for (const path of [...manifests.reverse(), ...(this.rootOf(file)?.files ?? [])]) {
        const renames = path.endsWith(".toml") ? RENAMED_DEPENDENCY : RENAMED_CRATE;
        for (const { groups: { alias = "", crate = "" } = {} } of (this.project.read(path) ?? "").matchAll(
          renames,
        ))
          aliases.set(alias.replaceAll("-", "_"), crate.replaceAll("-", "_"));
      }
      return aliases;
    });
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

/** The files that may be the module whose children lie in a folder. */
function ownersOf(folder: string): string[] {
  return [...["mod.rs", "lib.rs", "main.rs"].map((name) => posix.join(folder, name)), `${folder}.rs`];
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
