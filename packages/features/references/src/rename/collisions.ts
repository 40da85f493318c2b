import { posix } from "node:path";
import { DowseError } from "@dowse/base";
import { readReferences } from "@dowse/engine";
import { factRules } from "@dowse/languages/facts";
import type { Use } from "../candidates.ts";
import { isCall } from "../relations.ts";
import { idOf } from "../subject.ts";
import { type Declaration, enclosing, isNamespace, isNested, isType, parentOf, type Unit } from "../unit.ts";
import { symbolsOf, type Value } from "../values.ts";
import { findWords, hasWord, keyOf } from "../words.ts";
import type { RenameGroup } from "./group.ts";
import { isAlias } from "./sites.ts";

/** A place where the symbol's name is found by scope. */
interface Bare {
  unit: Unit;
  scope: Declaration | undefined;
  line: number;
}

export function refuseInvalidName(
  { declarations: [first], isMember, name, uses }: RenameGroup,
  fresh: string,
): void {
  const { syntax } = first.unit;
  const { exported } = factRules[first.unit.language] ?? {};
  const reserved = [syntax.keywords, syntax.self, syntax.super, syntax.nulls].join(" ").split(/\s+/);
  // Whether a keyword may name a member is left to the syntax check.
  if (
    (syntax.identifier ?? /[\p{ID_Start}_$][\p{ID_Continue}$]*/u).exec(fresh)?.[0] !== fresh ||
    (!isMember && reserved.includes(fresh))
  ) {
    const hint = "Give only the new name: one identifier that is not a keyword.";
    throw new DowseError(
      "bad_input",
      `"${fresh.slice(0, 80)}" is not a valid name in ${first.unit.language}`,
      hint,
    );
  }
  const hides = exported && "name" in exported && exported.name.test(name) && !exported.name.test(fresh);
  const outsider = uses.find(
    ({ unit, doubt }) => !doubt && posix.dirname(unit.path) !== posix.dirname(first.unit.path),
  );
  if (hides && outsider && first.unit.sees === "folder")
    throw new DowseError(
      "refused",
      `${fresh} would not be exported, but ${outsider.unit.path}:${outsider.line} uses it`,
      "Choose an exported name.",
    );
}

/** Throws if the language would read a call differently under the new name. */
export function refuseChangedMeaning({ project, uses, name }: RenameGroup, fresh: string): void {
  for (const use of uses) {
    const { unit, line } = use;
    const { changesMeaning } = unit.resolution.rename ?? {};
    if (!changesMeaning || use.doubt || use.name !== name || use.receiver !== undefined || !isCall(use))
      continue;
    const refusal = changesMeaning({ path: unit.path, ...project.around(use) }, name, fresh);
    if (refusal)
      throw new DowseError("refused", `${refusal.message}, at ${project.place(unit, line)}`, refusal.hint);
  }
}

/** Throws if the new name would clash with a declaration, be hidden by one, or take over another name's uses. */
export async function refuseCollisions(group: RenameGroup, fresh: string): Promise<void> {
  const { project, declarations, name } = group;
  const holders = await project.mentioning([fresh], declarations[0].unit.family);
  const uses = group.uses.filter((use) => !use.doubt && use.name === name && !isAlias(use));
  const bare: Bare[] = [
    ...(group.isMember ? [] : declarations).map((one) => ({
      unit: one.unit,
      scope: parentOf(one),
      line: one.nameLine,
    })),
    ...uses
      .filter(({ receiver, site, kind }) =>
        kind === "import" ? site !== "aliased" : receiver === undefined || site === "shorthand",
      )
      .map(({ unit, scope, line }) => ({ unit, scope: unit.at(scope), line })),
  ];
  const checks = [
    ...bare.map((place) => () => seenFrom(group, place, fresh)),
    ...uses.map((use) => () => besideTarget(group, use, fresh)),
    ...holders.map((unit) => () => takenOver(group, unit, fresh)),
    () => (group.isMember ? inHierarchy(group, holders, fresh) : undefined),
  ];
  const found = await project.resolveEach(checks, (check) => check());
  const clash = found.find(Boolean) ?? (await localNamesake(group, bare, fresh));
  if (clash)
    throw new DowseError(
      "refused",
      `Renaming ${name} to ${fresh} would collide with ${clash}`,
      "Nothing was written. Choose another name, or rename that one first.",
    );
}

function seenFrom(group: RenameGroup, { unit, scope }: Bare, fresh: string): string | undefined {
  const imported = unit.imports.find(({ as, exported }) => as === fresh && exported !== "only");
  if (imported) return `the import at ${group.project.place(unit, imported.line)}`;
  return symbolIn(group, group.resolver.names.lookUp(unit, scope, fresh));
}

/** The module or value that the symbol is taken from may already have something of the new name. */
function besideTarget(group: RenameGroup, use: Use, fresh: string): string | undefined {
  const { unit, line, receiver, kind, site } = use;
  const { resolver } = group;
  if (kind === "export" && site === "specifier") {
    const other = unit.imports.find(({ as, exported }) => as === fresh && exported);
    const own = unit.declaredIn(undefined, fresh).find(({ exported }) => exported);
    if (other || own)
      return `the export at ${group.project.place(unit, other?.line ?? (own as Declaration).line)}`;
  }
  const fact = unit.imports.find((one) => one.line === line && one.name === use.name && one.module !== "");
  if (fact) return symbolIn(group, resolver.names.imported(unit, { ...fact, name: fresh }));
  if (receiver === undefined || site === "shorthand") return undefined;
  return symbolIn(group, resolver.resolve(unit, { ...use, name: fresh }).value);
}

/** A use of the new name, perhaps as a built-in, from where the symbol is in sight. */
function takenOver(group: RenameGroup, unit: Unit, fresh: string): string | undefined {
  const use = readReferences(unit.facts.references, fresh).find(({ receiver, scope, kind }) => {
    if (receiver !== undefined || kind === "export") return false;
    const around = enclosing(unit.at(scope));
    if (group.declarations.some((one) => isNested(one) && around.includes(parentOf(one) as Declaration)))
      return true;
    const seen = symbolsOf(group.resolver.names.lookUp(unit, unit.at(scope), group.name));
    return seen.some((one) => group.declarations.includes(one));
  });
  return use && `the ${fresh} used at ${group.project.place(unit, use.line)}`;
}

function inHierarchy(
  { resolver: { types }, declarations, project }: RenameGroup,
  holders: readonly Unit[],
  fresh: string,
): string | undefined {
  const owners = declarations.flatMap((one) => types.ownersOf(one));
  const above = owners.flatMap((owner) => symbolsOf(types.find([owner], fresh)));
  const below = holders
    .flatMap((unit) => unit.named(fresh))
    .filter((one) => owners.some((owner) => types.ancestryOfMember(one).types.has(owner)));
  const [other] = [...above, ...below];
  return other && idOf(project, other);
}

/** A word in code that nothing explains is taken for a local variable too. */
async function localNamesake(
  group: RenameGroup,
  places: readonly Bare[],
  fresh: string,
): Promise<string | undefined> {
  const units = [...new Set(places.map(({ unit }) => unit))];
  const files = units.map(({ path }) => ({ path, text: group.project.read(path) ?? "" }));
  const words = await findWords(
    group.project.request,
    files.filter(({ text }) => hasWord(text, fresh)),
    fresh,
  );
  for (const unit of units) {
    const declared = unit.named(fresh).map((one) => ({ line: one.nameLine, column: one.nameColumn }));
    const used = readReferences(unit.facts.references, fresh).filter(
      ({ site }) => site !== "alias" && site !== "pattern",
    );
    const explained = new Set([...declared, ...used].map(keyOf));
    const spans = places.filter((place) => place.unit === unit).map(linesAround);
    const local = words
      .get(unit.path)
      ?.find(
        ({ mention, line, column }) =>
          (mention === undefined || mention.kind === "variable") &&
          !explained.has(keyOf({ line, column })) &&
          spans.some(([first, last]) => first <= line && line <= last),
      );
    if (local) return `the local ${fresh} at ${group.project.place(unit, local.line)}`;
  }
  return undefined;
}

/** The outermost function or statement around a place, whose variables may all be in sight of it. */
function linesAround({ unit, scope, line }: Bare): [number, number] {
  const outer = enclosing(scope).findLast((one) => !isType(one) && !isNamespace(one));
  if (outer) return [outer.line, outer.endLine];
  const [first = line, last = line] =
    (scope ? [] : unit.facts.regions?.find(([from, to]) => from <= line && line <= to)) ?? [];
  return [first, last];
}

function symbolIn({ project, declarations }: RenameGroup, value: Value): string | undefined {
  const other = symbolsOf(value).find((one) => !declarations.includes(one));
  return other && idOf(project, other);
}
