// Chooses a package manager, runs it, and says why it failed.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { DowseError, programsOnPath, startOf } from "@dowse/base";
import type { ManagerName } from "@dowse/engine";
import { commandLine, type Machine } from "../machine.ts";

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

const KEPT_LINES = 60;
/** A daemon that an installer leaves behind may hold its pipes open. */
const DRAIN_MS = 1_000;

/** What installers print, what it means and what to do. The first that matches counts. */
const EXPLANATIONS: [RegExp, string, string][] = [
  [
    /password is required|terminal is required|Authentication (?:required|failed)|incorrect password/i,
    "sudo did not get your password",
    "Run it again in a terminal.",
  ],
  [
    /not in the sudoers|not allowed to (?:run|execute)/i,
    "you may not use sudo here",
    "Ask an administrator to run the command.",
  ],
  [/No space left|ENOSPC|enough free space/i, "the disk is full", "Free some space and try again."],
  [
    /Could not get lock|unable to lock database|already locked/i,
    "another installation is running",
    "Let it finish and try again.",
  ],
  [
    /EACCES|EPERM|Permission denied|are you root|not running from an elevated/i,
    "it may not write where it installs",
    "Run the command as a user who may.",
  ],
  [
    /ENOTFOUND|EAI_AGAIN|ECONN|ETIMEDOUT|(?:Could not|Couldn't) (?:resolve|connect)|failure resolving/i,
    "the download failed",
    "Check the network and any proxy, and try again.",
  ],
  [
    /Unable to locate package|no installation candidate|Unable to fetch some archives/,
    "its package lists lack it or are out of date",
    "Run `apt-get update` as root and try again.",
  ],
  [
    /E404|ETARGET|No match for argument|target not found|no such package|No available formula|No package found|Couldn't find manifest|package was not found/i,
    "the package was not found",
    "Update the package manager's lists, check its sources, and try again.",
  ],
];

export interface InstallerOptions {
  onLine(line: string): void;
  signal: AbortSignal;
}

/**
 * Unlike the engines' runner, this never kills: a package manager that dies half way leaves the system broken.
 * Cancelling interrupts it as Ctrl-C would, and waits.
 */
export async function runInstaller(
  machine: Machine,
  { manager, words, needsTerminal }: InstallCommand,
  cwd: string,
  { onLine, signal }: InstallerOptions,
): Promise<void> {
  signal.throwIfAborted();
  const [program, ...args] = words;
  const env = needsTerminal ? machine.env : { ...machine.env, DEBIAN_FRONTEND: "noninteractive" };
  const start = startOf(program, args);
  const child = spawn(start.command, start.args, {
    windowsVerbatimArguments: start.windowsVerbatimArguments,
    cwd,
    env,
    stdio: [needsTerminal ? "inherit" : "ignore", "pipe", "pipe"],
  });
  const tail: string[] = [];
  const take = (raw: string): void => {
    const line = stripVTControlCharacters(raw)
      .replace(/\p{Cc}/gu, " ")
      .trimEnd();
    if (line === "") return;
    if (tail.push(line) > KEPT_LINES) tail.shift();
    onLine(line);
  };
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on("line", take);
  const interrupt = (): boolean => child.kill("SIGINT");
  signal.addEventListener("abort", interrupt);

  const fault = await new Promise<string | undefined>((resolve) => {
    // With a pid it is running, and the error is only that we may not signal a process of root's.
    child.on("error", (error) => child.pid ?? resolve(`it could not be started (${error.message})`));
    child.on("exit", () =>
      setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()), DRAIN_MS).unref(),
    );
    child.on("close", (code, endedBy) =>
      resolve(
        code === 0 ? undefined : endedBy ? `it was killed by ${endedBy}` : `it exited with code ${code}`,
      ),
    );
  });
  signal.removeEventListener("abort", interrupt);
  if (fault === undefined) return;
  if (signal.aborted)
    throw new DowseError("cancelled", "The installation was stopped", "Run it again to finish.");
  const output = tail.join("\n");
  const [, cause, hint] = EXPLANATIONS.find(([pattern]) => pattern.test(output)) ?? [];
  throw new DowseError(
    "setup",
    `${manager} failed: ${cause ?? [fault, ...tail.slice(-1)].join(", after: ")}`,
    hint ?? `Run it yourself to see more: ${commandLine(words)}`,
  );
}

export interface InstallCommand {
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

/** The command of the first package manager here that has the package. Unless `interactive`, sudo never asks. */
export function installCommand(
  machine: Machine,
  packages: Partial<Record<ManagerName, string>>,
  interactive: boolean,
): InstallCommand | undefined {
  for (const [name, manager] of Object.entries(MANAGERS)) {
    const known = packages[name as ManagerName];
    const launcher = known && findLauncher(machine, manager.program ?? name);
    if (!launcher) continue;
    const words: InstallCommand["words"] = [...launcher, ...manager.install, known];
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
export function findLauncher(machine: Machine, program: string): InstallCommand["words"] | undefined {
  const [path] = programsOnPath(program, machine);
  if (path) return [path];
  if (program !== "npm") return undefined;
  const script = [".", "../lib"]
    .map((way) => join(dirname(process.execPath), way, "node_modules/npm/bin/npm-cli.js"))
    .find(existsSync);
  return script ? [process.execPath, script] : undefined;
}
