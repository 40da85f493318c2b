import { existsSync } from "node:fs";
import { join } from "node:path";
import { toDowseError } from "@dowse/base";
import { configPath, readConfig } from "@dowse/core";
import { type Machine, shortPath } from "../machine.ts";
import { checkCache } from "./cache.ts";
import { type Check, ok, problem } from "./check.ts";
import { checkClients } from "./clients.ts";
import { checkEngines, checkGrammars } from "./engines.ts";
import { checkServer } from "./server.ts";
import { checkWatcher } from "./watcher.ts";

export { thisMachine } from "../machine.ts";
export type { Check };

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
