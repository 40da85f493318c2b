// A symbol that the project uses and does not declare.
import type { NameAt, OutsideProject, Request } from "@dowse/core";
import type { Locator } from "@dowse/symbols";
import { findDefinition } from "./definition/find-definition.ts";
import { Codebase } from "./project.ts";
import type { Subject } from "./subject.ts";
import type { Sought } from "./uses.ts";

/** The dependency's symbol to which the use at `locator` has led. */
export async function foreignSubject(
  request: Request,
  { message, symbolName: name }: OutsideProject,
  locator: Locator,
  path: string | undefined,
): Promise<Subject & Sought> {
  request.report.add("fallback", `${message}. A use is resolved if it is imported the same way.`);
  const found = await findDefinition(request, { ...locator.at, path: locator.path, name } as NameAt);
  const origin = Array.isArray(found) && found.length === 1 ? found[0] : undefined;
  return { ...undeclared(request, name, path), origin };
}

export function undeclared(request: Request, name: string, path: string | undefined): Subject {
  const { source, path: within } = request.access.locate(path);
  return {
    project: new Codebase(request, source, within),
    name,
    declarations: [],
    unchosen: [],
    within,
  };
}
