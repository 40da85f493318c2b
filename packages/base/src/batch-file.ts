// On Windows npm, Maven, Scoop and all that npm installs are batch files, which only cmd.exe can start.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, win32 } from "node:path";

export interface SpawnArguments {
  command: string;
  args: readonly string[];
  windowsVerbatimArguments?: boolean;
}

/** A path beside the batch file: how npm's shims name what they start, and how `npm.cmd` names npm. */
const STARTED = /"%(?:dp0%|~dp0)\\([^"%]+)" +%\*|"NPM_CLI_JS=%~dp0\\([^"%]+)"/;
/** No quoting keeps cmd.exe from acting on these, since a batch file has its arguments read again. */
const SYNTAX = /["%!^&|<>\p{Cc}]|\\$/u;

/** What to give `spawn` in order to run a program. Throws if its arguments could not stay data. */
export function startOf(
  program: string,
  args: readonly string[],
  platform: string = process.platform,
): SpawnArguments {
  if (platform !== "win32" || !/\.(cmd|bat)$/i.test(program)) return { command: program, args };
  const text = readFileSync(program, "utf8");
  const [, shimmed, npm] = STARTED.exec(text) ?? [];
  const way = shimmed ?? npm;
  if (way) {
    const target = join(dirname(program), ...way.split("\\"));
    if (/\bnode\.exe"/i.test(text)) return { command: process.execPath, args: [target, ...args] };
    const binary = [`${target}.exe`, target].find((path) => /\.exe$/i.test(path) && existsSync(path));
    if (binary) return { command: binary, args };
  }
  const words = [program, ...args];
  const unsafe = words.find((word) => SYNTAX.test(word));
  if (unsafe !== undefined)
    throw new Error(
      `it is a batch file, which cannot safely be given ${JSON.stringify(unsafe.slice(0, 80))}`,
    );
  return {
    command: win32.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "cmd.exe"),
    args: ["/d", "/s", "/c", `"${words.map((word) => `"${word}"`).join(" ")}"`],
    windowsVerbatimArguments: true,
  };
}
