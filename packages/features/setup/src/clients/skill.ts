// The agent skill, and where the clients that load skills look for them.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { DowseError } from "@dowse/base";
import type { Machine } from "../machine.ts";
import type { Client, Scope } from "./clients.ts";

const SKILL = "skills/dowse/SKILL.md";

/** By client, the folder that holds `skills`. A project's is relative to its root. */
const FOLDERS: Record<string, { user(machine: Machine): string; project: string }> = {
  "claude-code": {
    user: ({ env, home }) => env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
    project: ".claude",
  },
  codex: { user: ({ home }) => join(home, ".agents"), project: ".agents" },
  cursor: { user: ({ home }) => join(home, ".cursor"), project: ".cursor" },
  "gemini-cli": { user: ({ home }) => join(home, ".gemini"), project: ".gemini" },
  vscode: { user: ({ home }) => join(home, ".copilot"), project: ".github" },
};

/** `undefined` for a client that is not known to load skills. */
export function skillPath(machine: Machine, { id }: Client, scope: Scope): string | undefined {
  const folders = FOLDERS[id];
  const [root] = machine.roots;
  if (scope === "user") return folders && join(folders.user(machine), SKILL);
  return folders && root && join(root, folders.project, SKILL);
}

/** The package's own copy, which lies above this file whether it runs bundled or from source. */
export function skillText(): string {
  for (
    let folder = dirname(fileURLToPath(import.meta.url));
    folder !== dirname(folder);
    folder = dirname(folder)
  ) {
    if (existsSync(join(folder, SKILL))) return readFileSync(join(folder, SKILL), "utf8");
  }
  throw new DowseError("setup", `${SKILL} is missing from this copy of dowse`, "Install dowse again.");
}
