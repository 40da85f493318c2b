import { DowseError, isWithin } from "@dowse/base";
import { checkSyntax } from "@dowse/core/planner";
import { TYPE_KINDS } from "@dowse/engine";
import { sourceFile, Tier } from "@dowse/sources";
import { ambiguousSymbol } from "@dowse/symbols";
import { canOverride } from "../kinship.ts";
import type { Codebase } from "../project.ts";
import { Resolver } from "../resolver.ts";
import { definitionFor, idOf, partsOf, type Subject } from "../subject.ts";
import { isImplicitInterface, lastName } from "../types.ts";
import {
  type Declaration,
  isCallable,
  isConstructor,
  isMember,
  isType,
  isUnscoped,
  ownerName,
  parentOf,
} from "../unit.ts";
import { filesMentioning, type Uses, usesOf } from "../uses.ts";

/** A symbol with all the declarations that must keep one name with it, and their uses. */
export interface RenameGroup extends Uses {
  project: Codebase;
  resolver: Resolver;
  name: string;
  declarations: [Declaration, ...Declaration[]];
  /** It is reached through an owner, and not by scope. */
  isMember: boolean;
}

export async function findGroup(subject: Subject, written: string): Promise<RenameGroup> {
  const { project, name, unchosen, within } = subject;
  const first = await renamable(subject, written);
  const isOwned = hasOwner(first);
  const units = [first.unit, ...(await filesMentioning(project, [{ name, declarations: [first] }]))];
  const namesakes = [...new Set(units)].flatMap((unit) => unit.named(name));
  const heirs = isOwned ? await possibleHeirs(project, first, namesakes) : [];

  const resolver = new Resolver(project);
  const declarations: RenameGroup["declarations"] = [first, ...subject.declarations.slice(1)];
  let uses: Uses;
  for (;;) {
    uses = await usesOf(project, { name, declarations });
    const relatives = uses.relatives.map(({ symbol }) => symbol);
    const others = [...new Set([...relatives, ...namesakes])].filter((one) => !declarations.includes(one));
    const found = await project.resolveAll(others, (other) => {
      if (isConstructor(other))
        return resolver.types.ownersOf(other).some((type) => declarations.includes(type)) ? [other] : [];
      if (declarations.some((one) => mayShareTemplate(one, other))) return [other];
      // Where any type may fit by its shape, it has to say so. In Go none does.
      const fits = relatives.includes(other) && other.unit.resolution.structural === "interfaces";
      const isTied = isOwned && (fits || declarations.some((one) => overrides(resolver, one, other, heirs)));
      return isTied ? partsOf(resolver, other) : [];
    });
    const tied = [...new Set(found)].filter((one) => !declarations.includes(one));
    if (tied.length === 0) break;
    declarations.push(...tied);
  }

  // A query may take the likeliest of several symbols, but an edit may not.
  const rivals = unchosen.filter(
    (one) =>
      !one.local &&
      !declarations.includes(one) &&
      isWithin(one.unit.path, within) &&
      sourceFile(one.unit.path).tier !== Tier.foreign,
  );
  if (rivals.length > 0)
    throw ambiguousSymbol(
      written,
      [first, ...rivals].map((one) => definitionFor(project, one)),
    );
  return { ...uses, project, resolver, name, declarations, isMember: isOwned };
}

export function hasOwner(symbol: Declaration): boolean {
  const { kind = "" } = parentOf(symbol) ?? {};
  // A nested type is found by scope, but one in a trait is a member like any other.
  const isNestedType = isType(symbol) && kind !== "impl" && kind !== "trait";
  return isMember(symbol) || (TYPE_KINDS.has(kind) && !isNestedType && !isUnscoped(symbol));
}

async function renamable(
  { project, name, declarations: [first] }: Subject,
  written: string,
): Promise<Declaration> {
  if (!first) {
    const hint =
      "find_symbols (dowse symbols) lists what is declared. For a local variable, use type ast with a path.";
    throw new DowseError("not_found", `No symbol ${written} was found`, hint);
  }
  const { unit } = first;
  const hasRules = unit.syntax.keywords !== undefined;
  if (!unit.facts.references || !hasRules) {
    const path = project.source.shown(unit.path);
    const { skipped } = await checkSyntax(hasRules ? [{ path, text: "" }] : [], project.request);
    const cause = skipped[0]?.reason ?? `dowse does not follow them in ${unit.language}`;
    const hint = "Use type text with wordMatch, and read the preview.";
    throw new DowseError("refused", `References cannot be resolved in ${path}: ${cause}`, hint);
  }
  if (isConstructor(first) || name.startsWith("~"))
    throw new DowseError(
      "refused",
      `${idOf(project, first)} takes its name from its type`,
      "Rename the type instead.",
    );
  return first;
}

/** Whether one member overrides the other, or both meet in a type that inherits them. */
function overrides(
  { types }: Resolver,
  one: Declaration,
  other: Declaration,
  heirs: readonly Declaration[],
): boolean {
  if (!hasOwner(other) || isPlainImpl(one) || isPlainImpl(other)) return false;
  if (types.inherits(one, other) || types.inherits(other, one)) return true;
  const owners = [one, other].map((member) => types.ownersOf(member));
  if (!canOverride(one) || !canOverride(other) || owners[0]?.some((owner) => owners[1]?.includes(owner)))
    return false;
  if (isCallable(one) !== isCallable(other) && one.unit.resolution.structural === "interfaces") return false;
  return heirs.some((heir) => {
    const ancestry = types.ancestry([heir]).types;
    const fits = (owner: Declaration): boolean =>
      isImplicitInterface(owner) && types.satisfies([heir], owner);
    return owners.every((some) => some.some((owner) => ancestry.has(owner) || fits(owner)));
  });
}

/** A template and its specialisations must keep one name, so all the overloads among which they may be do. */
function mayShareTemplate(one: Declaration, other: Declaration): boolean {
  const specialises = ({ signature, unit }: Declaration): boolean =>
    unit.resolution.rename?.specialisation?.test(signature) ?? false;
  return (one.container ?? "") === (other.container ?? "") && (specialises(one) || specialises(other));
}

/** A method in an `impl` of no trait is the type's own, whatever traits the type has. */
function isPlainImpl(member: Declaration): boolean {
  const parent = parentOf(member);
  return parent?.kind === "impl" && !parent.supertypes;
}

/** The types that may bring this member together with another of its name, by inheriting one. They are found by name alone. */
async function possibleHeirs(
  project: Codebase,
  first: Declaration,
  namesakes: readonly Declaration[],
): Promise<Declaration[]> {
  const owners = new Set(namesakes.map(ownerName).filter(Boolean));
  if (owners.size < 2) return [];
  // Where interfaces are fitted by shape, an heir need not name the one that it fits.
  const known = first.unit.resolution.structural === "interfaces" ? owners : new Set([ownerName(first)]);
  const heirs = new Set<Declaration>();
  for (let names = [...known].filter(Boolean); names.length > 0; ) {
    const found = (await project.mentioning(names, first.unit.family))
      .flatMap((unit) => unit.symbols)
      .filter(({ supertypes = [] }) => supertypes.some((chain) => names.includes(lastName(chain))));
    names = [...new Set(found.map(({ name }) => name))].filter((name) => !known.has(name));
    for (const heir of found) {
      heirs.add(heir);
      known.add(heir.name);
    }
  }
  return [...heirs];
}
