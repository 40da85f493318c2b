// A POM with what it inherits. Maven itself would know better, but running it on the project's POM would run the
// project's extensions.
import { dirname, join, resolve } from "node:path";
import type { Project } from "../../project.ts";
import { elementsAt, parseXml, textsAt, type Xml } from "../../xml.ts";
import { downloadedFile } from "./local-repository.ts";

/** Deeper than any real chain of parents, BOMs or properties, so that it ends a cycle. */
const MAX_DEPTH = 12;

/** A dependency as a build file gives it. */
export interface Declared {
  name: string;
  version?: string | undefined;
  origin: string;
}

/** What one member's build says, whether Maven or Gradle runs it. */
export interface Build {
  own?: Declared | undefined;
  dependencies: Declared[];
  /** Versions that hold for a dependency that gives none. */
  managed: Declared[];
  /** BOMs, which manage more. */
  imports: Declared[];
  repositories: PomRepository[];
}

export interface PomRepository {
  url: string;
  /** The only groups that the build takes from it, if it says so. */
  groups?: RegExp[];
}

interface Pom {
  path: string;
  xml: Xml;
}

async function parsePom(text: string): Promise<Xml> {
  return elementsAt(await parseXml(text, { strict: true }), "project")[0] ?? "";
}

export async function readPom(path: string, project: Project): Promise<Build | undefined> {
  const poms = await withParents(path, project, MAX_DEPTH);
  const [own] = poms;
  if (!own) return undefined;
  const profiles = (xml: Xml): Xml[] => elementsAt(xml, "profiles/profile");
  const isDefault = (profile: Xml): boolean => textsAt(profile, "activation/activeByDefault")[0] === "true";
  const active = poms.flatMap(({ path, xml }) =>
    [...profiles(xml).filter(isDefault), xml].map((part) => ({ path, xml: part })),
  );
  const inactive = poms.flatMap(({ path, xml }) =>
    profiles(xml).flatMap((part) => (isDefault(part) ? [] : { path, xml: part })),
  );
  const field = (name: string): string | undefined =>
    textsAt(own.xml, name)[0] ?? textsAt(own.xml, `parent/${name}`)[0];
  const property = (key: string): string | undefined =>
    active.flatMap(({ xml }) => textsAt(xml, `properties/${key}`))[0] ??
    (/^(project|pom)\./.test(key) ? field(key.split(".").slice(1).join("/")) : undefined);
  const filled = (text: string | undefined, depth = MAX_DEPTH): string | undefined =>
    depth === 0
      ? text
      : text?.replace(/\$\{([^}]+)\}/g, (whole, key) => filled(property(key), depth - 1) ?? whole);
  // Plug-ins have lists of dependencies too, which these paths do not reach.
  const declaredAt = (list: string, parts: Pom[]): (Declared & { isImport: boolean })[] =>
    parts.flatMap(({ path: origin, xml }) =>
      elementsAt(xml, `${list}/dependency`).map((one) => ({
        name: filled(nameOf(one)) ?? "",
        version: filled(textsAt(one, "version")[0]),
        origin,
        isImport: textsAt(one, "scope")[0] === "import",
      })),
    );
  const managed = declaredAt("dependencyManagement/dependencies", [...active, ...inactive]);
  const always = declaredAt("dependencies", active);
  // A profile that must be asked for may add a dependency, but does not change one.
  const optional = declaredAt("dependencies", inactive).filter(
    ({ name }) => !always.some((one) => one.name === name),
  );
  return {
    own: {
      name: filled(`${field("groupId")}:${field("artifactId")}`) ?? "",
      version: filled(field("version")),
      origin: path,
    },
    dependencies: [...always, ...optional],
    managed: managed.filter(({ isImport }) => !isImport),
    imports: managed.filter(({ isImport }) => isImport),
    repositories: [...active, ...inactive]
      .flatMap(({ xml }) => textsAt(xml, "repositories/repository/url"))
      .map((url) => ({ url: filled(url) ?? url })),
  };
}

/** The version that a build manages, by itself or through a BOM that is already downloaded. */
export async function managedVersion(
  build: Build,
  name: string,
  project: Project,
  depth: number = MAX_DEPTH,
): Promise<Declared | undefined> {
  const own = build.managed.find((one) => one.name === name && one.version);
  if (own || depth === 0) return own;
  for (const bom of build.imports) {
    const path = downloadedFile(bom.name, bom.version ?? "", ".pom", project.host.env);
    const imported = path && (await readPom(path, project));
    const found = imported && (await managedVersion(imported, name, project, depth - 1));
    if (found) return { ...found, origin: bom.origin };
  }
  return undefined;
}

/** Nearest first. A parent is in the project, or else already downloaded. */
async function withParents(path: string, project: Project, depth: number): Promise<Pom[]> {
  const xml = await project.read(path, parsePom);
  if (xml === undefined) return [];
  const [parent] = elementsAt(xml, "parent");
  if (!parent || depth === 0) return [{ path, xml }];
  const beside = resolve(dirname(path), textsAt(parent, "relativePath")[0] ?? "..");
  const local = beside.endsWith(".xml") ? beside : join(beside, "pom.xml");
  const localName = textsAt((await project.read(local, parsePom)) ?? "", "artifactId")[0];
  if (local !== path && localName === textsAt(parent, "artifactId")[0])
    return [{ path, xml }, ...(await withParents(local, project, depth - 1))];
  const [version = ""] = textsAt(parent, "version");
  const downloaded = downloadedFile(nameOf(parent), version, ".pom", project.host.env);
  // What comes from outside the project is credited to the POM that inherits it.
  const inherited = downloaded ? await withParents(downloaded, project, depth - 1) : [];
  return [{ path, xml }, ...inherited.map((pom) => ({ ...pom, path }))];
}

function nameOf(element: Xml): string {
  return `${textsAt(element, "groupId")[0]}:${textsAt(element, "artifactId")[0]}`;
}
