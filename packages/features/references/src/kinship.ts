import { parameterCount } from "@dowse/languages/facts";
import { isInterface, type Types } from "./types.ts";
import { type Declaration, isConstructor, parentOf } from "./unit.ts";

/** What another declaration of the same member is to this one. */
export type Kinship = "base" | "override";

/** How two declarations of one name are tied: by inheritance, or by shape where that is how an interface is implemented. */
export function kinship(types: Types, member: Declaration, other: Declaration): Kinship | undefined {
  const { modules, structural, overloads } = member.unit.resolution;
  // With no imports to follow, a base is known only by its name.
  if (!modules || !canOverride(member) || !canOverride(other)) return undefined;
  // There, embedding hides a method and overrides nothing.
  if (structural === "interfaces")
    return implementsByShape(types, member, other)
      ? "base"
      : implementsByShape(types, other, member)
        ? "override"
        : undefined;
  if (overloads && !structural && parameterCount(member) !== parameterCount(other)) return undefined;
  if (inherits(types, member, other)) return "base";
  return inherits(types, other, member) ? "override" : undefined;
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

export function inherits(types: Types, heir: Declaration, ancestor: Declaration): boolean {
  const owners = types.ownersOf(heir);
  const ancestry = types.ancestryOfMember(heir).types;
  return types.ownersOf(ancestor).some((owner) => ancestry.has(owner) && !owners.includes(owner));
}

export function canOverride(member: Declaration): boolean {
  const { name, signature, unit } = member;
  const parent = parentOf(member);
  if (isConstructor(member)) return false;
  if (parent?.kind === "impl" && !parent.supertypes?.length) return false;
  const modifiers = signature.slice(0, Math.max(0, signature.indexOf(name)));
  return !unit.resolution.privateNames?.test(name) && !/\b(private|static)\b/.test(modifiers);
}
