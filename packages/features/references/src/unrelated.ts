// A language server may lead to a declaration whose ties to the symbol dowse cannot follow: one in a library, behind an
// import that syntax lost, or in a built copy of the project. It is a namesake only if no such tie is conceivable.
import { posix } from "node:path";
import { TYPE_KINDS } from "@dowse/engine";
import type { Resolver } from "./resolver.ts";
import { isInterface, lastName, type Types } from "./types.ts";
import { type Declaration, isMember, parentOf } from "./unit.ts";

const NAMESPACE_KINDS = new Set(["module", "namespace"]);

/** `isListed` says that `other` is in one of the project's files, whose imports can be followed. */
export function isUnrelated(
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
  return !isMember(symbol) && (!parent || NAMESPACE_KINDS.has(parent.kind));
}

function areTypes(owners: readonly Declaration[]): boolean {
  return owners.length > 0 && owners.every(({ kind }) => TYPE_KINDS.has(kind));
}

function ownersInFile(member: Declaration): Declaration[] {
  const parent = parentOf(member);
  return parent ? [parent] : member.unit.named(ownerName(member)).filter(({ kind }) => TYPE_KINDS.has(kind));
}

function ownerName({ container = "" }: Declaration): string {
  return container.split(".").at(-1) as string;
}

/** A stub, a built or installed copy, or a variant for another system. */
function mayBeSameType(own: Declaration, other: Declaration, isListed: boolean): boolean {
  if (ownerName(own) !== ownerName(other)) return false;
  const [here, there] = [posix.parse(own.unit.path), posix.parse(other.unit.path)];
  // Then a package is a folder, and its types are its own.
  if (isListed && own.unit.resolution.sees === "folder") return here.dir === there.dir;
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
