// Listing and text search through ripgrep, the default engine. It prefers the copy that ships with dowse. It hides
// ripgrep's flags and output formats, and reads none of the user's ripgrep settings, so that results are the same on
// every machine.

import { findProgram, type Host, run, runFailure } from "@dowse/base";
import type { Engine } from "@dowse/engine";
import { listFiles } from "./list.ts";
import { countText, matchText, type Ripgrep } from "./match.ts";

const OLDEST_MAJOR = 13;

export function createRipgrep(host: Host): Engine {
  let ripgrep: Ripgrep;
  return {
    name: "ripgrep",
    async probe() {
      const found = await findProgram(
        { variable: "DOWSE_RG_PATH", bundled: await bundledPath(), names: ["rg"], examine },
        host,
      );
      if (!found.available) return { ...found, install: "Run `dowse engines install ripgrep`." };
      ripgrep = found;
      return { available: true, version: found.version, path: found.path };
    },
    listFiles: (request) => listFiles(ripgrep.path, request),
    matchText: (request) => matchText(ripgrep, request),
    countText: (request) => countText(ripgrep, request),
  };
}

async function bundledPath(): Promise<string | undefined> {
  try {
    return (await import("@vscode/ripgrep")).rgPath;
  } catch {
    return undefined;
  }
}

async function examine(path: string): Promise<{ version: string; features: string[] }> {
  const ask = (...args: string[]): ReturnType<typeof run> =>
    run(path, ["--no-config", ...args], { input: "a kiwi\n", timeoutMs: 5_000 });
  const [banner, plain, pcre2, half] = await Promise.all([
    ask("--version"),
    ask("--json", "k.wi", "-"),
    ask("--pcre2", "(?<= )kiwi", "-"),
    ask("\\b{start-half}kiwi", "-"),
  ]);
  if (banner.exitCode !== 0) throw runFailure("it", banner);
  const [, version, major] = /^ripgrep ((\d+)\S*)/.exec(banner.stdout.toString()) ?? [];
  if (!version) throw new Error("it is not ripgrep");
  if (Number(major) < OLDEST_MAJOR) throw new Error(`version ${version} is older than ${OLDEST_MAJOR}`);
  if (!plain.stdout.includes('{"text":"kiwi"}'))
    throw runFailure("it gave no JSON for a trial search, and", plain);
  const features = Object.entries({ pcre2, "half-boundaries": half }).filter(
    ([, trial]) => trial.exitCode === 0,
  );
  return { version, features: features.map(([name]) => name) };
}
