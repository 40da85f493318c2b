// What the lockfiles of npm, pnpm, Yarn and Bun say of one package, as one member of the workspace sees it.
import { join, posix } from "node:path";
import { wayTo } from "@dowse/base";
import { byNewest, foldersUp, type Project } from "../../project.ts";
import { type Dependency, folderAt, gitAt, type PackageSource, registryAt } from "../ecosystem.ts";

export const PUBLIC_REGISTRY: RegExp =
  /^https?:\/\/registry\.(npmjs\.(org|com)|yarnpkg\.com|npmmirror\.com)(\/|$)/;
export const SECTIONS = [
  "dependencies",
  "devDependencies",
  "optionalDependencies",
  "peerDependencies",
] as const;

export type Sections<Value> = Partial<Record<(typeof SECTIONS)[number], Record<string, Value>>>;
export type LockedPackage = Pick<Dependency, "version" | "source"> & { name?: string | undefined };

export interface LockQuery {
  /** The name under which it is imported. */
  key: string;
  /** What the member's manifest gives for it, if it declares it. */
  specifier: string | undefined;
  /** The lockfile's folder, and the way from there to the member's. */
  top: string;
  member: string;
}

type Lockfile = (question: LockQuery) => LockedPackage | undefined | Promise<LockedPackage | undefined>;

const LOCKFILES: Record<string, (text: string) => Lockfile | Promise<Lockfile>> = {
  "npm-shrinkwrap.json": npmLock,
  "package-lock.json": npmLock,
  "pnpm-lock.yaml": pnpmLock,
  "yarn.lock": yarnLock,
  "bun.lock": bunLock,
};

export async function findLocked(
  key: string,
  specifier: string | undefined,
  folder: string,
  project: Project,
): Promise<(LockedPackage & { origin: string }) | undefined> {
  for (const top of foldersUp(folder)) {
    for (const [file, parse] of Object.entries(LOCKFILES)) {
      const lockfile = await project.read(join(top, file), parse);
      const locked = await lockfile?.({ key, specifier, top, member: wayTo(top, folder) });
      if (locked) return { ...locked, origin: join(top, file) };
    }
  }
  return undefined;
}

/** What stands after a package's name in a manifest or a lockfile. Paths start from `folder`. */
export function parseSpecifier(written: string, folder: string): LockedPackage {
  const specifier = written.replace(/^npm:/, "");
  const [, name, range] = /^(@[\w.-]+\/[\w.-]+|[\w.-]+)@([^:]*|\w+:(?!.*\.git).*)$/.exec(specifier) ?? [];
  if (name && name !== "git") return { ...parseSpecifier(range ?? "", folder), name };
  // A bare `npm:NAME` is an alias too, while Yarn writes `npm:RANGE`.
  if (specifier !== written && /^[@a-z]/i.test(specifier)) return { name: specifier };
  const source = sourceOf(specifier, folder);
  return source ? { source } : { version: specifier };
}

function sourceOf(specifier: string, folder: string): PackageSource | undefined {
  if (/^(?!https?:).*\.(tgz|tar|tar\.gz)($|#)/.test(specifier)) return { kind: "registry", at: specifier };
  const path = /^(?:file:|link:|portal:|workspace:(?=\.)|(?=\.{0,2}\/))([^#]*?)(?:#.*|::.*)?$/.exec(
    specifier,
  )?.[1];
  if (path !== undefined) return folderAt(folder, path);
  const [, owned, commit] = /^https:\/\/codeload\.github\.com\/(.+)\/tar\.gz\/(\w+)/.exec(specifier) ?? [];
  if (owned) return gitAt(`github:${owned}`, commit);
  if (/^(git[+:@]|ssh:|github:|gitlab:|bitbucket:)|\.git($|#)/.test(specifier))
    return gitAt(specifier.replace("#commit=", "#"));
  if (/^[\w.-]+\/[\w.-]+($|#)/.test(specifier)) return gitAt(`github:${specifier}`);
  return /^https?:/.test(specifier) ? registryAt(specifier, PUBLIC_REGISTRY) : undefined;
}

/** Splits `NAME@REST`, where the name may have a scope. */
function splitName(text: string): [name: string, rest: string] {
  const at = text.indexOf("@", 1);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)];
}

function npmLock(text: string): Lockfile {
  type Entry = { name?: string; version?: string; resolved?: string; link?: boolean };
  const lock = JSON.parse(text) as { packages?: Record<string, Entry>; dependencies?: Record<string, Entry> };
  const { packages = {} } = lock;
  const paths = Object.keys(packages);
  return ({ key, specifier, top, member }) => {
    if (member && !paths.some((path) => `${path}/`.startsWith(`${member}/`))) return undefined;
    // As Node does, it looks in the member's node_modules, and then in those above.
    const parts = member.split("/");
    const visible = [...parts, ""].map((_, up) =>
      posix.join(...parts.slice(0, parts.length - up), "node_modules", key),
    );
    const nested =
      specifier === undefined ? paths.filter((path) => path.endsWith(`/node_modules/${key}`)) : [];
    const entry =
      [...visible, ...nested].map((path) => packages[path]).find(Boolean) ?? lock.dependencies?.[key];
    if (!entry) return undefined;
    const { name, version = "", resolved = "", link } = entry;
    if (link) return { version: packages[resolved]?.version, source: folderAt(top, resolved) };
    // The first format keeps an alias or a source in `version`.
    return { name, source: sourceOf(resolved, top), ...parseSpecifier(version, top) };
  };
}

async function pnpmLock(text: string): Promise<Lockfile> {
  type Importer = Sections<string | { version: string }>;
  type Lock = Importer & { importers?: Record<string, Importer> };
  const { parse } = await import("yaml");
  // A first document, if there is one, locks pnpm itself. The list of all packages is most of the file, so only the
  // entry that is asked for is parsed.
  const [head = "", list = ""] = (text.split(/^---\n/m).findLast((one) => one.trim()) ?? "").split(
    /^(?:packages|snapshots):/m,
  );
  const lock = parse(head, { schema: "failsafe" }) as Lock;
  const entries = list.split(/^ {2}(?=\S)/m).map((entry) => {
    const [, name, version = ""] =
      /^'?\/?((?:@[^/]+\/)?[^@/]+)[@/](.*?)(?:\(.*|_.*)?'?:(?: \{\})?$/m.exec(entry) ?? [];
    return { name, version, entry };
  });
  return ({ key, specifier, top, member }) => {
    const importer = (lock.importers ?? { ".": lock })[member || "."];
    if (!importer) return undefined;
    const direct = SECTIONS.map((section) => importer[section]?.[key]).find(Boolean);
    if (!direct && specifier !== undefined) return undefined;
    const written = typeof direct === "object" ? direct.version : direct;
    const reference = written ?? entries.filter(({ name }) => name === key).sort(byNewest)[0]?.version;
    if (!reference) return undefined;
    // Peers follow the version, and older formats write an alias as /NAME@VERSION or /NAME/VERSION.
    const bare = reference.replace(/\(.*|(?<=^[\d.]+)_.*/, "").replace(/^\/(.+)[@/](?=\d)/, "$1@");
    const locked = parseSpecifier(bare, bare.startsWith("link:") ? join(top, member) : top);
    const entry = entries.find(
      ({ name, version }) => name === (locked.name ?? key) && version === locked.version,
    );
    const tarball = /\btarball: '?([^\s,}']+)/.exec(entry?.entry ?? "")?.[1] ?? "";
    return { source: sourceOf(tarball, top), ...locked };
  };
}

async function yarnLock(text: string): Promise<Lockfile> {
  const { satisfies } = (await import("semver")).default;
  // Yarn 1's format is not YAML, but both formats have a heading of descriptors, and one field on each line.
  const entries = text.split(/\n(?=[^\s#])/).map((entry) => {
    const field = (name: string): string | undefined =>
      new RegExp(`^ {2}${name}:? "?([^"\\n]+)`, "m").exec(entry)?.[1];
    const heading = entry.slice(0, entry.indexOf(":\n")).replaceAll('"', "");
    return { descriptors: heading.split(", ").map(splitName), version: field("version"), field };
  });
  const normal = (range: string): string => range.replace(/^npm:|::.*/g, "");
  return ({ key, specifier, top, member }) => {
    const named = entries
      .filter(({ descriptors }) => descriptors.some(([name]) => name === key))
      .sort(byNewest);
    const wanted = normal(specifier ?? "");
    const isWorkspace = member === "" || text.includes(`@workspace:${member}"`);
    const entry =
      named.find(({ descriptors }) =>
        descriptors.some(([name, range]) => name === key && normal(range) === wanted),
      ) ??
      // `resolutions` or a catalog has replaced what the manifest asks for.
      (isWorkspace || specifier === undefined
        ? (named.find(({ version = "" }) => satisfies(version, wanted)) ?? named[0])
        : undefined);
    if (!entry) return undefined;
    const { version, field, descriptors } = entry;
    const resolution = field("resolution");
    if (!resolution) {
      const asked = parseSpecifier(descriptors.find(([name]) => name === key)?.[1] ?? "", join(top, member));
      return { name: asked.name, version, source: sourceOf(field("resolved") ?? "", top) ?? asked.source };
    }
    const [name, reference] = splitName(resolution);
    if (reference.startsWith("workspace:"))
      return { name, source: folderAt(top, reference.slice("workspace:".length)) };
    const archive = /__archiveUrl=([^&]+)/.exec(reference)?.[1];
    const address = /^(npm|patch):/.test(reference) ? decodeURIComponent(archive ?? "") : reference;
    return { name, version, source: sourceOf(address, join(top, member)) };
  };
}

async function bunLock(text: string): Promise<Lockfile> {
  type Lock = {
    workspaces?: Record<string, { name?: string }>;
    packages?: Record<string, [string, unknown]>;
  };
  const stripComments = (await import("strip-json-comments")).default;
  const { workspaces = {}, packages = {} } = JSON.parse(
    stripComments(text, { trailingCommas: true }),
  ) as Lock;
  return ({ key, specifier, top, member }) => {
    if (member && !workspaces[member]) return undefined;
    // A copy that is not hoisted is listed after the name of the package that needs it.
    const nested = Object.keys(packages).filter(
      (path) => specifier === undefined && path.endsWith(`/${key}`),
    );
    const entry =
      (member ? packages[`${workspaces[member]?.name}/${key}`] : undefined) ??
      packages[key] ??
      nested.map((path) => packages[path]).find((one) => one?.[0].startsWith(`${key}@`));
    if (!entry) return undefined;
    const [name, reference] = splitName(entry[0]);
    const registry = typeof entry[1] === "string" ? sourceOf(entry[1], top) : undefined;
    return { source: registry, ...parseSpecifier(reference.replace(/^workspace:/, "link:"), top), name };
  };
}
