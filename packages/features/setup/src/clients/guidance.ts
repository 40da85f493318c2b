// What tells an agent to use dowse: the skill, and a marked block in the file of instructions that it always reads.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { DowseError, pathsUpFrom } from "@dowse/base";
import { type Machine, projectRoot } from "../machine.ts";
import { type ConfigChange, emptied, keptInProject, ownFileChanges, readText } from "./changes.ts";
import { clientFilePath, entryIn } from "./client-file.ts";
import { CLIENTS, type Client, type SetupScope } from "./clients.ts";
import { lineEndOf } from "./formats.ts";

const SKILL = "skills/dowse/SKILL.md";
const INSTRUCTIONS = "skills/AGENTS.md";
const [BEGIN, END] = ["<!-- dowse:begin -->", "<!-- dowse:end -->"];
/** In the packaged block, it ends each line that recommends a write. */
const WRITES = " <!-- writes -->";
const IMPORTS_AGENTS_FILE = /(^|\s)@(\.\/)?AGENTS\.md\b/;

/** Every place where the client looks for the skill. The first is the one to write. */
export function skillPaths(machine: Machine, { skillFolders }: Client, scope: SetupScope): string[] {
  if (scope === "user") return skillFolders?.user(machine).map((folder) => join(folder, SKILL)) ?? [];
  return skillFolders?.project.map((folder) => join(projectRoot(machine), folder, SKILL)) ?? [];
}

/** Leaves the client one copy, since some warn of a second. */
export function skillChanges(machine: Machine, client: Client, scope: SetupScope): ConfigChange[] {
  const changes = skillPaths(machine, client, scope).flatMap((path, index) =>
    ownFileChanges(path, index === 0 ? packagedText(SKILL) : undefined),
  );
  if (scope === "project") for (const { path } of changes) keptInProject(projectRoot(machine), path);
  return changes;
}

/** Every file that the client may take its instructions from, the one that it prefers first. */
export function instructionPaths(
  machine: Machine,
  { instructionFiles }: Client,
  scope: SetupScope,
): string[] {
  if (scope === "user") return instructionFiles?.user ? [instructionFiles.user(machine)] : [];
  return instructionFiles?.project.map((name) => join(projectRoot(machine), name)) ?? [];
}

/** Adds or updates the block. It goes into a file that exists, since a new one could hide that from the client. */
export function planInstructions(machine: Machine, client: Client, scope: SetupScope): ConfigChange[] {
  const paths = instructionPaths(machine, client, scope);
  const isOwnText = (path: string): boolean =>
    existsSync(path) && !(paths.includes(join(dirname(path), "AGENTS.md")) && importsAgentsFile(path));
  const path = paths.find(isOwnText) ?? paths[0];
  if (path === undefined) return [];
  if (scope === "project") keptInProject(projectRoot(machine), path);
  const before = readText(path);
  const after = withBlock(path, before ?? "", isReadOnlyFor(machine, path, scope));
  return before === after ? [] : [{ path, before, after }];
}

/** Clients share such files, and none that was set up read-only may be told to write from the shell. */
function isReadOnlyFor(machine: Machine, path: string, scope: SetupScope): boolean {
  return CLIENTS.some((client) => {
    const file =
      instructionPaths(machine, client, scope).includes(path) && clientFilePath(machine, client, scope);
    const entry = file ? entryIn(client, file) : undefined;
    return [entry?.command, entry?.args].flat().includes("--read-only");
  });
}

function importsAgentsFile(path: string): boolean {
  return !path.endsWith("AGENTS.md") && IMPORTS_AGENTS_FILE.test(readText(path) ?? "");
}

function withBlock(path: string, text: string, isReadOnly: boolean): string {
  const eol = lineEndOf(text);
  const lines = packagedText(INSTRUCTIONS)
    .trim()
    .split(/\r?\n/)
    .filter((line) => !(isReadOnly && line.endsWith(WRITES)))
    .map((line) => line.replace(WRITES, ""));
  const block = [BEGIN, ...lines, END].join(eol);
  const present = splitAtBlock(path, text);
  if (present) return present.head + block + present.tail;
  if (text === "") return block + eol;
  // The file keeps its lack of a last newline, so that taking the block out gives it back exactly.
  return text.endsWith("\n") ? text + eol + block + eol : text + eol + eol + block;
}

/** Takes out the block and the blank line that came with it. */
export function blockRemoval(path: string): ConfigChange[] {
  // A file that has no block is none of our business, even if it could not be edited.
  if (!existsSync(path) || !readFileSync(path).includes(BEGIN)) return [];
  const before = readText(path) as string;
  const { head, tail } = splitAtBlock(path, before) as { head: string; tail: string };
  const rest =
    head.trim() === "" ? head + tail.replace(/^(\r?\n){1,2}/, "") : head.replace(/(\r?\n){1,2}$/, "") + tail;
  return [{ path, before, after: rest === "" ? emptied(path, rest) : rest }];
}

function splitAtBlock(path: string, text: string): { head: string; tail: string } | undefined {
  const [begins, ends] = [text.split(BEGIN), text.split(END)];
  if (begins.length === 1 && ends.length === 1) return undefined;
  if (begins.length === 2 && ends.length === 2 && text.indexOf(BEGIN) < text.indexOf(END))
    return { head: begins[0] as string, tail: ends[1] as string };
  const problem = `${path} does not have exactly one ${BEGIN} and then one ${END}`;
  throw new DowseError("setup", problem, "It was left alone. Mend the marks and try again.");
}

/** A file of the package, which lies above this one whether it runs bundled or from source. */
function packagedText(name: string): string {
  const paths = pathsUpFrom(dirname(fileURLToPath(import.meta.url))).map((folder) => join(folder, name));
  const path = paths.find(existsSync);
  if (path) return readFileSync(path, "utf8");
  throw new DowseError("setup", `${name} is missing from this copy of dowse`, "Install dowse again.");
}
