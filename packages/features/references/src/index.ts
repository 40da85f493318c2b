// What other operations build on. Load it with `import()`: it brings every language's rules with it.
import type { Request } from "@dowse/core";
import { findSubject, type Subject } from "./subject.ts";
import { type Uses, usesOf } from "./uses.ts";

/**
 * A symbol's declarations and every use of it, with exact positions. `symbol` is a name, `Type.name`, an id or
 * `path:line`. Paths (`unit.path`) are relative to `project.source`, and `project.read` gives the text that was searched.
 *
 * For a rename: change each declaration at `nameLine` and `nameColumn`, and each use that has no `doubt`, whose
 * `name` is the symbol's and whose `site` is not `alias`. `ReferenceSite` says which need more than a new name.
 */
export async function referencesTo(request: Request, symbol: string, path?: string): Promise<Subject & Uses> {
  const subject = await findSubject(request, symbol, path);
  return { ...subject, ...(await usesOf(subject.project, subject)) };
}
export { isInTest } from "./find-references.ts";
export { hasWord, type Overlay, Project, wordOffsets } from "./project.ts";
export { type Hit, isCall, mayReach } from "./relations.ts";
export { Resolver } from "./resolver.ts";
export { findSubject, idOf, partsOf, type Subject } from "./subject.ts";
export { type Declaration, enclosing, familyOf, isMember, parentOf, resolutionOf, Unit } from "./unit.ts";
export { filesMentioning, type Sought, type Use, type Uses, usesOf } from "./uses.ts";
export { symbolsOf, type Value } from "./values.ts";
export { Judge } from "./verdict.ts";
