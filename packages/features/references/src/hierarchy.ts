// Supertypes and implementations, as trees: each hit is followed by those one `depth` further from the symbol.
import { groupBy } from "@dowse/base";
import { escapeRegex } from "@dowse/regex";
import type { Codebase } from "./project.ts";
import type { UseHit } from "./relations.ts";
import { type HitList, limited, type Reached } from "./relations.ts";
import { Resolver } from "./resolver.ts";
import { isImplicitInterface, isInterface, lastName } from "./types.ts";
import { type Declaration, isType, ownerName } from "./unit.ts";
import type { Sought } from "./uses.ts";
import { filesMentioning, usesOf } from "./uses.ts";
import type { Doubt } from "./verdict.ts";

interface Supertypes {
  types: Declaration[];
  /** The names of those that the project does not declare. */
  outside: string[];
}

/** What a type extends or implements, or the members that a member overrides. */
export async function findSupertypes(project: Codebase, { name, declarations }: Sought): Promise<UseHit[]> {
  const ownTypes = declarations.filter(isType);
  const isMember = ownTypes.length === 0;
  const { types } = new Resolver(project);
  const owners = await project.resolveAll(isMember ? declarations : [], (one) => types.ownersOf(one));
  const roots = [...new Set([...ownTypes, ...owners])];
  const seen = new Set(roots);
  const hits: UseHit[] = [];
  const visit = async (type: Declaration, heir: Declaration | undefined, depth: number): Promise<void> => {
    const direct = await directSupertypes(project, type);
    for (const base of direct.types) {
      if (seen.has(base)) continue;
      seen.add(base);
      const [shown] = isMember ? await project.resolve(() => types.ownMembers(base, name)) : [base];
      if (shown) hits.push({ ...hitAt(shown, "supertype"), depth, target: heir });
      await visit(base, shown ?? heir, shown ? depth + 1 : depth);
    }
    const doubt = isMember ? "undeclared name" : undefined;
    for (const outside of direct.outside)
      hits.push({ ...hitAt(type, "supertype", doubt), scope: undefined, outside, depth, target: heir });
  };
  for (const root of roots) await visit(root, declarations[0], 1);
  return hits;
}

function hitAt(symbol: Declaration, kind: UseHit["kind"], doubt?: Doubt): UseHit {
  const { unit, name, nameLine: line, nameColumn: column, index: scope } = symbol;
  return { unit, name, line, column, scope, kind, site: "plain", depth: 1, doubt };
}

async function directSupertypes(project: Codebase, type: Declaration): Promise<Supertypes> {
  const { modules, openTypes } = type.unit.resolution;
  // With no imports to follow, a base may be in any file. So may a block that gives an open type another.
  const names = [
    ...(modules ? [] : (type.supertypes ?? []).map(lastName)),
    ...(openTypes ? [type.name] : []),
  ];
  await project.mentioning(names, type.unit.family);
  const fitted = await interfacesFittedBy(project, type);
  const { types } = new Resolver(project);
  return project.resolve(() => {
    const blocks = [...new Set([type.unit, ...project.declaring(type.name)])]
      .flatMap((unit) => unit.named(type.name))
      .filter((one) => one.kind === "impl" && types.implemented(one).includes(type));
    const parts = [...new Set([...types.merged(type), ...blocks])];
    const bases = parts.flatMap((part) => types.supertypesOf(part));
    return {
      types: [...bases.flatMap((base) => (base.is === "instance" ? base.types.slice(0, 1) : [])), ...fitted],
      outside: [...new Set(parts.flatMap((part) => types.unseenSupertypes(part)))],
    };
  });
}

/** The project's interfaces that a type implements just by having their methods. */
async function interfacesFittedBy(project: Codebase, type: Declaration): Promise<Declaration[]> {
  const { unit, name } = type;
  if (unit.resolution.structural !== "interfaces" || isInterface(type)) return [];
  const near = await project.resolve(() => project.unitsMentioning(project.neighboursOf(unit, name), name));
  const methods = near
    .flatMap(({ symbols }) => symbols)
    .filter((one) => one.kind === "method" && ownerName(one) === name)
    .map((one) => one.name);
  if (methods.length === 0) return [];
  const asksForOne = new RegExp(`(?:^|[{;])\\s*(?:${methods.map(escapeRegex).join("|")})\\(`, "m");
  const units = await project.search({ text: "interface" }, (text) => asksForOne.test(text), unit.family);
  const { types } = new Resolver(project);
  return project.resolveWhere(
    units.flatMap(({ symbols }) => symbols.filter(isInterface)),
    (contract) => types.methodsOf(contract).length > 0 && types.plainlySatisfies([type], contract),
  );
}

/** What overrides or implements a member, or descends from a type, however indirectly. */
export async function findImplementations(
  project: Codebase,
  start: Sought,
  { hits }: HitList,
): Promise<void> {
  const roots = start.declarations.filter(isType);
  if (roots.length === 0) return void hits.push(...(await overridesOf(project, start)));
  const visited = new Set(roots);
  for (let level: Reached[] = [{ ...start, declarations: roots }]; level.length > 0; ) {
    const mentioning = await filesMentioning(project, level);
    const next: Reached[] = [];
    for (const step of level) {
      for (const { kind, unit, scope, doubt = step.doubt } of (await usesOf(project, step, mentioning))
        .uses) {
        const subtype = kind === "extends" || kind === "implements" ? unit.at(scope) : undefined;
        if (!subtype || !isType(subtype) || visited.has(subtype)) continue;
        visited.add(subtype);
        hits.push(hitAt(subtype, "implementation", doubt));
        if (subtype.kind !== "impl" && !subtype.local)
          next.push({ name: subtype.name, declarations: [subtype], doubt });
      }
    }
    level = limited(project, next, 2);
  }
  for (const contract of roots.filter(isImplicitInterface)) {
    const fitting = (await satisfying(project, contract)).filter((type) => !visited.has(type));
    const { types } = new Resolver(project);
    const plain = await project.resolveWhere(fitting, (type) => types.plainlySatisfies([type], contract));
    for (const type of fitting)
      hits.push(hitAt(type, "implementation", plain.includes(type) ? undefined : "same shape"));
  }
}

async function overridesOf(project: Codebase, member: Sought): Promise<UseHit[]> {
  const { declarations } = member;
  const { relatives } = await usesOf(project, member);
  const overriding = relatives
    .filter(({ relation }) => relation === "through a subtype")
    .map(({ symbol }) => symbol);
  const { types } = new Resolver(project);
  return project.resolveAll([...declarations, ...overriding], (symbol) => {
    if (declarations.some((one) => types.inherits(symbol, one))) return [hitAt(symbol, "implementation")];
    const owners = types.ownersOf(symbol);
    const isRoot =
      declarations.every((one) => one.container === symbol.container) || owners.some(isInterface);
    if (isRoot && declarations.includes(symbol)) return [];
    const isPlain =
      symbol.unit.resolution.structural === "interfaces" &&
      declarations
        .flatMap((one) => types.ownersOf(one))
        .some((contract) => types.plainlySatisfies(owners, contract));
    return [hitAt(symbol, "implementation", isPlain ? undefined : "same shape")];
  });
}

/** The types that have an interface's methods without naming it. */
async function satisfying(project: Codebase, contract: Declaration): Promise<Declaration[]> {
  const methods = await project.resolve(() => new Resolver(project).types.methodsOf(contract));
  const [name] = methods.map((method) => method.name).sort((a, b) => b.length - a.length);
  if (name === undefined) return [];
  const units = await project.mentioning([name], contract.unit.family);
  const { types } = new Resolver(project);
  const owners = await project.resolveAll(
    units.flatMap((unit) => unit.named(name)).filter(({ kind }) => kind === "method"),
    (method) =>
      types.ownersOf(method).filter((owner) => !isInterface(owner) && types.satisfies([owner], contract)),
  );
  return [...new Set(owners)];
}

/** Puts each implementation under the nearest one that it descends from. Possible ones keep to trees of their own. */
export async function asTree(project: Codebase, hits: readonly UseHit[]): Promise<UseHit[]> {
  const { types } = new Resolver(project);
  const nodes = await project.resolveEach(hits, (hit) => {
    const symbol = hit.unit.at(hit.scope) as Declaration;
    const owners = isType(symbol) ? [symbol] : types.ownersOf(symbol);
    return { hit, symbol, owners, ancestry: types.ancestry(owners).types };
  });
  type Node = (typeof nodes)[number];
  const byOwner = new Map(nodes.flatMap((node) => node.owners.map((owner) => [owner, node])));
  const parentOf = ({ hit, ancestry }: Node): Node | undefined =>
    [...ancestry]
      .flatMap((type) => byOwner.get(type) ?? [])
      .filter((other) => other.ancestry.size < ancestry.size && !other.hit.doubt === !hit.doubt)
      .sort((a, b) => b.ancestry.size - a.ancestry.size)[0];
  const children = groupBy(nodes, parentOf);
  const below = (parent: Node | undefined, depth: number): UseHit[] =>
    (children.get(parent) ?? []).flatMap((node) => [
      { ...node.hit, depth, target: parent?.symbol },
      ...below(node, depth + 1),
    ]);
  return below(undefined, 1);
}
