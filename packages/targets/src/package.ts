// A package as a target. Its name goes to a registry only if that is where the project gets it from, or if the
// project does not know the name: anyone can publish a package under the name of a private one.

import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  DowseError,
  groupBy,
  isInside,
  listed,
  readableNamesIn,
  realPath,
  repositoryAround,
  tallyBy,
} from "@dowse/base";
import { redactAddress } from "@dowse/git";
import type { FetchJob, ResolvedTarget } from "./cache.ts";
import { openClient } from "./client.ts";
import type { Dependency, Ecosystem, PackageSource } from "./ecosystems/ecosystem.ts";
import { ECOSYSTEMS } from "./ecosystems/list.ts";
import { openInstalled, openStandardLibrary, unlessNotInstalled } from "./installed.ts";
import { Project } from "./project.ts";
import { prepareRepository } from "./remote.ts";
import { withDocsSite } from "./site/of-package.ts";
import { type PackageSpec, parseRepository } from "./spec.ts";
import { type LocalContext, mayUseHost, type Target, type TargetContext } from "./target.ts";

const ROLES = ["direct", "indirect", "self"];

/** What a target turned out to mean in the project. */
interface ChosenPackage extends PackageSpec {
  /** The project's use of the package, if it has one. */
  use?: MemberDependency | undefined;
  /** This is the version that `use` has, rather than another that the caller gave. */
  isInUse: boolean;
}

export async function preparePackage(spec: PackageSpec, context: TargetContext): Promise<Target> {
  const project = new Project(context.roots, context.host, context.signal);
  const choice = await choose(spec, project, context.published);
  const { scheme, name, version, use } = choice;
  if (!use && !version && ECOSYSTEMS[scheme].standardLibrary.reservesNames && !context.published) {
    const standard = await openStandardLibrary({ scheme, module: name }, project, context).catch(
      unlessNotInstalled,
    );
    if (standard) return standard;
  }
  return (!use && (await openByImportName(spec, project, context))) || openChosen(choice, project, context);
}

/** `pypi:yaml` means PyYAML in a project that imports it so. The registry's package of that name is a stranger's. */
async function openByImportName(
  { scheme, name, importName }: PackageSpec,
  project: Project,
  context: TargetContext,
): Promise<Target | undefined> {
  if (!importName) return undefined;
  const { marker, providers } = ECOSYSTEMS[scheme];
  for (const member of await project.members(marker)) {
    for (const provider of await providers(importName, member, project)) {
      if (provider.name === name) continue;
      const choice = await choose({ kind: "package", scheme, name: provider.name }, project);
      const target = await openChosen(choice, project, context);
      const path = (await provider.paths(target.folder)).find((one) => existsSync(join(target.folder, one)));
      if (!path) continue;
      const fact = `${importName} is ${path} in the project's dependency ${provider.name}`;
      // The other side of a comparison has a version, and so would be the registry's package.
      if (context.published)
        throw new DowseError("bad_input", fact, `Use ${scheme}:${provider.name} as the target.`);
      return { ...target, notes: [`${fact}.`, ...target.notes] };
    }
  }
  return undefined;
}

async function openChosen(choice: ChosenPackage, project: Project, context: TargetContext): Promise<Target> {
  const { use } = choice;
  const target =
    (await openOnThisMachine(choice, project, context)) ??
    (await fetchPackage(choice, project, context).catch((error: unknown) => {
      // The notes say how the version was chosen, which may be why it cannot be had.
      if (!(error instanceof DowseError) || project.notes.size === 0) throw error;
      throw new DowseError(error.code, error.message, [...project.notes, error.hint].join(" "));
    }));
  const noted = { ...target, alias: use?.alias, notes: [...project.notes, ...target.notes] };
  // A private package's page on a public documentation site would be a stranger's.
  return use?.source ? noted : withDocsSite(choice, noted);
}

/** The version in use, if it is on this machine. */
export async function openPackageInUse(
  spec: PackageSpec,
  project: Project,
  context: LocalContext,
): Promise<Target | undefined> {
  return openOnThisMachine(await choose(spec, project), project, context);
}

async function choose(
  spec: PackageSpec,
  project: Project,
  published: boolean = false,
): Promise<ChosenPackage> {
  const uses = await usesOf(spec.name, ECOSYSTEMS[spec.scheme], project);
  const use = uses.find(({ version }) => version && version === spec.version) ?? uses[0];
  if (!use) return { ...spec, isInUse: false };
  if (spec.version === undefined) {
    const others = otherVersions(uses, project);
    if (others) project.notes.add(others);
    return { ...spec, name: use.name, version: use.version, use, isInUse: true };
  }
  // A project may be compared with its own releases, even if it is installed as editable or is in its own lockfile.
  const top = repositoryAround(project.base) ?? project.base;
  const isProject = use.source?.kind === "folder" && realPath(use.source.at) === top;
  const isInUse = use.version === spec.version;
  // Its working tree keeps the last release's number, and is not that release.
  if (isProject && (published || !isInUse)) return { ...spec, isInUse: false };
  return { ...spec, name: use.name, use, isInUse };
}

async function openOnThisMachine(
  choice: ChosenPackage,
  project: Project,
  context: LocalContext,
): Promise<Target | undefined> {
  const { scheme, name, version, use, isInUse } = choice;
  const ecosystem = ECOSYSTEMS[scheme];
  const source = use?.source;
  if (use && source?.kind === "folder")
    return isInUse ? openFolder(choice, use, source.at, project) : undefined;
  const isExact = version !== undefined && isValid(choice) && ecosystem.exact.test(version);
  const mayBeCached = isExact && (isInUse || source?.kind !== "git");
  const copy =
    (isInUse ? use?.installed?.() : undefined) ??
    (mayBeCached ? ecosystem.cached?.(name, version, project, source) : undefined);
  // An archive is as it was published, and for a private package there may be no other copy.
  if (!copy || (context.published && !source && "folder" in copy)) return undefined;
  return openInstalled(copy, nameOf(choice), context);
}

function openFolder(
  choice: ChosenPackage,
  use: MemberDependency,
  path: string,
  project: Project,
): Target | undefined {
  const folder = project.reach(path);
  if (!folder || !readableNamesIn(folder).some((name) => ECOSYSTEMS[choice.scheme].marker.test(name)))
    return undefined;
  const origin = `the folder ${project.shown(folder)}`;
  const name = nameOf({ ...choice, version: use.version && isValid(choice) ? use.version : undefined });
  // It is working code, so what its ignore files leave out is no part of it.
  return { name, folder, origin, isPackage: false, excluded: ["node_modules"], notes: [] };
}

async function fetchPackage(
  choice: ChosenPackage,
  project: Project,
  context: TargetContext,
): Promise<Target> {
  const { scheme, name, version = "latest", use, isInUse } = choice;
  const ecosystem = ECOSYSTEMS[scheme];
  const source = use?.source;
  const origin =
    use && isInUse && choice.version ? project.shown(use.origin).replace(/^(\.\.\/)+/, "") : undefined;
  if (source?.kind === "git" && isInUse)
    return { ...(await prepareRepository(parseRepository(source.at), context)), origin };
  if (source && source.kind !== "registry") throw privateName(choice, source, project);
  if (!isValid(choice)) {
    const problem = `${origin} gives "${`${name}@${version}`.slice(0, 120)}", which is no version in a registry`;
    throw new DowseError("bad_input", problem, `Install it, or give a version: ${scheme}:${name}@VERSION.`);
  }
  if (!choice.version)
    project.notes.add(`No version of ${name} was found in the project, so this is the latest.`);

  // Kept apart, so that a stranger's package in the cache never stands for the private one.
  const keyOf = (pinned: string): string => (source ? `${pinned} from ${hostOf(source.at)}` : pinned);
  const wanted = nameOf({ ...choice, version });
  const resolve = async (job: FetchJob): Promise<ResolvedTarget> => {
    const { client, run } = await openClient(ecosystem.fetchers, wanted, context.host, job);
    const work = {
      ...job,
      run,
      env: context.host.env,
      mayUseHost: (host: string) => mayUseHost(context, host),
    };
    if (source && !(await client.registries(name, work)).some((registry) => isServedBy(source.at, registry)))
      throw privateName(choice, source, project);
    const download = await client.download(name, version, work);
    const pinned = nameOf({ ...choice, version: download.version });
    const key = keyOf(download.build ? `${pinned} ${download.build}` : pinned);
    return { key, name: pinned, note: download.note, fill: download.unpack };
  };
  const request = { key: keyOf(wanted), name: wanted, moving: !ecosystem.exact.test(version), resolve };
  const entry = await context.cache.obtain(request, context).catch((error: unknown) => {
    throw source && context.offline ? privateName(choice, source, project) : error;
  });
  return { ...entry, origin: version === "latest" ? version : origin, isPackage: true };
}

function privateName(choice: ChosenPackage, { kind, at }: PackageSource, project: Project): DowseError {
  const address = at.replace(/#.*/, "");
  // A place that is named in words, such as "its workspace", holds no login.
  const shown = /[:@]/.test(address) ? redactAddress(address) : address;
  const place = kind === "folder" ? `the folder ${project.shown(at)}` : shown.slice(0, 200);
  const problem = `${nameOf(choice)} was not fetched: the project takes ${choice.name} from ${place}, not from the public registry`;
  const nextSteps = {
    folder: choice.isInUse
      ? "That folder holds no package that can be read."
      : "Leave out the version to read that folder.",
    git: "Leave out the version, or use the repository as the target.",
    registry: "Install it, or name that registry in your own settings for the package manager.",
  };
  return new DowseError(
    "refused",
    problem,
    `${nextSteps[kind]} For a public package of that name, ask from outside the project.`,
  );
}

/** What the project's files give is checked as strictly as what a caller writes. */
function isValid({ scheme, name, version }: PackageSpec): boolean {
  const { names, versions } = ECOSYSTEMS[scheme];
  return names.test(name) && (version === undefined || version === "latest" || versions.test(version));
}

function nameOf({ scheme, name, version }: PackageSpec): string {
  return version ? `${scheme}:${name}@${version}` : `${scheme}:${name}`;
}

function hostOf(address: string): string {
  return URL.parse(address)?.host ?? address;
}

function isServedBy(address: string, registry: string): boolean {
  const placeOf = (url: string): string => `${url.replace(/^[\w+]+:\/\/([^/]*@)?|\/+$/g, "")}/`;
  return registry === "*" || placeOf(address).startsWith(placeOf(registry));
}

// Which version of a package the project uses, and where it gets it from.

interface MemberDependency extends Dependency {
  /** The folder of the member that has it. */
  member: string;
}

/** Every member's use of the package. The first is the one in use: that of the nearest member that declares it. */
async function usesOf(name: string, ecosystem: Ecosystem, project: Project): Promise<MemberDependency[]> {
  const uses: MemberDependency[] = [];
  for (const member of await project.members(ecosystem.marker)) {
    project.signal.throwIfAborted();
    try {
      for (const found of await ecosystem.dependencies(name, member, project))
        uses.push({ ...found, member });
    } catch (error) {
      // A manifest can be valid JSON or TOML, and still hold a number where a list belongs.
      if (!(error instanceof TypeError)) throw error;
      project.notes.add(
        `A manifest or lockfile for ${project.shown(member)} is not valid, and was passed over.`,
      );
    }
  }
  // An example is often named after the package that it shows, and takes that from the registry.
  const isNamesake = (one: MemberDependency): boolean =>
    one.role === "self" &&
    uses.some((use) => use.member === one.member && use.role === "direct" && use.version && !use.source);
  const own = uses.find((use) => use.role === "self" && !isNamesake(use));
  const resolved = uses.map((use) =>
    own && !use.isResolved && !isLocated(use) ? { ...own, role: use.role, member: use.member } : use,
  );
  const isBelow = ({ member }: MemberDependency): boolean =>
    member !== project.base && isInside(project.base, member);
  const below = bestFirst(resolved.filter(isBelow));
  return resolved
    .map((use) => (isBelow(use) ? (below.shift() as MemberDependency) : use))
    .sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
}

/**
 * For members that are equally near, where the first by name may be a documentation site or an example. A private
 * source goes first, or the name would be sent to a public registry. A version that was chosen beats a mere range.
 */
function bestFirst(uses: readonly MemberDependency[]): MemberDependency[] {
  const ballotOf = ({ role, version }: MemberDependency): string => `${role} ${version}`;
  const votes = tallyBy(uses, ballotOf);
  const standingOf = (use: MemberDependency): number =>
    use.source ? 2 : Number(Boolean(use.isResolved || use.installed?.()));
  return uses
    .map((use) => ({ use, standing: standingOf(use), votes: votes.get(ballotOf(use)) ?? 0 }))
    .sort((a, b) => b.standing - a.standing || b.votes - a.votes)
    .map(({ use }) => use);
}

/** Names the versions that other members, or other machines, use instead of the first. */
function otherVersions([used, ...others]: readonly MemberDependency[], project: Project): string | undefined {
  const differing = others.filter(
    ({ role, version }) => role === used?.role && version && version !== used.version,
  );
  if (!used || differing.length === 0) return undefined;
  const placeOf = ({ member, alias, condition }: MemberDependency): string =>
    [project.shown(member), alias && `as ${alias}`, condition && `if ${condition}`].filter(Boolean).join(" ");
  const versions = [...groupBy(differing, ({ version }) => version)].map(
    ([version, uses]) => `${version} (${listed([...new Set(uses.map(placeOf))], 3)})`,
  );
  return `This is the version for ${placeOf(used)}. The project also uses ${listed(versions, 5)}.`;
}

function isLocated({ source }: Dependency): boolean {
  return source?.kind === "folder" || source?.kind === "git";
}
