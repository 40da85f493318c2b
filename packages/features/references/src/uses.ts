import { anyOf } from "@dowse/engine";
import { AliasSearch } from "./aliases.ts";
import { candidatesIn, holdsSpelling, otherSpellingsOf, spelledCandidates, type Use } from "./candidates.ts";
import { callsThroughKeys } from "./keys.ts";
import type { Relation } from "./kinship.ts";
import { relationTo } from "./kinship.ts";
import { type ImportOrigin, Origins } from "./origins.ts";
import type { Codebase } from "./project.ts";
import { Resolver } from "./resolver.ts";
import { applyRulings } from "./rulings.ts";
import {
  type Declaration,
  isCallable,
  isConfined,
  isConstructor,
  isMember,
  isType,
  staysInFolder,
  type Unit,
} from "./unit.ts";
import { symbolsOf } from "./values.ts";
import { Classifier, type UseVerdict } from "./verdict.ts";
import { hasWord } from "./words.ts";

export interface Uses {
  /** The files in which they were looked for. */
  units: Unit[];
  /** In no particular order. */
  uses: Use[];
  /** Uses of the same name that are shown to mean something else. */
  namesakes: Use[];
  /** Members of the same name that override or implement this one, or that it does. */
  relatives: { symbol: Declaration; relation: Relation }[];
}

/** A symbol, as its declarations. With none, every use of the name is possible. */
export interface Sought {
  name: string;
  declarations: readonly Declaration[];
  /** For a dependency's symbol: where one use of it comes from. Those that come the same way are resolved. */
  origin?: ImportOrigin | undefined;
}

/** Parses the files that mention any of these symbols, in one search. `usesOf` takes the result. */
export async function filesMentioning(project: Codebase, all: readonly Sought[]): Promise<Unit[]> {
  const shared = all.filter(
    ({ declarations }) => !declarations.some((one) => isConfined(one) || staysInFolder(one)),
  );
  const names = [...new Set(shared.map(({ name }) => name))];
  if (names.length === 0) return [];
  const spellings = shared.flatMap(({ declarations: [one] }) => (one ? otherSpellingsOf(one) : []));
  const mentions = (text: string, path: string): boolean =>
    names.some((name) => hasWord(text, name)) || spellings.some((one) => holdsSpelling(text, path, one));
  return project.search(
    anyOf([
      ...names.map((text) => ({ text })),
      ...spellings.map(({ text, ignoreCase }) => ({ text, ignoreCase })),
    ]),
    mentions,
    commonFamily(shared),
  );
}

export function commonFamily(all: readonly Sought[]): string | undefined {
  const [family, ...others] = new Set(all.map(({ declarations: [one] }) => one?.unit.family));
  return others.length === 0 ? family : undefined;
}

/**
 * Every use of a symbol in the project, under its own name and under each alias that it is given. References, renames
 * and reviews all get their uses here, so a verdict is the same in each.
 */
export async function usesOf(project: Codebase, sought: Sought, mentioning?: readonly Unit[]): Promise<Uses> {
  const { name, declarations } = sought;
  const [first] = declarations;
  const family = first?.unit.family;
  const found =
    (first && (await filesNear(project, sought))) ?? mentioning ?? (await filesMentioning(project, [sought]));
  const units = [...new Set([...found, ...declarations.map(({ unit }) => unit)])].filter(
    (unit) => !family || unit.family === family,
  );
  if (!first) {
    const uses = units.flatMap((unit) => candidatesIn(project, unit, name));
    return { units, ...(await byOrigin(project, uses, sought.origin)), relatives: [] };
  }
  const result: Uses = { units, uses: [], namesakes: [], relatives: [] };
  const resolver = new Resolver(project);
  const classifier = new Classifier(resolver, declarations);
  await new AliasSearch(project, classifier, name, result).run(units, family);
  await applyRulings(project, declarations, result, classifier.escapes);
  result.uses = result.uses.concat(await underOtherSpellings(resolver, classifier, units, first));
  if (isConstructor(first)) await addConstructions(resolver, first, result);
  else if (isCallable(first) || first.kind === "class")
    result.uses = result.uses.concat(
      await callsThroughVariables(project, result.uses),
      await callsThroughKeys(resolver, result.uses),
    );

  const indirect = result.uses.filter(
    ({ doubt, via }) => !via && (doubt === "through a supertype" || doubt === "through a subtype"),
  );
  const ties = await project.resolveEach(indirect, (use) => classifier.via(use.unit, use));
  for (const [index, use] of indirect.entries()) use.via = ties[index];

  const others = units.flatMap((unit) => unit.named(name)).filter((one) => !declarations.includes(one));
  result.relatives = await project.resolveAll(others, (symbol) => {
    const relation = relationTo(resolver.types, declarations, symbol);
    return relation ? [{ symbol, relation }] : [];
  });
  return result;
}

/** Sorts the uses of a name that the project does not declare as the symbol. */
async function byOrigin(
  project: Codebase,
  all: readonly Use[],
  origin: ImportOrigin | undefined,
): Promise<Pick<Uses, "uses" | "namesakes">> {
  const resolver = new Resolver(project);
  const origins = new Origins(resolver);
  const wayOf = ({ module, steps }: ImportOrigin): string => [module, ...steps].join(" ");
  const verdicts = await project.resolveEach(all, (use): UseVerdict => {
    if (use.doubt || !origin) return use.doubt ?? "undeclared name";
    const { value } = resolver.resolve(use.unit, use);
    if (value.is === "symbol" && !value.unsure && !value.symbols.some(isMember)) return "namesake";
    const [only, rival] = value.is === "symbol" ? [] : origins.ofReference(use.unit, use);
    return only && !rival && wayOf(only) === wayOf(origin) ? "resolved" : "undeclared name";
  });
  return {
    uses: all.flatMap((use, index) => {
      const verdict = verdicts[index];
      return verdict === "namesake" ? [] : { ...use, doubt: verdict === "resolved" ? undefined : verdict };
    }),
    namesakes: all.filter((_, index) => verdicts[index] === "namesake"),
  };
}

/** The other files that can use a symbol, if that is not all of them. */
async function filesNear(project: Codebase, { name, declarations }: Sought): Promise<Unit[] | undefined> {
  if (isConfined(declarations[0] as Declaration)) return [];
  if (!declarations.some(staysInFolder)) return undefined;
  const paths = new Set(declarations.flatMap(({ unit }) => project.neighboursOf(unit, name)));
  return project.include([...paths].filter((path) => hasWord(project.read(path) ?? "", name)));
}

/** Each is classified as if it were the symbol's own name, unless it means something as it stands. */
async function underOtherSpellings(
  resolver: Resolver,
  classifier: Classifier,
  units: readonly Unit[],
  symbol: Declaration,
): Promise<Use[]> {
  const candidates = spelledCandidates(resolver.project, units, symbol);
  return resolver.project.resolveAll(candidates, (use): Use[] => {
    if (use.doubt) return [{ ...use, doubt: "other spelling" }];
    if (resolver.resolve(use.unit, use).value.is === "symbol") return [];
    const verdict = classifier.verdict(use.unit, { ...use, name: symbol.name, argumentCount: undefined });
    return verdict === "namesake"
      ? []
      : [{ ...use, doubt: verdict === "resolved" ? undefined : "other spelling" }];
  });
}

/** After `const g = f` at the top of a file, a call of `g` is one of `f`. */
async function callsThroughVariables(project: Codebase, uses: readonly Use[]): Promise<Use[]> {
  const variables = new Set<Declaration>();
  const holdersAmong = (some: readonly Use[]): Declaration[] =>
    some.flatMap(({ unit, scope, name, kind, doubt, receiver }) => {
      const holder = doubt || kind !== "read" ? undefined : unit.at(scope);
      const chain = receiver === undefined ? name : `${receiver} .${name}`;
      return holder?.kind === "variable" && holder.type === chain ? holder : [];
    });
  for (const variable of holdersAmong(uses)) variables.add(variable);
  let calls: Use[] = [];
  for (const variable of variables) {
    const own = (await usesOf(project, { name: variable.name, declarations: [variable] })).uses;
    for (const next of holdersAmong(own)) variables.add(next);
    const direct = own.filter(
      ({ kind, doubt }) => (kind === "call" || kind === "new") && doubt !== "unknown receiver",
    );
    calls = calls.concat(direct.map((use) => ({ ...use, site: "alias" })));
  }
  return calls;
}

/** Nobody writes a constructor's name: its callers make an instance, of its type or of one that inherits it. */
async function addConstructions(resolver: Resolver, symbol: Declaration, result: Uses): Promise<void> {
  const { project, types } = resolver;
  const { constructorName } = symbol.unit.resolution;
  const owners = await project.resolve(() => types.ownersOf(symbol));
  const heirs = new Set(owners.slice(0, 1));
  result.uses = result.uses.filter((use) => use.name !== owners[0]?.name);
  if (symbol.name === owners[0]?.name) result.namesakes = [];
  for (const type of heirs) {
    const { uses } = await usesOf(project, { name: type.name, declarations: [type] });
    const subtypes = uses.flatMap(({ unit, scope, kind, doubt }) =>
      kind === "extends" && !doubt ? (unit.at(scope) ?? []) : [],
    );
    const delegating = [...new Set([type, ...subtypes].map(({ unit }) => unit))].flatMap((unit) =>
      (unit.syntax.constructorCalls?.split(" ") ?? []).flatMap((word) => candidatesIn(project, unit, word)),
    );
    const delegations = await project.resolveWhere(delegating, (use) =>
      symbolsOf(resolver.resolve(use.unit, use).value).includes(type),
    );
    result.uses = result.uses.concat(
      // A base that is named in a list of initialisers is a `write`.
      uses.filter(({ kind }) => kind === "new" || kind === "call" || kind === "write"),
      delegations,
    );
    const inherits = (subtype: Declaration): boolean =>
      isType(subtype) && symbolsOf(types.find([subtype], symbol.name)).includes(symbol);
    if (constructorName)
      for (const heir of await project.resolve(() => subtypes.filter(inherits))) heirs.add(heir);
  }
}
