import type { Request } from "@dowse/core";
import { CALLABLE_KINDS, NAMESPACE_KINDS, readReferences, TYPE_KINDS } from "@dowse/engine";
import { sourceFile } from "@dowse/sources";
import { inOtherFiles } from "./other-files.ts";
import type { Project } from "./project.ts";
import { Resolver } from "./resolver.ts";
import { partsOf } from "./subject.ts";
import { isInterface } from "./types.ts";
import { type Declaration, enclosing, familyOf, type Unit } from "./unit.ts";
import { filesMentioning, type Sought, type Use, usesOf } from "./uses.ts";
import { symbolsOf } from "./values.ts";
import { type Doubt, doubtOfUncertain } from "./verdict.ts";
import { hasWord } from "./whole-words.ts";

/** A step of the search takes this many symbols further. More would not fit any reply, nor the time for one. */
const MAX_SYMBOLS_PER_LEVEL = 150;

export interface Hit extends Omit<Use, "kind"> {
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
export interface Findings {
  hits: Hit[];
  namesakes: number;
  /** Uses that are not calls, calls that leave the project, or guesses that no chain was followed through. */
  others: number;
  /** The files that hold the name and were not read as code, if wanted. */
  unread?: string[];
  namesakeFiles?: string[];
}

export function isCall({ kind }: { kind: string }): boolean {
  return kind === "call" || kind === "new";
}

/** Whether the use is worth following: a guess from the name alone would soon lead everywhere. */
export function mayReach({ doubt }: Hit): boolean {
  return doubt !== "unknown receiver" && doubt !== "object key";
}

export function isImportOrExport({ kind }: { kind: string }): boolean {
  return kind === "import" || kind === "export";
}

export function isInTest(hit: Hit): boolean {
  const { unit, scope } = hit;
  const isTestModule = ({ kind, name }: Declaration): boolean =>
    kind === "module" && unit.resolution.testModules?.name.test(name) === true;
  return (
    mayReach(hit) && (sourceFile(unit.path).intent === "test" || enclosing(unit.at(scope)).some(isTestModule))
  );
}

export interface Step extends Sought {
  /** Set if the way here already went through a use that is only possible. */
  doubt?: Doubt | undefined;
}

/** The uses of some symbols, then the uses of what holds them, `depth` times over. */
export async function findUpward(
  request: Request,
  project: Project,
  starts: readonly Sought[],
  callsOnly: boolean,
  depth: number,
  findings: Findings,
): Promise<void> {
  const visited = new Set(starts.flatMap(({ declarations }) => declarations));
  let level: Step[] = [...starts];
  for (let distance = 1; distance <= depth && level.length > 0; distance++) {
    const mentioning = await filesMentioning(project, level);
    const next: Hit[] = [];
    for (const step of level) {
      const { units, uses, namesakes } = await usesOf(project, step, mentioning);
      const elsewhere =
        distance === 1 && findings.unread ? await inOtherFiles(request, project, step, units) : undefined;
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
        const via = step.doubt ? undefined : use.via;
        const hit = {
          ...use,
          doubt: use.doubt ?? step.doubt,
          via,
          depth: distance,
          target: step.declarations[0],
        };
        findings.hits.push(hit);
        if (mayReach(hit)) next.push(hit);
      }
    }
    if (distance === depth) break;
    level = limited(request, await holdersOf(project, next, visited), distance + 1);
  }
}

/** The symbols that hold these uses and are not yet among the `visited`, which they join. The surest come first. */
export async function holdersOf(
  project: Project,
  hits: readonly Hit[],
  visited: Set<Declaration>,
): Promise<Step[]> {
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

function limited<Item>(request: Request, level: Item[], depth: number): Item[] {
  if (level.length > MAX_SYMBOLS_PER_LEVEL)
    request.report.add(
      "limit",
      `Depth ${depth} follows only ${MAX_SYMBOLS_PER_LEVEL} of ${level.length} symbols. Ask about them one by one for the rest.`,
    );
  return level.slice(0, MAX_SYMBOLS_PER_LEVEL);
}

/** The calls inside a symbol, then those inside what they call. */
export async function findCallees(
  request: Request,
  project: Project,
  start: Sought,
  depth: number,
  findings: Findings,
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
        request.report.add(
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
      let doubt: Doubt | undefined = use.uncertain ? doubtOfUncertain(use.unit) : undefined;
      if (!target)
        doubt =
          value?.is === "lost"
            ? "unresolved import"
            : value?.is === "unbound"
              ? "undeclared name"
              : "unknown receiver";
      else if (new Set(bodies.map(({ unit }) => unit)).size > 1) doubt = "several definitions";
      findings.hits.push({ ...use, doubt, depth: distance, target });
      if (target && CALLABLE_KINDS.has(target.kind) && !target.local && !visited.has(target))
        next.push(target);
      if (target) visited.add(target);
    }
    level = distance < depth ? limited(request, next, distance + 1) : [];
  }
}

/** Where no import says which file defines a name, the likely ones are those with a line that starts to declare it. */
async function includeDefinitions(project: Project, calls: readonly Use[]): Promise<void> {
  const global = calls.filter(({ unit, name }) => !unit.resolution.modules && unit.named(name).length === 0);
  const names = [...new Set(global.map(({ name }) => name))];
  const [first] = global;
  if (!first) return;
  const escaped = names.map((name) => name.replace(/[^\w]/g, "\\$&")).join("|");
  const declares = new RegExp(
    `^(?:[^\\s=(/*][^=(\\n]{0,200}|[ \\t]+(?!return|else|await|new|throw|case)[\\w#][\\w <>,.[\\]*&:?]{0,200} )?\\b(?:${escaped})(?!\\w)`,
    "m",
  );
  await project.search(
    { any: names.map((text) => ({ text })) },
    (text) => declares.test(text),
    familyOf(first.unit.language),
  );
}

/** What overrides or implements a member, or descends from a type, however indirectly. */
export async function findImplementations(
  request: Request,
  project: Project,
  start: Sought,
  findings: Findings,
): Promise<void> {
  const add = (symbol: Declaration, doubt: Doubt | undefined): void => {
    const { unit, name, nameLine: line, nameColumn: column, index: scope } = symbol;
    findings.hits.push({
      unit,
      name,
      line,
      column,
      scope,
      kind: "implementation",
      site: "plain",
      doubt,
      depth: 1,
    });
  };
  const types = start.declarations.filter(({ kind }) => TYPE_KINDS.has(kind));
  if (types.length === 0) {
    const { relatives } = await usesOf(project, start);
    const { types: hierarchy } = new Resolver(project);
    const overriding = relatives
      .filter(({ relation }) => relation === "through a subtype")
      .map(({ symbol }) => symbol);
    const all = [...start.declarations, ...overriding];
    const doubts = await project.resolveEach(all, (symbol): Doubt | "root" | undefined => {
      const own = hierarchy.ownersOf(symbol);
      const ancestry = hierarchy.ancestryOfMember(symbol).types;
      const inherits = start.declarations
        .flatMap((one) => hierarchy.ownersOf(one))
        .some((owner) => ancestry.has(owner) && !own.includes(owner));
      if (inherits) return undefined;
      const isAsked = start.declarations.includes(symbol);
      if (
        isAsked &&
        (start.declarations.every((one) => one.container === symbol.container) || own.some(isInterface))
      )
        return "root";
      const isPlain =
        symbol.unit.resolution.structural === "interfaces" &&
        start.declarations
          .flatMap((one) => hierarchy.ownersOf(one))
          .some((contract) => hierarchy.plainlySatisfies(own, contract));
      return isPlain ? undefined : "same shape";
    });
    for (const [index, symbol] of all.entries()) if (doubts[index] !== "root") add(symbol, doubts[index]);
    return;
  }
  const visited = new Set(types);
  for (let level: Step[] = [{ ...start, declarations: types }]; level.length > 0; ) {
    const mentioning = await filesMentioning(project, level);
    const next: Step[] = [];
    for (const step of level) {
      for (const use of (await usesOf(project, step, mentioning)).uses) {
        const subtype =
          use.kind === "extends" || use.kind === "implements" ? use.unit.at(use.scope) : undefined;
        if (!subtype || !TYPE_KINDS.has(subtype.kind) || visited.has(subtype)) continue;
        visited.add(subtype);
        add(subtype, use.doubt ?? step.doubt);
        if (subtype.kind !== "impl" && !subtype.local)
          next.push({ name: subtype.name, declarations: [subtype], doubt: use.doubt ?? step.doubt });
      }
    }
    level = limited(request, next, 2);
  }
  for (const contract of types.filter(
    (type) => isInterface(type) && type.unit.resolution.structural === "interfaces",
  )) {
    const fitting = (await satisfying(project, contract)).filter((type) => !visited.has(type));
    const { types: hierarchy } = new Resolver(project);
    const plain = await project.resolveEach(fitting, (type) => hierarchy.plainlySatisfies([type], contract));
    for (const [index, type] of fitting.entries()) add(type, plain[index] ? undefined : "same shape");
  }
}

/** The types that have an interface's methods without naming it. */
async function satisfying(project: Project, contract: Declaration): Promise<Declaration[]> {
  const methods = await project.resolve(() => new Resolver(project).types.methodsOf(contract));
  const [name] = methods.map((method) => method.name).sort((a, b) => b.length - a.length);
  if (name === undefined) return [];
  const units: Unit[] = await project.search(
    { text: name },
    (text) => hasWord(text, name),
    familyOf(contract.unit.language),
  );
  const { types } = new Resolver(project);
  const owners = await project.resolveEach(
    units.flatMap((unit) => unit.named(name)).filter(({ kind }) => kind === "method"),
    (method) =>
      types.ownersOf(method).filter((owner) => !isInterface(owner) && types.satisfies([owner], contract)),
  );
  return [...new Set(owners.flat())];
}
