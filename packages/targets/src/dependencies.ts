// Which version of a package the project uses, and where it gets it from.
import { groupBy, listed } from "@dowse/base";
import type { Dependency, Ecosystem } from "./ecosystems/ecosystem.ts";
import type { Project } from "./project.ts";

const ROLES = ["direct", "indirect", "self"];

export interface Use extends Dependency {
  /** The folder of the member that has it. */
  member: string;
}

/** Every member's use of the package. The first is the one in use: that of the nearest member that declares it. */
export async function usesOf(name: string, ecosystem: Ecosystem, project: Project): Promise<Use[]> {
  const uses: Use[] = [];
  for (const member of await project.members(ecosystem.marker)) {
    project.signal.throwIfAborted();
    try {
      for (const found of await ecosystem.dependencies(name, member, project))
        uses.push({ ...found, member });
    } catch (error) {
      // A manifest can be valid JSON or TOML, and still hold a number where a list belongs.
      if (!(error instanceof TypeError)) throw error;
      project.notes.add(
        `A manifest or lockfile for ${project.shown(member)} is not valid, and was passed over.`,
      );
    }
  }
  // An example is often named after the package that it shows, and takes that from the registry.
  const isNamesake = (one: Use): boolean =>
    one.role === "self" &&
    uses.some((use) => use.member === one.member && use.role === "direct" && use.version && !use.source);
  const own = uses.find((use) => use.role === "self" && !isNamesake(use));
  return uses
    .map((use) =>
      own && !use.isResolved && !isLocated(use) ? { ...own, role: use.role, member: use.member } : use,
    )
    .sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
}

/** Names the versions that other members, or other machines, use instead of the first. */
export function otherVersions([used, ...others]: readonly Use[], project: Project): string | undefined {
  const differing = others.filter(
    ({ role, version }) => role === used?.role && version && version !== used.version,
  );
  if (!used || differing.length === 0) return undefined;
  const placeOf = ({ member, alias, condition }: Use): string =>
    [project.shown(member), alias && `as ${alias}`, condition && `if ${condition}`].filter(Boolean).join(" ");
  const versions = [...groupBy(differing, ({ version }) => version)].map(
    ([version, uses]) => `${version} (${listed([...new Set(uses.map(placeOf))], 3)})`,
  );
  return `This is the version for ${placeOf(used)}. The project also uses ${listed(versions, 5)}.`;
}

function isLocated({ source }: Dependency): boolean {
  return source?.kind === "folder" || source?.kind === "git";
}
