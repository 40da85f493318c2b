import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { readableNamesIn, realPath } from "@dowse/base";
import { byNewest, foldersUp, type Project } from "../../project.ts";
import {
  type Dependency,
  folderAt,
  IN_WORKSPACE,
  type Installed,
  type PackageSource,
  parseToml,
  registryAt,
} from "../ecosystem.ts";
import { findLocked, PUBLIC_REGISTRY, parseSpecifier, SECTIONS, type Sections } from "./lockfiles.ts";

interface Catalogs {
  catalog?: Record<string, string>;
  catalogs?: Record<string, Record<string, string>>;
}

interface PackageJson extends Sections<string>, Catalogs {
  name?: string;
  version?: string;
  workspaces?: Catalogs;
}

interface YarnSettings extends Catalogs {
  npmRegistryServer?: string;
  npmScopes?: Record<string, { npmRegistryServer?: string }>;
}

type BunRegistry = string | { url?: string };

interface Copy {
  folder: string;
  version: string;
}

const parseManifest = (text: string): PackageJson => JSON.parse(text) as PackageJson;
const parseYaml = async (text: string): Promise<YarnSettings> =>
  (await import("yaml")).parse(text, { schema: "failsafe" }) ?? {};
/** The registries in an `.npmrc`, or in Yarn 1's `.yarnrc`, which has quotes and no `=`. */
const parseNpmrc = (text: string): Map<string | undefined, string | undefined> =>
  new Map(
    [...text.matchAll(/^\s*"?([@\w.:-]*registry)"?[ =]+["']?([^\s"']+)/gm)].map(([, key, url]) => [key, url]),
  );

export async function npmDependencies(name: string, folder: string, project: Project): Promise<Dependency[]> {
  const origin = join(folder, "package.json");
  const manifest = (await project.read(origin, parseManifest)) ?? {};
  // Where several sections name it, the first counts.
  const specifiers = new Map(
    SECTIONS.toReversed().flatMap((section) => Object.entries(manifest[section] ?? {})),
  );
  const aliases = [...specifiers].filter(
    ([key, specifier]) => key !== name && parseSpecifier(specifier, folder).name === name,
  );
  const found: Dependency[] = [];
  for (const key of [name, ...aliases.map(([alias]) => alias)])
    found.push(...(await dependenciesAt(key, specifiers.get(key), folder, project)));
  if (manifest.name === name)
    found.push({ name, version: manifest.version, role: "self", origin, source: folderAt(folder) });
  return found;
}

async function dependenciesAt(
  key: string,
  written: string | undefined,
  folder: string,
  project: Project,
): Promise<Dependency[]> {
  const specifier = written?.startsWith("catalog:")
    ? ((await inCatalog(key, written, folder, project)) ?? written)
    : written;
  const declared = specifier === undefined ? undefined : parseSpecifier(specifier || "*", folder);
  const locked = await findLocked(key, specifier, folder, project);
  const name = locked?.name ?? declared?.name ?? key;
  const source = locked?.source ?? declared?.source ?? (await registryFor(name, folder, project));
  const origin = locked?.origin ?? join(folder, "package.json");
  const role = declared ? "direct" : "indirect";
  const common = { name, alias: name === key ? undefined : key, role, origin, source } as const;

  const { satisfies, validRange } = (await import("semver")).default;
  const range = validRange(declared?.version ?? "") ?? "*";
  // A copy in a folder above may be another member's, when this one's packages are not installed.
  const isOwn = (copy: Copy): boolean =>
    copy.folder === join(folder, "node_modules", key) ||
    copy.version === locked?.version ||
    satisfies(copy.version, range, { includePrerelease: true });
  const [copy] = await copiesIn(
    foldersUp(folder).map((above) => join(above, "node_modules", key)),
    project,
  );
  const copies = copy && isOwn(copy) ? [copy] : [];
  if (!declared) copies.push(...(await copiesIn(inPnpmStore(key, folder), project)).sort(byNewest));
  if (copies.length > 0) {
    return copies.map((one) => ({
      ...common,
      version: one.version,
      isResolved: true,
      source: linkedFolder(one) ?? source,
      installed: () => installedAt(one.folder, project),
    }));
  }
  if (locked) return [{ ...common, version: locked.version, isResolved: true }];
  if (specifier?.startsWith("workspace:") && !declared?.source) return [{ ...common, source: IN_WORKSPACE }];
  return declared || source ? [{ ...common, version: declared?.version }] : [];
}

export function installedAt(
  path: string,
  project: Project,
): Extract<Installed, { folder: string }> | undefined {
  const folder = project.reach(path);
  return folder ? { folder, excluded: ["node_modules"] } : undefined;
}

/** Workspaces and `npm link` put a link in node_modules that leads out of it. */
function linkedFolder({ folder }: Copy): PackageSource | undefined {
  const real = realPath(folder);
  const isStored =
    real.split(sep).includes("node_modules") || real.startsWith(realPath(resolve(folder, "..")) + sep);
  return isStored ? undefined : folderAt(real);
}

export async function copiesIn(folders: string[], project: Project): Promise<Copy[]> {
  const copies: Copy[] = [];
  for (const folder of folders) {
    const manifest = await project.read(join(folder, "package.json"), parseManifest);
    if (manifest) copies.push({ folder, version: String(manifest.version ?? "0.0.0") });
  }
  return copies;
}

/** What pnpm and Bun hold for other packages. */
function inPnpmStore(name: string, folder: string): string[] {
  return [".pnpm", ".bun"]
    .map((store) => join(folder, "node_modules", store))
    .flatMap((store) =>
      readableNamesIn(store)
        .filter((entry) => entry.startsWith(`${name.replace("/", "+")}@`))
        .map((entry) => join(store, entry, "node_modules", name)),
    );
}

async function inCatalog(
  key: string,
  specifier: string,
  folder: string,
  project: Project,
): Promise<string | undefined> {
  const catalog = specifier.slice("catalog:".length) || "default";
  for (const above of foldersUp(folder)) {
    const manifest = await project.read(join(above, "package.json"), parseManifest);
    const pnpm = await project.read(join(above, "pnpm-workspace.yaml"), parseYaml);
    const yarn = await project.read(join(above, ".yarnrc.yml"), parseYaml);
    const range = [pnpm, yarn, manifest, manifest?.workspaces]
      .map((one) => (one?.catalogs?.[catalog] ?? (catalog === "default" ? one?.catalog : undefined))?.[key])
      .find(Boolean);
    if (range) return range;
  }
  return undefined;
}

/** The registry that the project's own settings give for a name: that of its scope, or else the default. */
async function registryFor(
  name: string,
  folder: string,
  project: Project,
): Promise<PackageSource | undefined> {
  type Bunfig = { install?: { registry?: BunRegistry; scopes?: Record<string, BunRegistry> } };
  const scope = /^@([^/]+)/.exec(name)?.[1] ?? "";
  const scoped: (BunRegistry | undefined)[] = [];
  const defaults: (BunRegistry | undefined)[] = [];
  // The settings in the home folder are the user's, which the client follows by itself.
  for (const above of foldersUp(folder).filter((one) => one !== homedir())) {
    const npm = await project.read(join(above, ".npmrc"), parseNpmrc);
    const yarn1 = await project.read(join(above, ".yarnrc"), parseNpmrc);
    const yarn = await project.read(join(above, ".yarnrc.yml"), parseYaml);
    const bun = (await project.read(join(above, "bunfig.toml"), parseToml<Bunfig>))?.install;
    const key = `@${scope}:registry`;
    scoped.push(
      npm?.get(key),
      yarn1?.get(key),
      yarn?.npmScopes?.[scope]?.npmRegistryServer,
      bun?.scopes?.[scope],
      bun?.scopes?.[`@${scope}`],
    );
    defaults.push(npm?.get("registry"), yarn1?.get("registry"), yarn?.npmRegistryServer, bun?.registry);
  }
  const registry = [...scoped, ...defaults].find(Boolean);
  return registryAt(typeof registry === "object" ? registry.url : registry, PUBLIC_REGISTRY);
}
