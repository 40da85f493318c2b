// Changes to files, as values: set-up plans them, shows them, and only then writes them.
import { isUtf8 } from "node:buffer";
import { existsSync, lstatSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import {
  DowseError,
  errnoOf,
  isInside,
  messageOf,
  pathsUpFrom,
  realPath,
  writeAtomically,
} from "@dowse/base";
import { structuredPatch } from "diff";
import type { Machine } from "../machine.ts";

export interface ConfigChange {
  path: string;
  /** `undefined` for a new file. */
  before: string | undefined;
  /** `undefined` to delete it. */
  after: string | undefined;
  /** The whole file is dowse's own, so its lines are not worth showing. */
  isOwn?: boolean;
  /** For a file of settings: the only strings whose values may be shown, since any other may be an API key. */
  shownValues?: readonly unknown[];
}

/** The change that gives one of dowse's own files this text, or deletes it, if one is needed. */
export function ownFileChanges(path: string, after: string | undefined): ConfigChange[] {
  const before = readText(path);
  return before === after ? [] : [{ path, before, after, isOwn: true }];
}

export function readText(path: string): string | undefined {
  try {
    const bytes = readFileSync(path);
    if (isUtf8(bytes)) return bytes.toString();
    throw new Error("it is not UTF-8");
  } catch (error) {
    if (errnoOf(error) === "ENOENT") return undefined;
    throw new DowseError(
      "setup",
      `${path} cannot be read: ${messageOf(error)}`,
      "It was left alone. Mend it and try again.",
    );
  }
}

/** Writes nothing if any of the files has changed since the plan was made. */
export function writeChanges(machine: Machine, changes: readonly ConfigChange[]): void {
  const stale = changes.find(({ path, before }) => readText(path) !== before);
  if (stale)
    throw new DowseError(
      "conflict",
      `${stale.path} changed while you were being asked`,
      "Nothing was written. Run this again.",
    );
  for (const { path, after } of changes) {
    if (after === undefined) deleteWithEmptyFolders(machine, path);
    else writeAtomically(path, after);
  }
}

function deleteWithEmptyFolders({ home, roots }: Machine, path: string): void {
  rmSync(path, { force: true });
  const isSpare = (folder: string): boolean =>
    [home, ...roots].every((top) => !isInside(folder, top)) &&
    lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === true &&
    readdirSync(folder).length === 0;
  for (let folder = dirname(path); isSpare(folder); folder = dirname(folder)) rmdirSync(folder);
}

/** For a file of the user's that is left with nothing in it. It is deleted, unless it is a link that they made. */
export function emptied(path: string, rest: string): string | undefined {
  return lstatSync(path).isSymbolicLink() ? rest : undefined;
}

/** A quoted string of JSON or TOML, and the sign that makes it a key. */
const STRING = /("(?:\\.|[^"\\])*"|'[^']*')(\s*[:=])?/g;

/** With no lines of context. A neighbour on a changed line, as in a file of one line, has its values masked. */
export function diffOf({ before = "", after = "", shownValues }: ConfigChange): string[] {
  const shown = shownValues?.map((value) => JSON.stringify(value));
  const masked = (line: string): string =>
    line.replace(STRING, (whole, text, keySign) =>
      !shown || keySign || shown.includes(text) ? whole : '"…"',
    );
  return structuredPatch("", "", before, after, "", "", { context: 0, stripTrailingCr: true }).hunks.flatMap(
    ({ newStart, lines }) => [
      `@@ line ${newStart}`,
      ...lines.filter((line) => !line.startsWith("\\")).map(masked),
    ],
  );
}

/** A cloned repository must not be able to steer a write elsewhere. */
export function keptInProject(root: string, path: string): string {
  const nearest = pathsUpFrom(path).find((one) => lstatSync(one, { throwIfNoEntry: false })) as string;
  if (existsSync(nearest) && isInside(root, realPath(nearest))) return path;
  throw new DowseError(
    "refused",
    `${nearest} is a link that leads out of the project`,
    "Remove the link, or give --scope user.",
  );
}
