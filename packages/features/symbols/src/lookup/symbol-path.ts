import type { Request } from "@dowse/core";
import { qualifiedName } from "../symbol-ids.ts";
import { parseLocator } from "./locator.ts";
import { resolveSymbol } from "./resolve.ts";

/** The lines of a symbol that was given in place of a folder or file. `path` is its file's, as shown. */
export interface SymbolPath {
  path: string;
  line: number;
  endLine: number;
  /** Qualified. */
  name: string;
}

/** `undefined` for an ordinary path. A symbol needs its `#`, so that a mistyped folder stays an error. */
export async function symbolAsPath(
  request: Request,
  written: string | undefined,
): Promise<SymbolPath | undefined> {
  const locator = written?.includes("#") ? parseLocator(request, written) : undefined;
  if (locator?.symbol === undefined) return undefined;
  const { path, symbol } = (await resolveSymbol(request, locator)).definition;
  return { path, line: symbol.line, endLine: symbol.endLine, name: qualifiedName(symbol) };
}
