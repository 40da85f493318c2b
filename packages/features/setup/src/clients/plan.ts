import { existsSync, lstatSync, realpathSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { DowseError, isInside, writeAtomically } from "@dowse/base";
import { structuredPatch } from "diff";
import { type Launch, serverLaunch } from "../launch.ts";
import type { Machine } from "../machine.ts";
import { ClientFile, clientFilePath, readText, SERVER_NAME, serversKey } from "./client-file.ts";
import type { Client, Scope } from "./clients.ts";
import { formatOf } from "./formats.ts";
import { skillPath, skillText } from "./skill.ts";

export interface FileChange {
  path: string;
  /** `undefined` for a new file. */
  before: string | undefined;
  after: string;
}

/** A plan: nothing is written until `applySetup`. No changes means that the client is already set up. */
export interface Setup {
  client: Client;
  launch: Launch;
  /** Shown, confirmed and written together. Any other file that a client should get belongs in this list. */
  changes: FileChange[];
  notes: string[];
}

/** The server flags whose value is a folder that is not a positional root. */
const FOLDER_FLAGS = ["-r", "--repository", "--root"];
const BARE_PATH = "/usr/bin:/bin";

/** Without `serverArgs`, those of an existing entry are kept. */
export function planSetup(machine: Machine, client: Client, scope: Scope, serverArgs: string[] = []): Setup {
  const file = new ClientFile(client, writablePath(machine, client, scope));
  if (["url", "serverUrl", "httpUrl"].some((field) => file.entry?.[field] !== undefined))
    throw file.refusal(`already has a remote server named ${SERVER_NAME}`);
  const kept = serverArgs.length > 0 ? serverArgs : argumentsIn(file.entry?.args);
  const launch = serverLaunch(machine, withRoot(machine, client, scope, kept));
  // An entry's own variables are the user's business.
  const { env, ...start } = launch;
  const after = file.withFields({ ...client.fields, ...start, ...(env && !file.entry?.env && { env }) });
  const notes = [
    client.needsRoot &&
      scope === "user" &&
      `${client.title} does not tell a server which project is open, so the entry names it. Run this again in another project to switch.`,
    scope === "project" && "The entry holds this machine's paths, so it is of no use to others if committed.",
    scope === "project" && client.next,
    /[\\/](_npx|dlx)[\\/]/.test(launch.args[0] as string) &&
      "This copy of dowse is in a cache that may be emptied. Install it for good and run this again.",
  ].filter((note) => typeof note === "string");
  return {
    client,
    launch,
    changes: [{ path: file.path, before: file.text, after }, ...skillChanges(machine, client, scope)].filter(
      (change) => change.after !== change.before,
    ),
    notes,
  };
}

/** Proves that the entry starts a server, with the PATH of a desktop program, and only then writes it. */
export async function applySetup(
  machine: Machine,
  { client, launch, changes }: Setup,
): Promise<{ tools: number }> {
  const cwd = machine.roots[0] ?? process.cwd();
  const args = launch.args.map((word) => (word === client.rootVariable ? cwd : word));
  const { tryServer } = await import("../handshake.ts");
  const env = { ...launch.env, ...(machine.platform !== "win32" && { PATH: BARE_PATH }) };
  const { tools } = await tryServer({ ...launch, args, env }, cwd);
  const stale = changes.find(({ path, before }) => readText(path) !== before);
  if (stale)
    throw new DowseError(
      "conflict",
      `${stale.path} changed while you were being asked`,
      "Nothing was written. Run this again.",
    );
  for (const { path, after } of changes) writeAtomically(path, after);
  return { tools };
}

/** The entry alone, to paste. With no client it is in the form that most take, and names the root. */
export function snippetFor(
  machine: Machine,
  client: Client | undefined,
  scope: Scope,
  serverArgs: string[] = [],
): string {
  const needsRoot = (!client || client.needsRoot === true) && machine.roots.length > 0;
  const launch = serverLaunch(machine, withRoot(machine, { ...client, needsRoot }, scope, serverArgs));
  const format = formatOf(client?.userFile(machine) ?? "");
  return format.set("", serversKey(client), SERVER_NAME, { ...client?.fields, ...launch }).trimEnd();
}

/** With no lines of context, since the neighbouring entries often hold API keys. */
export function diffOf({ before = "", after }: FileChange): string[] {
  return structuredPatch("", "", before, after, "", "", { context: 0, stripTrailingCr: true }).hunks.flatMap(
    ({ newStart, lines }) => [`@@ line ${newStart}`, ...lines.filter((line) => !line.startsWith("\\"))],
  );
}

function skillChanges(machine: Machine, client: Client, scope: Scope): FileChange[] {
  const path = skillPath(machine, client, scope);
  if (path === undefined) return [];
  if (scope === "project") keptInProject(machine, path);
  return [{ path, before: readText(path), after: skillText() }];
}

function writablePath(machine: Machine, client: Client, scope: Scope): string {
  if (scope === "user") return client.userFile(machine);
  if (!client.projectFile)
    throw new DowseError(
      "bad_input",
      `${client.title} has no settings file in a project`,
      "Leave out --scope.",
    );
  return keptInProject(machine, clientFilePath(machine, client, scope) as string);
}

/** A cloned repository must not be able to steer the write elsewhere. */
function keptInProject(machine: Machine, path: string): string {
  const root = projectRoot(machine);
  let nearest = path;
  while (!lstatSync(nearest, { throwIfNoEntry: false })) nearest = dirname(nearest);
  if (existsSync(nearest) && isInside(root, realpathSync.native(nearest))) return path;
  throw new DowseError(
    "refused",
    `${nearest} is a link that leads out of the project`,
    "Remove the link, or leave out --scope.",
  );
}

function projectRoot({ roots: [root] }: Machine): string {
  if (root) return root;
  throw new DowseError(
    "no_root",
    "This entry needs a project, and this folder is not one",
    "Run it in the project's folder, or add --root DIR.",
  );
}

function argumentsIn(args: unknown): string[] {
  const words = Array.isArray(args) ? args.filter((word) => typeof word === "string") : [];
  return words.includes("mcp") ? words.slice(words.indexOf("mcp") + 1) : [];
}

function withRoot(
  machine: Machine,
  client: Pick<Client, "needsRoot" | "rootVariable">,
  scope: Scope,
  words: string[],
): string[] {
  const isRoot = (word: string, at: number): boolean =>
    isAbsolute(word) && !FOLDER_FLAGS.includes(words[at - 1] ?? "");
  if (client.needsRoot) {
    if (machine.roots.length === 0 && words.some(isAbsolute)) return words;
    const root = projectRoot(machine);
    return words.includes(root) ? words : [root, ...words.filter((word, at) => !isRoot(word, at))];
  }
  const variable = scope === "project" ? client.rootVariable : undefined;
  return variable && !words.some((word) => word.startsWith(variable) || isAbsolute(word))
    ? [variable, ...words]
    : words;
}
