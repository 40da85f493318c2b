// What a Python project asks for: pip's requirement files, pyproject.toml, and the markers that both may hold.
import { dirname, join, resolve } from "node:path";
import { namesIn, type Project, readText } from "../../project.ts";
import { type Dependency, gitAt, parseToml, registryAt, type Source } from "../ecosystem.ts";

export const PUBLIC_INDEX: RegExp =
  /^https?:\/\/(pypi\.org|pypi\.python\.org|files\.pythonhosted\.org)(\/|$)/;
const REQUIREMENTS_FILE = /^(.*[-_.])?requirements([-_.].*)?\.(txt|in)$/;
const PLATFORMS: Record<string, Record<string, string>> = {
  linux: { sys_platform: "linux", platform_system: "Linux", os_name: "posix" },
  darwin: { sys_platform: "darwin", platform_system: "Darwin", os_name: "posix" },
  win32: { sys_platform: "win32", platform_system: "Windows", os_name: "nt" },
};

export type Requirement = Pick<Dependency, "name" | "version" | "source" | "condition" | "origin">;

/** The keys by which Poetry, uv, PDM and Pipenv say where a package comes from. */
export interface Location {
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
type PoetryEntry = string | (Location & { version?: string; source?: string; markers?: string });
type PoetryTable = Record<string, PoetryEntry | PoetryEntry[]>;
type UvSource = Location & { index?: string; workspace?: boolean };

interface Pyproject {
  project?: { name?: string; version?: string; dependencies?: string[]; "optional-dependencies"?: object };
  "dependency-groups"?: object;
  tool?: {
    uv?: {
      sources?: Record<string, UvSource | UvSource[]>;
      index?: Index[];
      "index-url"?: string;
      "dev-dependencies"?: string[];
    };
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

/** The name and version of the package whose source is in `folder`. */
export async function packageIn(
  folder: string,
  project: Project,
): Promise<{ name: string; version?: string | undefined } | undefined> {
  const manifest = await project.read(join(folder, "pyproject.toml"), parseToml<Pyproject>);
  const { name, version } = { ...manifest?.tool?.poetry, ...manifest?.project };
  const setup = (): string =>
    `${readText(join(folder, "setup.cfg")) ?? ""}${readText(join(folder, "setup.py")) ?? ""}`;
  const written = name ?? /(?:^name *= *|\bname *= *["'])([\w.-]+)/m.exec(setup())?.[1];
  return written ? { name: normalName(written), version } : undefined;
}

/** Those that pin a version come first. */
export async function requirementsOf(name: string, folder: string, project: Project): Promise<Requirement[]> {
  const files = [
    ...namesIn(folder)
      .filter((file) => REQUIREMENTS_FILE.test(file))
      .sort((a, b) => a.length - b.length),
    ...namesIn(join(folder, "requirements"))
      .filter((file) => /\.(txt|in)$/.test(file))
      .map((file) => `requirements/${file}`),
  ];
  const all: Requirement[] = [];
  for (const file of files) all.push(...(await inRequirementsFile(join(folder, file), project)));
  all.push(...(await inPyproject(name, folder, project)));
  const named = all.filter((one) => one.name === name);
  const source = named.find((one) => one.source)?.source;
  const pinned = named.filter(({ version = "" }) => /^\d/.test(version));
  const ranges = named.filter(({ version }) => version);
  return (pinned.length > 0 ? pinned : [...ranges, ...named].slice(0, 1)).map((one) => ({
    ...one,
    source: one.source ?? source,
  }));
}

/** With the files that it includes, since an index that any of them names holds for all. */
async function inRequirementsFile(first: string, project: Project): Promise<Requirement[]> {
  const files = new Set([first]);
  const found: Requirement[] = [];
  let index: Source | undefined;
  for (const origin of files) {
    for (const line of (readText(origin) ?? "")
      .replaceAll("\\\n", " ")
      .replace(/(^|\s)#.*/gm, "")
      .split("\n")) {
      const [, option = "", value = ""] = /^\s*(--[\w-]+|-\w)?[\s=]*(.*?)\s*$/.exec(line) ?? [];
      if (/^(-r|-c|--requirement|--constraint)$/.test(option)) files.add(resolve(dirname(origin), value));
      else if (/^(-i|--index-url|--extra-index-url)$/.test(option)) index ??= registryAt(value, PUBLIC_INDEX);
      else if (/^(|-e|--editable)$/.test(option)) {
        const requirement = await parseRequirement(value.replace(/\s--.*/, ""), dirname(first), project);
        if (requirement) found.push({ ...requirement, origin });
      }
    }
  }
  return found.map((one) => ({ ...one, source: one.source ?? index }));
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
  const version = range.replace(/\s/g, "").replace(/^===?(?=[^,*]+$)/, "") || undefined;
  return { name: normalName(name), version, condition, source: url ? sourceAt(url, folder) : undefined };
}

function sourceAt(address: string, folder: string): Source {
  const [, url, ref] = /^git\+(\w+:\/\/[^/]*\/[^@#]*)(?:@([^#]*))?/.exec(address) ?? [];
  if (url) return gitAt(url, ref);
  if (/^(?!file:)[\w+]{2,}:|\.(whl|zip|tar\.gz)$/.test(address)) return { kind: "registry", at: address };
  return {
    kind: "folder",
    at: resolve(folder, address.replace(/^file:(\/\/)?(\/\$\{PROJECT_ROOT\}\/)?|#.*/g, "")),
  };
}

export function sourceOf(location: Location, folder: string): Source | undefined {
  const { path, editable, directory, virtual, git, rev, ref, revision, tag, branch, url, registry } =
    location;
  const local = [path, editable, directory, virtual].find((one) => typeof one === "string");
  if (local !== undefined) return sourceAt(local, folder);
  if (git) return gitAt(git, revision ?? rev ?? ref ?? tag ?? branch);
  return registryAt(url ?? registry, PUBLIC_INDEX);
}

async function inPyproject(name: string, folder: string, project: Project): Promise<Requirement[]> {
  const origin = join(folder, "pyproject.toml");
  const manifest = (await project.read(origin, parseToml<Pyproject>)) ?? {};
  const { uv, pdm, poetry } = manifest.tool ?? {};
  const indexes = [
    ...(uv?.index ?? []),
    ...(pdm?.source ?? []),
    ...(poetry?.source ?? []),
    { url: uv?.["index-url"] ?? "" },
  ] as Index[];
  const indexNamed = (wanted: string | undefined): Source | undefined =>
    indexes
      .filter((one) => (wanted ? one.name === wanted : !one.explicit && one.priority !== "explicit"))
      .map(({ url }) => registryAt(url, PUBLIC_INDEX))
      .find(Boolean);
  const entriesIn = <Entry>(table: Record<string, Entry | Entry[]> = {}): Entry[] =>
    Object.entries(table).flatMap(([key, entry]) => (normalName(key) === name ? entry : []));

  const found: Requirement[] = [];
  const [given] = entriesIn<UvSource>(uv?.sources);
  // No index has a workspace's member, though its folder is not known yet.
  const inWorkspace = given?.workspace ? ({ kind: "registry", at: "its workspace" } as const) : undefined;
  const source = inWorkspace ?? (given && sourceOf(given, folder)) ?? indexNamed(given?.index);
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
  for (const entry of tables.flatMap((table) => entriesIn<PoetryEntry>(table))) {
    const table = typeof entry === "string" ? { version: entry } : entry;
    const version = table.version && fromPoetry(table.version);
    found.push({
      name,
      version,
      origin,
      condition: table.markers,
      source: sourceOf(table, folder) ?? indexNamed(table.source),
    });
  }
  return found;
}

/** Poetry's `^1.2` and `~1.2` as pip writes them. */
function fromPoetry(range: string): string | undefined {
  const [, operator, version = ""] = /^(\^|~(?!=))\s*([\d.]+)$/.exec(range) ?? [];
  if (!operator)
    return range === "*"
      ? undefined
      : range
          .replace(/\s/g, "")
          .replace(/^(?=[\d.]+\*)/, "==")
          .replace(/^==(?=[^,*]+$)/, "");
  const parts = version.split(".").map(Number);
  const firstNonZero = parts.findIndex((part) => part > 0);
  const fixed = Math.min(
    operator === "~" ? 1 : firstNonZero < 0 ? parts.length : firstNonZero,
    parts.length - 1,
  );
  return `>=${version},<${[...parts.slice(0, fixed), (parts[fixed] ?? 0) + 1].join(".")}`;
}

/** Whether an environment marker can hold on this machine, with this Python. What is not known is taken to hold. */
export function mayHold(marker: string, python: string | undefined): boolean {
  const values: Record<string, string | undefined> = {
    ...PLATFORMS[process.platform],
    python_version: python?.split(".", 2).join("."),
    python_full_version: python?.replace(/^\d+\.\d+$/, "$&.0"),
    platform_python_implementation: "CPython",
    implementation_name: "cpython",
  };
  const holds = (comparison: string): boolean => {
    const [, key = "", operator = "", wanted = ""] =
      /(\w+) *([<>=!]=?) *["'](.*?)["']/.exec(comparison) ?? [];
    const value = values[key];
    if (value === undefined) return comparison.trim() !== "false";
    const isPrefix = `${value}.`.startsWith(wanted.replace(/\*$/, "")) && wanted.endsWith("*");
    const order = isPrefix
      ? 0
      : value
          .replace(/(\.\d+)\.0$/, "$1")
          .localeCompare(wanted.replace(/(\.\d+)\.0$/, "$1"), "en", { numeric: true });
    if (operator === "!=") return order !== 0;
    return operator.includes(order === 0 ? "=" : order < 0 ? "<" : ">");
  };
  const reduced = marker.replace(/\(([^()]*)\)/g, (_, inner) => String(mayHold(inner, python)));
  if (reduced !== marker) return mayHold(reduced, python);
  return marker.split(" or ").some((alternative) => alternative.split(" and ").every(holds));
}
