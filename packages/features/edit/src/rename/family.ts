import { DowseError, isWithin } from "@dowse/base";
import type { Request } from "@dowse/core";
import { checkSyntax } from "@dowse/core/planner";
import { TYPE_KINDS } from "@dowse/engine";
import { factRules } from "@dowse/languages/facts";
import {
  type Declaration,
  enclosing,
  familyOf,
  idOf,
  isMember,
  type Project,
  parentOf,
  Resolver,
  referencesTo,
  type Use,
  type Uses,
  usesOf,
} from "@dowse/references";

const CANDIDATES_NAMED = 10;

/** A symbol with all the declarations that must keep one name with it, and their uses. */
export interface Family extends Uses {
  project: Project;
  resolver: Resolver;
  name: string;
  declarations: [Declaration, ...Declaration[]];
  /** It is reached through an owner, and not by scope. */
  isMember: boolean;
}

export async function findFamily(
  request: Request,
  written: string,
  path: string | undefined,
): Promise<Family> {
  const found = await referencesTo(request, written, path);
  const { project, name, declarations: own, unchosen, within } = found;
  const [first] = own;
  if (!first) {
    const hint =
      "find_symbols (dowse symbols) lists what is declared. For a local variable, use type ast with a path.";
    throw new DowseError("not_found", `No symbol ${written} was found`, hint);
  }
  if (!first.unit.facts.references || !factRules[first.unit.language]?.syntax) {
    const path = project.source.shown(first.unit.path);
    const { skipped } = await checkSyntax(
      factRules[first.unit.language]?.syntax ? [{ path, text: "" }] : [],
      request,
    );
    const cause = skipped[0]?.reason ?? `dowse does not follow them in ${first.unit.language}`;
    const hint = "Use type text with wordMatch, and read the preview.";
    throw new DowseError("refused", `References cannot be resolved in ${path}: ${cause}`, hint);
  }
  if (first.kind === "constructor" || name === first.unit.resolution.constructorName)
    throw new DowseError("refused", `${idOf(project, first)} is a constructor`, "Rename its type instead.");

  const resolver = new Resolver(project);
  const declarations: Family["declarations"] = [first, ...own.slice(1)];
  let uses: Uses = found;
  for (;;) {
    const related = uses.relatives.map(({ symbol }) => symbol);
    const tied = await project.settle(related, (one) => isTied(resolver, one, declarations));
    if (!tied.includes(true)) break;
    declarations.push(...related.filter((_, index) => tied[index]));
    uses = await usesOf(project, { name, declarations });
  }

  // A query may settle for the likeliest of several symbols, but an edit may not.
  const rivals = unchosen.filter(
    (one) => !one.local && !declarations.includes(one) && isWithin(one.unit.path, within),
  );
  if (rivals.length > 0) {
    const ids = [first, ...rivals].slice(0, CANDIDATES_NAMED).map((one) => idOf(project, one));
    throw new DowseError(
      "ambiguous",
      `${written} could be ${rivals.length + 1} symbols: ${ids.join(", ")}`,
      "Pass one of these as the query.",
    );
  }
  const inType = TYPE_KINDS.has(parentOf(first)?.kind ?? "") && !TYPE_KINDS.has(first.kind);
  const family = { ...uses, project, resolver, name, declarations, isMember: isMember(first) || inType };
  return family.isMember ? withBareUses(family) : family;
}

/**
 * Inside its own type a member can sometimes be named bare, even where it usually takes a receiver: in a TypeScript
 * enum, or in a Python method's defaults. So a bare name there that means nothing else is not passed over.
 */
async function withBareUses(family: Family): Promise<Family> {
  const { project, resolver, declarations, namesakes } = family;
  const ownerAround = ({ unit, scope }: Use): Declaration | undefined =>
    enclosing(unit.at(scope)).find((outer) => declarations.some((one) => parentOf(one) === outer));
  const bare = namesakes.filter(
    (use) => use.receiver === undefined && use.site === "plain" && ownerAround(use),
  );
  const found = await project.settle(bare, (use): Use | undefined => {
    if (ownerAround(use)?.kind === "enum" && familyOf(use.unit.language) === familyOf("typescript"))
      return use;
    const isUnexplained = use.kind !== "call" && resolver.resolve(use.unit, use).value.is === "unbound";
    return isUnexplained ? { ...use, doubt: "undeclared name" } : undefined;
  });
  const taken = new Set(bare.filter((_, index) => found[index]));
  return {
    ...family,
    uses: [...family.uses, ...found.filter((use) => use !== undefined)],
    namesakes: namesakes.filter((use) => !taken.has(use)),
  };
}

/** Whether one member overrides or implements another. Where any type may fit by its shape, it has to say so. */
function isTied({ types }: Resolver, other: Declaration, members: readonly Declaration[]): boolean {
  const inherits = (heir: Declaration, ancestor: Declaration): boolean =>
    types.ownersOf(ancestor).some((owner) => types.ancestryOfMember(heir).types.has(owner));
  return (
    other.unit.resolution.structural === "interfaces" ||
    members.some((member) => inherits(member, other) || inherits(other, member))
  );
}
