import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { DowseError, renameWhenFree } from "@dowse/base";
import { AST_GREP_PROGRAM, aboutOf, loadAstGrep } from "@dowse/core";
import { commandLine, type Machine } from "../machine.ts";
import { type Component, findComponent, type Inventory, takeInventory } from "./inventory.ts";
import {
  findLauncher,
  type InstallCommand,
  type InstallerOptions,
  installCommand,
  runInstaller,
} from "./package-managers.ts";

/** A plan: nothing has happened until `run` is called. */
export interface Installation {
  component: Component;
  /** Exactly what `run` runs. */
  command: string;
  needsTerminal: boolean;
  /** Installs, then probes again, and fails unless it now works. Resolves to what to tell the user. */
  run(options: InstallerOptions): Promise<string>;
}

interface Recipe {
  command: InstallCommand;
  execute(options: InstallerOptions): Promise<void>;
}

/** Or the reason that there is nothing to do. `interactive` says that the user is at a terminal. */
export async function planInstall(
  machine: Machine,
  inventory: Inventory,
  name: string,
  interactive: boolean,
): Promise<Installation | { alreadyDone: string }> {
  const named = findComponent(inventory, name);
  // The addon ships with dowse; what can be installed is the program.
  const component = named.name === "ast-grep" ? findComponent(inventory, AST_GREP_PROGRAM.name) : named;
  if (component.state === "ready") return { alreadyDone: `${titleOf(component)} is already installed.` };
  const { command, execute } =
    component.kind === "pack"
      ? await packRecipe(machine, component)
      : programRecipe(machine, component, interactive);
  return {
    component,
    command: commandLine(command.words),
    needsTerminal: command.needsTerminal,
    async run(options) {
      await execute(options);
      const after = findComponent(await takeInventory(machine), component.name);
      if (after.state === "ready") return `Installed ${titleOf(after)}.`;
      const hint =
        after.kind === "pack"
          ? "The pack may have no build for this platform. `dowse engines install ast-grep` also adds this language."
          : "If it went to a folder that is new to PATH, open a new terminal. A DOWSE_…_PATH variable beats PATH.";
      const why = after.reason ?? "its files are not there";
      throw new DowseError("setup", `The installer succeeded, but ${after.name} does not work: ${why}`, hint);
    },
  };
}

export function removePack(inventory: Inventory, name: string): string {
  const { kind, path, name: found } = findComponent(inventory, name);
  if (kind !== "pack") {
    const hint =
      "dowse removes only grammar packs. Remove a program with the package manager that installed it.";
    throw new DowseError("bad_input", `${found} is an engine, not a grammar pack`, hint);
  }
  if (!path) return `The ${found} grammar pack is not installed.`;
  // First, so that a removal that is cut short leaves no pack that looks whole.
  const doomed = `${path}.removed-${process.pid}`;
  renameWhenFree(path, doomed);
  rmSync(doomed, { recursive: true, force: true });
  return `Removed the ${found} grammar pack.`;
}

function programRecipe(machine: Machine, { name, reason }: Component, interactive: boolean): Recipe {
  const { packages, homepage } = aboutOf(name) ?? {};
  if (!packages)
    throw new DowseError("setup", `${name} is part of dowse, and fails: ${reason}`, "Reinstall dowse.");
  const command = installCommand(machine, packages, interactive);
  if (!command) {
    const problem = `None of the package managers that have ${name} is on PATH (${Object.keys(packages).join(", ")})`;
    throw new DowseError("setup", problem, `Install it by hand: ${homepage}`);
  }
  // Not the project, whose files could configure the package manager.
  const cwd = existsSync(machine.home) ? machine.home : parse(machine.home).root;
  return { command, execute: (options) => runInstaller(machine, command, cwd, options) };
}

/** A pack is unpacked to one side with its dependencies inside it, then moved in, so it is whole or absent. */
async function packRecipe(machine: Machine, { name }: Component): Promise<Recipe> {
  const { grammarPackFolder, listGrammars } = await loadAstGrep();
  const pack = listGrammars(machine.dataDir).find(({ language }) => language === name)?.pack as string;
  const npm = findLauncher(machine, "npm");
  if (!npm)
    throw new DowseError("setup", "Grammar packs come from npm, which is not on PATH", "Install npm.");
  const folder = grammarPackFolder(machine.dataDir);
  const staging = join(folder, `incoming-${process.pid}`);
  const place = join("node_modules", pack.slice(0, pack.lastIndexOf("@")));
  const flags = [
    "--ignore-scripts",
    "--install-strategy=nested",
    "--no-audit",
    "--no-fund",
    "--loglevel=http",
  ];
  const command: InstallCommand = {
    manager: "npm",
    words: [...npm, "install", "--prefix", staging, ...flags, pack],
    needsTerminal: false,
  };
  return {
    command,
    async execute(options) {
      mkdirSync(staging, { recursive: true });
      try {
        await runInstaller(machine, command, staging, options);
        if (!existsSync(join(staging, place))) return;
        mkdirSync(dirname(join(folder, place)), { recursive: true });
        rmSync(join(folder, place), { recursive: true, force: true });
        renameWhenFree(join(staging, place), join(folder, place));
      } finally {
        rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
      }
    },
  };
}

function titleOf({ name, kind, version }: Component): string {
  return `${name}${kind === "pack" ? " grammar pack" : ""} ${version}`;
}
