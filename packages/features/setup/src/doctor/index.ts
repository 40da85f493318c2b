// Checks that dowse works on this machine: the server, the clients, the engines, the cache and the watcher. Each
// check is a value, and the caller prints it.

import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmdirSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { errnoOf, megabytes, messageOf, sizeOnDisk, toDowseError } from "@dowse/base";
import { chosenWatchMode, configPath, loadAstGrep, readConfig } from "@dowse/core";
import { defaultWatchMode, testEvents } from "@dowse/index";
import { FactStore, removeDatabase } from "@dowse/index/facts";
import { walk } from "@dowse/sources";
import { ClientFile, clientFilePath } from "../clients/client-file.ts";
import { CLIENTS, type Client, SCOPES, type SetupScope } from "../clients/clients.ts";
import { type Component, JOBS, takeInventory } from "../engines/inventory.ts";
import { dowseOnPath, INSTALL_HINT, PORTABLE_LAUNCH, thisCopy } from "../launch.ts";
import { type Machine, shortPath } from "../machine.ts";
import { tryServer } from "../try-server.ts";

const WATCH_LIMIT = "/proc/sys/fs/inotify/max_user_watches";
const COUNTING_MS = 3_000;
const SLOWER = "Answers stay fresh but are slower";

const LOW_SPACE_BYTES = 500 * 2 ** 20;

export { thisMachine } from "../machine.ts";

export interface Diagnosis {
  /** False if any check found a problem. */
  ok: boolean;
  checks: Check[];
}

type Checker = (machine: Machine) => Promise<Check[]> | Check[];

const CHECKS: Record<string, Checker> = {
  engines: checkEngines,
  grammars: checkGrammars,
  cache: checkCache,
  watcher: checkWatcher,
  clients: checkClients,
  server: checkServer,
};

/** `more` are the checks of what an app owns, by area. */
export async function diagnose(machine: Machine, more: Record<string, Checker> = {}): Promise<Diagnosis> {
  const config = await attempt("config", checkConfig, machine);
  // A broken config file would fail other checks too, and hide what they have to say.
  const nowhere = join(machine.configDir, "defaults");
  const defaults = { ...machine, configDir: nowhere, env: { ...machine.env, DOWSE_CONFIG_DIR: nowhere } };
  const usable = config.every(({ status }) => status === "ok") ? machine : defaults;
  const others = await Promise.all(
    Object.entries({ ...CHECKS, ...more }).map(([area, check]) => attempt(area, check, usable)),
  );
  const checks = [...config, ...others.flat()];
  return { ok: checks.every(({ status }) => status !== "problem"), checks };
}

/** A check that throws is a problem in its area, and the others still run. */
async function attempt(area: string, check: Checker, machine: Machine): Promise<Check[]> {
  try {
    return await check(machine);
  } catch (thrown) {
    const { message, hint } = toDowseError(thrown);
    return [problem(area, message, hint)];
  }
}

function checkConfig(machine: Machine): Check[] {
  readConfig(machine.configDir);
  const path = configPath(machine.configDir);
  // Names only: one of them is a token.
  const variables = Object.keys(machine.env).filter((name) => name.startsWith("DOWSE_") && machine.env[name]);
  const summary = `${shortPath(machine, path)}${existsSync(path) ? "" : " (none yet)"}`;
  return [
    ok("config", variables.length > 0 ? `${summary}; also set: ${variables.sort().join(", ")}` : summary),
  ];
}

async function checkServer(machine: Machine): Promise<Check[]> {
  const { node, script } = thisCopy();
  const env = machine.env as Record<string, string>;
  const tools = await tryServer((cwd) => ({ command: node, args: [script, "mcp", cwd], env, cwd }));
  return [ok("server", `answered a search, with ${tools} tools, on Node ${process.versions.node}`)];
}

async function checkCache(machine: Machine): Promise<Check[]> {
  const { cacheDir } = machine;
  const shown = shortPath(machine, cacheDir);
  try {
    mkdirSync(cacheDir, { recursive: true, mode: 0o700 });
    rmdirSync(mkdtempSync(join(cacheDir, "doctor-")));
  } catch (error) {
    const fix = "Make it writable, or set DOWSE_CACHE_DIR to a folder that is.";
    return [warning("cache", `${shown} cannot be written, so no index is kept: ${messageOf(error)}`, fix)];
  }
  const fault = databaseFault(join(cacheDir, "probes", "trial.db"));
  if (fault) {
    const fix = "Reinstall dowse with this Node, or set DOWSE_CACHE_DIR to a folder on a local disk.";
    const summary = `SQLite does not work in ${shown}, so files are parsed again each time: ${fault}`;
    return [warning("cache", summary, fix)];
  }
  const { bavail, bsize } = statfsSync(cacheDir);
  const summary = `${shown}, ${megabytes(await sizeOnDisk(cacheDir))}`;
  if (bavail * bsize >= LOW_SPACE_BYTES) return [ok("cache", summary)];
  const fix = "Run `dowse clean`, free some space, or set DOWSE_CACHE_DIR to a folder on another disk.";
  return [warning("cache", `${summary}; its disk has only ${megabytes(bavail * bsize)} free`, fix)];
}

/** Tries a new database. The addon holds its file until this process ends, so on Windows the next trial removes it. */
function databaseFault(path: string): string | undefined {
  removeDatabase(path);
  const store = new FactStore(path);
  try {
    return store.state.problem;
  } finally {
    store.close();
    removeDatabase(path);
  }
}

/** Looks for the paths that each entry names, and runs none: a project's file could name any program. */
function checkClients(machine: Machine): Check[] {
  const checks = CLIENTS.flatMap((client) =>
    SCOPES.flatMap((scope) => checkEntry(machine, client, scope) ?? []),
  );
  const faults = checks.filter(({ status }) => status !== "ok");
  const working = checks.filter(({ status }) => status === "ok").map(({ summary }) => summary);
  if (working.length === 0 && faults.length > 0) return faults;
  return [ok("clients", working.join(", ") || "none set up (see `dowse setup`)"), ...faults];
}

function checkEntry(machine: Machine, client: Client, scope: SetupScope): Check | undefined {
  const path = clientFilePath(machine, client, scope);
  try {
    const entry = path && new ClientFile(client, path).entry;
    if (!entry) return undefined;
    const words = [entry.command, entry.args].flat();
    const gone = words.find((word) => typeof word === "string" && isAbsolute(word) && !existsSync(word));
    const fix = `Run \`dowse setup ${client.id}${scope === "project" ? " --scope project" : ""}\`.`;
    if (gone) return problem("clients", `${path} names ${gone}, which does not exist`, fix);
    if (entry.command === PORTABLE_LAUNCH.command && !dowseOnPath(machine))
      return problem("clients", `${path} starts dowse, which is not on PATH`, INSTALL_HINT);
    return ok("clients", `${client.title} (${scope})`);
  } catch (error) {
    return warning("clients", messageOf(error), `Mend it, or ${client.title} may load no servers.`);
  }
}

async function checkWatcher({ env, platform, roots: [root] }: Machine): Promise<Check[]> {
  if (env.DOWSE_INDEX === "off") return [ok("watcher", "off, as DOWSE_INDEX asks")];
  const mode = chosenWatchMode(env) ?? defaultWatchMode(platform);
  if (mode === "stamps") return [ok("watcher", "not used: each query checks the files' stamps")];
  if (platform !== "linux")
    return [ok("watcher", "used at the top of a git repository; elsewhere each query checks stamps")];
  try {
    await testEvents(root ?? tmpdir());
  } catch (error) {
    const cause = errnoOf(error) ?? messageOf(error);
    const setting = { EMFILE: "max_user_instances=1024", ENOSPC: "max_user_watches=1048576" }[cause];
    const fix = setting ? raise(setting) : "Set DOWSE_WATCH=stamps to stop trying.";
    return [warning("watcher", `No folder can be watched (${cause}). ${SLOWER}`, fix)];
  }
  if (!existsSync(WATCH_LIMIT)) return [ok("watcher", "works")];
  const folders = root ? await countFolders(root) : undefined;
  return [judgeWatchLimit(Number(readFileSync(WATCH_LIMIT, "utf8")), folders)];
}

/** The limit is shared with the user's editor, which watches the same folders. */
export function judgeWatchLimit(limit: number, folders: number | undefined): Check {
  const summary = `inotify allows ${limit} watches${folders === undefined ? "" : `; this project needs about ${folders}`}`;
  if (folders === undefined || folders * 2 <= limit) return ok("watcher", summary);
  const fix = raise(`max_user_watches=${Math.max(524_288, folders * 4)}`);
  return warning("watcher", `${summary}. ${SLOWER} if they run out`, fix);
}

async function countFolders(root: string): Promise<number | undefined> {
  const signal = AbortSignal.timeout(COUNTING_MS);
  return walk({ root, folder: "", includeHidden: true, noIgnore: false, signal }).then(
    ({ paths }) => new Set([".", ...paths.map(dirname)]).size,
    () => undefined,
  );
}

function raise(setting: string): string {
  return `Run \`sudo sysctl fs.inotify.${setting}\`, and put that setting in /etc/sysctl.d to keep it.`;
}

async function checkEngines(machine: Machine): Promise<Check[]> {
  const { engines } = await takeInventory(machine);
  const install = ({ name }: Component): string => `Run \`dowse engines install ${name}\``;
  const absent = engines.filter(({ state, disabled }) => state !== "ready" && !disabled);
  const optional = new Set(absent);
  const byJob = JOBS.flatMap((job) => {
    const able = engines.filter(({ jobs }) => jobs.includes(job));
    const inUse = able.filter(({ inUseFor }) => inUseFor.includes(job));
    const summary = inUse.map(({ name, version }) => `${name} ${version}`).join(", ");
    // dowse needs no language server, and the notes below name those that are missing.
    if (job === "types") return summary ? ok(job, summary) : [];
    // The engine that would answer if it worked.
    const wanted = able.find(({ preferredFor }) => preferredFor.includes(job)) ?? (able[0] as Component);
    if (absent.includes(wanted)) {
      optional.delete(wanted);
      const alternative = wanted.preferredFor.includes(job) ? ", or `dowse engines use auto`" : "";
      const fault = `${wanted.name} is not available (${wanted.reason})`;
      const fix = `${install(wanted)}${alternative}. A DOWSE_…_PATH variable beats what is installed.`;
      return summary ? warning(job, `${summary}, because ${fault}`, fix) : problem(job, fault, fix);
    }
    if (summary) return ok(job, summary);
    const fix = `Unset it, or add ${wanted.name} to it.`;
    return problem(job, "DOWSE_ENGINES names no engine that works for this", fix);
  });
  const notes = [...optional].map((engine) =>
    note("engines", `${engine.name} would add ${engine.purpose} (${engine.reason})`, `${install(engine)}.`),
  );
  return [...byJob, ...notes];
}

export async function checkGrammars({ dataDir }: Machine): Promise<Check[]> {
  const grammars = await (await loadAstGrep()).examineGrammars(dataDir);
  const inState = (wanted: string): typeof grammars => grammars.filter(({ state }) => state === wanted);
  const offered = inState("missing").flatMap(({ pack, language }) => (pack ? language : []));
  const packs = offered.length > 0 ? `; packs to install: ${offered.join(", ")}` : "";
  const checks = [ok("grammars", `${inState("ready").length} ready${packs}`)];
  const reinstall = "Reinstall dowse, or run `dowse engines install ast-grep`.";
  for (const { language, title, pack, reason } of inState("broken")) {
    const fix = pack ? `Run \`dowse engines install ${language}\`.` : reinstall;
    checks.push(warning("grammars", `${title} cannot be parsed: ${reason}`, fix));
  }
  // They ship together, so they go missing together.
  const gone = inState("missing").flatMap(({ pack, title }) => (pack ? [] : title));
  const summary = `These ship with dowse but are not installed: ${gone.join(", ")}`;
  return gone.length > 0 ? [...checks, warning("grammars", summary, reinstall)] : checks;
}

/** A "note" is something optional, a "warning" costs speed or a feature, and a "problem" makes calls fail. */
export type Check = { area: string; summary: string } & (
  | { status: "ok" }
  | { status: "note" | "warning" | "problem"; fix: string }
);

function ok(area: string, summary: string): Check {
  return { area, status: "ok", summary };
}

function note(area: string, summary: string, fix: string): Check {
  return { area, status: "note", summary, fix };
}

function warning(area: string, summary: string, fix: string): Check {
  return { area, status: "warning", summary, fix };
}

function problem(area: string, summary: string, fix: string): Check {
  return { area, status: "problem", summary, fix };
}
