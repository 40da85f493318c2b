import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { DowseError } from "@dowse/base";
import {
  dowseOnPath,
  INSTALL_HINT,
  type InstalledCopy,
  isInRunnerCache,
  launcherPath,
  localLaunch,
  PORTABLE_LAUNCH,
  type ServerLaunch,
  thisCopy,
} from "../launch.ts";
import { type Machine, projectRoot } from "../machine.ts";
import type { ServerStart } from "../try-server.ts";
import { type ConfigChange, keptInProject, ownFileChanges, writeChanges } from "./changes.ts";
import { ClientFile, clientFilePath, SERVER_NAME, serversKey } from "./client-file.ts";
import { type Client, forwardedVariables, type SetupScope, WORKSPACE_FOLDER } from "./clients.ts";
import { type ConfigTable, formatOf, isTable } from "./formats.ts";
import { skillChanges } from "./guidance.ts";
import {
  argumentsOfEntry,
  foldersOf,
  mergeArguments,
  parseServerArguments,
  type ServerArguments,
  wordsOf,
} from "./server-arguments.ts";

/** A plan: nothing is written until `applySetup`. No changes means that the client is already set up. */
export interface Setup {
  /** Shown, confirmed and written together. */
  changes: ConfigChange[];
  notes: string[];
  /** How the client would start the new entry. Absent for an entry of the user's own making, which is never run. */
  startIn?: (project: string) => ServerStart;
}

interface ServerEntry {
  launch: ServerLaunch;
  serverArguments: ServerArguments;
  /** The text of the script that `launch` runs, if it runs one. */
  launcher: string | undefined;
}

/** All that a program started from the desktop can count on. */
const DESKTOP_PATH = "/usr/bin:/bin";

/** `serverArgs` are added to those of an existing entry. `copy` is the dowse that the entry should start. */
export function planSetup(
  machine: Machine,
  client: Client,
  scope: SetupScope,
  serverArgs: string[] = [],
  copy: InstalledCopy = thisCopy(),
): Setup {
  const file = new ClientFile(client, writablePath(machine, client, scope));
  if (file.isRemote) throw file.refusal(`already has a remote server named ${SERVER_NAME}`);
  const skill = skillChanges(machine, client, scope);
  const kept = argumentsOfEntry(file.entry);
  if (!kept) {
    const problem = `starts ${SERVER_NAME} with a command of your own`;
    if (serverArgs.length > 0) throw file.refusal(`${problem}, to which options cannot safely be added`);
    return { changes: skill, notes: [`${file.path} ${problem}, so that entry is left as it is.`] };
  }

  // An entry that the project already shares is never tied to this machine.
  const isShared =
    typeof file.entry?.command === "string" && file.entry.command.startsWith(PORTABLE_LAUNCH.command);
  const isPortable = scope === "project" && (isShared || dowseOnPath(machine) !== undefined);
  const merged = mergeArguments(kept, parseServerArguments(serverArgs));
  const localCopy = isPortable ? undefined : copy;
  const entry = entryFor(machine, withRoot(machine, client, scope, merged), localCopy);
  const fields = fieldsOf(machine, client, entry.launch, file.entry);
  return {
    changes: [
      ...file.update(fields),
      ...(entry.launcher ? ownFileChanges(launcherPath(machine), entry.launcher) : []),
      ...skill,
    ],
    notes: notesOn(machine, client, scope, localCopy),
    // A project's own variables could make the check run any program.
    startIn: (project) =>
      startOf(machine, client, entry, scope === "user" ? { ...file.entry, ...fields } : fields, project),
  };
}

/** Proves that the entry answers a search, and only then writes it. Returns the number of tools, if it was tried. */
export async function applySetup(machine: Machine, { changes, startIn }: Setup): Promise<number | undefined> {
  const launcher = changes.filter(({ path }) => path === launcherPath(machine));
  const others = changes.filter((change) => !launcher.includes(change));
  writeChanges(machine, launcher);
  const tools = startIn && (await (await import("../try-server.ts")).tryServer(startIn));
  writeChanges(machine, others);
  return tools;
}

/** The entry alone, to paste. With no client it is in the form that most take, and names the root. */
export function snippetFor(
  machine: Machine,
  client: Client | undefined,
  scope: SetupScope,
  serverArgs: string[] = [],
): string {
  const given = parseServerArguments(serverArgs);
  const isOutsideProject = machine.roots.length === 0 && (!client || client.findsProject === "entry");
  const rooted = isOutsideProject
    ? given
    : withRoot(machine, client ?? { findsProject: "entry" }, scope, given);
  const { launch, launcher } = entryFor(machine, rooted, scope === "project" ? undefined : thisCopy());
  // Printing writes nothing, so it cannot count on the launcher.
  const { node, script } = thisCopy();
  const direct = launcher ? { ...launch, command: node, args: [script, ...launch.args.slice(1)] } : launch;
  const format = formatOf(client?.userFile(machine) ?? "");
  return format.set("", serversKey(client), SERVER_NAME, fieldsOf(machine, client, direct)).trimEnd();
}

/** Without a `copy`, the entry is portable. */
function entryFor(
  machine: Machine,
  serverArguments: ServerArguments,
  copy: InstalledCopy | undefined,
): ServerEntry {
  const { launch, launcher } = copy
    ? localLaunch(machine, copy)
    : { launch: PORTABLE_LAUNCH, launcher: undefined };
  const args = [...launch.args, "mcp", ...wordsOf(serverArguments)];
  return { launch: { ...launch, args }, serverArguments, launcher };
}

function fieldsOf(
  machine: Machine,
  client: Client | undefined,
  launch: ServerLaunch,
  old: ConfigTable = {},
): ConfigTable {
  const { command, args, env } = launch;
  const fields: ConfigTable = { ...client?.fields, command, args };
  // An entry's own variables are the user's business.
  if (env && !old.env) fields.env = env;
  const list = client?.forwardingField;
  if (list) fields[list] = [...new Set([old[list] ?? [], forwardedVariables(machine)].flat())];
  return fields;
}

/** The server gets no more than the client would give it: one way to learn of the project, and few variables. */
function startOf(
  machine: Machine,
  client: Client,
  entry: ServerEntry,
  fields: ConfigTable,
  project: string,
): ServerStart {
  const isPortable = entry.launch.command === PORTABLE_LAUNCH.command;
  const command = isPortable ? dowseOnPath(machine) : entry.launch.command;
  if (!command) throw new DowseError("setup", "The entry starts dowse, which is not on PATH", INSTALL_HINT);
  const folders = foldersOf(entry.serverArguments);
  const ignoresProject = folders.some((folder) => folder !== WORKSPACE_FOLDER);
  // Folders that the entry names may be relative to the real project.
  const open = ignoresProject ? (machine.roots[0] ?? project) : project;
  const forwarded = client.forwardingField ? forwardedVariables(machine) : [];
  const hasShellPath = isPortable || machine.platform === "win32";
  const env = {
    ...Object.fromEntries(Object.entries(machine.env).filter(([name]) => forwarded.includes(name))),
    HOME: machine.home,
    PATH: hasShellPath ? (machine.env.PATH ?? machine.env.Path) : DESKTOP_PATH,
    ...(isTable(fields.env) && fields.env),
  };
  const startsInProject =
    client.findsProject === "cwd" || folders.some(isRelative) || !existsSync(machine.home);
  return {
    command,
    args: entry.launch.args.map((word) => word.replaceAll(WORKSPACE_FOLDER, () => open)),
    env: env as Record<string, string>,
    cwd: startsInProject ? open : machine.home,
    sendsRoots: client.findsProject === "roots",
    ignoresProject,
  };
}

function isRelative(folder: string): boolean {
  return !isAbsolute(folder) && !folder.startsWith(WORKSPACE_FOLDER);
}

function notesOn(
  machine: Machine,
  client: Client,
  scope: SetupScope,
  copy: InstalledCopy | undefined,
): string[] {
  return [
    client.findsProject === "entry" &&
      `${client.title} does not tell a server which project is open, so the entry names it.` +
        (scope === "user" ? " Run this again in another project to switch." : " Do not commit it."),
    scope === "project" &&
      copy &&
      "dowse is not on your PATH, so the entry holds this machine's paths. Before you commit it, install dowse with `npm install -g` and run this again.",
    client.note?.(machine, scope),
    copy &&
      isInRunnerCache(copy.script) &&
      "This copy of dowse is in a cache that may be emptied. Install it for good and run this again.",
  ].filter((note) => typeof note === "string");
}

function writablePath(machine: Machine, client: Client, scope: SetupScope): string {
  if (scope === "user") return client.userFile(machine);
  if (!client.projectFile)
    throw new DowseError(
      "bad_input",
      `${client.title} has no settings file in a project`,
      "Leave out --scope.",
    );
  return keptInProject(projectRoot(machine), clientFilePath(machine, client, scope) as string);
}

/** Names the project among the arguments, for a client that has no other way to tell the server. */
function withRoot(
  machine: Machine,
  { findsProject, expandsFolder }: Pick<Client, "findsProject" | "expandsFolder">,
  scope: SetupScope,
  given: ServerArguments,
): ServerArguments {
  const folders = foldersOf(given);
  if (findsProject === "entry") {
    if (machine.roots.length === 0 && folders.length > 0) return given;
    const root = projectRoot(machine);
    // The first root is the project that set-up named last time. Any others are the user's.
    return folders.includes(root) ? given : { ...given, roots: [root, ...given.roots.slice(1)] };
  }
  return expandsFolder?.includes(scope) && folders.length === 0
    ? { ...given, roots: [WORKSPACE_FOLDER] }
    : given;
}
