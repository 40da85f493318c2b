// The user's config file. It is user data: every later release must open what this one writes.

import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { DowseError, type Host, messageOf, writeAtomically } from "@dowse/base";
import envPaths from "env-paths";
import * as z from "zod";

/** Rises only when a key changes its meaning. A new key needs no new version, since unknown keys are kept. */
const VERSION = 1;

/** A function, so that a start with no config file builds no schema. Every key is optional, and every object loose. */
function configSchema() {
  return z.looseObject({
    /** By job, the name of the engine to try first. */
    preferredEngines: z.record(z.string(), z.string()).optional(),
    judge: z
      .looseObject({
        endpoint: z.string().optional(),
        model: z.string().optional(),
        timeoutMs: z.int().optional(),
      })
      .optional(),
  });
}

export type Config = z.output<ReturnType<typeof configSchema>>;

export function configPath(configDir: string): string {
  return join(configDir, "config.json");
}

/** Empty if there is no file. Cheap enough to call for each request, so a running server sees a change. */
export function readConfig(configDir: string): Config {
  const path = configPath(configDir);
  if (!existsSync(path)) return {};
  const unusable = (problem: string, hint = "Mend it, or move it away to use the defaults."): DowseError =>
    new DowseError("setup", `The config file ${path} ${problem}`, hint);

  let stored: unknown;
  try {
    stored = JSON.parse(readFileSync(path, "utf8").trim() || "{}");
  } catch (error) {
    // The parser's own message quotes the text, which may hold a key.
    const position = /at position \d+/.exec(messageOf(error))?.[0];
    if (!(error instanceof SyntaxError)) throw unusable(`cannot be read: ${messageOf(error)}`);
    throw unusable(`is not valid JSON${position ? ` (${position})` : ""}`);
  }
  const version = (stored as { version?: unknown } | null)?.version ?? VERSION;
  if (!Number.isInteger(version) || (version as number) < 1) throw unusable("has an invalid version");
  if ((version as number) > VERSION) {
    const problem = `has version ${version}, and this dowse reads up to version ${VERSION}`;
    throw unusable(problem, "Upgrade dowse, or set DOWSE_CONFIG_DIR to another folder for this one.");
  }
  const issue = configSchema().safeParse(stored).error?.issues[0];
  if (issue) throw unusable(`has a bad value at ${issue.path.join(".") || "its top"}: ${issue.message}`);
  return stored as Config;
}

/** Stores what `change` makes of the current settings. A file that cannot be read is never overwritten. */
export function updateConfig(configDir: string, change: (config: Config) => Config): void {
  const config = { version: VERSION, ...change(readConfig(configDir)) };
  writeAtomically(configPath(configDir), `${JSON.stringify(config, null, 2)}\n`, { ownerOnly: true });
}

export interface UserFolders {
  cacheDir: string;
  configDir: string;
  dataDir: string;
}

export function userFolders(env: Host["env"] = process.env): UserFolders {
  const { cache, config, data } = envPaths("dowse", { suffix: "" });
  return {
    cacheDir: resolve(env.DOWSE_CACHE_DIR || cache),
    configDir: resolve(env.DOWSE_CONFIG_DIR || config),
    dataDir: resolve(env.DOWSE_DATA_DIR || data),
  };
}
