import { basename, dirname, join } from "node:path";
import { byNewest, foldersUp, type Project } from "../../project.ts";
import { type Dependency, folderAt, gitAt, type PackageSource, parseToml, registryAt } from "../ecosystem.ts";
import { copyOf, type Distribution, directSource, distributionsFor, pythonFor } from "./environment.ts";
import { mayHold } from "./markers.ts";
import {
  normalName,
  type PackageLocation,
  PUBLIC_INDEX,
  packageIn,
  privateIndexOf,
  type Requirement,
  requirementsOf,
  sourceOf,
} from "./requirements.ts";

/** One package in the lockfile of uv, Poetry or PDM, or in pylock.toml. */
interface LockEntry extends Omit<PackageLocation, "directory"> {
  name: string;
  version?: string;
  source?: PackageLocation & { type?: string; resolved_reference?: string };
  "resolution-markers"?: string[];
  marker?: string;
  markers?: string | Record<string, string>;
  index?: string;
  vcs?: { url: string; "commit-id"?: string };
  directory?: PackageLocation;
  archive?: PackageLocation;
}

const LOCKFILES: Record<string, (text: string) => LockEntry[] | Promise<LockEntry[]>> = {
  "uv.lock": tomlLock,
  "poetry.lock": tomlLock,
  "pdm.lock": tomlLock,
  "pylock.toml": tomlLock,
  "Pipfile.lock": pipenvLock,
};

export async function pypiDependencies(
  name: string,
  folder: string,
  project: Project,
): Promise<Dependency[]> {
  const declared = await requirementsOf(name, folder, project);
  const locked = await findLocked(name, folder, project);
  const role = declared.length > 0 ? "direct" : "indirect";
  const asked = await fittingFirst(locked.length > 0 ? locked : declared, folder, project);
  const lockfile = locked[0]?.origin;
  // PDM's lockfile alone does not record which index each package came from.
  const isIndexUnknown = lockfile !== undefined && basename(lockfile) === "pdm.lock";
  const source = asked[0]?.source ?? (isIndexUnknown ? declared.find(isFromIndex)?.source : undefined);
  let found: Dependency[] = asked.map((one) => ({
    ...one,
    role,
    source: one.source ?? source,
    isResolved: locked.length > 0,
  }));

  // An environment that is not this member's own must not outrank the version that it pins.
  const isPinnedOtherwise = (version: string): boolean =>
    asked.length > 0 && asked.every((one) => /^\d/.test(one.version ?? "") && one.version !== version);
  const isOwn = ({ owner, isActivated }: Distribution): boolean =>
    isActivated || owner === folder || (lockfile !== undefined && owner === dirname(lockfile));
  const copy = distributionsFor(folder, project).find(
    (one) => one.name === name && (isOwn(one) || !isPinnedOtherwise(one.version)),
  );
  if (copy) {
    const installed: Dependency = {
      name,
      version: copy.version,
      role,
      origin: copy.sitePackages,
      isResolved: true,
      source:
        (await directSource(copy, project)) ??
        (asked.length > 0 ? source : await privateIndexOf(folder, project)),
      installed: () => copyOf(copy, project),
    };
    found = [installed, ...found.filter(({ condition }) => condition && found.length > 1)];
  }
  const own = await packageIn(folder, project);
  if (own?.name === name) found.push({ ...own, role: "self", origin: folder, source: folderAt(folder) });
  return found;
}

function isFromIndex({ source }: Requirement): boolean {
  return source?.kind === "registry";
}

/** A lockfile above counts only for the members of its workspace. */
async function findLocked(name: string, folder: string, project: Project): Promise<Requirement[]> {
  for (const top of foldersUp(folder)) {
    for (const [file, parse] of Object.entries(LOCKFILES)) {
      const entries = (await project.read(join(top, file), parse)) ?? [];
      const isMember = top === folder || entries.some((entry) => lockedSource(entry, top)?.at === folder);
      const named = isMember ? entries.filter((entry) => normalName(entry.name) === name) : [];
      if (named.length === 0) continue;
      return named.sort(byNewest).map((entry) => ({
        name,
        version: entry.version,
        origin: join(top, file),
        source: lockedSource(entry, top),
        condition: named.length > 1 ? markerOf(entry) : undefined,
      }));
    }
  }
  return [];
}

function markerOf({ marker, markers, "resolution-markers": forks }: LockEntry): string | undefined {
  const alternatives =
    forks ?? (typeof markers === "object" ? Object.values(markers) : [marker ?? markers ?? ""]);
  return alternatives.join(" or ") || undefined;
}

function lockedSource(entry: LockEntry, top: string): PackageSource | undefined {
  const { source, vcs, directory, archive, index, ...pdm } = entry;
  if (vcs) return gitAt(vcs.url, vcs["commit-id"]);
  // Poetry gives every kind of place as `url`.
  if (source?.type === "git") return gitAt(source.url ?? "", source.resolved_reference);
  if (source?.type === "directory") return folderAt(top, source.url ?? "");
  return sourceOf(source ?? directory ?? archive ?? pdm, top) ?? registryAt(index, PUBLIC_INDEX);
}

/** Where the version depends on the machine, the one that this machine would install comes first. */
async function fittingFirst(
  choices: Requirement[],
  folder: string,
  project: Project,
): Promise<Requirement[]> {
  if (choices.length < 2 || !choices.some(({ condition }) => condition)) return choices;
  const pinned = await project.nearest(folder, ".python-version", String);
  const python =
    /\d+\.\d+(\.\d+)?/.exec(pinned?.content ?? "")?.[0] ??
    (await pythonFor(foldersUp(folder), project).catch(() => project.signal.throwIfAborted()))?.version;
  const fits = ({ condition = "" }: Requirement): number => Number(mayHold(condition, python));
  return choices.toSorted((a, b) => fits(b) - fits(a));
}

async function tomlLock(text: string): Promise<LockEntry[]> {
  const lock = await parseToml<{ package?: LockEntry[]; packages?: LockEntry[] }>(text);
  return lock.package ?? lock.packages ?? [];
}

function pipenvLock(text: string): LockEntry[] {
  const { _meta, ...groups } = JSON.parse(text) as Record<string, Record<string, LockEntry>> & {
    _meta?: { sources?: { name: string; url: string }[] };
  };
  const sources = _meta?.sources ?? [];
  const entries = Object.entries<LockEntry>(Object.assign({}, ...Object.values(groups).reverse()));
  return entries.map(([name, entry]) => ({
    ...entry,
    name,
    ...(entry.version && { version: entry.version.replace(/^==/, "") }),
    index: (sources.find((one) => one.name === entry.index) ?? sources[0])?.url ?? "",
  }));
}
