import { languageOfPath } from "@dowse/languages";
import { type Project, type Sought, type Unit, type Use, usesOf } from "@dowse/references";

/** The uses of many symbols in some files. Each is looked for only in those that hold its name. */
export async function* usesAmong<One extends Sought>(
  project: Project,
  all: readonly One[],
  files: readonly Unit[],
): AsyncGenerator<[One, Use[]]> {
  const holders = new Map<string, Unit[]>(all.map(({ name }) => [name, []]));
  const unindexed: Unit[] = [];
  for (const unit of files) {
    const { references, symbols } = unit.facts;
    if (!references || languageOfPath(unit.path)?.embeds) unindexed.push(unit);
    else {
      const imported = unit.imports.flatMap(({ name }) => name ?? []);
      for (const name of new Set([...references.names, ...imported, ...symbols.map((one) => one.name)]))
        holders.get(name)?.push(unit);
    }
  }
  for (const one of all)
    yield [one, (await usesOf(project, one, [...(holders.get(one.name) ?? []), ...unindexed])).uses];
}
