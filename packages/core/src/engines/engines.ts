import { DowseError, getOrInsert, type Host, hasCode, messageOf, unlessAborted } from "@dowse/base";
import {
  type Declined,
  type Engine,
  type EngineAbout,
  type EngineEntry,
  isDeclined,
  type Job,
  type Probe,
} from "@dowse/engine";
import type { Builtin } from "@dowse/engine-builtin";
import type { Report } from "../report.ts";
import { readConfig, type UserFolders } from "../settings/config.ts";
import * as all from "./all.ts";

/** In fallback order. */
export const ENGINE_LIST: readonly EngineEntry[] = Object.values(all).sort((a, b) => a.order - b.order);

export async function loadBuiltin(): Promise<Builtin> {
  return (await import("@dowse/engine-builtin")).createBuiltin();
}

/** For the engine manager: the grammars, and the program that stands in for the addon. */
export async function loadAstGrep() {
  const { examineGrammars, findAstGrepProgram, grammarPackFolder, listGrammars } = await import(
    "@dowse/engine-ast-grep"
  );
  return { examineGrammars, findAstGrepProgram, grammarPackFolder, listGrammars };
}

/** The `ast-grep` program, which backs the engine of that name where its addon cannot. */
export const AST_GREP_PROGRAM: { name: string; about: EngineAbout } = {
  name: "ast-grep-cli",
  about: {
    purpose: "patterns in more languages",
    packages: {
      brew: "ast-grep",
      pacman: "ast-grep",
      scoop: "ast-grep",
      winget: "ast-grep.ast-grep",
      npm: "@ast-grep/cli",
    },
    homepage: "https://ast-grep.github.io",
  },
};

export function aboutOf(name: string): EngineAbout | undefined {
  return [...ENGINE_LIST, AST_GREP_PROGRAM].find((entry) => entry.name === name)?.about;
}

const METHOD_OF_JOB = {
  listing: "listFiles",
  text: "matchText",
  structure: "matchStructure",
  symbols: "extractFacts",
  types: "findDefinitions",
} as const;

/** A failed probe is remembered for this many times as long as it took, so a program that is just absent is found at once. */
const PROBE_REST_FACTOR = 10;
const MAX_PROBE_REST_MS = 10_000;

const fallbacks = new WeakMap<Report, { faults: string[]; engines: string[] }>();

/** The jobs in which all engines give the same answer, so that a preference changes only the speed. */
export const PREFERABLE_JOBS: readonly Job[] = ["text", "listing"];

/** The engines that a store may use, in order, and the fallback between them. */
export class Engines {
  private readonly entries: readonly EngineEntry[];
  private readonly started = new Map<EngineEntry, Promise<{ engine: Engine; probe: Probe }>>();
  /** Apart from `started`, so that a probe that hangs cannot hold up `close`. */
  private readonly loaded = new Map<EngineEntry, Promise<Engine>>();
  /** The variable or the library's caller set the order, which beats the config file. */
  private readonly orderIsGiven: boolean;

  constructor(
    private readonly host: Host & UserFolders,
    own: readonly Engine[] = [],
  ) {
    const all = [...own.map(entryOf), ...ENGINE_LIST];
    const names =
      host.env.DOWSE_ENGINES?.split(",")
        .map((name) => name.trim())
        .filter(Boolean) ?? [];
    const chosen = names.length > 0 ? names.map((name) => named(all, name)) : all;
    // Every query starts from a list of files, which not every engine can give. The built-in walk always can.
    this.entries = chosen.some(({ name }) => name === "builtin")
      ? chosen
      : [...chosen, { ...named(ENGINE_LIST, "builtin"), jobs: ["listing"] }];
    this.orderIsGiven = names.length > 0 || own.length > 0;
  }

  /** The user chose engines, so the planner takes no shortcut around them. */
  get chosenByUser(): boolean {
    return this.orderIsGiven || this.preferred("text") !== undefined;
  }

  /** The enabled engines that offer `job`, in the order they are tried. */
  inOrder(job: Job): EngineEntry[] {
    if (job === "types" && this.host.env.DOWSE_LANGUAGE_SERVERS === "off") return [];
    const preferred = this.preferred(job);
    return this.entries
      .filter(({ jobs }) => jobs.includes(job))
      .sort((a, b) => Number(b.name === preferred) - Number(a.name === preferred));
  }

  /** Gives the job to each engine in turn until one answers. `attempt` returns `undefined` for one that lacks the method. */
  async ask<Answer extends object>(
    { signal, report }: { signal: AbortSignal; report: Report },
    job: Job,
    attempt: (engine: Engine) => Promise<Answer | Declined> | undefined,
  ): Promise<{ answer: Answer; engine: string }> {
    const reasons: string[] = [];
    const faults: string[] = [];
    let hint = "Run `dowse doctor`, and check DOWSE_ENGINES if it is set.";
    for (const entry of this.inOrder(job)) {
      const { name } = entry;
      try {
        const { engine, probe } = await unlessAborted(this.start(entry), signal);
        if (!probe.available) {
          faults.push(`${name} is not available (${probe.reason})`);
          hint = probe.install;
          continue;
        }
        const answer = await unlessAborted(attempt(engine), signal);
        if (answer && isDeclined(answer)) reasons.push(`${name}: ${answer.declined}`);
        else if (answer) {
          if (faults.length > 0) warnOfFallback(report, faults, name);
          return { answer, engine: name };
        }
      } catch (error) {
        signal.throwIfAborted();
        if (hasCode(error, "bad_pattern")) throw error;
        if (error instanceof DowseError) hint = error.hint;
        faults.push(`${name} failed (${messageOf(error)})`);
      }
    }
    const why = [...faults, ...reasons].join("; ") || "none is enabled";
    throw new DowseError("no_engine", `No ${job} engine can do this: ${why}`, hint);
  }

  /** The same, for work that can go on without an answer. */
  async tryAsk<Answer extends object>(
    ...job: Parameters<typeof this.ask<Answer>>
  ): Promise<{ answer: Answer; engine: string } | undefined> {
    return this.ask(...job).catch((error: unknown) => {
      if (!hasCode(error, "no_engine")) throw error;
      return undefined;
    });
  }

  /** For a job that no answer depends on, so that a missing engine is no fault. */
  async ifAvailable(entry: EngineEntry, signal: AbortSignal): Promise<Engine | { reason: string }> {
    const { engine, probe } = await unlessAborted(this.start(entry), signal);
    return probe.available ? engine : probe;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.loaded.values()].map(async (engine) => (await engine).close?.()));
  }

  private preferred(job: Job): string | undefined {
    if (this.orderIsGiven || !PREFERABLE_JOBS.includes(job)) return undefined;
    return readConfig(this.host.configDir).preferredEngines?.[job];
  }

  private start(entry: EngineEntry): Promise<{ engine: Engine; probe: Probe }> {
    return getOrInsert(this.started, entry, () => this.loadAndProbe(entry));
  }

  private async loadAndProbe(entry: EngineEntry): Promise<{ engine: Engine; probe: Probe }> {
    const loading = entry.load(this.host);
    this.loaded.set(entry, loading);
    const engine = await loading;
    const began = performance.now();
    const probe = await engine.probe();
    // The user may install it, and expect the next command to use it. A caller's own engine is promised a single probe.
    if (!probe.available && ENGINE_LIST.includes(entry)) {
      const restMs = Math.min(MAX_PROBE_REST_MS, PROBE_REST_FACTOR * (performance.now() - began));
      setTimeout(() => this.started.delete(entry), restMs).unref();
      await engine.close?.();
    }
    return { engine, probe };
  }
}

/** One note for the whole call, however many jobs a missing engine would have done. */
function warnOfFallback(report: Report, faults: string[], engine: string): void {
  const earlier = fallbacks.get(report);
  const all = {
    faults: [...new Set([...(earlier?.faults ?? []), ...faults])],
    engines: [...new Set([...(earlier?.engines ?? []), engine])],
  };
  fallbacks.set(report, all);
  report.add("fallback", `${all.faults.join("; ")}; ${all.engines.join(" and ")} answered instead.`, {
    topic: "engines",
  });
}

function entryOf(engine: Engine): EngineEntry {
  const jobs = (Object.keys(METHOD_OF_JOB) as Job[]).filter((job) => engine[METHOD_OF_JOB[job]]);
  return { name: engine.name, jobs, order: 0, load: async () => engine };
}

function named(entries: readonly EngineEntry[], name: string): EngineEntry {
  const entry = entries.find((one) => one.name === name);
  if (entry) return entry;
  const hint = `Use any of: ${entries.map((one) => one.name).join(", ")}.`;
  throw new DowseError("setup", `DOWSE_ENGINES names an unknown engine, "${name}"`, hint);
}
