import { uniqueBy } from "@dowse/base";
import { excerpt, type Request, type SymbolAt } from "@dowse/core";
import { readReferences } from "@dowse/engine";
import { bracketed } from "@dowse/symbols";
import { comparePlaces, type Use } from "../candidates.ts";
import type { Codebase } from "../project.ts";
import { isCall } from "../relations.ts";
import { Resolver } from "../resolver.ts";
import { isConstructor } from "../unit.ts";
import { declarationsAt, openSnapshot, type ProjectVersion, usesAmong } from "./snapshot.ts";

const LINE_LENGTH = 100;

export interface SymbolChanges<At extends SymbolAt> {
  before: ProjectVersion;
  after: ProjectVersion;
  /** The files that moved, by their paths as shown. */
  moves: readonly { from: string; to: string }[];
  /** In `after`: the functions that have a new signature. */
  altered: readonly At[];
  /** In `before`. */
  removed: readonly At[];
}

/** A line of the new version. */
export interface StaleUse {
  path: string;
  line: number;
  text: string;
  confidence: "resolved" | "possible";
}

/** For each symbol in turn, the uses that a change has not brought up to date, resolved ones first. */
export async function* findStaleUses<At extends SymbolAt>(
  request: Request,
  changes: SymbolChanges<At>,
): AsyncGenerator<[At, StaleUse[]]> {
  const [before, after] = [openSnapshot(request, changes.before), openSnapshot(request, changes.after)];
  const moves = changes.moves.map(
    ({ from, to }) => [before.source.unshown(from), after.source.unshown(to)] as const,
  );
  const newPaths = new Map(moves);
  const oldPaths = new Map(moves.map(([from, to]) => [to, from]));
  for await (const [at, uses] of usesOfEach(after, changes.altered)) {
    const isUnchanged = (use: Use): boolean =>
      holdsLines(before.lines(oldPaths.get(use.unit.path) ?? use.unit.path), linesOf(after, use));
    yield [at, describe(after, uniqueBy(uses.filter(isCall), lineKey).filter(isUnchanged))];
  }
  for await (const [at, uses] of usesOfEach(before, changes.removed))
    yield [at, describe(after, await dangling(uniqueBy(uses, lineKey), before, after, newPaths))];
}

async function* usesOfEach<At extends SymbolAt>(
  project: Codebase,
  symbols: readonly At[],
): AsyncGenerator<[At, Use[]]> {
  const all = await declarationsAt(project, symbols);
  for await (const [{ at, declarations }, uses] of usesAmong(project, all)) {
    // Every class has a constructor of the same name, so sharing it is no sign of being this one.
    const isCommonName = declarations.some((one) => isConstructor(one) && one.name !== one.container);
    const isChance = ({ name, doubt }: Use): boolean =>
      doubt !== undefined && isCommonName && name === at.name;
    yield [at, uses.filter((use) => use.doubt !== "object key" && !isChance(use))];
  }
}

/** Those of the old version's uses that stand unchanged in the new one, and have found nothing else to mean. */
async function dangling(
  uses: readonly Use[],
  before: Codebase,
  after: Codebase,
  newPaths: ReadonlyMap<string, string>,
): Promise<Use[]> {
  const pathNow = ({ unit }: Use): string => newPaths.get(unit.path) ?? unit.path;
  await after.include([...new Set(uses.map(pathNow))]);
  const left = uses.flatMap((use): Use[] => {
    const [unit] = after.units([pathNow(use)]);
    if (!unit) return [];
    const text = linesOf(before, use).join("\n");
    const candidates = unit.facts.references ? readReferences(unit.facts.references, use.name) : [use];
    const all = candidates.map((now) => ({ ...now, unit, doubt: use.doubt }));
    const unchanged = uniqueBy(all, lineKey).filter((now) => linesOf(after, now).join("\n") === text);
    const keys = new Set(unchanged.map(lineKey));
    return all.filter((now) => keys.has(lineKey(now)));
  });
  const resolver = new Resolver(after);
  return after.resolveWhere(left, (use) => {
    const { value } = resolver.resolve(use.unit, use);
    const isImported = value.is === "external" && use.kind !== "import" && use.receiver === undefined;
    return !(value.is === "symbol" && !value.unsure) && !isImported;
  });
}

function describe(project: Codebase, uses: readonly Use[]): StaleUse[] {
  const sorted = uses.toSorted(
    (a, b) => Number(Boolean(a.doubt)) - Number(Boolean(b.doubt)) || comparePlaces(a, b),
  );
  return uniqueBy(sorted, ({ unit, line }) => `${unit.path}:${line}`).map(({ unit, line, doubt }) => ({
    path: project.source.shown(unit.path),
    line,
    text: excerpt(project.line(unit.path, line).trim(), LINE_LENGTH, 1),
    confidence: doubt ? "possible" : "resolved",
  }));
}

/** A use's line, or all of a call's, without their indentation: a call that only moved has not been updated. */
function linesOf(project: Codebase, use: Use): string[] {
  const lines = project.lines(use.unit.path);
  const own = isCall(use) ? bracketed(lines, use.line, use.column) : lines.slice(use.line - 1, use.line);
  return own.map((line) => line.trim());
}

/** Uses are compared by their lines, and one line may hold thousands that differ in nothing else. */
function lineKey(use: Use): string {
  return `${use.line} ${use.name} ${isCall(use)} ${use.doubt} ${use.unit.path}`;
}

function holdsLines(file: readonly string[], lines: readonly string[]): boolean {
  return file.some((_, at) => lines.every((line, index) => file[at + index]?.trim() === line));
}
