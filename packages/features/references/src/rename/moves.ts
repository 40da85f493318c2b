// The files that take their name from a symbol, and so must be renamed with it.
import { posix } from "node:path";
import { DowseError } from "@dowse/base";
import { TYPE_KINDS } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { escapeRegex } from "@dowse/regex";
import { inlineModules } from "../names.ts";
import { idOf } from "../subject.ts";
import { type Declaration, parentOf } from "../unit.ts";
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

/** `holders` are the code and data files that hold the name. Throws if a file cannot follow the symbol. */
export async function findMoves(
  group: RenameGroup,
  newName: string,
  holders: readonly Holder[],
): Promise<Move[]> {
  const { project, declarations } = group;
  const moves: Move[] = [];
  for (const one of declarations) {
    const obstacle = await project.resolve(() => obstacleToModule(group, one, newName, holders));
    if (obstacle)
      throw new DowseError(
        "refused",
        `${idOf(project, one)} cannot be renamed: ${obstacle}`,
        "Nothing was written. Move the files yourself, then use type text with wordMatch.",
      );
    const from = fileOfType(one) ?? (await project.resolve(() => fileOfModule(group, one)));
    if (!from || moves.some((move) => move.from === from)) continue;
    const { dir, ext } = posix.parse(from);
    moves.push({ from, to: posix.join(dir, newName + ext), declaredIn: one.unit.path });
  }
  return moves;
}

function fileOfType({ unit, kind, parent, name }: Declaration): string | undefined {
  const namesFile = unit.resolution.rename?.typeNamesFile && parent === undefined && TYPE_KINDS.has(kind);
  return namesFile && posix.parse(unit.path).name === name ? unit.path : undefined;
}

/** The file that a module's declaration would find under `name`. */
function fileOfModule(group: RenameGroup, module: Declaration, name = module.name): string | undefined {
  if (!findsFileByName(group, module)) return undefined;
  const outer = { files: [module.unit.path], inside: inlineModules(parentOf(module)) };
  return group.project.finderFor(module.unit)?.child?.(outer, name)?.files[0];
}

function findsFileByName(group: RenameGroup, module: Declaration): boolean {
  const rules = module.kind === "module" ? module.unit.resolution.rename?.moduleFiles : undefined;
  return rules?.declaration.exec(group.project.textOf(module, module.nameLine))?.[1] === module.name
    ? !rules.ownPath.test(headOf(group, module))
    : false;
}

function obstacleToModule(
  group: RenameGroup,
  module: Declaration,
  newName: string,
  holders: readonly Holder[],
): string | undefined {
  const { project, declarations, units, name } = group;
  const rules = module.unit.resolution.rename?.moduleFiles;
  if (!rules || module.kind !== "module") return undefined;
  const hasFolder = "its files lie in a folder of its name, and dowse does not move folders";
  const file = fileOfModule(group, module);
  if (!file) {
    if (rules.ownPath.test(headOf(group, module))) return undefined;
    const [, declared] = rules.declaration.exec(group.project.textOf(module, module.nameLine)) ?? [];
    return declared && (declared === name ? "its file was not found" : hasFolder);
  }
  const { dir, name: stem, base } = posix.parse(file);
  const shown = project.source.shown(file);
  const hasChildren =
    rules.declaration.test(project.read(file) ?? "") || project.filesIn(posix.join(dir, stem)).length > 0;
  if (stem !== name || hasChildren) return hasFolder;
  if (findLanguage(module.unit.language)?.folderFiles?.includes(newName))
    return `a file called ${newName} has a meaning of its own`;
  const rival = fileOfModule(group, module, newName);
  if (rival) return `${project.source.shown(rival)} already exists`;
  const sharer = units
    .flatMap((unit) => unit.named(name))
    .find((other) => !declarations.includes(other) && fileOfModule(group, other) === file);
  if (sharer) return `${shown} is also the file of ${idOf(project, sharer)}`;
  const quoted = new RegExp(`["'/]${escapeRegex(base)}["']`);
  const namer = holders.find(({ text }) => quoted.test(text));
  return namer && `${project.source.shown(namer.path)} may name ${shown} by its path`;
}
