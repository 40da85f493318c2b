// What set-up knows of each MCP client: where it keeps its servers, skills and instructions, and how it tells a
// server which project is open.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { DowseError, readableNamesIn } from "@dowse/base";
import type { Machine } from "../machine.ts";

export const SCOPES = ["user", "project"] as const;
export type SetupScope = (typeof SCOPES)[number];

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
  /**
   * What a server can count on to learn of the open project: its working directory, the reply to `roots/list`, an
   * argument that the client expands, or nothing, so that the entry must name one project.
   */
  findsProject: "cwd" | "roots" | "expansion" | "entry";
  /** The scopes whose file may hold `WORKSPACE_FOLDER`. */
  expandsFolder?: readonly SetupScope[];
  /** It withholds most of the user's variables, unless this field of the entry lists them. */
  forwardingField?: string;
  /** The folders in which it looks for `skills`, one that other clients share first. */
  skillFolders?: { user(machine: Machine): string[]; project: string[] };
  /** The files that it reads in every conversation. Of a project's, it may read only the first that exists. */
  instructionFiles?: { user?(machine: Machine): string; project: string[] };
  note?(machine: Machine, scope: SetupScope): string | false;
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: the editor expands it
export const WORKSPACE_FOLDER = "${workspaceFolder}";

export const CLIENTS: readonly Client[] = [
  {
    id: "claude-code",
    title: "Claude Code",
    aliases: ["claude"],
    fields: { type: "stdio" },
    userFile: ({ env, home }) => join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"),
    marker: claudeFolder,
    projectFile: ".mcp.json",
    findsProject: "roots",
    skillFolders: { user: (machine) => [claudeFolder(machine)], project: [".claude"] },
    instructionFiles: {
      user: (machine) => join(claudeFolder(machine), "CLAUDE.md"),
      project: ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
    },
  },
  {
    id: "claude-desktop",
    title: "Claude Desktop",
    userFile: claudeDesktopFile,
    findsProject: "entry",
  },
  {
    id: "cursor",
    title: "Cursor",
    fields: { type: "stdio" },
    userFile: ({ home }) => join(home, ".cursor/mcp.json"),
    projectFile: ".cursor/mcp.json",
    findsProject: "expansion",
    expandsFolder: SCOPES,
    skillFolders: {
      user: ({ home }) => [join(home, ".agents"), join(home, ".cursor")],
      project: [".agents", ".cursor"],
    },
    instructionFiles: { project: ["AGENTS.md"] },
  },
  {
    id: "vscode",
    title: "VS Code",
    aliases: ["vs-code", "code"],
    key: "servers",
    fields: { type: "stdio" },
    userFile: (machine) => join(vsCodeFolder(machine), "mcp.json"),
    projectFile: ".vscode/mcp.json",
    findsProject: "roots",
    expandsFolder: ["project"],
    skillFolders: { user: ({ home }) => [join(home, ".copilot")], project: [".github"] },
    instructionFiles: { project: ["AGENTS.md"] },
    note: (machine, scope) =>
      scope === "user" &&
      isRemoteSession(machine) &&
      "A remote VS Code window has settings of its own. If it does not list dowse, use --scope project.",
  },
  {
    id: "codex",
    title: "Codex",
    key: "mcp_servers",
    userFile: (machine) => join(codexFolder(machine), "config.toml"),
    projectFile: ".codex/config.toml",
    findsProject: "cwd",
    forwardingField: "env_vars",
    skillFolders: { user: ({ home }) => [join(home, ".agents")], project: [".agents"] },
    instructionFiles: { user: (machine) => join(codexFolder(machine), "AGENTS.md"), project: ["AGENTS.md"] },
    note: (_, scope) =>
      scope === "project" && "Codex reads a project's file only once you trust the project.",
  },
  {
    id: "windsurf",
    title: "Windsurf",
    userFile: (machine) => {
      const classic = join(machine.home, ".codeium/windsurf/mcp_config.json");
      return firstInUse(join(dotConfig(machine), "devin/mcp_config.json"), classic) ?? classic;
    },
    findsProject: "entry",
  },
  {
    id: "zed",
    title: "Zed",
    key: "context_servers",
    userFile: (machine) =>
      join(dotConfig(machine), machine.platform === "win32" ? "Zed" : "zed", "settings.json"),
    projectFile: ".zed/settings.json",
    findsProject: "cwd",
    instructionFiles: { project: ["AGENTS.md", "CLAUDE.md"] },
  },
  {
    id: "cline",
    title: "Cline",
    userFile: (machine) => {
      const { CLINE_DATA_DIR, CLINE_DIR } = machine.env;
      const data = CLINE_DATA_DIR || join(CLINE_DIR || join(machine.home, ".cline"), "data");
      const shared = join(data, "settings/cline_mcp_settings.json");
      if (CLINE_DATA_DIR || CLINE_DIR) return shared;
      return (
        firstInUse(shared, extensionFile(machine, "saoudrizwan.claude-dev", "cline_mcp_settings.json")) ??
        shared
      );
    },
    findsProject: "entry",
  },
  {
    id: "roo-code",
    title: "Roo Code",
    aliases: ["roo"],
    userFile: (machine) => extensionFile(machine, "rooveterinaryinc.roo-cline", "mcp_settings.json"),
    projectFile: ".roo/mcp.json",
    findsProject: "cwd",
    instructionFiles: { project: ["AGENTS.md"] },
  },
  {
    id: "antigravity",
    title: "Antigravity",
    userFile: ({ home }) => {
      const shared = join(home, ".gemini/config/mcp_config.json");
      return firstInUse(shared, join(home, ".gemini/antigravity/mcp_config.json")) ?? shared;
    },
    projectFile: ".agents/mcp_config.json",
    findsProject: "entry",
  },
  {
    id: "gemini-cli",
    title: "Gemini CLI",
    aliases: ["gemini"],
    userFile: (machine) => join(geminiHome(machine), ".gemini/settings.json"),
    // Antigravity also makes the folder.
    marker: (machine) => join(geminiHome(machine), ".gemini/settings.json"),
    projectFile: ".gemini/settings.json",
    findsProject: "cwd",
    skillFolders: {
      user: (machine) => [".agents", ".gemini"].map((folder) => join(geminiHome(machine), folder)),
      project: [".agents", ".gemini"],
    },
    instructionFiles: {
      user: (machine) => join(geminiHome(machine), ".gemini/GEMINI.md"),
      project: ["GEMINI.md"],
    },
  },
];

/** What fetching a target needs, what shows where a project's packages are, and dowse's own settings. */
const FORWARDED_VARIABLES =
  `HTTP_PROXY HTTPS_PROXY NO_PROXY ALL_PROXY http_proxy https_proxy no_proxy all_proxy
  NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSH_AUTH_SOCK VIRTUAL_ENV CONDA_PREFIX CARGO_HOME GOPATH GOMODCACHE GOPROXY
  XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME DOWSE_CONFIG_DIR DOWSE_DATA_DIR DOWSE_CACHE_DIR DOWSE_ENGINES
  DOWSE_INDEX DOWSE_JEV_API_KEY`.split(/\s+/);

/** The variables to ask for from a client that withholds them: the usual ones, and any other of ours that is set. */
export function forwardedVariables({ env }: Machine): string[] {
  return [
    ...new Set([...FORWARDED_VARIABLES, ...Object.keys(env).filter((name) => name.startsWith("DOWSE_"))]),
  ];
}

export function findClient(name: string): Client {
  const wanted = name.toLowerCase().replace(/[ _]/g, "-");
  const client = CLIENTS.find(({ id, aliases }) => id === wanted || aliases?.includes(wanted));
  if (client) return client;
  const hint = `Use one of: ${CLIENTS.map(({ id }) => id).join(", ")}. For any other, copy what \`dowse setup --print\` shows.`;
  throw new DowseError("bad_input", `Unknown client "${name}"`, hint);
}

/** Those that have run for this user, and that take servers in this scope. */
export function detectClients(machine: Machine, scope: SetupScope): Client[] {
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

function claudeFolder({ env, home }: Machine): string {
  return env.CLAUDE_CONFIG_DIR || join(home, ".claude");
}

function codexFolder({ env, home }: Machine): string {
  return env.CODEX_HOME || join(home, ".codex");
}

function geminiHome({ env, home }: Machine): string {
  return env.GEMINI_CLI_HOME || home;
}

/** Windows gives a packaged program its own copy of AppData, and shows it the real file only if it has no copy. */
function claudeDesktopFile(machine: Machine): string {
  const name = "Claude/claude_desktop_config.json";
  const usual = join(appData(machine), name);
  const packages = join(machine.env.LOCALAPPDATA || join(machine.home, "AppData/Local"), "Packages");
  const installed = machine.platform === "win32" ? readableNamesIn(packages) : [];
  const folder = installed.find((one) => one.startsWith("Claude_"));
  const packaged = folder && join(packages, folder, "LocalCache/Roaming", name);
  return packaged && (existsSync(packaged) || !existsSync(usual)) ? packaged : usual;
}

function isRemoteSession({ env }: Machine): boolean {
  return Boolean(env.WSL_DISTRO_NAME || env.SSH_CONNECTION || env.REMOTE_CONTAINERS);
}

/** Over WSL, SSH or a container, VS Code runs a server here, which keeps its user settings in another folder. */
function vsCodeFolder(machine: Machine): string {
  const [local, server] = [join(appData(machine), "Code"), join(machine.home, ".vscode-server")];
  const [hasLocal, hasServer] = [existsSync(local), existsSync(server)];
  const isRemote = hasLocal === hasServer ? isRemoteSession(machine) : hasServer;
  return isRemote ? join(server, "data/User") : join(local, "User");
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
  return join(vsCodeFolder(machine), "globalStorage", extension, "settings", name);
}
