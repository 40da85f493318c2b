import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { DowseError, startOf } from "@dowse/base";
import { commandLine, type Machine } from "../machine.ts";
import type { Command } from "./package-managers.ts";

export interface InstallerOptions {
  onLine(line: string): void;
  signal: AbortSignal;
}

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

/**
 * Unlike the engines' runner, this never kills: a package manager that dies half way leaves the system broken.
 * Cancelling interrupts it as Ctrl-C would, and waits.
 */
export async function runInstaller(
  machine: Machine,
  { manager, words, needsTerminal }: Command,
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
  const [, cause, hint] = EXPLANATIONS.find(([telltale]) => telltale.test(output)) ?? [];
  throw new DowseError(
    "setup",
    `${manager} failed: ${cause ?? [fault, ...tail.slice(-1)].join(", after: ")}`,
    hint ?? `Run it yourself to see more: ${commandLine(words)}`,
  );
}
