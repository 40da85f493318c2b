// Asks a language server about the uses that syntax left possible. The server says only where a name is defined. Whether
// that is the symbol, a relative or a namesake is judged here, and a definition that is not understood changes nothing.

import { basename, posix } from "node:path";
import { counted, getOrInsert, groupBy, wayTo } from "@dowse/base";
import { aside, type Report } from "@dowse/core";
import { type DefinitionSite, MAX_PARSED_BYTES } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { columnAt, readListedText } from "@dowse/sources";
import { factsOfText } from "@dowse/symbols";
import { placeKey, type Use } from "./candidates.ts";
import { kinship, relationTo } from "./kinship.ts";
import type { Codebase } from "./project.ts";
import { Resolver } from "./resolver.ts";
import { isInterface, lastName, type Types } from "./types.ts";
import {
  type Declaration,
  isConstructor,
  isMember,
  isNamespace,
  isType,
  ownerName,
  parentOf,
  Unit,
} from "./unit.ts";
import type { Uses } from "./uses.ts";
import type { Doubt, UseVerdict } from "./verdict.ts";

/** For the other doubts the definition is known already, or depends on the build, of which a server sees only one. */
const OPEN_DOUBTS: ReadonlySet<Doubt | undefined> = new Set<Doubt>([
  "unknown receiver",
  "unresolved import",
  "undeclared name",
  "object key",
]);

/** What a language server said of a use. */
export interface Ruling {
  engine: string;
  definitions: readonly Declaration[];
}

/** The places that each server has decided during a call, which may ask about one several times. */
const decided = new WeakMap<Report, Map<string, Set<string>>>();

/** Resolves each possible use that a server shows to be the symbol, and moves those that it shows are not. */
export async function applyRulings(
  project: Codebase,
  declarations: readonly Declaration[],
  result: Pick<Uses, "units" | "uses" | "namesakes">,
  escapes: boolean,
): Promise<void> {
  const [first] = declarations;
  // Which of a type's overloads is called depends on the arguments alone, and not on the build.
  const hasOverloads = first?.unit.resolution.overloads === true && isMember(first);
  const isOpen = (doubt: Doubt | undefined): boolean =>
    OPEN_DOUBTS.has(doubt) || (hasOverloads && doubt === "several definitions");
  // A shorthand is two names in one word, and only what a server says of its key is understood.
  const open = result.uses.filter(
    ({ doubt, site, unit }) =>
      isOpen(doubt) &&
      (site !== "shorthand" || doubt === "object key") &&
      project.typeCheckers?.mayRead(unit.path),
  );
  if (open.length === 0) return;
  const units = new Set(result.units);
  const rulings = [...(await rulingsOn(project, open, units))];

  const resolver = new Resolver(project);

  const verdictOn = (other: Declaration): UseVerdict | undefined => {
    const own = isConstructor(other) ? [other, parentOf(other)] : [other];
    if (declarations.some((one) => own.includes(one))) return "resolved";
    if (other.name !== first?.name) return undefined;
    const isListed = units.has(other.unit);
    if (hasOverloads && isListed && other.container === first.container) return "namesake";
    const relation = isListed ? relationTo(resolver.types, declarations, other) : undefined;
    return (
      relation ?? (!escapes && isUnrelated(resolver, declarations, other, isListed) ? "namesake" : undefined)
    );
  };
  const outcomes = await project.resolveEach(rulings, ([, { definitions }]) => {
    const [verdict, ...rest] = new Set(definitions.map(verdictOn));
    const isOverride = (other: Declaration): boolean =>
      declarations.some((one) => kinship(resolver.types, one, other) === "override");
    return rest.length > 0
      ? {}
      : { verdict, isOverride: verdict === "through a subtype" && definitions.every(isOverride) };
  });

  const namesakes = new Set<Use>();
  for (const [index, [use, ruling]] of rulings.entries()) {
    const { verdict, isOverride } = outcomes[index] ?? {};
    if (!verdict) continue;
    if (verdict === "namesake") namesakes.add(use);
    use.doubt = verdict === "resolved" || verdict === "namesake" ? undefined : verdict;
    if (isOverride) use.via = "override";
    if (use.doubt && !use.via) continue;
    use.ruling = ruling;
    noteDecision(project, use, ruling);
  }
  result.uses = result.uses.filter((use) => !namesakes.has(use));
  result.namesakes = [...result.namesakes, ...namesakes];
}

/** For each use of which every definition is a declaration that dowse knows. */
export async function rulingsOn(
  project: Codebase,
  uses: readonly Use[],
  units: Set<Unit>,
): Promise<Map<Use, Ruling>> {
  const files = Array.from(
    groupBy(uses, ({ unit }) => unit.path),
    ([path, own]) => ({
      path,
      text: project.read(path) ?? "",
      positions: own.map(({ line, column }) => ({ line, column })),
      own,
    }),
  );
  const answers = await project.typeCheckers?.ask(
    files,
    () => project.unsaved(),
    (engine, job) => engine.findDefinitions?.(job),
  );
  const finder = new DeclarationFinder(project, units);
  const rulings = new Map<Use, Ruling>();
  for (const { path, own } of files) {
    const { answer = [], engine = "" } = answers?.get(path) ?? {};
    for (const [index, sites] of answer.entries()) {
      const all = await Promise.all(sites.map((site) => finder.at(site)));
      const value = own[index]?.site === "shorthand" ? all.findIndex((one) => !one || !isMember(one)) : -1;
      const definitions = all.filter((_, at) => at !== value);
      if (definitions.length > 0 && definitions.every((one) => one !== undefined))
        rulings.set(own[index] as Use, { engine, definitions });
    }
  }
  return rulings;
}

/** Finds the declaration whose name is at a place, in a file of the project or in a library's. */
class DeclarationFinder {
  private readonly files = new Map<string, Promise<{ unit: Unit; lines: readonly string[] } | undefined>>();
  private readonly units: Map<string, Unit>;

  constructor(
    private readonly project: Codebase,
    units: Iterable<Unit>,
  ) {
    this.units = new Map(Array.from(units, (unit) => [unit.path, unit]));
  }

  async at({ path, line, offset }: DefinitionSite): Promise<Declaration | undefined> {
    const file = await getOrInsert(this.files, path, () => this.open(path));
    const column = columnAt(file?.lines[line - 1] ?? "", 0, offset);
    return file?.unit.symbols.find(({ nameLine, nameColumn }) => nameLine === line && nameColumn === column);
  }

  private async open(absolute: string): Promise<{ unit: Unit; lines: readonly string[] } | undefined> {
    const { project } = this;
    const path = wayTo(project.source.root, absolute);
    const unit = this.units.get(path);
    if (unit) return { unit, lines: project.lines(path) };
    if (project.overlay.has(path)) return undefined;
    const text = readListedText(absolute, MAX_PARSED_BYTES, undefined);
    const language = languageOfPath(path, text);
    if (!text || !language) return undefined;
    // A library's file that cannot be parsed is no gap in the answer.
    const facts = await factsOfText(aside(project.request), basename(absolute), text);
    return facts && !facts.heuristic
      ? { unit: new Unit(path, language.id, facts), lines: text.split("\n") }
      : undefined;
  }
}

function noteDecision({ request: { report } }: Codebase, use: Use, { engine }: Ruling): void {
  const byEngine = getOrInsert(decided, report, () => new Map());
  const places = getOrInsert(byEngine, engine, () => new Set()).add(placeKey(use));
  report.add("engine", `${engine} decided ${counted(places.size, "use")} that syntax left possible.`, {
    topic: engine,
  });
}

// A language server may lead to a declaration whose ties to the symbol dowse cannot follow: one in a library, behind an
// import that syntax lost, or in a built copy of the project. It is a namesake only if no such tie is conceivable.

/** `isListed` says that `other` is in one of the project's files, whose imports can be followed. */
function isUnrelated(
  { types }: Resolver,
  symbol: readonly Declaration[],
  other: Declaration,
  isListed: boolean,
): boolean {
  if (other.kind === "macro") return false;
  return symbol.every((own) => {
    // Of two that stand free, one may be the other's stub, its copy, or its variant for another system.
    if (standsFree(own) || standsFree(other)) return standsFree(own) !== standsFree(other);
    if (mayBeSameType(own, other, isListed)) return false;
    const ours = types.ownersOf(own);
    const theirs = isListed ? types.ownersOf(other) : ownersInFile(other);
    // A Go method's type may be declared in another of the library's files. It is no interface, then.
    const isPlain = !isListed && other.parent === undefined;
    if (!areTypes(ours) || (!isPlain && !areTypes(theirs))) return false;
    if (!isListed && ours.some(isContract)) return false;
    const mayFit = (members: readonly Declaration[], contract: Declaration): boolean =>
      isContract(contract) && mayHaveMethodsOf(types, members, contract);
    if (theirs.some((contract) => mayFit(ours, contract))) return false;
    if (isListed && ours.some((contract) => mayFit(theirs, contract))) return false;
    // Where embedding takes the place of inheritance, a method hides another and overrides nothing.
    return own.unit.resolution.structural === "interfaces" || !mayInherit(types, ours, theirs, isListed);
  });
}

function standsFree(symbol: Declaration): boolean {
  const parent = parentOf(symbol);
  return !isMember(symbol) && (!parent || isNamespace(parent));
}

function areTypes(owners: readonly Declaration[]): boolean {
  return owners.length > 0 && owners.every(isType);
}

function ownersInFile(member: Declaration): Declaration[] {
  const parent = parentOf(member);
  return parent ? [parent] : member.unit.named(ownerName(member)).filter(isType);
}

/** A stub, a built or installed copy, or a variant for another system. */
function mayBeSameType(own: Declaration, other: Declaration, isListed: boolean): boolean {
  if (ownerName(own) !== ownerName(other)) return false;
  const [here, there] = [posix.parse(own.unit.path), posix.parse(other.unit.path)];
  // Then a package is a folder, and its types are its own.
  if (isListed && own.unit.sees === "folder") return here.dir === there.dir;
  return true;
}

/** A type that others satisfy by their shape. */
function isContract(type: Declaration): boolean {
  const { structural, rename } = type.unit.resolution;
  return structural
    ? isInterface(type)
    : (type.supertypes ?? []).some((chain) => lastName(chain) === rename?.protocolBase);
}

/** Only the contract's own methods are known for sure, and a base that is out of sight may supply any of them. */
function mayHaveMethodsOf(types: Types, owners: readonly Declaration[], contract: Declaration): boolean {
  return contract.unit.symbols
    .filter(({ parent, kind }) => parent === contract.index && kind === "method")
    .every(({ name, signature }) => signature.includes(`${name}?`) || !types.lacks(owners, name));
}

function mayInherit(
  types: Types,
  ours: readonly Declaration[],
  theirs: readonly Declaration[],
  isListed: boolean,
): boolean {
  const basesOf = (some: readonly Declaration[]) =>
    [...types.ancestry(some).types].flatMap((type) => types.supertypesOf(type));
  // A library's class cannot descend from one of the project's, but a base that was not found may.
  if (isListed)
    return [...basesOf(ours), ...basesOf(theirs)].some(({ is }) => is !== "instance" && is !== "external");
  const ancestors = [...types.ancestry(ours).types].map(({ name }) => name);
  return (
    basesOf(ours).some(({ is }) => is !== "instance") ||
    theirs.some(
      ({ name, unit, supertypes = [] }) =>
        name === unit.resolution.rootType ||
        [name, ...supertypes.map(lastName)].some((one) => ancestors.includes(one)),
    )
  );
}
