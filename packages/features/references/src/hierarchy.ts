// Supertypes and implementations, as trees: each hit is followed by those one `depth` further from the symbol.
import { groupBy } from "@dowse/base";
import { anyOf, TYPE_KINDS } from "@dowse/engine";
import { escapeRegex } from "@dowse/regex";
import type { Project } from "./project.ts";
import type { Hit } from "./relations.ts";
import { Resolver } from "./resolver.ts";
import { isInterface, lastName } from "./types.ts";
import { type Declaration, familyOf, ownerName } from "./unit.ts";
import type { Sought } from "./uses.ts";
import { hasWord } from "./whole-words.ts";

interface Supertypes {
  types: Declaration[];
  /** The names of those that the project does not declare. */
  outside: string[];
}

/** What a type extends or implements, or the members that a member overrides. */
export async function findSupertypes(project: Project, { name, declarations }: Sought): Promise<Hit[]> {
  const ownTypes = declarations.filter(({ kind }) => TYPE_KINDS.has(kind));
  const isMember = ownTypes.length === 0;
  const { types } = new Resolver(project);
  const owners = await project.resolveEach(isMember ? declarations : [], (one) => types.ownersOf(one));
  const roots = [...new Set([...ownTypes, ...owners.flat()])];
  const seen = new Set(roots);
  const hits: Hit[] = [];
  const visit = async (type: Declaration, heir: Declaration | undefined, depth: number): Promise<void> => {
    const direct = await directSupertypes(project, type);
    for (const base of direct.types) {
      if (seen.has(base)) continue;
      seen.add(base);
      const [shown] = isMember ? await project.resolve(() => types.ownMembers(base, name)) : [base];
      if (shown) hits.push({ ...hitAt(shown), depth, target: heir });
      await visit(base, shown ?? heir, shown ? depth + 1 : depth);
    }
    const doubt = isMember ? "undeclared name" : undefined;
    for (const outside of direct.outside)
      hits.push({ ...hitAt(type), scope: undefined, outside, depth, target: heir, doubt });
  };
  for (const root of roots) await visit(root, declarations[0], 1);
  return hits;
}

function hitAt({ unit, name, nameLine: line, nameColumn: column, index: scope }: Declaration): Hit {
  return { unit, name, line, column, scope, kind: "supertype", site: "plain", depth: 1 };
}

async function directSupertypes(project: Project, type: Declaration): Promise<Supertypes> {
  const { modules, openTypes } = type.unit.resolution;
  // With no imports to follow, a base may be in any file. So may a block that gives an open type another.
  const names = [
    ...(modules ? [] : (type.supertypes ?? []).map(lastName)),
    ...(openTypes ? [type.name] : []),
  ];
  if (names.length > 0)
    await project.search(
      anyOf(names.map((text) => ({ text }))),
      (text) => names.some((one) => hasWord(text, one)),
      familyOf(type.unit.language),
    );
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
async function interfacesFittedBy(project: Project, type: Declaration): Promise<Declaration[]> {
  const { unit, name } = type;
  if (unit.resolution.structural !== "interfaces" || isInterface(type)) return [];
  const near = await project.resolve(() => project.unitsMentioning(project.neighboursOf(unit, name), name));
  const methods = near
    .flatMap(({ symbols }) => symbols)
    .filter((one) => one.kind === "method" && ownerName(one) === name)
    .map((one) => one.name);
  if (methods.length === 0) return [];
  const asksForOne = new RegExp(`(?:^|[{;])\\s*(?:${methods.map(escapeRegex).join("|")})\\(`, "m");
  const units = await project.search(
    { text: "interface" },
    (text) => asksForOne.test(text),
    familyOf(unit.language),
  );
  const { types } = new Resolver(project);
  const fitted = await project.resolveEach(
    units.flatMap(({ symbols }) => symbols.filter(isInterface)),
    (contract) =>
      types.methodsOf(contract).length > 0 && types.plainlySatisfies([type], contract) ? [contract] : [],
  );
  return fitted.flat();
}

/** Puts each implementation under the nearest one that it descends from. Possible ones keep to trees of their own. */
export async function asTree(project: Project, hits: readonly Hit[]): Promise<Hit[]> {
  const { types } = new Resolver(project);
  const nodes = await project.resolveEach(hits, (hit) => {
    const symbol = hit.unit.at(hit.scope) as Declaration;
    const owners = TYPE_KINDS.has(symbol.kind) ? [symbol] : types.ownersOf(symbol);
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
  const below = (parent: Node | undefined, depth: number): Hit[] =>
    (children.get(parent) ?? []).flatMap((node) => [
      { ...node.hit, depth, target: parent?.symbol },
      ...below(node, depth + 1),
    ]);
  return below(undefined, 1);
}
