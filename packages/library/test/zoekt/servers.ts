// Real Zoekt indexes and servers, on loopback.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type Files, git, makeRepository, makeTree, missingProgram, writeFiles } from "@dowse/testkit";
import { afterAll } from "vitest";
import { createDowse } from "../../src/library.ts";

export const missing =
  missingProgram("zoekt-webserver", ["-help"]) ?? missingProgram("zoekt-git-index", ["-help"]);

/** These processes are small and brief, so collecting their garbage is wasted time. */
const FRUGAL = { GOGC: "off", GOMEMLIMIT: "400MiB" };

const cleanUps = [];
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

export function repository(name: string, files: Files): string {
  const root = makeRepository(files);
  appendFileSync(join(root, ".git/config"), `[zoekt]\nname = ${name}\n`);
  return root;
}

/** How results start the paths of this repository. */
export function folderOf(root: string): string {
  return `${git(root, "config", "zoekt.name")}@${git(root, "rev-parse", "HEAD").slice(0, 12)}`;
}

export function commit(root: string, files: Files): void {
  writeFiles(root, files);
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--message=More");
}

export async function index(folder: string, roots: string[], flags = ["-disable_ctags"]): Promise<string> {
  await promisify(execFile)("zoekt-git-index", ["-index", folder, ...flags, ...roots], {
    env: { ...process.env, ...FRUGAL, CTAGS_COMMAND: "ctags-universal" },
  });
  return folder;
}

export async function until(isSo: () => Promise<boolean>): Promise<void> {
  for (let tries = 0; !(await isSo().catch(() => false)); tries++) {
    if (tries === 1_200) throw new Error("Zoekt did not get there in a minute");
    await sleep(50);
  }
}

export async function serve(
  folder: string,
  flags = ["-rpc"],
): Promise<{ url: string; stop(): Promise<void> }> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), "close");

  const server = spawn("zoekt-webserver", ["-index", folder, "-listen", address, ...flags], {
    stdio: "ignore",
    env: { ...process.env, ...FRUGAL },
  });
  const exited = once(server, "exit");
  const stop = async () => {
    server.kill("SIGKILL");
    await exited;
  };
  cleanUps.push(stop);
  const url = `http://${address}`;
  await until(async () => {
    const response = await fetch(`${url}/api/list`, { method: "POST", body: "{}" });
    return !flags.includes("-rpc") || (await response.json()).List.Crashes === 0;
  });
  return { url, stop };
}

/** The settings of a user whose config has this entry as `zoekt:org`, and who has downloaded nothing yet. */
export function settingsWith(entry: unknown): Record<string, string> {
  const config = JSON.stringify({ zoekt: { org: entry } });
  return { DOWSE_CONFIG_DIR: makeTree({ "config.json": config }), DOWSE_CACHE_DIR: makeTree() };
}

function start(env, options = {}) {
  const dowse = createDowse({ root: makeTree(), env: { ...process.env, ...env }, ...options });
  cleanUps.push(dowse.close);
  return dowse;
}

const settings = settingsWith(undefined);
const shared = start({ ...settings, ZOEKT_KEY: "sesame" });
/** Where `openZoekt`'s downloads go. */
export const downloads = join(settings.DOWSE_CACHE_DIR, "targets");

/**
 * A library whose every call has this entry as its target, and which has downloaded nothing yet. Starting parsers is
 * costly, so without `options` it is one library whose config changes, and only one entry may be in use at a time.
 */
export function openZoekt(entry: unknown, options?: object) {
  const dowse = options ? start(settings, options) : shared;
  rmSync(downloads, { recursive: true, force: true });
  return new Proxy(dowse, {
    get: (_, method) => (input) => {
      writeFileSync(
        join(settings.DOWSE_CONFIG_DIR, "config.json"),
        JSON.stringify({ zoekt: { org: entry } }),
      );
      return dowse[method]({ target: "zoekt:org", ...input });
    },
  });
}

export const pathsOf = (results) => results.map(({ path }) => path);
