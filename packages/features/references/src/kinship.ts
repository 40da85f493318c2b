// How members of one name are tied through the types that they belong to.
import { parameterCount } from "@dowse/languages/facts";
import { isImplicitInterface, isInterface, type Types } from "./types.ts";
import { type Declaration, isConstructor, isInType, isMember, isType, parentOf } from "./unit.ts";
import type { Value } from "./values.ts";

/** What another declaration of the same member is to this one. */
export type Kinship = "base" | "override";

/** How two declarations of one name are tied: by inheritance, or by shape where that is how an interface is implemented. */
export function kinship(types: Types, member: Declaration, other: Declaration): Kinship | undefined {
  const { modules, structural, overloads } = member.unit.resolution;
  // With no imports to follow, a base is known only by its name.
  if (!modules || !canOverride(member) || !canOverride(other)) return undefined;
  // There, embedding hides a method and overrides nothing.
  if (structural === "interfaces") {
    if (implementsByShape(types, member, other)) return "base";
    return implementsByShape(types, other, member) ? "override" : undefined;
  }
  if (overloads && !structural && parameterCount(member) !== parameterCount(other)) return undefined;
  if (types.inherits(member, other)) return "base";
  return types.inherits(other, member) ? "override" : undefined;
}

function implementsByShape(types: Types, method: Declaration, required: Declaration): boolean {
  const owners = types.ownersOf(method);
  return (
    !owners.some(isInterface) &&
    types
      .ownersOf(required)
      .some((contract) => isInterface(contract) && types.plainlySatisfies(owners, contract))
  );
}

export function canOverride(member: Declaration): boolean {
  const { name, signature, unit } = member;
  const parent = parentOf(member);
  if (isConstructor(member)) return false;
  if (parent?.kind === "impl" && !parent.supertypes?.length) return false;
  const modifiers = signature.slice(0, Math.max(0, signature.indexOf(name)));
  return !unit.resolution.privateNames?.test(name) && !/\b(private|static)\b/.test(modifiers);
}

/** Siblings override or implement one member. */
export type Relation = "through a supertype" | "through a subtype" | "through a sibling";

/** How another member of the same name is tied to `targets` by inheritance. */
export function relationTo(
  types: Types,
  targets: readonly Declaration[],
  other: Declaration,
): Relation | undefined {
  if (
    !isInType(targets[0] as Declaration) ||
    !(isMember(other) || other.parent !== undefined) ||
    other.kind === "constructor"
  )
    return undefined;
  const theirs = types.ownersOf(other);
  const theirAncestry = types.ancestryOfMember(other).types;
  for (const target of targets) {
    const ours = types.ownersOf(target);
    const ourAncestry = types.ancestryOfMember(target).types;
    if (theirs.some((owner) => ourAncestry.has(owner) && !ours.includes(owner))) return "through a supertype";
    if (ours.some((owner) => theirAncestry.has(owner) && !theirs.includes(owner))) return "through a subtype";
    const { structural } = target.unit.resolution;
    if (!structural) continue;
    const fits = (members: readonly Declaration[], contract: Declaration): boolean =>
      isInterface(contract) && (!members.some(isType) || types.satisfies(members, contract));
    if (theirs.some((contract) => fits(ours, contract))) return "through a supertype";
    if (ours.some((contract) => fits(theirs, contract))) return "through a subtype";
    // Where even classes are compared by shape, either may stand in for the other behind a shared contract.
    const shared = [...theirAncestry].filter((type) => ourAncestry.has(type) || fits(ours, type));
    if (structural === "all" && shared.some((type) => types.ownMembers(type, other.name).length > 0))
      return "through a sibling";
  }
  return undefined;
}

/** `super.add()` never comes down to an override, nor does a call on another subclass that inherits `add`. */
export function mayDispatchTo(types: Types, receiver: Value, member: Declaration): boolean {
  if (receiver.is === "either")
    return receiver.options.some((option) => mayDispatchTo(types, option, member));
  if (receiver.is !== "instance" || receiver.inherited) return false;
  const ancestry = types.ancestryOfMember(member).types;
  return receiver.types.some(
    (type) =>
      ancestry.has(type) ||
      (isImplicitInterface(type) && types.plainlySatisfies(types.ownersOf(member), type)),
  );
}
