import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { builtFile } from "@dowse/base";
import type { Machine } from "./machine.ts";

/** How a client starts the server. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

const SCRIPT = fileURLToPath(builtFile("dowse.js"));

/** Full paths only: a client started from the desktop has neither `node` nor `dowse` on its PATH. */
export function serverLaunch(machine: Machine, serverArgs: readonly string[]): Launch {
  const env = movedFolders(machine);
  return { command: lastingNodePath(machine), args: [SCRIPT, "mcp", ...serverArgs], ...(env && { env }) };
}

/** Homebrew and Nix run Node from a folder named for its version, which an upgrade removes. Their links last. */
function lastingNodePath({ home }: Machine): string {
  const prefixes = [
    "/opt/homebrew",
    "/usr/local",
    "/home/linuxbrew/.linuxbrew",
    "/run/current-system/sw",
    join(home, ".nix-profile"),
  ];
  const links = prefixes.map((prefix) => join(prefix, "bin/node"));
  return (
    links.find((link) => existsSync(link) && realpathSync(link) === process.execPath) ?? process.execPath
  );
}

/** Clients pass on few variables, and without these the server would miss the user's settings and grammar packs. */
function movedFolders({ env, home, configDir, dataDir, cacheDir }: Machine): Launch["env"] {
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
