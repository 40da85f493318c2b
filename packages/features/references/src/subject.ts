import { DowseError, isWithin } from "@dowse/base";
import type { Request } from "@dowse/core";
import { NO_NEEDLES } from "@dowse/engine";
import { sourceFile } from "@dowse/sources";
import {
  ambiguousSymbol,
  type Definition,
  type DefinitionQuery,
  definitionOf,
  dottedName,
  followNameInProject,
  lookUpSymbol,
  noteOtherMeanings,
  parseLocator,
  symbolId,
  symbolNotFound,
} from "@dowse/symbols";
import { relationTo } from "./kinship.ts";
import { isSameOverload } from "./narrowing.ts";
import { Codebase } from "./project.ts";
import { Resolver } from "./resolver.ts";
import {
  type Declaration,
  extendsNamesake,
  isConstructor,
  isFilePrivate,
  isMember,
  isType,
  parentOf,
} from "./unit.ts";
import { symbolsOf } from "./values.ts";

/** More symbols of one name than this are not one method and its overrides. */
const MAX_OVERRIDES = 50;

/** The symbol that a query is about. */
export interface Subject {
  project: Codebase;
  name: string;
  /** Its overloads, prototypes and other parts. Empty if the project does not declare it. */
  declarations: Declaration[];
  /** The first declaration of each other symbol that the query could have meant. */
  unchosen: Declaration[];
  /** The folder or file to report on, relative to the source's root. */
  within: string;
}

/**
 * The symbol that `lookUpSymbol` finds for a name or an id, with all its declarations. Throws if it could mean several
 * unrelated ones. `prepare` is given the project before anything is looked for in it.
 */
export async function findSubject(
  request: Request,
  written: string,
  path?: string,
  prepare?: (project: Codebase, name: string) => Promise<void> | void,
): Promise<Subject> {
  const locator = await followNameInProject(request, parseLocator(request, written.trim(), "symbol"));
  const home = locator.path === undefined ? undefined : request.access.locate(locator.path);
  const place = request.access.locate(path ?? (home?.source.shown("") || "."));
  if (home && home.source.root !== place.source.root)
    throw new DowseError(
      "bad_input",
      `${locator.path} and ${path} lie in different roots`,
      "Leave out path.",
    );
  const project = new Codebase(request, place.source, place.path);
  await prepare?.(
    project,
    dottedName(locator.symbol ?? "")
      .split(".")
      .at(-1) ?? "",
  );
  const { best, others } = await lookUpSymbol(request, locator, {
    preferred: place.path,
    search: (query) => definitionsIn(project, query, home),
  });
  const declarationOf = ({ file, index }: Definition): Declaration =>
    project.units([file.path])[0]?.at(index) as Declaration;
  if (best.length === 0) {
    const name = dottedName(locator.symbol ?? "");
    if (home || !/^[^.]+$/.test(name)) throw await symbolNotFound(request, locator);
    return { project, name, declarations: [], unchosen: [], within: place.path };
  }

  const { name, unit } = declarationOf(best[0] as Definition);
  // The other parts of a global symbol can be anywhere.
  if (home?.isFile && (unit.sees === "everything" || unit.resolution.mergeKey))
    await project.mentioning([name], unit.family);
  const resolver = new Resolver(project);
  const picksOverload = unit.resolution.overloads && /~\d+$/.test(written);
  const groupsOf = (found: Declaration[]): Promise<Declaration[][]> =>
    project.resolveEach(found, (one) => {
      const [whole = one] = one.kind === "impl" ? resolver.types.implemented(one) : [];
      return partsOf(resolver, whole).filter(
        (part) => !picksOverload || one.kind === "macro" || isSameOverload(project, part, one),
      );
    });
  const groups = distinct(await groupsOf(best.map(declarationOf)));
  const headOf = (group: Declaration[]): Definition => definitionFor(project, group[0] as Declaration);
  if (groups.length > 1 && !(await project.resolve(() => areOverrides(resolver, groups))))
    throw ambiguousSymbol(written, groups.map(headOf));

  const rivals = (home?.isFile ? [] : others)
    .map(declarationOf)
    .filter((one) => !one.prototype && !extendsNamesake(one) && !isConstructor(one));
  const unchosen = distinct([...groups, ...(await groupsOf(rivals))]).filter(
    (group) => !groups.includes(group),
  );
  noteOtherMeanings(request, unchosen.map(headOf));
  return {
    project,
    name,
    declarations: groups.flat(),
    unchosen: unchosen.map(([first]) => first as Declaration),
    within: place.path,
  };
}

/** The project's own search, since the files that may define a name are those in which its uses will be looked for. */
async function definitionsIn(
  project: Codebase,
  query: DefinitionQuery,
  home: { path: string; isFile: boolean } | undefined,
): Promise<Definition[]> {
  const word = query.words.at(-1);
  const units = home?.isFile
    ? await project.include([home.path])
    : await project.search(word === undefined ? NO_NEEDLES : { text: word }, query.isMentionedIn);
  return units
    .filter(({ path, facts }) => isWithin(path, home?.path ?? "") && (facts.references || facts.heuristic))
    .flatMap((unit) =>
      query
        .indicesIn(unit.facts.symbols, unit.path)
        .map((index) => definitionFor(project, unit.at(index) as Declaration)),
    );
}

export function definitionFor({ source }: Codebase, { unit, index }: Declaration): Definition {
  return definitionOf(source, { file: sourceFile(unit.path), value: unit.facts }, index);
}

/** All the declarations that make up one symbol. */
export function partsOf(resolver: Resolver, symbol: Declaration): Declaration[] {
  const { unit, name, parent, container } = symbol;
  const { sees } = unit;
  const beside = unit
    .named(name)
    .filter(
      (one) =>
        one.parent === parent &&
        one.container === container &&
        (one === symbol || !extendsNamesake(one)) &&
        isApart(one) === isApart(symbol),
    );
  const merged = resolver.types.merged(symbol);
  // Local functions of one name, and the methods of different object literals, only share their enclosing symbol.
  const isLoose = symbol.local && !isType(parentOf(symbol));
  const isOverloaded = beside.some(({ stub }) => stub) && beside.filter(({ stub }) => !stub).length === 1;
  if (isLoose && isOverloaded && symbol.kind === "function") return beside;
  if (isLoose || (parent === undefined && container === undefined && isMember(symbol))) return [symbol];
  if (sees === "nothing" || isFilePrivate(symbol))
    return [...new Set([...(beside.includes(symbol) ? beside : []), ...merged])];
  const owners = resolver.types.ownersOf(symbol).filter(isType);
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

/** A method and those that override it are asked about together. */
function areOverrides(resolver: Resolver, groups: readonly Declaration[][]): boolean {
  if (groups.length > MAX_OVERRIDES) return false;
  return groups.some((root) =>
    groups.every(
      (group) =>
        group === root || relationTo(resolver.types, root, group[0] as Declaration) === "through a subtype",
    ),
  );
}

export function idOf({ source }: Codebase, symbol: Declaration): string {
  return symbolId(source.shown(symbol.unit.path), symbol.unit.facts.symbols, symbol.index);
}

/** The items that pass the test, or all of them if none does. */
function prefer<Item>(items: Item[], test: (item: Item) => boolean | undefined): Item[] {
  const passing = items.filter(test);
  return passing.length > 0 ? passing : items;
}
