import { join } from "node:path";
import { byNewest, foldersUp, type Project } from "../../project.ts";
import { type Dependency, folderAt, gitAt, type PackageSource, parseToml, registryAt } from "../ecosystem.ts";

const CRATES_IO = /^https:\/\/(github\.com\/rust-lang\/crates\.io-index|index\.crates\.io)/;
const SECTIONS = ["dependencies", "dev-dependencies", "build-dependencies"] as const;

interface CargoDependency {
  version?: string;
  package?: string;
  workspace?: boolean;
  path?: string;
  git?: string;
  rev?: string;
  tag?: string;
  branch?: string;
  registry?: string;
}

type CargoDependencies = Record<string, string | CargoDependency>;
type CargoSections = Partial<Record<(typeof SECTIONS)[number], CargoDependencies>>;

export interface CargoManifest extends CargoSections {
  package?: { name?: string; version?: unknown };
  lib?: { path?: string };
  target?: Record<string, CargoSections>;
  workspace?: CargoSections;
  patch?: Record<string, CargoDependencies>;
}

interface LockedCrate {
  name: string;
  version: string;
  source?: string;
  dependencies?: string[];
}

/** A declaration, with the folder that its path starts from. */
interface CrateDeclaration extends CargoDependency {
  key: string;
  name: string;
  folder: string;
}

const parseManifest = parseToml<CargoManifest>;
const parseLock = parseToml<{ package?: LockedCrate[] }>;

/** Code writes `_` for each `-`, and crates.io gives out only one spelling of a name. */
function isSame(one: string | undefined, other: string): boolean {
  return one?.toLowerCase().replaceAll("_", "-") === other.toLowerCase().replaceAll("_", "-");
}

export async function crateDependencies(
  name: string,
  folder: string,
  project: Project,
): Promise<Dependency[]> {
  const origin = join(folder, "Cargo.toml");
  const manifest = (await project.read(origin, parseManifest)) ?? {};
  const workspace = await workspaceOf(folder, project);
  const shared = declarationsIn(workspace.manifest.workspace?.dependencies, workspace.folder);
  const patches = Object.values(workspace.manifest.patch ?? {}).flatMap((table) =>
    declarationsIn(table, workspace.folder),
  );
  const isWanted = (one: CrateDeclaration): boolean => isSame(one.key, name) || isSame(one.name, name);
  const declared = [manifest, ...Object.values(manifest.target ?? {})]
    .flatMap((sections) => SECTIONS.flatMap((section) => declarationsIn(sections[section], folder)))
    .map((one) => (one.workspace && shared.find(({ key }) => key === one.key)) || one)
    .filter(isWanted)
    .sort((a, b) => Number(isSame(b.key, name)) - Number(isSame(a.key, name)));

  const lock = await project.nearest(folder, "Cargo.lock", parseLock);
  const packages = lock?.content.package ?? [];
  const member = packages.find((one) => one.name === manifest.package?.name && !one.source);
  // A crate that the lockfile does not hold is no part of that workspace.
  const copies = (crate: string): LockedCrate[] =>
    member || lock?.folder === folder ? packages.filter((one) => isSame(one.name, crate)).sort(byNewest) : [];
  const { satisfies } = (await import("semver")).default;
  const dependencyOf = (
    role: Dependency["role"],
    declaration?: CrateDeclaration,
    locked?: LockedCrate,
  ): Dependency => {
    const crate = locked?.name ?? declaration?.name ?? name;
    const patch = patches.find((one) => one.name === crate);
    const asked = (patch && declaredSource(patch)) ?? (declaration && declaredSource(declaration));
    const alias = declaration?.key === crate ? undefined : declaration?.key;
    const common = { name: crate, alias, role };
    if (!locked || !lock) return { ...common, version: rangeOf(declaration), origin, source: asked };
    const source = locked.source
      ? lockedSource(locked.source)
      : (asked ?? { kind: "registry", at: "a path" });
    return {
      ...common,
      version: locked.version,
      origin: lock.path,
      source,
      isResolved: Boolean(locked.source),
    };
  };

  const found = declared.map((declaration) => {
    // Where the lockfile holds several versions, each dependency on one names it.
    const all = copies(declaration.name);
    const own = all.filter((one) =>
      member?.dependencies?.some((entry) => `${entry} `.startsWith(`${one.name} ${one.version} `)),
    );
    const choices = own.length > 0 ? own : all;
    const range = rangeOf(declaration)?.replaceAll(",", " ") ?? "*";
    return dependencyOf(
      "direct",
      declaration,
      choices.find(({ version }) => satisfies(version, range)) ?? choices[0],
    );
  });
  if (declared.length === 0) {
    const locked = copies(name).map((one) => dependencyOf("indirect", undefined, one));
    found.push(
      ...(locked.length > 0 ? locked : shared.filter(isWanted).map((one) => dependencyOf("indirect", one))),
    );
  }
  const { name: own, version: written } = manifest.package ?? {};
  const version = typeof written === "string" ? written : member?.version;
  if (own && isSame(own, name))
    found.push({ name: own, version, role: "self", origin, source: folderAt(folder) });
  return found;
}

async function workspaceOf(
  folder: string,
  project: Project,
): Promise<{ folder: string; manifest: CargoManifest }> {
  for (const above of foldersUp(folder)) {
    const manifest = await project.read(join(above, "Cargo.toml"), parseManifest);
    if (manifest?.workspace) return { folder: above, manifest };
  }
  return { folder, manifest: (await project.read(join(folder, "Cargo.toml"), parseManifest)) ?? {} };
}

function declarationsIn(table: CargoDependencies | undefined, folder: string): CrateDeclaration[] {
  return Object.entries(table ?? {}).map(([key, value]) => {
    const declared = typeof value === "string" ? { version: value } : value;
    return { ...declared, key, name: declared.package ?? key, folder };
  });
}

/** In a manifest, a bare version is a range, and `=` makes it exact. */
function rangeOf(declaration: CargoDependency | undefined): string | undefined {
  return declaration?.version?.replace(/^(?=\d[^*]*$)/, "^").replace(/^= *(?=\d+\.\d+\.\d[^,]*$)/, "");
}

function declaredSource(declaration: CrateDeclaration): PackageSource | undefined {
  const { path, folder, git, rev, tag, branch, registry } = declaration;
  if (path) return folderAt(folder, path);
  if (git) return gitAt(git, rev ?? tag ?? branch);
  return registry && registry !== "crates-io"
    ? { kind: "registry", at: `the registry "${registry}"` }
    : undefined;
}

function lockedSource(source: string): PackageSource | undefined {
  return source.startsWith("git+") ? gitAt(source) : registryAt(source.replace(/^\w+\+/, ""), CRATES_IO);
}
