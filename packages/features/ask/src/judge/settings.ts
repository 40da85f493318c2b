// The judge's key and where it is sent. The key file is user data: every later release must open what this one writes.
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DowseError, type Host, isLoopback, writeAtomically } from "@dowse/base";
import { readConfig } from "@dowse/core";

export interface JudgeHost {
  env: Host["env"];
  configDir: string;
}

export interface JudgeSettings {
  endpoint: URL;
  model: string;
  timeoutMs: number;
  /** For its proxy variables. */
  env: Host["env"];
}

export const KEY_VARIABLE = "DOWSE_JEV_API_KEY";
const VERSION = 1;
const LONGEST_TIMEOUT_MS = 600_000;

export function keyPath({ configDir }: JudgeHost): string {
  return join(configDir, "judge-key.json");
}

/** `undefined` while the judge is off. `origin` is the variable or the file that it came from. */
export function findKey(host: JudgeHost): { key: string; origin: string } | undefined {
  const given = host.env[KEY_VARIABLE];
  if (given) return { key: checkedKey(given), origin: KEY_VARIABLE };
  const path = keyPath(host);
  if (!existsSync(path)) return undefined;
  let stored: { version?: unknown; key?: unknown } | null = null;
  try {
    stored = JSON.parse(readFileSync(path, "utf8"));
  } catch {
    // The parser's message would quote the key.
  }
  if (stored?.version === VERSION && typeof stored.key === "string")
    return { key: checkedKey(stored.key), origin: path };
  throw new DowseError(
    "setup",
    `${path} is unreadable, or from a newer dowse`,
    "Run `dowse auth` again, or `dowse auth --remove`.",
  );
}

export function saveKey(host: JudgeHost, key: string): void {
  const path = keyPath(host);
  // A file that is replaced keeps its mode.
  if (existsSync(path)) chmodSync(path, 0o600);
  writeAtomically(path, `${JSON.stringify({ version: VERSION, key })}\n`, { ownerOnly: true });
}

/** False if there was none. */
export function removeKey(host: JudgeHost): boolean {
  const existed = existsSync(keyPath(host));
  rmSync(keyPath(host), { force: true });
  return existed;
}

/** An HTTP client would refuse any other key too, but quote it in doing so. */
export function checkedKey(written: string): string {
  const key = written.trim();
  if (/^[!-~]{1,4096}$/.test(key)) return key;
  const problem =
    key === "" ? "No key was given" : "The key holds spaces or other characters that no key has";
  throw new DowseError("bad_input", problem, "Copy it again from TypeSafe's console.");
}

export function judgeSettings({ env, configDir }: JudgeHost): JudgeSettings {
  const stored = readConfig(configDir).judge;
  const written = env.DOWSE_JEV_ENDPOINT || stored?.endpoint || "https://api.typesafe.ai";
  const endpoint = URL.canParse(written) ? new URL(written) : undefined;
  const isSafe =
    endpoint?.protocol === "https:" || (endpoint?.protocol === "http:" && isLoopback(endpoint.hostname));
  if (!endpoint || !isSafe || endpoint.username || endpoint.password) {
    const problem =
      "The judge's endpoint must be an HTTPS URL, or HTTP on loopback, with no user name or password";
    throw new DowseError(
      "setup",
      problem,
      "Correct DOWSE_JEV_ENDPOINT, or judge.endpoint in the config file.",
    );
  }
  const timeoutMs = Number(env.DOWSE_JEV_TIMEOUT_MS || stored?.timeoutMs || 10_000);
  if (!Number.isInteger(timeoutMs) || timeoutMs < 1 || timeoutMs > LONGEST_TIMEOUT_MS) {
    const problem = `The judge's timeout must be from 1 to ${LONGEST_TIMEOUT_MS} milliseconds`;
    throw new DowseError(
      "setup",
      problem,
      "Correct DOWSE_JEV_TIMEOUT_MS, or judge.timeoutMs in the config file.",
    );
  }
  return { endpoint, model: env.DOWSE_JEV_MODEL || stored?.model || "jev-latest", timeoutMs, env };
}
