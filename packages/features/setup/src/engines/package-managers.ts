import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { DowseError, programsOnPath } from "@dowse/base";
import type { ManagerName } from "@dowse/engine";
import { commandLine, type Machine } from "../machine.ts";

export interface Command {
  manager: string;
  /** The program's full path, then its arguments. */
  words: [string, ...string[]];
  /** It may ask for a password or for consent, so it must have the terminal to itself. */
  needsTerminal: boolean;
}

interface PackageManager {
  program?: string;
  /** Followed by the package's name. */
  install: string[];
  needsRoot?: boolean;
  prompts?: boolean;
}

/** In order of preference. Homebrew is first, since it needs no password and someone who has it chose it. */
const MANAGERS: Record<ManagerName, PackageManager> = {
  brew: { install: ["install"] },
  apt: { program: "apt-get", install: ["install", "-y"], needsRoot: true },
  dnf: { install: ["install", "-y"], needsRoot: true },
  pacman: { install: ["-S", "--needed", "--noconfirm"], needsRoot: true },
  apk: { install: ["add"], needsRoot: true },
  winget: { install: ["install", "--exact", "--id"], prompts: true },
  scoop: { install: ["install"] },
  choco: { install: ["install", "-y"], prompts: true },
  npm: { install: ["install", "--global"] },
  uv: { install: ["tool", "install"] },
  pipx: { install: ["install"] },
  go: { install: ["install"] },
};

/** The command of the first package manager here that has the package. Unless `interactive`, sudo never asks. */
export function installCommand(
  machine: Machine,
  packages: Partial<Record<ManagerName, string>>,
  interactive: boolean,
): Command | undefined {
  for (const [name, manager] of Object.entries(MANAGERS)) {
    const known = packages[name as ManagerName];
    const launcher = known && findLauncher(machine, manager.program ?? name);
    if (!launcher) continue;
    const words: Command["words"] = [...launcher, ...manager.install, known];
    if (!manager.needsRoot || machine.isSuperuser)
      return { manager: name, words, needsTerminal: interactive && !!manager.prompts };
    const [sudo] = ["sudo", "doas"].flatMap((program) => programsOnPath(program, machine));
    if (sudo)
      return {
        manager: name,
        words: [sudo, ...(interactive ? [] : ["-n"]), ...words],
        needsTerminal: interactive,
      };
    const problem = `${name} needs root, and there is no sudo or doas on PATH`;
    throw new DowseError("setup", problem, `As root, run: ${commandLine(words)}`);
  }
  return undefined;
}

/** The words that start `program`. A program started from the desktop may have Node's own npm, yet not on PATH. */
export function findLauncher(machine: Machine, program: string): Command["words"] | undefined {
  const [path] = programsOnPath(program, machine);
  if (path) return [path];
  if (program !== "npm") return undefined;
  const script = [".", "../lib"]
    .map((way) => join(dirname(process.execPath), way, "node_modules/npm/bin/npm-cli.js"))
    .find(existsSync);
  return script ? [process.execPath, script] : undefined;
}
