import { resolve } from "node:path";
import type { FetchJob } from "../cache.ts";
import type { RegistryClient, RunClient } from "../client.ts";
import type { Project } from "../project.ts";
import type { TreeWriter } from "../tree-writer.ts";

export interface Ecosystem {
  /** Valid names and versions. Neither may let through an option, a path or a URL. */
  names: RegExp;
  versions: RegExp;
  /** A version that always means the same files, unlike a range or a tag. */
  exact: RegExp;
  example: string;
  normalName?(name: string): string;
  /** The valid names that could also be what code imports from a package of another name. */
  importNames?: RegExp;
  /** Ids of the languages whose code imports its packages. */
  languages: readonly string[];
  /** The name of a file or folder that makes its folder a member of a project. */
  marker: RegExp;
  /** Every way in which the member in `folder` gets the package, the likeliest first. */
  dependencies(name: string, folder: string, project: Project): Promise<Dependency[]>;
  /** A copy of exactly this version that the package manager keeps for all projects. */
  cached?(name: string, version: string, project: Project, source?: PackageSource): Installed | undefined;
  /** The first that is installed is used. */
  fetchers: readonly [Fetcher, ...Fetcher[]];
  /** The packages that may hold what the member imports as `specifier`, each with the paths at which it may lie. */
  providers(specifier: string, folder: string, project: Project): Promise<Provider[]>;
  standardLibrary: StandardLibrary;
}

export interface Dependency {
  /** As it is published, which an alias or a replacement makes another than the name asked for. */
  name: string;
  /** What the member calls it, if that is not its name. */
  alias?: string | undefined;
  /** Exact, or a range. */
  version?: string | undefined;
  /** `self` is the member itself, and `indirect` a package that it does not declare. */
  role: "direct" | "indirect" | "self";
  /** The path of the file or folder that says so. */
  origin: string;
  /** The package manager has chosen it. Otherwise it is only asked for, and a member of that name would be taken. */
  isResolved?: boolean | undefined;
  /** Absent for the public registry. */
  source?: PackageSource | undefined;
  /** When this version is taken, if that depends on the machine. */
  condition?: string | undefined;
  /** The project's own copy. */
  installed?: (() => Installed | undefined) | undefined;
}

/** `at` is an absolute path, a repository as `URL#REF`, or the address of a registry or of an archive. */
export interface PackageSource {
  kind: "folder" | "git" | "registry";
  at: string;
}

export type Installed =
  | {
      folder: string;
      excluded?: readonly string[];
      /** If the folder is shared with other packages: for each path in the target, its path in the folder. */
      files?: ReadonlyMap<string, string>;
    }
  /** `place` gives an entry's path in the target, or undefined to leave it out. */
  | { zip: string; place(path: string): string | undefined };

export interface Provider {
  name: string;
  /** Best first, within the target's folder. */
  paths(folder: string): string[] | Promise<string[]>;
  /** The modules that lie between the one at `path` and the one imported, if those have no files of their own. */
  modulesBelow?(path: string): string[];
}

export interface StandardLibrary {
  /** What its targets start with. */
  scheme: string;
  modules: RegExp;
  example: string;
  /** The public registry gives out no name that the standard library has, so such a name can only mean this. */
  reservesNames?: boolean;
  /** The module that an import would take from it. */
  providerOf(specifier: string): Provider | undefined;
  /** Undefined if it has no such module. It throws if the toolchain or its sources are not installed. */
  find(module: string, project: Project): Promise<{ toolchain: string; copy: Installed } | undefined>;
}

export interface Fetcher extends RegistryClient {
  /** The addresses of the registries that the user's own settings give for this name. */
  registries(name: string, job: DownloadJob): Promise<string[]>;
  /** `version` may be "latest". None of the package's code may run. */
  download(name: string, version: string, job: DownloadJob): Promise<Download>;
}

export interface DownloadJob extends FetchJob {
  run: RunClient;
  env: Project["host"]["env"];
  mayUseHost(host: string): boolean;
}

export interface Download {
  version: string;
  /** Tells apart the builds of a version that can be published again. */
  build?: string | undefined;
  /** Why this is not, or may not be, the latest version, if that was asked for. */
  note?: string | undefined;
  unpack(writer: TreeWriter): Promise<void>;
}

/** No registry has a member of a workspace, though its folder is not known yet. */
export const IN_WORKSPACE: PackageSource = { kind: "registry", at: "its workspace" };

export function folderAt(...path: string[]): PackageSource {
  return { kind: "folder", at: resolve(...path) };
}

/** Undefined if `address` is one of the public registry's. */
export function registryAt(address: string | undefined, isPublic: RegExp): PackageSource | undefined {
  return address && !isPublic.test(address) ? { kind: "registry", at: address } : undefined;
}

/** `url` may have the `git+` prefix, query and fragment that lockfiles give it. The fragment is the default ref. */
export function gitAt(url: string, ref: string | undefined = url.split("#")[1]): PackageSource {
  const address = url.replace(/^git\+|[?#].*/g, "");
  return { kind: "git", at: ref ? `${address}#${ref}` : address };
}

export function addressesIn(text: string): string[] {
  return text.match(/\b(?:https?|file):\/\/[^\s"'<>\\]+/g) ?? [];
}

export async function parseToml<Shape>(text: string): Promise<Shape> {
  return (await import("smol-toml")).parse(text) as Shape;
}
