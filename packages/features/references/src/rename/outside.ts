// Names that are not the project's to change, because something outside it calls them.
import { DowseError, getOrInsert } from "@dowse/base";
import { TYPE_KINDS } from "@dowse/engine";
import { whereNameIsBuilt } from "../built-names.ts";
import { canOverride } from "../kinship.ts";
import { idOf } from "../subject.ts";
import { haveSameTypes, lastName } from "../types.ts";
import { type Declaration, isCallable, parentOf, staysInFolder, type Unit } from "../unit.ts";
import { symbolsOf } from "../values.ts";
import { doubtFromDependencies } from "./dependency-interfaces.ts";
import type { RenameGroup } from "./group.ts";

/** Why a name is fixed from outside. If that is not `certain`, the caller is asked. */
interface Tie {
  reason: string;
  certain: boolean;
}

/** Throws if the name is fixed from outside. Otherwise gives each declaration of which that cannot be told, and why. */
export async function checkOutsideTies(group: RenameGroup): Promise<Map<Declaration, string>> {
  const { project, declarations } = group;
  const ties = await project.resolveEach(declarations, (one) => tieOf(group, one) ?? implicitUse(group, one));
  const doubts = new Map<Declaration, string>();
  for (const [index, one] of declarations.entries()) {
    const tie = ties[index];
    if (tie?.certain)
      throw new DowseError(
        "refused",
        `${idOf(project, one)} cannot be renamed: it ${tie.reason}`,
        "Nothing was written. Its name is fixed outside the project.",
      );
    const reason = tie?.reason ?? (await doubtFromOtherFiles(group, one));
    if (reason) doubts.set(one, reason);
  }
  return doubts;
}

/** Why code that does not spell a member's name may need it all the same. */
export async function doubtFromOtherFiles(
  group: RenameGroup,
  symbol: Declaration,
): Promise<string | undefined> {
  if (!group.isMember) return undefined;
  const place = await whereNameIsBuilt(group.project, symbol);
  return place
    ? `may be looked up by the name that is built at ${place}`
    : doubtFromDependencies(group, symbol);
}

/** A declaration from its decorators to its body. */
export function headOf(
  { project }: RenameGroup,
  { unit, line, nameLine, nameColumn, signature }: Declaration,
): string {
  const lines = project.lines(unit.path).slice(line - 1, nameLine);
  const beforeName = (lines.pop() ?? "").slice(0, nameColumn - 1).replace(/.*[{};]/, "");
  return [...lines, beforeName, signature].join("\n");
}

export function tieOf(group: RenameGroup, symbol: Declaration): Tie | undefined {
  const { declarations, resolver, isMember } = group;
  const { types } = resolver;
  const rules = symbol.unit.resolution.rename ?? {};
  const certain = (reason: string): Tie => ({ reason, certain: true });
  if (rules.calledByName?.test(symbol.signature))
    return certain("is called by that name from outside the project");
  if (declarations.every(({ prototype, kind }) => prototype && !TYPE_KINDS.has(kind)))
    return { reason: "is not defined in the project", certain: false };
  if (!isMember)
    return isFallback(group, symbol)
      ? { reason: "may stand in for a definition outside the project", certain: false }
      : undefined;

  const parent = parentOf(symbol);
  if (parent?.kind === "impl") {
    const [trait] = types.unseenSupertypes(parent);
    return trait ? certain(`implements a member of ${trait}, which is not in the project`) : undefined;
  }
  const owners = types.ownersOf(symbol);
  if (owners.length === 0 && symbol.unit.resolution.structural === "all")
    return { reason: "may be a member of the type that its object is given as", certain: false };
  if (!mayOverride(symbol)) return undefined;

  const ancestry = [...types.ancestry(owners).types];
  const bases = ancestry.flatMap((type) => types.unseenSupertypes(type));
  const isRoot = !declarations.some((other) => types.inherits(symbol, other));
  const saysSo = isRoot && (rules.overrides?.test(headOf(group, symbol)) || callsSuper(group, symbol));
  const membersOf = (base: string): string | undefined =>
    Object.entries(rules.outsideTypes ?? {}).find(([type]) => type === base)?.[1] ??
    methodsOfKnownInterface(ancestry, base);
  const known = bases.find((base) => membersOf(base)?.split(" ").includes(symbol.name));
  const unknown = bases
    .filter((base) => membersOf(base) === undefined)
    .map((base) => (base === "?" ? "its base" : base));
  if (known || saysSo)
    return certain(
      `overrides a member of ${known ?? (unknown.join(" or ") || "a type")}, which is not in the project`,
    );
  const contract = fittedInterface(group, symbol, owners);
  if (contract) return certain(`implements ${contract}, which is not in the project`);

  const text = group.project.read(symbol.unit.path) ?? "";
  const asserted = owners.flatMap((owner) => rules.assertedTypes?.(text, owner.name) ?? []);
  const unseen = asserted.filter(
    (type) => resolver.evaluate(symbol.unit, undefined, type.replace(".", " .")).is !== "symbol",
  );
  const open = [...new Set([...unknown, ...unseen])];
  return open.length > 0
    ? { reason: `may override a member of ${open.join(" or ")}`, certain: false }
    : undefined;
}

/** The names that a well-known interface asks for, if that is what each of these types means by `base`. */
function methodsOfKnownInterface(heirs: readonly Declaration[], base: string): string | undefined {
  const known = new Map(Object.entries(heirs[0]?.unit.resolution.rename?.outsideInterfaces ?? {}));
  const [written = "", other] = new Set(
    heirs.flatMap(({ supertypes = [] }) => supertypes).filter((chain) => lastName(chain) === base),
  );
  const signatures = other ? undefined : known.get(written.replace(" .", "."));
  return signatures?.map((signature) => signature.split("(")[0]).join(" ");
}

function implicitUse({ isMember }: RenameGroup, symbol: Declaration): Tie | undefined {
  const signatures = `${parentOf(symbol)?.signature ?? ""}\n${symbol.signature}`;
  return isMember && symbol.unit.resolution.rename?.usedImplicitly?.test(signatures)
    ? { reason: "may be used by syntax that does not name it", certain: false }
    : undefined;
}

/** Whether it is declared only in case a library does not provide it. */
function isFallback(
  { project, resolver, declarations, uses, name }: RenameGroup,
  symbol: Declaration,
): boolean {
  const { unit, parent } = symbol;
  const imports = unit.imports.filter(
    ({ as, scope, exported }) => as === name && scope === parent && exported !== "only",
  );
  if (imports.some((fact) => resolver.names.imported(unit, fact).is === "external")) return true;
  const { conditionalLines } = unit.resolution.rename ?? {};
  if (!conditionalLines) return false;
  const stretches = new Map<Unit, [number, number][]>();
  const isConditional = ({ unit, line }: { unit: Unit; line: number }): boolean =>
    getOrInsert(stretches, unit, () => conditionalLines(project.read(unit.path) ?? "", name)).some(
      ([first, last]) => first <= line && line <= last,
    );
  return declarations.every((one) => one.prototype || isConditional(one)) && !uses.every(isConditional);
}

function mayOverride(member: Declaration): boolean {
  const { implicitSelf, structural, openTypes } = member.unit.resolution;
  if (openTypes || member.kind === "variant" || !canOverride(member) || staysInFolder(member)) return false;
  // Only where objects are bags of properties does a field take the place of its base's.
  const fieldsOverride = !implicitSelf && structural !== "interfaces";
  return fieldsOverride || member.kind === "property" || member.prototype || isCallable(member);
}

function callsSuper({ uses }: RenameGroup, { unit, index }: Declaration): boolean {
  return uses.some(
    (use) => use.unit === unit && use.scope === index && use.receiver === "super" && use.doubt,
  );
}

function fittedInterface(
  { resolver: { types } }: RenameGroup,
  symbol: Declaration,
  owners: readonly Declaration[],
): string | undefined {
  const interfaces = Object.entries(symbol.unit.resolution.rename?.outsideInterfaces ?? {});
  return interfaces.find(([, signatures]) => {
    const methods = signatures.map((signature) => ({ signature, name: signature.split("(")[0] as string }));
    return (
      methods.some(({ name }) => name === symbol.name) &&
      methods.every((method) =>
        symbolsOf(types.find(owners, method.name)).some((own) => haveSameTypes(own, method)),
      )
    );
  })?.[0];
}
