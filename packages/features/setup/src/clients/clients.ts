// Where each MCP client keeps its servers, and how it tells a server which project is open.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { DowseError } from "@dowse/base";
import type { Machine } from "../machine.ts";

export const SCOPES = ["user", "project"] as const;
export type Scope = (typeof SCOPES)[number];

export interface Client {
  id: string;
  title: string;
  aliases?: string[];
  /** The top-level key that holds the servers. Default: `mcpServers`. */
  key?: string;
  /** Fields that its entries need beyond the command and arguments. */
  fields?: Record<string, string>;
  userFile(machine: Machine): string;
  /** Shows that it is installed. Default: the folder of `userFile`. */
  marker?(machine: Machine): string;
  projectFile?: string;
  /** It gives a server neither a working directory nor roots, so the root goes into the arguments. */
  needsRoot?: boolean;
  /** What it expands to the project's folder in a project's file. */
  rootVariable?: string;
  next?: string;
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: the editor expands it
const WORKSPACE_FOLDER = "${workspaceFolder}";

export const CLIENTS: readonly Client[] = [
  {
    id: "claude-code",
    title: "Claude Code",
    aliases: ["claude"],
    fields: { type: "stdio" },
    userFile: ({ env, home }) => join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"),
    marker: ({ env, home }) => env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
    projectFile: ".mcp.json",
  },
  {
    id: "claude-desktop",
    title: "Claude Desktop",
    userFile: (machine) => join(appData(machine), "Claude/claude_desktop_config.json"),
    needsRoot: true,
  },
  {
    id: "cursor",
    title: "Cursor",
    fields: { type: "stdio" },
    userFile: ({ home }) => join(home, ".cursor/mcp.json"),
    projectFile: ".cursor/mcp.json",
    rootVariable: WORKSPACE_FOLDER,
  },
  {
    id: "vscode",
    title: "VS Code",
    aliases: ["vs-code", "code"],
    key: "servers",
    fields: { type: "stdio" },
    userFile: (machine) => join(appData(machine), "Code/User/mcp.json"),
    projectFile: ".vscode/mcp.json",
    rootVariable: WORKSPACE_FOLDER,
  },
  {
    id: "codex",
    title: "Codex",
    key: "mcp_servers",
    userFile: ({ env, home }) => join(env.CODEX_HOME || join(home, ".codex"), "config.toml"),
    projectFile: ".codex/config.toml",
    next: "Codex reads a project's file only once you trust the project.",
  },
  {
    id: "windsurf",
    title: "Windsurf",
    userFile: (machine) => {
      const classic = join(machine.home, ".codeium/windsurf/mcp_config.json");
      return firstInUse(join(dotConfig(machine), "devin/mcp_config.json"), classic) ?? classic;
    },
    needsRoot: true,
  },
  {
    id: "zed",
    title: "Zed",
    key: "context_servers",
    userFile: (machine) =>
      join(dotConfig(machine), machine.platform === "win32" ? "Zed" : "zed", "settings.json"),
    projectFile: ".zed/settings.json",
  },
  {
    id: "cline",
    title: "Cline",
    userFile: (machine) => {
      const shared = join(machine.home, ".cline/data/settings/cline_mcp_settings.json");
      return (
        firstInUse(shared, extensionFile(machine, "saoudrizwan.claude-dev", "cline_mcp_settings.json")) ??
        shared
      );
    },
    needsRoot: true,
  },
  {
    id: "roo-code",
    title: "Roo Code",
    aliases: ["roo"],
    userFile: (machine) => extensionFile(machine, "rooveterinaryinc.roo-cline", "mcp_settings.json"),
    projectFile: ".roo/mcp.json",
  },
  {
    id: "antigravity",
    title: "Antigravity",
    userFile: ({ home }) => {
      const shared = join(home, ".gemini/config/mcp_config.json");
      return firstInUse(shared, join(home, ".gemini/antigravity/mcp_config.json")) ?? shared;
    },
    projectFile: ".agents/mcp_config.json",
    needsRoot: true,
  },
  {
    id: "gemini-cli",
    title: "Gemini CLI",
    aliases: ["gemini"],
    userFile: ({ home }) => join(home, ".gemini/settings.json"),
    // Antigravity also makes the folder.
    marker: ({ home }) => join(home, ".gemini/settings.json"),
    projectFile: ".gemini/settings.json",
  },
];

export function findClient(name: string): Client {
  const wanted = name.toLowerCase().replace(/[ _]/g, "-");
  const client = CLIENTS.find(({ id, aliases }) => id === wanted || aliases?.includes(wanted));
  if (client) return client;
  const hint = `Use one of: ${CLIENTS.map(({ id }) => id).join(", ")}. For any other, copy what \`dowse setup --print\` shows.`;
  throw new DowseError("bad_input", `Unknown client "${name}"`, hint);
}

/** Those that have run for this user, and that take servers in this scope. */
export function detectClients(machine: Machine, scope: Scope): Client[] {
  return CLIENTS.filter(
    (client) =>
      (scope === "user" || client.projectFile) &&
      existsSync(client.marker?.(machine) ?? dirname(client.userFile(machine))),
  );
}

/** For a client whose releases moved the file: the first whose folder exists. */
function firstInUse(...files: string[]): string | undefined {
  return files.find((file) => existsSync(dirname(file)));
}

function appData(machine: Machine): string {
  return machine.platform === "darwin"
    ? join(machine.home, "Library/Application Support")
    : dotConfig(machine);
}

function dotConfig({ platform, env, home }: Machine): string {
  if (platform === "win32") return env.APPDATA || join(home, "AppData/Roaming");
  return (platform !== "darwin" && env.XDG_CONFIG_HOME) || join(home, ".config");
}

function extensionFile(machine: Machine, extension: string, name: string): string {
  return join(appData(machine), "Code/User/globalStorage", extension, "settings", name);
}
