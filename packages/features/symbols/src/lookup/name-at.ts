// `PATH:LINE#NAME`: whatever that name means on that line.
import { DowseError } from "@dowse/base";
import type { Filters, Request } from "@dowse/core";
import type { Locator } from "./locator.ts";

/** A name was followed out of the project, by a tool that works only inside it. */
export class OutsideProject extends DowseError {
  constructor(
    readonly symbolName: string,
    id: string,
    target: string,
  ) {
    super(
      "refused",
      `${symbolName} is not the project's: it is ${id} in ${target}`,
      `Pass that id, with target ${target}, to a tool that reads.`,
    );
  }
}

/** The locator of the definition, and the request that can read it. Any other locator stays as it is. */
export async function followName(
  request: Request,
  locator: Locator,
): Promise<{ request: Request; locator: Locator }> {
  const { path, at, symbol: name } = locator;
  if (!at || path === undefined || name === undefined) return { request, locator };
  const meaning = await request.resolver.meaningOf(request, { path, ...at, name });
  return {
    request: meaning.request,
    locator: { path: meaning.path, ...(meaning.symbol !== undefined && { symbol: meaning.symbol }) },
  };
}

export async function followNameInProject(request: Request, given: Locator): Promise<Locator> {
  const { request: reader, locator } = await followName(request, given);
  if (reader === request) return locator;
  const id = locator.symbol === undefined ? `${locator.path}` : `${locator.path}#${locator.symbol}`;
  throw new OutsideProject(given.symbol as string, id, reader.access.target?.name as string);
}

/** A sentence for a name that the project does not define, if it imports it. */
export async function whereImported(
  request: Request,
  name: string,
  filters: Filters,
): Promise<string | undefined> {
  const found = await request.resolver.importOf(request, name, filters);
  return found && `${found.name} comes from ${found.module}: read ${found.path}:${found.line}#${found.name}.`;
}
