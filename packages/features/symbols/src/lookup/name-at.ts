// `PATH:LINE#NAME`: whatever that name means on that line.
import { type Filters, OutsideProject, type Request } from "@dowse/core";
import type { Locator } from "./locator.ts";

/** The locator of the definition, and the request that can read it. Any other locator stays as it is. */
export async function followName(
  request: Request,
  locator: Locator,
): Promise<{ request: Request; locator: Locator }> {
  const { path, at, symbol: name } = locator;
  if (!at || path === undefined || name === undefined) return { request, locator };
  const meaning = await request.resolver.meaningOf(request, { path, ...at, name });
  return { request: meaning.request, locator: { path: meaning.path, symbol: meaning.symbol } };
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
