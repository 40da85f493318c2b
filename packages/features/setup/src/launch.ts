// The words with which a client starts dowse, chosen so that they outlast an upgrade of Node or of dowse.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { builtFile, isInside, programsOnPath, quoteForSh, realPath } from "@dowse/base";
import type { Machine } from "./machine.ts";

export interface ServerLaunch {
  command: string;
  args: string[];
  env?: Record<string, string> | undefined;
}

/** The paths that run one installed copy of dowse. */
export interface InstalledCopy {
  node: string;
  script: string;
}

/** What a project's entry holds, since it is committed and must work on every machine. */
export const PORTABLE_LAUNCH: ServerLaunch = { command: "dowse", args: [] };

export const INSTALL_HINT = "Install dowse with `npm install -g`.";

const VERSION_NUMBER = /\d+\.\d+\.\d+/;

export function thisCopy(): InstalledCopy {
  return { node: process.execPath, script: fileURLToPath(builtFile("dowse.js")) };
}

/** What a portable entry would start here. */
export function dowseOnPath(machine: Machine): string | undefined {
  return programsOnPath(PORTABLE_LAUNCH.command, machine).find((path) => !isInRunnerCache(path));
}

/** Whether `npx` or `pnpm dlx` put it there, for one run. */
export function isInRunnerCache(path: string): boolean {
  return /[\\/](_npx|dlx)[\\/]/.test(path);
}

export function launcherPath({ dataDir }: Machine): string {
  return join(dataDir, "bin/dowse");
}

/**
 * Full paths only: a client started from the desktop has neither `node` nor `dowse` on its PATH. Where no path is
 * free of a version number, the entry runs a shell script, and `launcher` is the text that it must be given.
 */
export function localLaunch(
  machine: Machine,
  copy: InstalledCopy,
): { launch: ServerLaunch; launcher?: string } {
  const env = movedFolders(machine);
  const [node, script] = [lastingPath(machine, copy.node), lastingPath(machine, copy.script)];
  if (machine.platform === "win32" || ![node, script].some((path) => VERSION_NUMBER.test(path)))
    return { launch: { command: node, args: [script], env } };
  return {
    launch: { command: "/bin/sh", args: [launcherPath(machine)], env },
    launcher: launcherText({ node, script }),
  };
}

/** Many installers keep Node in a folder named for its version, which an upgrade removes. Their links to it last. */
function lastingPath({ home, env }: Machine, path: string): string {
  const prefixes = [
    "/opt/homebrew",
    "/usr/local",
    "/home/linuxbrew/.linuxbrew",
    "/run/current-system/sw",
    join(home, ".nix-profile"),
  ];
  const links = [
    ...prefixes.map((prefix) => join(prefix, "bin/node")),
    // The current version's folder under nvm-windows, fnm and Scoop.
    env.NVM_SYMLINK,
    env.FNM_DIR && join(env.FNM_DIR, "aliases/default"),
    ...["nodejs", "nodejs-lts"].map((name) => join(home, "scoop/apps", name, "current")),
  ];
  const link = links.find((one) => one && existsSync(one) && isInside(realPath(one), path));
  return link ? join(link, relative(realPath(link), path)) : path;
}

/** Runs this copy while it exists, and after that any other version in the same place that works. */
function launcherText({ node, script }: InstalledCopy): string {
  const anyVersion = (path: string): string => path.split(VERSION_NUMBER).map(quoteForSh).join("*");
  const [thisNode, thisScript] = [quoteForSh(node), quoteForSh(script)];
  return `#!/bin/sh
# Written by \`dowse setup\`. MCP clients start dowse through this file, so that they find it after an upgrade.
[ -x ${thisNode} ] && [ -f ${thisScript} ] && exec ${thisNode} ${thisScript} "$@"
for script in ${anyVersion(script)}; do
  for node in ${anyVersion(node)} node; do
    "$node" "$script" --version </dev/null >/dev/null 2>&1 && exec "$node" "$script" "$@"
  done
done
command -v dowse >/dev/null && exec dowse "$@"
echo "dowse was removed, perhaps with an old version of Node. Install it again." >&2
exit 127
`;
}

/** Clients pass on few variables, and without these the server would miss the user's settings and grammar packs. */
function movedFolders({ env, home, configDir, dataDir, cacheDir }: Machine): ServerLaunch["env"] {
  const folders = [
    ["CONFIG", configDir, ".config"],
    ["DATA", dataDir, ".local/share"],
    ["CACHE", cacheDir, ".cache"],
  ] as const;
  const moved = folders
    .filter(
      ([kind, folder, usual]) =>
        env[`DOWSE_${kind}_DIR`] || (env[`XDG_${kind}_HOME`] && folder !== join(home, usual, "dowse")),
    )
    .map(([kind, folder]) => [`DOWSE_${kind}_DIR`, folder]);
  return moved.length > 0 ? Object.fromEntries(moved) : undefined;
}
