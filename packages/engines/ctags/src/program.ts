import { statSync } from "node:fs";
import { findProgram, type Host, type Program, programsOnPath, run, runFailure } from "@dowse/base";

const VARIABLE = "DOWSE_CTAGS_PATH";
/** Debian and the BSDs keep the plain name for an older program. */
const NAMES = ["ctags-universal", "universal-ctags", "uctags", "ctags"];

/** Unless these come first, `.ctags.d` in the home or working folder is obeyed. */
export const NO_CONFIG = ["--quiet", "--options=NONE"];

/** Its `features` are the languages that it parses. */
export function findCtags(host: Host): Promise<Program> {
  return findProgram({ variable: VARIABLE, names: NAMES, examine }, host);
}

/** A batch of texts asks once for each, in one run of code, and every answer is a walk along PATH. */
const justSeen = new WeakMap<Host, string>();

/** Changes whenever a ctags is installed, replaced or removed. Runs nothing. */
export function installedCtags(host: Host): string {
  if (!justSeen.has(host)) {
    justSeen.set(host, stampOfCtags(host));
    queueMicrotask(() => justSeen.delete(host));
  }
  return justSeen.get(host) as string;
}

function stampOfCtags(host: Host): string {
  const chosen = host.env[VARIABLE];
  const paths = chosen ? [chosen] : NAMES.flatMap((name) => programsOnPath(name, host));
  return [...new Set(paths.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs))].join();
}

async function examine(path: string): Promise<{ version: string; features: string[] }> {
  const ask = (...args: string[]): ReturnType<typeof run> => run(path, args, { timeoutMs: 5_000 });
  const banner = await ask(...NO_CONFIG, "--version");
  const version = /^Universal Ctags ([^\s,(]+)/.exec(banner.stdout.toString())?.[1];
  if (!version) {
    const plain = await ask("--version");
    if (plain.signal || (plain.exitCode ?? 0) > 2) throw runFailure("it", plain);
    if (plain.exitCode !== 0)
      throw new Error("it rejects long options, as BSD ctags does, and is not Universal Ctags");
    const other = plain.stdout.includes("Exuberant Ctags") ? "Exuberant Ctags, " : "";
    throw new Error(`it is ${other}not Universal Ctags`);
  }
  const firstWords = async (flag: string): Promise<string[]> =>
    (await ask(...NO_CONFIG, flag)).stdout.toString().match(/^\S+/gm) ?? [];
  const [features, languages] = await Promise.all([
    firstWords("--list-features"),
    firstWords("--list-languages"),
  ]);
  if (!features.includes("json")) throw new Error("it was built without JSON output");
  return { version, features: languages };
}
