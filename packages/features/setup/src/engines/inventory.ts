import { DowseError, forgetProbes, messageOf } from "@dowse/base";
import {
  AST_GREP_PROGRAM,
  aboutOf,
  ENGINE_LIST,
  Engines,
  loadAstGrep,
  PREFERABLE_JOBS,
  readConfig,
  updateConfig,
} from "@dowse/core";
import type { EngineEntry, Job, Probe } from "@dowse/engine";
import { findLanguage, languages } from "@dowse/languages";
import type { Machine } from "../machine.ts";

/** An engine or a grammar pack, as it is on this machine. */
export interface Component {
  name: string;
  kind: "engine" | "pack";
  /** "broken" is a pack that is installed but cannot be loaded. */
  state: "ready" | "missing" | "broken";
  version?: string | undefined;
  path?: string | undefined;
  /** Why it is not ready, such as a program of that name being turned down. */
  reason?: string | undefined;
  purpose: string;
  jobs: readonly Job[];
  inUseFor: Job[];
  preferredFor: Job[];
  /** Left out by `DOWSE_ENGINES`. */
  disabled: boolean;
}

export interface Inventory {
  engines: Component[];
  packs: Component[];
}

/** A component under one of its jobs. */
export interface InventoryRow {
  group: Job | "grammars";
  component: Component;
  status: "in use" | "ready" | "missing" | "broken" | "disabled";
  preferred: boolean;
}

type Availability = Extract<Probe, { available: true }> | { available: false; reason: string };

export const JOBS: readonly Job[] = ["text", "listing", "structure", "symbols", "types"];

/** Probes every engine afresh. */
export async function takeInventory(machine: Machine): Promise<Inventory> {
  const { preferredEngines = {} } = readConfig(machine.configDir);
  forgetProbes(machine.cacheDir);
  const planner = new Engines(machine);
  const order = (job: Job): string[] => planner.inOrder(job).map(({ name }) => name);
  // The built-in walk lists files even for a user who left that engine out.
  const enabled = JOBS.filter((job) => job !== "listing").flatMap(order);
  const describe = (name: string, jobs: readonly Job[], probe: Availability, engine = name): Component => ({
    name,
    kind: "engine",
    ...(probe.available
      ? { state: "ready", version: probe.version, path: probe.path }
      : { state: "missing", reason: probe.reason }),
    purpose: aboutOf(name)?.purpose ?? jobs.join(" and "),
    jobs,
    inUseFor: [],
    preferredFor: jobs.filter((job) => preferredEngines[job] === name),
    disabled: !enabled.includes(engine),
  });

  const { examineGrammars, findAstGrepProgram, listGrammars } = await loadAstGrep();
  const engines = await Promise.all([
    ...ENGINE_LIST.map(async (entry) => describe(entry.name, entry.jobs, await probeOnce(entry, machine))),
    findAstGrepProgram(machine).then((found) =>
      describe(AST_GREP_PROGRAM.name, ["structure"], found, "ast-grep"),
    ),
  ]);
  for (const job of JOBS) {
    const ready = order(job).flatMap((name) =>
      engines.filter((one) => one.name === name && one.state === "ready"),
    );
    // Symbols and types come from the best engine for each language, so all of those are in use.
    for (const engine of job === "symbols" || job === "types" ? ready : ready.slice(0, 1))
      engine.inUseFor.push(job);
  }

  const listed = listGrammars(machine.dataDir);
  const hasPacks = listed.some(({ pack, state }) => pack && state === "ready");
  const packs = (hasPacks ? await examineGrammars(machine.dataDir) : listed)
    .filter(({ pack }) => pack)
    .map(
      ({ language, title, state, version, path, reason }): Component => ({
        name: language,
        kind: "pack",
        state,
        version,
        path,
        reason,
        purpose: `syntax patterns in ${title}`,
        jobs: [],
        inUseFor: [],
        preferredFor: [],
        disabled: false,
      }),
    );
  return { engines, packs };
}

export function rowsOf({ engines, packs }: Inventory): InventoryRow[] {
  const row = (group: InventoryRow["group"], component: Component): InventoryRow => {
    const { inUseFor, preferredFor, disabled, state } = component;
    const unused = disabled ? "disabled" : state;
    const status = inUseFor.includes(group as Job) ? "in use" : unused;
    return { group, component, status, preferred: preferredFor.includes(group as Job) };
  };
  return [
    ...JOBS.flatMap((job) =>
      engines.filter(({ jobs }) => jobs.includes(job)).map((engine) => row(job, engine)),
    ),
    ...packs.map((pack) => row("grammars", pack)),
  ];
}

async function probeOnce(entry: EngineEntry, machine: Machine): Promise<Availability> {
  try {
    const engine = await entry.load(machine);
    return await engine.probe().finally(() => engine.close?.());
  } catch (error) {
    return { available: false, reason: messageOf(error) };
  }
}

/** Makes `name` the first engine tried for `job`, or for each job it can do. "auto" restores the default order. */
export function preferEngine(machine: Machine, inventory: Inventory, name: string, job?: string): string {
  const asked = PREFERABLE_JOBS.filter((one) => job === undefined || one === job);
  const engine = name === "auto" ? undefined : findComponent(inventory, name);
  const jobs = asked.filter((one) => engine?.jobs.includes(one) ?? true);
  if (jobs.length === 0) {
    const candidates = inventory.engines.filter((one) => one.jobs.some((its) => asked.includes(its)));
    const hint = `Only text and listing take a preference${candidates.length > 0 ? `: use auto, ${candidates.map((one) => one.name).join(", ")}` : ""}. The other engines are chosen by language.`;
    throw new DowseError("bad_input", `${name} is not an engine for ${job ?? "text or listing"}`, hint);
  }
  if (engine && engine.state !== "ready") {
    const hint = `Run \`dowse engines install ${engine.name}\` first.`;
    throw new DowseError("no_engine", `${engine.name} is not available: ${engine.reason}`, hint);
  }
  updateConfig(machine.configDir, (config) => {
    const preferredEngines = { ...config.preferredEngines };
    for (const one of jobs) {
      if (engine) preferredEngines[one] = engine.name;
      else delete preferredEngines[one];
    }
    return { ...config, preferredEngines };
  });
  const overridden = machine.env.DOWSE_ENGINES ? " DOWSE_ENGINES is set, and wins while it is." : "";
  return `${engine ? `${engine.name} is now tried first` : "The default order is back"} for ${jobs.join(" and ")}.${overridden}`;
}

/** By its own name, its program's, or any name of its language. */
export function findComponent({ engines, packs }: Inventory, written: string): Component {
  const lower = written.toLowerCase();
  const language = findLanguage(lower);
  const found =
    engines.find(({ name }) => name === lower || aboutOf(name)?.aliases?.includes(lower)) ??
    packs.find(({ name }) => name === language?.id);
  if (found) return found;
  const names = (components: Component[]): string => components.map(({ name }) => name).join(", ");
  const problem = language?.grammar
    ? `The ${language.title} grammar is part of dowse, not a pack`
    : `There is no engine or grammar pack named "${written}"`;
  throw new DowseError("bad_input", problem, `Engines: ${names(engines)}. Grammar packs: ${names(packs)}.`);
}

/** For completions: probes nothing. */
export function installableNames(): { engines: string[]; packs: string[] } {
  const packs = languages.filter(({ grammar }) => grammar && "packVersion" in grammar);
  return { engines: ENGINE_LIST.map(({ name }) => name), packs: packs.map(({ id }) => id) };
}
