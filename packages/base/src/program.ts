import { accessSync, constants, existsSync, lstatSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import nativePath, { basename, dirname, join, type PlatformPath, relative, resolve } from "node:path";
import { uniqueBy } from "./collections.ts";
import { errnoOf, messageOf } from "./error.ts";
import { isInside, realPath, repositoryAround } from "./paths.ts";
import { type ProbeResult, recallVerdict, rememberVerdict } from "./probe-memory.ts";

/** What an engine may know of the machine and the user's settings. */
export interface Host {
  env: Readonly<Record<string, string | undefined>>;
  /** The folders being searched. No program is taken from inside them. */
  roots: readonly string[];
  cacheDir: string;
  dataDir: string;
  /** A host that outlives this one and differs only in `env` and `roots`. What depends on neither can be shared with it. */
  parent?: Host | undefined;
}

export interface ProgramSpec {
  /** The variable with which the user names the binary. If set, nothing else is tried. */
  variable: string;
  /** Shipped with dowse, and tried before PATH. */
  bundled?: string | undefined;
  names: readonly string[];
  /** Proves by behaviour that this is the program and that it works. Throws the reason if not. */
  examine(path: string): Promise<{ version: string; features?: string[] }>;
}

export type Program =
  | { available: true; path: string; version: string; features: string[] }
  | { available: false; reason: string };

/** Where package managers put programs. Searching `/usr` does not make these a project's. */
const SYSTEM_FOLDER =
  /^(\/usr|\/usr\/local|\/opt\/homebrew|\/opt\/local|\/snap|\/home\/linuxbrew\/\.linuxbrew|\/nix\/store\/[^/]+)?\/s?bin$|^[a-z]:\\(Windows|Program Files|ProgramData)\b/i;
/** A binary that took longer than this to fail may only have met a busy machine. */
const PROMPT_MS = 2_000;

/** The first candidate that passes `examine`, or why each was turned down. An unchanged binary is not run again. */
export async function findProgram(spec: ProgramSpec, host: Host): Promise<Program> {
  const chosen = host.env[spec.variable];
  const isPath = chosen !== undefined && basename(chosen) !== chosen;
  const names = chosen ? [chosen] : spec.names;
  const bundled = spec.bundled && !chosen ? [spec.bundled] : [];
  const reasons: string[] = [];
  // Engines run in the project's folder, where a relative path would name the project's file.
  for (const path of isPath ? [resolve(chosen)] : candidates(bundled, names, host)) {
    const verdict = await judge(path, spec, host);
    if ("refused" in verdict) reasons.push(`${path}: ${verdict.refused}`);
    else return { available: true, path, ...verdict };
  }
  if (reasons.length > 0) return { available: false, reason: reasons.join("; ") };
  const [passedOver] = names.flatMap((name) => executablesOnPath(name, host));
  return {
    available: false,
    reason: passedOver
      ? `${passedOver} is inside the project being searched; set ${spec.variable} to use it`
      : `${names.join(" or ")} is not on PATH`,
  };
}

/** Lazy, so that PATH is not read when the bundled binary works. */
function* candidates(bundled: string[], names: readonly string[], host: Host): Generator<string> {
  yield* bundled;
  yield* uniqueBy(
    names.flatMap((name) => programsOnPath(name, host)),
    realPath,
  );
}

async function judge(path: string, spec: ProgramSpec, { cacheDir }: Host): Promise<ProbeResult> {
  const stats = statsIfExecutable(path);
  if (!stats) return { refused: existsSync(path) ? "it is not a program" : "no such file" };
  const { size, mtimeMs, ctimeMs, ino } = stats;
  const [key, stamp] = [`${spec.variable} ${path}`, [size, mtimeMs, ctimeMs, ino].join(":")];
  const known = recallVerdict(cacheDir, key, stamp);
  if (known) return known;
  const started = performance.now();
  const verdict = await spec.examine(path).then(
    ({ version, features = [] }): ProbeResult => ({ version, features }),
    (error: unknown): ProbeResult => ({ refused: messageOf(error) }),
  );
  if ("version" in verdict || performance.now() - started < PROMPT_MS)
    rememberVerdict(cacheDir, key, stamp, verdict);
  return verdict;
}

/** Executables of that name on PATH, leaving out any that the project being searched could have put there. */
export function programsOnPath(name: string, host: Host): string[] {
  return executablesOnPath(name, host).filter((path) => {
    const folder = realPath(dirname(path));
    // A project's link to a program elsewhere is as much the project's as a link into it.
    return (
      SYSTEM_FOLDER.test(folder) || ![folder, dirname(realPath(path))].some((one) => isProjects(one, host))
    );
  });
}

/** The folders on PATH that are not the project's, for a program that will itself run others. */
export function foldersOnPath(host: Host): string[] {
  return absoluteFoldersOnPath(host.env, nativePath).filter((written) => {
    const folder = realPath(written);
    return SYSTEM_FOLDER.test(folder) || !isProjects(folder, host);
  });
}

/** On Windows a real program anywhere on PATH comes before a batch file. */
export function placesOnPath(name: string, env: Host["env"], system: PlatformPath = nativePath): string[] {
  const isWindows = system.sep === "\\";
  const folders = absoluteFoldersOnPath(env, system);
  const endings = isWindows && !/\.(exe|cmd|bat)$/i.test(name) ? [".exe", ".cmd", ".bat"] : [""];
  return endings.flatMap((ending) => folders.map((folder) => system.join(folder, name + ending)));
}

function absoluteFoldersOnPath(env: Host["env"], system: PlatformPath): string[] {
  return (env.PATH ?? env.Path ?? "")
    .split(system.delimiter)
    .map((folder) => (system.sep === "\\" ? folder.replaceAll('"', "") : folder))
    .filter((folder) => system.isAbsolute(folder));
}

function isProjects(folder: string, { roots }: Host): boolean {
  return roots.some((root) => belongsToProject(folder, root));
}

function executablesOnPath(name: string, { env }: Host): string[] {
  return placesOnPath(name, env).filter(statsIfExecutable);
}

function belongsToProject(folder: string, root: string): boolean {
  const home = realPath(homedir());
  const repositoryOf = (path: string): string | undefined => {
    const top = repositoryAround(path);
    return top && !isInside(top, home) && top !== dirname(top) ? top : undefined;
  };
  if (!isInside(root, home)) return isInside(repositoryOf(root) ?? root, folder);
  // The home folder, or one above it, is no project itself: it holds both projects and the user's own tools.
  const isUserTool = isInside(home, folder) && relative(home, folder).startsWith(".");
  if (isUserTool || !isInside(root, folder)) return false;
  return folder.endsWith(join("node_modules", ".bin")) || repositoryOf(folder) !== undefined;
}

function statsIfExecutable(path: string): Stats | undefined {
  try {
    accessSync(path, constants.X_OK);
    const stats = statSync(path);
    return stats.isFile() ? stats : undefined;
  } catch (error) {
    // What the Microsoft Store installs, such as winget, can be started but not followed.
    const isAlias = errnoOf(error) === "EACCES" && /\\WindowsApps\\/i.test(path) && existsSync(path);
    return isAlias ? lstatSync(path) : undefined;
  }
}
