import { NAMESPACE_KINDS, readReferences } from "@dowse/engine";
import { isTestModule } from "@dowse/languages/facts";
import { escapeRegex } from "@dowse/regex";
import type { Use } from "./candidates.ts";
import { inOtherFiles } from "./other-files.ts";
import type { Codebase } from "./project.ts";
import { Resolver } from "./resolver.ts";
import { partsOf } from "./subject.ts";
import { type Declaration, enclosing, isCallable } from "./unit.ts";
import { filesMentioning, type Sought, usesOf } from "./uses.ts";
import { symbolsOf, type Value } from "./values.ts";
import { type Doubt, doubtOfUncertain } from "./verdict.ts";
import { anyText } from "./words.ts";

/** A step of the search takes this many symbols further. More would not fit any reply, nor the time for one. */
const MAX_SYMBOLS_PER_LEVEL = 150;

const DOUBT_OF_VALUE: Partial<Record<Value["is"], Doubt>> = {
  lost: "unresolved import",
  unbound: "undeclared name",
};

export interface UseHit extends Omit<Use, "kind"> {
  kind: Use["kind"] | "implementation" | "supertype";
  depth: number;
  /** The symbol used there. */
  target?: Declaration | undefined;
  /** As in a `Reference`. */
  names?: string[];
  chain?: number;
  outside?: string;
}

/** Filled as the search goes, so that running out of time leaves a partial answer. */
export interface HitList {
  hits: UseHit[];
  namesakes: number;
  /** Uses that are not calls, calls that leave the project, or guesses that no chain was followed through. */
  others: number;
  /** The files that hold the name and were not read as code. */
  unread: string[];
  namesakeFiles: string[];
}

export function isCall({ kind }: { kind: string }): boolean {
  return kind === "call" || kind === "new";
}

/** Whether the use is worth following: a guess from the name alone would soon lead everywhere. */
export function mayReach({ doubt }: UseHit): boolean {
  return doubt !== "unknown receiver" && doubt !== "object key";
}

export function isImportOrExport({ kind }: { kind: string }): boolean {
  return kind === "import" || kind === "export";
}

export function isInTest({ unit, scope }: Pick<Use, "unit" | "scope">): boolean {
  return (
    unit.file.intent === "test" || enclosing(unit.at(scope)).some((one) => isTestModule(unit.language, one))
  );
}

export interface Reached extends Sought {
  /** Set if the way here already went through a use that is only possible. */
  doubt?: Doubt | undefined;
}

/** A use that is reached through a doubtful one is in doubt too. */
export function hitOf(use: Use, { doubt, declarations: [target] }: Reached, depth: number): UseHit {
  return { ...use, doubt: use.doubt ?? doubt, via: doubt ? undefined : use.via, depth, target };
}

/** The uses of a symbol, then the uses of what holds them, `depth` times over. */
export async function findUses(
  project: Codebase,
  start: Sought,
  callsOnly: boolean,
  depth: number,
  findings: HitList,
): Promise<void> {
  const visited = new Set(start.declarations);
  let level: Reached[] = [start];
  for (let distance = 1; distance <= depth && level.length > 0; distance++) {
    const mentioning = await filesMentioning(project, level);
    const next: UseHit[] = [];
    for (const step of level) {
      const { units, uses, namesakes } = await usesOf(project, step, mentioning);
      const elsewhere = distance === 1 ? await inOtherFiles(project, step, units) : undefined;
      if (elsewhere) findings.unread = elsewhere.unread;
      // Nothing tells a call from another use where the syntax is unknown, as in `<%= total %>`.
      const unsure = elsewhere?.uses ?? [];
      const wanted = uses.filter((use) =>
        callsOnly ? isCall(use) : distance === 1 || !isImportOrExport(use),
      );
      if (distance === 1) {
        const leftOut = namesakes.filter((use) => !callsOnly || isCall(use));
        const declared = units
          .flatMap((unit) => unit.named(step.name))
          .filter((one) => !step.declarations.includes(one));
        findings.namesakes = leftOut.length;
        findings.namesakeFiles = [...new Set([...leftOut, ...declared].map(({ unit }) => unit.path))];
        findings.others = uses.filter(
          (use) => !isCall(use) && callsOnly && !use.doubt && !isImportOrExport(use),
        ).length;
      }
      for (const use of [...wanted, ...unsure]) {
        const hit = hitOf(use, step, distance);
        findings.hits.push(hit);
        if (mayReach(hit)) next.push(hit);
      }
    }
    if (distance === depth) break;
    level = limited(project, await holdersOf(project, next, visited), distance + 1);
  }
}

/** The symbols that hold these uses and are not yet among the `visited`, which they join. The surest come first. */
export async function holdersOf(
  project: Codebase,
  hits: readonly UseHit[],
  visited: Set<Declaration>,
): Promise<Reached[]> {
  const leads = hits.toSorted((a, b) => Number(Boolean(a.doubt)) - Number(Boolean(b.doubt)));
  const resolver = new Resolver(project);
  const holders = await project.resolveEach(leads, ({ unit, scope }) => {
    // A local function is mostly handed on rather than called by name, so its caller is what holds it.
    const holder = enclosing(unit.at(scope)).find(
      ({ local, kind }) => !local && !NAMESPACE_KINDS.has(kind) && kind !== "impl",
    );
    return holder ? partsOf(resolver, holder) : [];
  });
  return holders.flatMap((declarations, index) => {
    const [first] = declarations;
    if (!first || declarations.some((one) => visited.has(one))) return [];
    for (const one of declarations) visited.add(one);
    return { name: first.name, declarations, doubt: leads[index]?.doubt };
  });
}

export function limited<Item>(project: Codebase, level: Item[], depth: number): Item[] {
  if (level.length > MAX_SYMBOLS_PER_LEVEL)
    project.request.report.add(
      "limit",
      `Depth ${depth} follows only ${MAX_SYMBOLS_PER_LEVEL} of ${level.length} symbols. Ask about them one by one for the rest.`,
    );
  return level.slice(0, MAX_SYMBOLS_PER_LEVEL);
}

/** The calls inside a symbol, then those inside what they call. */
export async function findCallees(
  project: Codebase,
  start: Sought,
  depth: number,
  findings: HitList,
): Promise<void> {
  const visited = new Set(start.declarations);
  let level = start.declarations;
  for (let distance = 1; distance <= depth && level.length > 0; distance++) {
    const calls = level.flatMap((symbol) =>
      readReferences(symbol.unit.facts.references)
        .filter((use) => isCall(use) && enclosing(symbol.unit.at(use.scope)).includes(symbol))
        .map((use) => ({ ...use, unit: symbol.unit })),
    );
    for (const { unit } of level) {
      if (!unit.facts.references)
        project.request.report.add(
          "unsupported",
          `Calls are not known in ${project.source.shown(unit.path)}, which has no grammar.`,
        );
    }
    await includeDefinitions(project, calls);
    const resolver = new Resolver(project);
    const values = await project.resolveEach(calls, (use) =>
      resolver.defaultOf(resolver.resolve(use.unit, use).value),
    );
    const next: Declaration[] = [];
    for (const [index, use] of calls.entries()) {
      const value = values[index];
      if (value?.is === "external" || (value?.is === "unbound" && !value.partial)) {
        findings.others++;
        continue;
      }
      const bodies = symbolsOf(value).filter(({ prototype }) => !prototype);
      const [target = symbolsOf(value)[0]] = bodies;
      let doubt = use.uncertain ? doubtOfUncertain(use.unit) : undefined;
      if (!target) doubt = DOUBT_OF_VALUE[value?.is ?? "unknown"] ?? "unknown receiver";
      else if (new Set(bodies.map(({ unit }) => unit)).size > 1) doubt = "several definitions";
      findings.hits.push({ ...use, doubt, depth: distance, target });
      if (target && isCallable(target) && !target.local && !visited.has(target)) next.push(target);
      if (target) visited.add(target);
    }
    level = distance < depth ? limited(project, next, distance + 1) : [];
  }
}

/** Where no import says which file defines a name, the likely ones are those with a line that starts to declare it. */
async function includeDefinitions(project: Codebase, calls: readonly Use[]): Promise<void> {
  const global = calls.filter(({ unit, name }) => !unit.resolution.modules && unit.named(name).length === 0);
  const names = [...new Set(global.map(({ name }) => name))];
  const [first] = global;
  if (!first) return;
  const escaped = names.map(escapeRegex).join("|");
  const declares = new RegExp(
    `^(?:[^\\s=(/*][^=(\\n]{0,200}|[ \\t]+(?!return|else|await|new|throw|case)[\\w#][\\w <>,.[\\]*&:?]{0,200} )?\\b(?:${escaped})(?!\\w)`,
    "m",
  );
  await project.search(anyText(names), (text) => declares.test(text), first.unit.family);
}
