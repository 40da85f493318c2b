import { DowseError, isWithin } from "@dowse/base";
import type { Request } from "@dowse/core";
import { TYPE_KINDS } from "@dowse/engine";
import { sourceFile } from "@dowse/sources";
import {
  closeDefinitions,
  dottedName,
  enclosingSymbol,
  isNamedWithModule,
  type Locator,
  parseLocator,
  qualifiedName,
  symbolId,
} from "@dowse/symbols";
import { isFilePrivate } from "./names.ts";
import { hasWord, Project } from "./project.ts";
import { Resolver } from "./resolver.ts";
import { type Declaration, familyOf, isConstructor, isMember, parentOf, type Unit } from "./unit.ts";
import { symbolsOf } from "./values.ts";
import { Judge } from "./verdict.ts";

const MAX_CANDIDATES = 10;

/** The symbol that a query is about. */
export interface Subject {
  project: Project;
  name: string;
  /** Its overloads, prototypes and other parts. Empty if the project does not declare it. */
  declarations: Declaration[];
  /** The first declaration of each other symbol that the query could have meant. */
  unchosen: Declaration[];
  /** The folder or file to report on, relative to the source's root. */
  within: string;
}

/**
 * `written` is a name, `Type.name`, or a symbol's id. Throws if it could mean several unrelated symbols.
 * `prepare` is given the project before anything is looked for in it.
 */
export async function findSubject(
  request: Request,
  written: string,
  path?: string,
  prepare?: (project: Project) => Promise<void>,
): Promise<Subject> {
  const { path: file, lines, parts, ordinal } = parseSymbol(request, written);
  const home = file === undefined ? undefined : request.access.locate(file);
  const place = request.access.locate(path ?? (home?.source.shown("") || "."));
  if (home && home.source.root !== place.source.root)
    throw new DowseError("bad_input", `${file} and ${path} lie in different roots`, "Leave out path.");
  const project = new Project(request, place.source, place.path);
  await prepare?.(project);
  const last = parts.at(-1) ?? "";
  const units = home?.isFile
    ? await project.include([home.path])
    : await project.search({ text: last }, (text) => parts.slice(-2).every((part) => hasWord(text, part)));
  let found = units
    .filter(
      (unit) => isWithin(unit.path, home?.path ?? "") && (unit.facts.references || unit.facts.heuristic),
    )
    .flatMap((unit) => (lines ? symbolAt(unit, lines) : unit.named(last)))
    .filter((one) => lines || `.${qualifiedName(one)}`.endsWith(`.${parts.join(".")}`));
  if (found.length === 0 && !home && parts.length > 1) found = await inModule(project, parts);
  if (home) found = prefer(found, (one) => qualifiedName(one) === parts.join("."));
  if (ordinal !== undefined) found = found.slice(ordinal - 1, ordinal);
  found = prefer(found, (one) => one.kind !== "impl" && one.kind !== "object" && !isConstructor(one));
  if (found.length === 0) {
    if (!home && parts.length === 1)
      return { project, name: last, declarations: [], unchosen: [], within: place.path };
    const hint =
      (await suggestion(request, parts.join("."), file)) ??
      `find_symbols (dowse symbols) lists what is declared. For every use of the name, pass just ${last || "the name"}.`;
    throw new DowseError("not_found", `No symbol ${written} was found`, hint);
  }
  const { name, unit } = found[0] as Declaration;
  // The other parts of a global symbol can be anywhere.
  const { sees = "everything", mergeKey } = unit.resolution;
  if (home?.isFile && (sees === "everything" || mergeKey))
    await project.search({ text: name }, (text) => hasWord(text, name), familyOf(unit.language));
  const resolver = new Resolver(project);
  const parted = await project.settle(found, (one) =>
    ordinal && one.unit.resolution.overloads ? [one] : partsOf(resolver, one),
  );
  const chosen = await choose(request, project, resolver, distinct(parted), written, place.path);
  return { project, name, ...chosen, within: place.path };
}

async function inModule(project: Project, parts: readonly string[]): Promise<Declaration[]> {
  const name = parts.at(-1) as string;
  const units = await project.search({ text: name }, (text) => hasWord(text, name));
  return units.flatMap((unit) =>
    unit.named(name).filter((one) => isNamedWithModule(parts.join("."), unit.path, one)),
  );
}

export async function suggestion(request: Request, name: string, path?: string): Promise<string | undefined> {
  const close = await closeDefinitions(request, name, { path });
  return close.length > 0 ? `Did you mean ${close.map(({ id }) => id).join(", ")}?` : undefined;
}

function parseSymbol(
  request: Request,
  written: string,
): Locator & { parts: string[]; ordinal?: number | undefined } {
  const locator = parseLocator(request, written.trim().replace(/\(\)$/, ""), "symbol");
  const [, dotted = "", ordinal] = /^(.*?)(?:~(\d+))?$/s.exec(locator.symbol ?? "") ?? [];
  const parts = dottedName(dotted).split(".").filter(Boolean);
  if (parts.length === 0 && !locator.lines)
    throw new DowseError(
      "bad_input",
      `${written} names no symbol`,
      "Give a name, Type.name, or path#Type.name.",
    );
  return { ...locator, parts, ordinal: ordinal === undefined ? undefined : Number(ordinal) };
}

function symbolAt(
  { facts, symbols }: Unit,
  { line, endLine, column }: NonNullable<Locator["lines"]>,
): Declaration[] {
  const index = enclosingSymbol(facts.symbols, line, endLine, column);
  return index === undefined ? [] : symbols.slice(index, index + 1);
}

/** All the declarations that make up one symbol. */
export function partsOf(resolver: Resolver, symbol: Declaration): Declaration[] {
  const { unit, name, parent, container } = symbol;
  const { sees = "everything" } = unit.resolution;
  const beside = unit
    .named(name)
    .filter(
      (one) =>
        one.parent === parent &&
        one.container === container &&
        one.kind !== "impl" &&
        isApart(one) === isApart(symbol),
    );
  const merged = resolver.types.merged(symbol);
  // Local functions of one name, and the methods of different object literals, only share their enclosing symbol.
  const isLoose = symbol.local && !TYPE_KINDS.has(parentOf(symbol)?.kind ?? "");
  if (isLoose || (parent === undefined && container === undefined && isMember(symbol))) return [symbol];
  if (sees === "nothing" || isFilePrivate(symbol))
    return [...new Set([...(beside.includes(symbol) ? beside : []), ...merged])];
  const owners = resolver.types.ownersOf(symbol).filter(({ kind }) => TYPE_KINDS.has(kind));
  const seen =
    owners.length > 0
      ? owners.flatMap((owner) => resolver.types.ownMembers(owner, name))
      : symbolsOf(resolver.names.lookUp(unit, parentOf(symbol), name)).filter(
          (one) => one.container === container,
        );
  // Within a package or a type there can be only one, in a variant for each platform. Globally they are rivals.
  const bodies = seen.filter((one) => !one.prototype && !beside.includes(one));
  const isOne =
    sees !== "everything" ||
    owners.length > 0 ||
    (beside.every((one) => one.prototype) && new Set(bodies.map((one) => one.unit)).size === 1);
  const all = [...new Set([symbol, ...beside, ...merged, ...seen.filter((one) => isOne || one.prototype)])];
  return all.sort((a, b) => Number(a.prototype) - Number(b.prototype));
}

/** Where modules are steps of a path, one has nothing to do with a function of its name. */
function isApart({ kind, unit }: Declaration): boolean {
  return kind === "module" && unit.resolution.qualifiedNames !== undefined;
}

/** Groups that share all their bodies are one symbol, and one of prototypes alone gives way to any with a body. */
function distinct(groups: Declaration[][]): Declaration[][] {
  const withBody = prefer(groups, (group) => group.some(({ prototype }) => !prototype));
  const seen = new Set<Declaration>();
  return withBody.filter((group) => {
    const bodies = prefer(group, ({ prototype }) => !prototype);
    const isNew = !bodies.some((one) => seen.has(one));
    for (const one of bodies) seen.add(one);
    return isNew;
  });
}

async function choose(
  request: Request,
  project: Project,
  resolver: Resolver,
  all: Declaration[][],
  written: string,
  within: string,
): Promise<Pick<Subject, "declarations" | "unchosen">> {
  const head = (group: Declaration[]): Declaration => group[0] as Declaration;
  let groups = prefer(all, (group) => isWithin(head(group).unit.path, within));
  groups = prefer(groups, (group) => !head(group).local);
  groups = prefer(groups, (group) => sourceFile(head(group).unit.path).tier === 0);
  const [first, ...others] = groups as [Declaration[], ...Declaration[][]];
  const ids = (some: Declaration[][]): string => {
    const more = some.length > MAX_CANDIDATES ? `, and ${some.length - MAX_CANDIDATES} more` : "";
    return (
      some
        .slice(0, MAX_CANDIDATES)
        .map((group) => idOf(project, head(group)))
        .join(", ") + more
    );
  };
  // A method and those that override it are asked about together.
  const [isFamily] = await project.settle(
    [groups],
    () =>
      groups.length <= 50 &&
      groups.some((root) => {
        const judge = new Judge(resolver, root);
        return groups.every(
          (group) => group === root || judge.relationTo(head(group)) === "through a subtype",
        );
      }),
  );
  if (others.length > 0 && !isFamily)
    throw new DowseError(
      "ambiguous",
      `${written} could be ${groups.length} symbols: ${ids(groups)}`,
      "Pass one of these as the symbol.",
    );
  const unchosen = all.filter((group) => !groups.includes(group));
  if (unchosen.length > 0)
    request.report.add("interpretation", `Also called ${head(first).name}: ${ids(unchosen)}.`);
  return { declarations: groups.flat(), unchosen: unchosen.map(head) };
}

export function idOf({ source }: Project, symbol: Declaration): string {
  return symbolId(source.shown(symbol.unit.path), symbol.unit.facts.symbols, symbol.index);
}

/** The items that pass the test, or all of them if none does. */
function prefer<Item>(items: Item[], test: (item: Item) => boolean | undefined): Item[] {
  const passing = items.filter(test);
  return passing.length > 0 ? passing : items;
}
