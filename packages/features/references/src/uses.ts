import { posix } from "node:path";
import {
  allOf,
  anyOf,
  CALLABLE_KINDS,
  type Needles,
  readReferences,
  satisfies,
  TYPE_KINDS,
} from "@dowse/engine";
import { modulePathOf } from "@dowse/languages";
import { factRules } from "@dowse/languages/facts";
import {
  candidatesIn,
  holdsSpelling,
  otherSpellingsOf,
  quotedCandidates,
  spelledCandidates,
  textMatches,
  type Use,
} from "./candidates.ts";
import { callsThroughKeys } from "./keys.ts";
import { isFilePrivate } from "./names.ts";
import { type Origin, Origins } from "./origins.ts";
import type { Project } from "./project.ts";
import { Resolver } from "./resolver.ts";
import { applyRulings } from "./rulings.ts";
import {
  type Declaration,
  familyOf,
  isConstructor,
  isMember,
  parentOf,
  staysInFolder,
  type Unit,
} from "./unit.ts";
import { symbolsOf } from "./values.ts";
import { Classifier, doubtOfUncertain, type Relation, type Verdict } from "./verdict.ts";
import { hasWord } from "./whole-words.ts";

export type { Use };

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
  origin?: Origin | undefined;
}

/** Parses the files that mention any of these symbols, in one search. `usesOf` takes the result. */
export async function filesMentioning(project: Project, all: readonly Sought[]): Promise<Unit[]> {
  const shared = all.filter(
    ({ declarations }) => !declarations.some((one) => isConfined(one) || staysInFolder(one)),
  );
  const names = [...new Set(shared.map(({ name }) => name))];
  const families = new Set(shared.map(({ declarations: [one] }) => one && familyOf(one.unit.language)));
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
    families.size === 1 ? [...families][0] : undefined,
  );
}

/**
 * Every use of a symbol in the project, under its own name and under each alias that it is given. References, renames
 * and reviews all get their uses here, so a verdict is the same in each.
 */
export async function usesOf(project: Project, sought: Sought, mentioning?: readonly Unit[]): Promise<Uses> {
  const { name, declarations } = sought;
  const [first] = declarations;
  const family = first && familyOf(first.unit.language);
  const found =
    (first && (await filesNear(project, sought))) ?? mentioning ?? (await filesMentioning(project, [sought]));
  const units = [...new Set([...found, ...declarations.map(({ unit }) => unit)])].filter(
    (unit) => !family || familyOf(unit.language) === family,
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
  else if (CALLABLE_KINDS.has(first.kind) || first.kind === "class")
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
  const relations = await project.resolveEach(others, (other) => classifier.relationTo(other));
  result.relatives = others.flatMap((symbol, index) =>
    relations[index] ? [{ symbol, relation: relations[index] }] : [],
  );
  return result;
}

/** Sorts the uses of a name that the project does not declare as the symbol. */
async function byOrigin(
  project: Project,
  all: readonly Use[],
  origin: Origin | undefined,
): Promise<Pick<Uses, "uses" | "namesakes">> {
  const resolver = new Resolver(project);
  const origins = new Origins(project, resolver);
  const wayOf = ({ module, steps }: Origin): string => [module, ...steps].join(" ");
  const verdicts = await project.resolveEach(all, (use): Verdict => {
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
async function filesNear(project: Project, { name, declarations }: Sought): Promise<Unit[] | undefined> {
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
  const found = await resolver.project.resolveEach(candidates, (use): Use[] => {
    if (use.doubt) return [{ ...use, doubt: "other spelling" }];
    if (resolver.resolve(use.unit, use).value.is === "symbol") return [];
    const verdict = classifier.verdict(use.unit, { ...use, name: symbol.name, argumentCount: undefined });
    return verdict === "namesake"
      ? []
      : [{ ...use, doubt: verdict === "resolved" ? undefined : "other spelling" }];
  });
  return found.flat();
}

/** After `const g = f` at the top of a file, a call of `g` is one of `f`. */
async function callsThroughVariables(project: Project, uses: readonly Use[]): Promise<Use[]> {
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
      (factRules[unit.language]?.syntax?.constructorCalls?.split(" ") ?? []).flatMap((word) =>
        candidatesIn(project, unit, word),
      ),
    );
    const targets = await project.resolveEach(delegating, (use) =>
      symbolsOf(resolver.resolve(use.unit, use).value),
    );
    result.uses = result.uses.concat(
      // A base that is named in a list of initialisers is a `write`.
      uses.filter(({ kind }) => kind === "new" || kind === "call" || kind === "write"),
      delegating.filter((_, index) => targets[index]?.includes(type)),
    );
    const inherits = (subtype: Declaration): boolean =>
      TYPE_KINDS.has(subtype.kind) && symbolsOf(types.find([subtype], symbol.name)).includes(symbol);
    if (constructorName)
      for (const heir of await project.resolve(() => subtypes.filter(inherits))) heirs.add(heir);
  }
}

export function isConfined(symbol: Declaration): boolean {
  return (isFilePrivate(symbol) && !isMember(symbol) && symbol.parent === undefined) || isNested(symbol);
}

/** A local function cannot be named in another file, though a member of a local class or literal can. */
export function isNested(symbol: Declaration): boolean {
  return (
    symbol.local === true && ["function", "class"].includes(symbol.kind) && parentOf(symbol)?.kind !== "class"
  );
}

/** Classifies the uses of a name, then those of each other name that the symbol turns out to go by. */
class AliasSearch {
  private readonly done = new Set<string>();
  private readonly queue: [Unit, string][] = [];
  /** Names under which other files can import the symbol, with what such a file must mention. */
  private readonly published: [name: string, needles: Needles][] = [];
  private readonly known = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly classifier: Classifier,
    private readonly name: string,
    private readonly result: Uses,
  ) {}

  async run(units: readonly Unit[], family: string | undefined): Promise<void> {
    for (const unit of units) this.queue.push([unit, this.name]);
    const unrelated = await this.classifyAll(await quotedCandidates(this.project, units, this.name));
    while (this.queue.length > 0) {
      const pairs = this.queue.splice(0).filter(([unit, name]) => isNew(this.done, `${unit.path}\0${name}`));
      await this.followImports(pairs);
      unrelated.push(
        ...(await this.classifyAll(pairs.flatMap(([unit, name]) => candidatesIn(this.project, unit, name)))),
      );
      if (this.queue.length > 0) continue;
      for (const [name, needles] of this.published.splice(0)) {
        const accept = (text: string): boolean =>
          satisfies(needles, (needle) =>
            needle.text === name ? hasWord(text, name) : text.includes(needle.text),
          );
        for (const unit of await this.project.search(needles, accept, family)) this.queue.push([unit, name]);
      }
    }
    this.classifier.escapes = this.result.uses.some(
      ({ site, kind, doubt, unit }) =>
        !doubt && (site === "shorthand" || (kind === "extends" && unit.resolution.embedsAsField)),
    );
    const own = unrelated.filter(({ name }) => name === this.name);
    this.result.namesakes = this.classifier.escapes ? await this.classifyAll(own) : own;
  }

  /** Keeps the uses that are or may be the symbol, and returns the rest. */
  private async classifyAll(candidates: Use[]): Promise<Use[]> {
    const verdicts = await this.project.resolveEach(
      candidates,
      (use): Verdict => use.doubt ?? this.classifier.verdict(use.unit, use),
    );
    return candidates.filter((use, index) => {
      const verdict = verdicts[index] as Verdict;
      // Under another name, only a use that leads to the symbol, or along a broken import of it, counts.
      const isLead =
        verdict === "resolved" ||
        (use.uncertain && verdict === doubtOfUncertain(use.unit)) ||
        use.site === "alias";
      if (verdict === "namesake" || (use.name !== this.name && !isLead && !this.isAliasIn(use))) return true;
      this.result.uses.push({ ...use, doubt: verdict === "resolved" ? undefined : verdict });
      return false;
    });
  }

  private isAliasIn({ unit, name, receiver }: Use): boolean {
    return (
      receiver === undefined && unit.imports.some(({ as, name: taken }) => as === name && taken === this.name)
    );
  }

  private async followImports(pairs: [Unit, string][]): Promise<void> {
    const renaming = pairs.flatMap(([unit, name]) => {
      // `const { name: other } = …`, `const other = name` and `const other = require(…)`.
      const receivers = unit.facts.references?.receivers ?? [];
      const isTaken = (chain = ""): boolean =>
        chain === name || chain.endsWith(` .${name}`) || (name === "default" && /^"\S*$/.test(chain));
      for (const use of receivers.some(isTaken) ? readReferences(unit.facts.references) : []) {
        if (use.site === "alias" && isTaken(use.receiver)) this.queue.push([unit, use.name]);
      }
      return unit.imports
        .filter((fact) => fact.as !== undefined && (fact.name === name || (name === "default" && !fact.name)))
        .filter((fact) => fact.as !== name || name === "default")
        .map((fact) => ({ unit, fact }));
    });
    const verdicts = await this.project.resolveEach(renaming, ({ unit, fact }) =>
      this.classifier.ofImport(unit, fact),
    );
    for (const [index, { unit, fact }] of renaming.entries()) {
      const alias = fact.as as string;
      const verdict = verdicts[index];
      if (verdict === "namesake" || (verdict !== "resolved" && fact.name !== this.name)) continue;
      if (fact.exported !== "only") this.queue.push([unit, alias]);
      if (fact.name === "default" && alias !== "default") this.addImportSite(unit, alias, fact.line);
      if (verdict === "resolved") await this.publish(unit, alias, fact.exported !== undefined);
    }
  }

  /** A default import names only its own binding, so no reference was recorded there. */
  private addImportSite(unit: Unit, alias: string, line: number): void {
    const [site] = textMatches(this.project, unit, alias).filter((use) => use.line === line);
    if (site) this.result.uses.push({ ...site, kind: "import", site: "alias", doubt: undefined });
  }

  private async publish(unit: Unit, alias: string, isExplicit: boolean): Promise<void> {
    if (alias === "default") {
      const spellings = await this.project.resolve(() =>
        this.project.finderFor(unit)?.spellings?.(unit.path),
      );
      if (spellings && isNew(this.known, `\0${unit.path}`))
        this.published.push([alias, anyOf(spellings.map((text) => ({ text })))]);
    } else if (isExplicit) {
      if (isNew(this.known, alias)) this.published.push([alias, { text: alias }]);
    } else if (
      unit.resolution.importsAreExported &&
      alias.length > 2 &&
      isNew(this.known, `${alias}\0${unit.path}`)
    ) {
      // Whoever takes it from here names this module. A name like `_` is a file's own shorthand.
      const module = modulePathOf(unit.path);
      // One that stands for its folder can be reached by a path that does not name it.
      const isNamed = posix.basename(module) === posix.parse(unit.path).name && module.includes("/");
      const needles = [alias, ...(isNamed ? [posix.basename(module)] : [])].map((text) => ({ text }));
      this.published.push([alias, allOf(needles)]);
    }
  }
}

/** Adds the key, and says whether it was missing. */
function isNew(seen: Set<string>, key: string): boolean {
  if (seen.has(key)) return false;
  seen.add(key);
  return true;
}
