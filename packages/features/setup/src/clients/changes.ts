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

/** In JSON or TOML: a comment, or a string and the sign that makes it a key. */
const TOKEN =
  /(?:\/\/|#).*|\/\*[\s\S]*?\*\/|("""(?:\\[\s\S]|[^\\])*?"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*')([ \t]*[:=])?/g;

/** With no lines of context. A neighbour on a changed line, as in a file of one line, has its values masked. */
export function diffOf({ before = "", after = "", shownValues }: ConfigChange): string[] {
  const [old = [], now = []] = [before, after].map((text) =>
    (shownValues ? masked(text, shownValues) : text).split(/\r?\n/),
  );
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: 0, stripTrailingCr: true });
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines }) => [
    `@@ line ${newStart}`,
    ...old.slice(oldStart - 1, oldStart - 1 + oldLines).map((line) => `-${line}`),
    ...now.slice(newStart - 1, newStart - 1 + newLines).map((line) => `+${line}`),
  ]);
}

/** Takes the whole text, since a string may span lines. Every line keeps its number. */
function masked(text: string, shownValues: readonly unknown[]): string {
  const shown = shownValues.map((value) => JSON.stringify(value));
  return text.replace(TOKEN, (whole, string?: string, keySign?: string) =>
    keySign || (string && shown.includes(string))
      ? whole
      : (string ? '"…"' : "…") + whole.replace(/[^\n]/g, ""),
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
