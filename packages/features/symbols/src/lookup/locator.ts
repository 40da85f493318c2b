import { DowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import { dottedName } from "../names.ts";
import { withoutOrdinal } from "../symbol-ids.ts";

/** At most one of `lines` and `symbol` is set. `path` is as the caller wrote it, and absent for "any file". */
export interface Locator {
  path?: string;
  lines?: { line: number; endLine: number; column?: number };
  symbol?: string | undefined;
  /** `symbol` is a name as it is used here. `followName` finds its definition. */
  at?: { line: number; column?: number };
}

// `:10`, `:10-40`, `:10-`, `:10:5`, and the `#L10-L40` of code hosts. `#L1` alone may be a symbol.
const LINES = /^(.+?)(?::|#L(?=\d+-))(\d+)(?:(-)L?(\d*)|:(\d+))?:?$/s;
const NAME_AT = /^(.+?):(\d+)(?::(\d+))?#(.+)$/s;
/** How the documentation of Ruby, Java and JavaScript names a member: `Shop::Cart#add`, `Cart.#own`. No extension has such a capital. */
const TYPE_AND_MEMBER = /^(?:[\w$]+(?:\.|::))*\p{Lu}[\w$]+\.?#[^\s#]+$/u;
const BARE_SYMBOL = /^[\p{L}_$@][^\s/]*$/u;

/**
 * Reads `a.ts`, `a.ts:10-40`, `a.ts:10:5`, `a.ts#Cart.add`, `#Cart.add` or `a.ts:10#add`. File names may hold `:`
 * and `#`, so a reading whose path exists wins. With `bare: "symbol"`, `Cart.add` alone is a symbol unless it is a file.
 */
export function parseLocator(request: Request, given: string, bare: "path" | "symbol" = "path"): Locator {
  // An id copied from a Markdown table has its bars escaped.
  const written = given.includes("\\|") && !kindOf(request, given) ? given.replaceAll("\\|", "|") : given;
  const isBareSymbol = bare === "symbol" && BARE_SYMBOL.test(written) && !/#|:\d/.test(written);
  const kind = kindOf(request, written);
  if (kind === "file" || (kind === "folder" && !isBareSymbol)) return { path: written };
  if (isBareSymbol) return { symbol: written };

  const readings: Locator[] = nameAt(written);
  const [, path, first, dash, last, column] = LINES.exec(written) ?? [];
  if (path) {
    const line = Number(first);
    const endLine = dash ? Number(last || Number.POSITIVE_INFINITY) : line;
    readings.push({ path, lines: { line, endLine, ...(column && { column: Number(column) }) } });
  }
  for (const { index } of written.slice(0, 4096).matchAll(/#(?=.)/gs)) {
    readings.push({ ...(index > 0 && { path: written.slice(0, index) }), symbol: written.slice(index + 1) });
  }
  const reading =
    readings.find((one) => one.path !== undefined && kindOf(request, one.path)) ??
    readings.find((one) => one.path === undefined) ??
    (TYPE_AND_MEMBER.test(written) ? { symbol: dottedName(written) } : undefined) ??
    readings[0];
  if (reading?.lines && (reading.lines.line < 1 || reading.lines.endLine < reading.lines.line)) {
    const hint = "Lines start at 1, and a range is first-last: a.ts:10-40.";
    throw new DowseError("bad_input", `${written} is not a range of lines`, hint);
  }
  return reading ?? { path: written };
}

/** In `a.ts:10#cart.add`, only the last name counts. */
function nameAt(written: string): Locator[] {
  const [, path, line, column, name] = NAME_AT.exec(written) ?? [];
  if (!path || !name) return [];
  const at = { line: Number(line), ...(column && { column: Number(column) }) };
  return [{ path, at, symbol: name.split(/\.|::|->/).at(-1) || name }];
}

/** The two parts of a symbol's id, if `written` is one whose file exists. */
export function splitId(request: Request, written: string): { path: string; name: string } | undefined {
  const hash = [...written.slice(0, 4096).matchAll(/(?<=.)#/g)].find(
    ({ index }) => kindOf(request, written.slice(0, index)) === "file",
  );
  return hash && { path: written.slice(0, hash.index), name: withoutOrdinal(written.slice(hash.index + 1)) };
}

/** A path that the guards refuse counts as absent here, and is refused when it is used. */
function kindOf(request: Request, path: string): "file" | "folder" | undefined {
  try {
    return request.access.locate(path).isFile ? "file" : "folder";
  } catch (error) {
    if (error instanceof DowseError) return undefined;
    throw error;
  }
}
