import type { Request, SymbolAt } from "@dowse/core";
import { languageOfPath } from "@dowse/languages";
import type { Source } from "@dowse/sources";
import { otherSpellingsOf, type Use } from "../candidates.ts";
import { Codebase } from "../project.ts";
import type { Overlay } from "../project-text.ts";
import { Resolver } from "../resolver.ts";
import { partsOf } from "../subject.ts";
import type { Unit } from "../unit.ts";
import { filesMentioning, type Sought, usesOf } from "../uses.ts";

/** One version of a project, as a folder on disk and the files that differ from it. */
export interface ProjectVersion {
  source: Source;
  /** The folder within `source`. */
  folder: string;
  overlay: Overlay;
}

export function openSnapshot(request: Request, { source, folder, overlay }: ProjectVersion): Codebase {
  return new Codebase(request, source, folder, overlay);
}

/** Each of these symbols with its declarations. One that is not there, or only adds to a type, is left out. */
export async function declarationsAt<At extends SymbolAt>(
  project: Codebase,
  symbols: readonly At[],
): Promise<(Sought & { at: At })[]> {
  const pathOf = ({ path }: At): string => project.source.unshown(path);
  await project.include([...new Set(symbols.map(pathOf))]);
  const resolver = new Resolver(project);
  return project.resolveAll(symbols, (at) => {
    const [unit] = project.units([pathOf(at)]);
    const declaration = unit?.named(at.name).find(({ line, kind }) => line === at.line && kind !== "impl");
    return declaration ? [{ at, name: at.name, declarations: partsOf(resolver, declaration) }] : [];
  });
}

/** The uses of many symbols in some files, or in all. Each is looked for only in those that hold its name. */
export async function* usesAmong<One extends Sought>(
  project: Codebase,
  all: readonly One[],
  files?: readonly Unit[],
): AsyncGenerator<[One, Use[]]> {
  const holders = new Map<string, Unit[]>(all.flatMap(namesOf).map((name) => [name, []]));
  const unindexed: Unit[] = [];
  for (const unit of files ?? (await filesMentioning(project, all))) {
    const { references, symbols } = unit.facts;
    const { embeds, spellings } = languageOfPath(unit.path) ?? {};
    if (!references || embeds || spellings?.some(({ ignoreCase }) => ignoreCase)) unindexed.push(unit);
    else {
      const imported = unit.imports.flatMap(({ name }) => name ?? []);
      for (const name of new Set([...references.names, ...imported, ...symbols.map((one) => one.name)]))
        holders.get(name)?.push(unit);
    }
  }
  for (const one of all) {
    const units = namesOf(one).flatMap((name) => holders.get(name) ?? []);
    yield [one, (await usesOf(project, one, [...units, ...unindexed])).uses];
  }
}

function namesOf({ name, declarations: [first] }: Sought): string[] {
  return [name, ...(first ? otherSpellingsOf(first).map(({ text }) => text) : [])];
}
