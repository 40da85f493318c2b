// The resolver gives the likeliest answer to a question. An edit needs proof, so these take a second look at its verdicts.
import { posix } from "node:path";
import type { ReferenceFact } from "@dowse/engine";
import { parameterCount } from "@dowse/languages/facts";
import { applyRulings, type Ruling } from "../rulings.ts";
import { isInterface, lastName } from "../types.ts";
import {
  type Declaration,
  enclosing,
  isCallable,
  isConstructor,
  isType,
  parentOf,
  type Unit,
} from "../unit.ts";
import { symbolsOf, type Value } from "../values.ts";
import type { Doubt } from "../verdict.ts";
import { hasOwner, type RenameGroup } from "./group.ts";

/** Asks a language server about the namesakes that a rename would doubt. */
export async function askAboutNamesakes(group: RenameGroup): Promise<void> {
  const { project, declarations, units, namesakes } = group;
  const askable = namesakes.filter(({ ruling, unit }) => !ruling && project.typeCheckers?.mayRead(unit.path));
  const uses = await project.resolveEach(askable, (use) => ({
    ...use,
    doubt: doubtOfNamesake(group, use.unit, use),
  }));
  const result: Pick<RenameGroup, "units" | "uses" | "namesakes"> = { units, uses, namesakes: [] };
  // What is no member may be held by any object, under its own name.
  await applyRulings(project, declarations, result, !group.isMember);
  group.uses = [...group.uses, ...result.uses.filter(({ ruling }) => ruling)];
  group.namesakes = [...namesakes, ...result.namesakes];
}

/** Why a use that a server leads to another declaration may have to change all the same. */
export function doubtOfRuling(group: RenameGroup, { definitions }: Ruling): Doubt | undefined {
  const listed = definitions.filter(({ unit }) => group.units.includes(unit));
  return listed.map((one) => doubtOfDeclaration(group, one)).find(Boolean);
}

/** Why another declaration of the name may have to change too. */
export function doubtOfDeclaration(group: RenameGroup, other: Declaration): Doubt | undefined {
  const { declarations, resolver, relatives, name } = group;
  if (declarations.includes(other) || other.kind === "impl" || isConstructor(other)) return undefined;
  if (group.isMember !== hasOwner(other)) return undefined;
  if (group.isMember) {
    // A prototype that spells its parameters differently may still be this overload's.
    const mayAnnounce = (one: Declaration): boolean =>
      one.container === other.container &&
      one.prototype !== other.prototype &&
      parameterCount(one) === parameterCount(other);
    if (declarations.length === 1 && declarations.some(mayAnnounce)) return "several definitions";
    const isRelative = other.unit.resolution.structural && relatives.some(({ symbol }) => symbol === other);
    return isRelative || declarations.some((one) => mayFit(group, one, other) || mayFit(group, other, one))
      ? "same shape"
      : undefined;
  }
  // In one global namespace, two definitions may be variants of one function that share its callers.
  if (other.unit.resolution.modules || other.local) return undefined;
  const inSight = symbolsOf(resolver.names.lookUp(other.unit, parentOf(other), name));
  const isRival = (one: Declaration): boolean =>
    inSight.includes(one) && one.container === other.container && isType(one) === isType(other);
  return declarations.some(isRival) ? "several definitions" : undefined;
}

/** Whether a value with `member` may be given where `required` is asked for, though neither's owner names the other. */
function mayFit(group: RenameGroup, member: Declaration, required: Declaration): boolean {
  const { types } = group.resolver;
  const { structural, rename } = required.unit.resolution;
  const contracts = types.ownersOf(required);
  if (rename?.protocolBase)
    return contracts.some((type) => types.unseenSupertypes(type).includes(rename.protocolBase as string));
  // An object literal, or a type that is written in place.
  const isAnonymous = !contracts.some(isType);
  if (structural !== "interfaces") return structural === "all" && isAnonymous;
  const areAlike =
    [member, required].every(isCallable) && parameterCount(member) === parameterCount(required);
  // The rest of an interface's methods may come from an embedded type that is out of sight.
  const isOpen = [...types.ancestryOfMember(member).types].some(
    (type) => types.unseenSupertypes(type).length > 0,
  );
  return areAlike && (isAnonymous || (isOpen && contracts.some(isInterface)));
}

/** Why a use that leads to the symbol may mean something else as well. */
export function doubtOfUse(group: RenameGroup, unit: Unit, use: ReferenceFact): Doubt | undefined {
  const { resolver, declarations, name } = group;
  const symbols = symbolsOf(resolver.resolve(unit, use).value);
  if (mayBeHiddenType(group, use, symbols)) return "several definitions";
  const isShared = symbols.some(
    (one) => one.name === name && !declarations.includes(one) && !isConstructor(one),
  );
  return isShared && symbols.some((one) => declarations.includes(one)) ? "several definitions" : undefined;
}

/** In `Color Color { get; }` a type and a member share a name, and a bare one always leads to the member. */
function mayBeHiddenType(
  { project, name }: RenameGroup,
  use: ReferenceFact,
  symbols: readonly Declaration[],
): boolean {
  const member = symbols.find(
    (one) => one.unit.resolution.implicitSelf && hasOwner(one) && !isType(one) && !isConstructor(one),
  );
  if (!member || use.receiver !== undefined || use.kind === "write" || use.kind === "call") return false;
  return (
    lastName(member.type ?? "") === name ||
    project.declaring(name).some((unit) => unit.named(name).some(isType))
  );
}

/** Why a use that does not lead to the symbol is not shown to be something else either. */
export function doubtOfNamesake(group: RenameGroup, unit: Unit, use: ReferenceFact): Doubt | undefined {
  const { resolver, declarations, isMember } = group;
  const { value, receiver } = resolver.resolve(unit, use);
  if (use.site === "key" || use.site === "shorthand") return undefined;
  switch (value.is) {
    case "symbol":
      if (isType(declarations[0]) && mayBeHiddenType(group, use, value.symbols)) return "several definitions";
      return (
        value.symbols.map((one) => one.name === group.name && doubtOfDeclaration(group, one)).find(Boolean) ||
        undefined
      );
    case "unbound": {
      if (!isMember) return value.partial && !declarations[0].local ? "undeclared name" : undefined;
      // A macro can make a member of a bare name, as `offsetof` does. So can a method's defaults, inside its class.
      const isInOwner = enclosing(unit.at(use.scope)).some((outer) =>
        declarations.some((one) => parentOf(one) === outer),
      );
      const hasMacros = unit.syntax.macroCalls === true;
      const mayBeMember = use.uncertain || (use.kind !== "call" && (value.partial || isInOwner || hasMacros));
      return mayBeMember ? "undeclared name" : undefined;
    }
    case "unknown":
      return use.site === "qualified" && !isOfKnownType(receiver) ? "unknown receiver" : undefined;
    case "external":
      if (!isMember) return isImportedFromNamesake(group, unit) ? "unresolved import" : undefined;
      return mayHoldOwner(group, unit, use) ? "unknown receiver" : undefined;
    default:
      return undefined;
  }
}

function isOfKnownType(value: Value | undefined): boolean {
  return value?.is === "instance" || symbolsOf(value).some(isType);
}

/** A module that was taken for a library's may be the symbol's own, reached by a search path that dowse does not know. */
function isImportedFromNamesake({ name, resolver, declarations: [first] }: RenameGroup, unit: Unit): boolean {
  const stem = posix.parse(first.unit.path).name;
  return unit.imports.some(
    (fact) =>
      fact.name === name &&
      fact.module.split(/[./:]/).slice(1).at(-1) === stem &&
      resolver.names.imported(unit, fact).is === "external",
  );
}

/**
 * A receiver that seems to be a library's can still be the project's: a type that is declared globally, or what a
 * library's object holds, as `ref.current` does.
 */
function mayHoldOwner(
  { resolver, declarations }: RenameGroup,
  unit: Unit,
  { receiver = "?", scope }: ReferenceFact,
): boolean {
  const steps = receiver.split(" ");
  const heldBy = (end: number): Value =>
    resolver.contents(resolver.evaluate(unit, unit.at(scope), steps.slice(0, end).join(" ")));
  const whole = heldBy(steps.length);
  const ownerNames = declarations.flatMap((one) => resolver.types.ownersOf(one)).map(({ name }) => name);
  if (whole.is === "external" && ownerNames.includes(whole.type ?? "")) return true;
  for (let end = steps.length - 1; steps[end]?.startsWith("."); end--) {
    const holder = heldBy(end);
    if (holder.is === "collection" || (holder.is === "external" && holder.type !== undefined)) return true;
  }
  return false;
}
