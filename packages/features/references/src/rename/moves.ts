// The files that take their name, or their folder's, from a symbol, and so must move with it.
import { lstatSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { DowseError, statsOf, uniqueBy } from "@dowse/base";
import { languageOfPath } from "@dowse/languages";
import type { ModuleLocation } from "@dowse/languages/facts";
import { escapeRegex } from "@dowse/regex";
import { inlineModules } from "../names.ts";
import type { Codebase } from "../project.ts";
import { idOf } from "../subject.ts";
import { type Declaration, isType, parentOf } from "../unit.ts";
import type { Holder } from "./files.ts";
import type { RenameGroup } from "./group.ts";
import { headOf } from "./outside.ts";

/** Paths are relative to the source's root. */
export interface Move {
  from: string;
  to: string;
  /** The file that declares the symbol. If that is left as it is, nothing moves. */
  declaredIn: string;
}

/** A file or folder, and where it goes. */
type Relocation = Pick<Move, "from" | "to">;

/** `holders` are the code and data files that hold the name. Throws if a file cannot follow the symbol. */
export async function findMoves(
  group: RenameGroup,
  newName: string,
  holders: readonly Holder[],
): Promise<Move[]> {
  const { project, declarations } = group;
  const moves: Move[] = [];
  for (const one of declarations) {
    const found =
      one.kind === "module"
        ? await project.resolve(() => movesOfModule(group, one, newName, holders))
        : movesOfType(one, newName);
    if (typeof found === "string")
      throw new DowseError(
        "refused",
        `${idOf(project, one)} cannot be renamed: ${found}`,
        "Nothing was written. Move the files yourself, then use type text with wordMatch.",
      );
    moves.push(...found.map((move) => ({ ...move, declaredIn: one.unit.path })));
  }
  return uniqueBy(moves, ({ from }) => from);
}

function movesOfType(type: Declaration, newName: string): Relocation[] {
  const { unit, parent, name } = type;
  const namesFile = unit.resolution.rename?.typeNamesFile && parent === undefined && isType(type);
  return namesFile && posix.parse(unit.path).name === name ? [renamed(unit.path, newName)] : [];
}

/** The moves, or what stands in their way. */
function movesOfModule(
  group: RenameGroup,
  module: Declaration,
  newName: string,
  holders: readonly Holder[],
): Relocation[] | string {
  const { project, declarations, units, name } = group;
  const { unit } = module;
  const rules = unit.resolution.rename?.moduleFiles;
  const [, declared] = rules?.declaration.exec(project.textOf(module, module.nameLine)) ?? [];
  if (!rules || !declared || rules.ownPath.test(headOf(group, module))) return [];
  const folder = project.finderFor(unit)?.folderOf?.({ files: [unit.path], inside: inlineModules(module) });
  // With a body of its own it has no file, but the modules that it declares lie in its folder.
  const files = declared === name ? filesOf(project, module, name) : [];
  if (!folder || (declared === name && files.length === 0)) return "its file was not found";

  const extension = posix.extname(unit.path);
  const inside = entriesBelow(project, folder);
  const places = [
    ...files.filter((path) => path === folder + extension),
    ...(inside.some((path) => path.endsWith(extension)) ? [folder] : []),
  ];
  if (places.length === 0) return [];
  const shown = (path: string): string => project.source.shown(path);
  if ([name, newName].some((one) => rules.reserved.test(one)))
    return `a file or folder called ${rules.reserved.test(name) ? name : newName} has a meaning of its own`;
  const moves = places.map((path) => renamed(path, newName));
  const taken = [...filesOf(project, module, newName), ...moves.map(({ to }) => to)].find((path) =>
    statsOf(project.source.absolute(path), lstatSync),
  );
  if (taken) return `${shown(taken)} already exists`;
  const others = units
    .flatMap((one) => one.named(name))
    .filter((one) => one.kind === "module" && !declarations.includes(one));
  for (const other of others) {
    const shared = filesOf(project, other, name).find((path) => files.includes(path));
    if (shared) return `${shown(shared)} is also the file of ${idOf(project, other)}`;
  }
  for (const place of places) {
    const namer = holders.find((holder) => mayNamePath(holder, place, place === folder));
    if (namer) return `${shown(namer.path)} may name ${shown(place)} by its path`;
  }
  const stuck = places.includes(folder) && inside.find((path) => project.read(path) === undefined);
  if (stuck) return `${shown(stuck)} lies in its folder, and dowse moves no link, binary file or secret file`;
  return moves.flatMap(({ from, to }) =>
    from === folder ? inside.map((path) => ({ from: path, to: to + path.slice(from.length) })) : { from, to },
  );
}

/** The files that a module's declaration would find under `name`. */
function filesOf(project: Codebase, module: Declaration, name: string): readonly string[] {
  const outer: ModuleLocation = { files: [module.unit.path], inside: inlineModules(parentOf(module)) };
  return project.finderFor(module.unit)?.child?.(outer, name)?.files ?? [];
}

/** All but the folders. It asks the disk, since what a listing leaves out must not stay behind. */
function entriesBelow(project: Codebase, folder: string): string[] {
  const absolute = project.source.absolute(folder);
  const stats = statsOf(absolute, lstatSync);
  if (!stats?.isDirectory()) return stats ? [folder] : [];
  return readdirSync(absolute)
    .sort()
    .flatMap((name) => entriesBelow(project, posix.join(folder, name)));
}

/** Code has a path in quotes, and a list such as `.gitignore` has it bare. A folder's name counts only beside a slash. */
function mayNamePath(holder: Holder, path: string, isFolder: boolean): boolean {
  const name = escapeRegex(posix.basename(path));
  const edge = languageOfPath(holder.path) ? `["']` : `(?:["'\\s]|^|$)`;
  // A path through another folder leads to another file.
  const parent = escapeRegex(posix.basename(posix.dirname(path)));
  const pattern = isFolder
    ? `${edge}(?:(?:[\\w./-]{0,200}(?:\\b${parent}|\\.))?/${name}(?:/|${edge})|${name}/)`
    : `(?:(?:\\b${parent}|[^\\w-]|^)/|${edge})${name}${edge}`;
  return new RegExp(pattern).test(holder.text);
}

function renamed(path: string, newName: string): Relocation {
  const { dir, ext } = posix.parse(path);
  return { from: path, to: posix.join(dir, newName + ext) };
}
