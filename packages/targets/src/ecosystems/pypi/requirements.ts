// What a Python project asks for: pip's requirement files, pyproject.toml, Pipfile and setuptools' files.

import { dirname, join, resolve } from "node:path";
import { readableNamesIn } from "@dowse/base";
import { foldersUp, type Project, readText } from "../../project.ts";
import {
  type Dependency,
  folderAt,
  gitAt,
  IN_WORKSPACE,
  type PackageSource,
  parseToml,
  registryAt,
} from "../ecosystem.ts";
import { inSetupScript, inSetupSettings } from "./setuptools.ts";

/** PyPI and its public mirrors. */
export const PUBLIC_INDEX: RegExp =
  /^https?:\/\/(pypi\.org|pypi\.python\.org|files\.pythonhosted\.org|(pypi|mirrors)\.tuna\.tsinghua\.edu\.cn|mirrors\.(aliyun\.com|cloud\.tencent\.com|ustc\.edu\.cn))(\/|$)/;
/** These are open to all and add builds to PyPI's, so a project that also searches one hides no name by it. */
const OPEN_INDEX =
  /^https?:\/\/(download\.pytorch\.org|data\.pyg\.org|pypi\.(ngc\.)?nvidia\.com|(www\.)?piwheels\.org|storage\.googleapis\.com\/jax-releases)(\/|$)/;
const REQUIREMENTS_FILE = /^(.*[-_.])?requirements([-_.].*)?\.(txt|in)$/;

export type Requirement = Pick<Dependency, "name" | "version" | "source" | "condition" | "origin">;

/** The keys by which Poetry, uv, PDM and Pipenv say where a package comes from. */
export interface PackageLocation {
  path?: string;
  editable?: string | boolean;
  directory?: string;
  virtual?: string;
  git?: string;
  rev?: string;
  ref?: string;
  revision?: string;
  tag?: string;
  branch?: string;
  url?: string;
  registry?: string;
}

type Index = { name?: string; url?: string; explicit?: boolean; priority?: string };
type PoetryEntry = string | (PackageLocation & { version?: string; source?: string; markers?: string });
type PoetryTable = Record<string, PoetryEntry | PoetryEntry[]>;
type UvSource = PackageLocation & { index?: string; workspace?: boolean };

interface UvSettings {
  index?: Index[];
  "index-url"?: string;
  "extra-index-url"?: string[];
  workspace?: object;
}

interface Pyproject {
  project?: { name?: string; version?: string; dependencies?: string[]; "optional-dependencies"?: object };
  "dependency-groups"?: object;
  tool?: {
    uv?: {
      sources?: Record<string, UvSource | UvSource[]>;
      "dev-dependencies"?: string[];
    } & UvSettings;
    pdm?: { source?: Index[]; "dev-dependencies"?: object };
    poetry?: {
      name?: string;
      version?: string;
      source?: Index[];
      dependencies?: PoetryTable;
      "dev-dependencies"?: PoetryTable;
      group?: Record<string, { dependencies?: PoetryTable }>;
    };
  };
}

export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

function pyprojectIn(folder: string, project: Project): Promise<Pyproject | undefined> {
  return project.read(join(folder, "pyproject.toml"), parseToml<Pyproject>);
}

/** The name and version of the package whose source is in `folder`. */
export async function packageIn(
  folder: string,
  project: Project,
): Promise<{ name: string; version?: string | undefined } | undefined> {
  const manifest = await pyprojectIn(folder, project);
  const { name, version } = { ...manifest?.tool?.poetry, ...manifest?.project };
  const setup = (): string =>
    `${readText(join(folder, "setup.cfg")) ?? ""}${readText(join(folder, "setup.py")) ?? ""}`;
  const written = name ?? /(?:^name *= *|\bname *= *["'])([\w.-]+)/m.exec(setup())?.[1];
  return written ? { name: normalName(written), version } : undefined;
}

/** Those that pin a version come first. */
export async function requirementsOf(name: string, folder: string, project: Project): Promise<Requirement[]> {
  const all: Requirement[] = [];
  for (const file of requirementFiles(folder))
    all.push(...(await inRequirementsFile(file, project)).requirements);
  all.push(...(await inPyproject(name, folder, project)), ...(await inPipfile(name, folder, project)));
  all.push(...(await inSetupFiles(folder, project)));
  const named = all.filter((one) => one.name === name);
  const source = named.find((one) => one.source)?.source;
  const pinned = named.filter(({ version = "" }) => /^\d/.test(version));
  const ranges = named.filter(({ version }) => version);
  return (pinned.length > 0 ? pinned : [...ranges, ...named].slice(0, 1)).map((one) => ({
    ...one,
    source: one.source ?? source,
  }));
}

/** A private index that the member searches for every package, and so for those that it does not declare. */
export async function privateIndexOf(folder: string, project: Project): Promise<PackageSource | undefined> {
  for (const file of requirementFiles(folder)) {
    const { index } = await inRequirementsFile(file, project);
    if (index) return index;
  }
  return indexAmong(await indexesOf(folder, project), undefined);
}

function requirementFiles(folder: string): string[] {
  const files = [
    ...readableNamesIn(folder)
      .filter((file) => REQUIREMENTS_FILE.test(file))
      .sort((a, b) => a.length - b.length),
    ...readableNamesIn(join(folder, "requirements"))
      .filter((file) => /\.(txt|in)$/.test(file))
      .map((file) => `requirements/${file}`),
  ];
  return files.map((file) => join(folder, file));
}

/** With the files that it includes, since an index that any of them names holds for all. */
async function inRequirementsFile(
  first: string,
  project: Project,
): Promise<{ requirements: Requirement[]; index: PackageSource | undefined }> {
  const files = new Set([first]);
  const found: Requirement[] = [];
  const wheelFolders: string[] = [];
  let index: PackageSource | undefined;
  for (const origin of files) {
    for (const line of (readText(origin) ?? "")
      .replaceAll("\\\n", " ")
      .replace(/(^|\s)#.*/gm, "")
      .split("\n")) {
      const [, option = "", value = ""] = /^\s*(--[\w-]+|-\w)?[\s=]*(.*?)\s*$/.exec(line) ?? [];
      if (/^(-r|-c|--requirement|--constraint)$/.test(option)) files.add(resolve(dirname(origin), value));
      else if (/^(-f|--find-links)$/.test(option) && !/^https?:|^\$/.test(value))
        wheelFolders.push(resolve(dirname(origin), value.replace(/^file:(\/\/)?/, "")));
      else if (/^(-i|-f|--index-url|--extra-index-url|--find-links)$/.test(option))
        index ??= privateIndex(value);
      else if (/^(|-e|--editable)$/.test(option)) {
        const requirement = await parseRequirement(value.replace(/\s--.*/, ""), dirname(first), project);
        if (requirement) found.push({ ...requirement, origin });
      }
    }
  }
  const wheelOf = (name: string): PackageSource | undefined => {
    const at = wheelFolders.find((folder) =>
      readableNamesIn(folder).some((file) => normalName(file.replace(/-\d.*/, "")) === name),
    );
    return at ? { kind: "registry", at: project.shown(at) } : undefined;
  };
  const requirements = found.map((one) => ({ ...one, source: one.source ?? wheelOf(one.name) ?? index }));
  return { requirements, index };
}

/** For an index that is searched for every package, without saying which it holds. */
function privateIndex(address: string | undefined): PackageSource | undefined {
  return OPEN_INDEX.test(address ?? "") ? undefined : registryAt(address, PUBLIC_INDEX);
}

async function parseRequirement(
  text: string,
  folder: string,
  project: Project,
): Promise<Omit<Requirement, "origin"> | undefined> {
  const [written = "", condition] = text.split(";").map((part) => part.trim());
  if (/^([./]|[\w+]+:|[\w-]+\/)/.test(written)) {
    const source = sourceAt(written.replace(/\[.*\]$/, ""), folder);
    const own = source.kind === "folder" ? await packageIn(source.at, project) : undefined;
    const name =
      /[#&]egg=([\w.-]+)/.exec(written)?.[1] ??
      own?.name ??
      /([\w.-]+?)(\.git\b.*|-\d[^/]*)$/.exec(written)?.[1];
    return name ? { name: normalName(name), source } : undefined;
  }
  const [, name, url, range = ""] =
    /^([\w.-]+)\s*(?:\[.*?\])?\s*(?:@\s*(\S+)|\(?([^)]*))/.exec(written) ?? [];
  if (!name) return undefined;
  const version = withoutEquals(range) || undefined;
  return { name: normalName(name), version, condition, source: url ? sourceAt(url, folder) : undefined };
}

function sourceAt(address: string, folder: string): PackageSource {
  const [, url, ref] = /^git\+(\w+:\/\/[^/]*\/[^@#]*)(?:@([^#]*))?/.exec(address) ?? [];
  if (url) return gitAt(url, ref);
  if (/^(?!file:)[\w+]{2,}:|\.(whl|zip|tar\.gz)$/.test(address)) return { kind: "registry", at: address };
  return folderAt(folder, address.replace(/^file:(\/\/)?(\/\$\{PROJECT_ROOT\}\/)?|#.*/g, ""));
}

export function sourceOf(location: PackageLocation, folder: string): PackageSource | undefined {
  const { path, editable, directory, virtual, git, rev, ref, revision, tag, branch, url, registry } =
    location;
  const local = [path, editable, directory, virtual].find((one) => typeof one === "string");
  if (local !== undefined) return sourceAt(local, folder);
  if (git) return gitAt(git, revision ?? rev ?? ref ?? tag ?? branch);
  return registryAt(url ?? registry, PUBLIC_INDEX);
}

async function inPyproject(name: string, folder: string, project: Project): Promise<Requirement[]> {
  const origin = join(folder, "pyproject.toml");
  const manifest = (await pyprojectIn(folder, project)) ?? {};
  const { uv, pdm, poetry } = manifest.tool ?? {};
  const indexes = await indexesOf(folder, project);
  const found: Requirement[] = [];
  const [given] = entriesIn<UvSource>(name, uv?.sources);
  const source = given?.workspace
    ? IN_WORKSPACE
    : ((given && sourceOf(given, folder)) ?? indexAmong(indexes, given?.index));
  const groups = [
    manifest.project?.["optional-dependencies"],
    manifest["dependency-groups"],
    pdm?.["dev-dependencies"],
  ];
  const lists = [
    manifest.project?.dependencies,
    uv?.["dev-dependencies"],
    ...groups.flatMap((one) => Object.values(one ?? {})),
  ];
  for (const text of lists.flat().filter((one) => typeof one === "string")) {
    const requirement = await parseRequirement(text.replace(/^-e /, ""), folder, project);
    if (requirement) found.push({ ...requirement, source: requirement.source ?? source, origin });
  }
  const tables = [
    poetry?.dependencies,
    poetry?.["dev-dependencies"],
    ...Object.values(poetry?.group ?? {}).map((group) => group.dependencies),
  ];
  for (const entry of tables.flatMap((table) => entriesIn<PoetryEntry>(name, table))) {
    const table = typeof entry === "string" ? { version: entry } : entry;
    const version = table.version && fromPoetry(table.version);
    found.push({
      name,
      version,
      origin,
      condition: table.markers,
      source: sourceOf(table, folder) ?? indexAmong(indexes, table.source),
    });
  }
  return found;
}

/** The index that a package names or, if it names none, a private one that is searched for all. */
function indexAmong(indexes: Index[], wanted: string | undefined): PackageSource | undefined {
  return indexes
    .filter((one) => (wanted ? one.name === wanted : !one.explicit && one.priority !== "explicit"))
    .map(({ url }) => (wanted ? registryAt(url, PUBLIC_INDEX) : privateIndex(url)))
    .find(Boolean);
}

/** Those of the member, and of uv's workspace above it. */
async function indexesOf(folder: string, project: Project): Promise<Index[]> {
  const own = (await pyprojectIn(folder, project))?.tool;
  const indexes = [...(own?.pdm?.source ?? []), ...(own?.poetry?.source ?? [])];
  for (const above of foldersUp(folder)) {
    const inManifest = (await pyprojectIn(above, project))?.tool?.uv;
    if (above !== folder && !inManifest?.workspace) continue;
    const settings = (await project.read(join(above, "uv.toml"), parseToml<UvSettings>)) ?? {};
    for (const one of [settings, inManifest ?? {}]) {
      const urls = [one["index-url"] ?? [], one["extra-index-url"] ?? []].flat();
      indexes.push(...(one.index ?? []), ...urls.map((url) => ({ url })));
    }
  }
  return indexes;
}

async function inPipfile(name: string, folder: string, project: Project): Promise<Requirement[]> {
  type Entry = string | (PackageLocation & { version?: string; index?: string });
  type Pipfile = { source?: Index[] } & Partial<Record<"packages" | "dev-packages", Record<string, Entry>>>;
  const origin = join(folder, "Pipfile");
  const pipfile = (await project.read(origin, parseToml<Pipfile>)) ?? {};
  return entriesIn(name, { ...pipfile["dev-packages"], ...pipfile.packages }).map((entry) => {
    const table = typeof entry === "string" ? { version: entry } : entry;
    // Pipenv searches the first index alone, unless a package names another.
    const index = pipfile.source?.find((one) => !table.index || one.name === table.index);
    const source = sourceOf(table, folder) ?? registryAt(index?.url, PUBLIC_INDEX);
    return { name, version: table.version && fromPoetry(table.version), origin, source };
  });
}

async function inSetupFiles(folder: string, project: Project): Promise<Requirement[]> {
  const found: Requirement[] = [];
  for (const [file, parse] of Object.entries({ "setup.cfg": inSetupSettings, "setup.py": inSetupScript })) {
    const origin = join(folder, file);
    for (const text of (await project.read(origin, parse)) ?? []) {
      const requirement = await parseRequirement(text, folder, project);
      if (!requirement) continue;
      // They cannot name an index, so the member's other files do.
      found.push({
        ...requirement,
        origin,
        source: requirement.source ?? (await privateIndexOf(folder, project)),
      });
    }
  }
  return found;
}

function entriesIn<Entry>(name: string, table: Record<string, Entry | Entry[]> = {}): Entry[] {
  return Object.entries(table).flatMap(([key, entry]) => (normalName(key) === name ? entry : []));
}

/** Poetry's `^1.2` and `~1.2` as pip writes them. */
function fromPoetry(range: string): string | undefined {
  if (range === "*") return undefined;
  const [, operator, version = ""] = /^(\^|~(?!=))\s*([\d.]+)$/.exec(range) ?? [];
  if (!operator) return withoutEquals(range.replace(/^\s*(?=[\d.]+\*)/, "=="));
  const parts = version.split(".").map(Number);
  // The upper bound raises the second part for a tilde, and the first that is not zero for a caret.
  const wanted = operator === "~" ? 1 : parts.findIndex((part) => part > 0);
  const fixed = wanted in parts ? wanted : parts.length - 1;
  return `>=${version},<${[...parts.slice(0, fixed), (parts[fixed] ?? 0) + 1].join(".")}`;
}

/** A range that pins one version becomes that version. */
function withoutEquals(range: string): string {
  return range.replace(/\s/g, "").replace(/^===?(?=[^,*]+$)/, "");
}
