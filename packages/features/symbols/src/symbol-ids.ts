import { type LineRange, tallyBy } from "@dowse/base";
import type { SymbolFact } from "@dowse/engine";

/** The symbol around a place. */
export interface Scope extends LineRange {
  id: string;
}

export interface SymbolLocation {
  /** As shown. */
  path: string;
  line: number;
  endLine?: number | undefined;
  column?: number | undefined;
}

const localIds = new WeakMap<readonly SymbolFact[], string[]>();
const timesAsked = new WeakMap<readonly SymbolFact[], number>();
const FEW_IDS = 12;
const MAX_SHORT_ID = 300;

export function qualifiedName({ container, name }: Pick<SymbolFact, "container" | "name">): string {
  return container ? `${container}.${name}` : name;
}

/**
 * What follows the `#` in each symbol's id: its qualified name, with `~2`, `~3` for later ones of the same. Headings are
 * long, so one names only as many of its parents as tell it from the others.
 */
export function localIdsOf(symbols: readonly SymbolFact[]): readonly string[] {
  const known = localIds.get(symbols);
  if (known) return known;
  const counts = new Map<string, number>();
  const names = new Set(symbols.map(qualifiedName));
  let endings: Map<string, number> | undefined;
  const ids = symbols.map((symbol) => {
    if (symbol.kind === "heading") {
      endings ??= countEndings(symbols);
      const short = shortestUnique(symbol, symbols, endings);
      if (short !== undefined) return short;
    }
    const name = qualifiedName(symbol);
    let count = (counts.get(name) ?? 0) + 1;
    // A key may itself end as an ordinal does.
    while (count > 1 && names.has(`${name}~${count}`)) count++;
    counts.set(name, count);
    return count === 1 ? name : `${name}~${count}`;
  });
  localIds.set(symbols, ids);
  return ids;
}

export function withoutOrdinal(id: string): string {
  return id.replace(/~\d+$/, "");
}

/** How many qualified names each spelling would find. A name may itself hold dots. */
function countEndings(symbols: readonly SymbolFact[]): Map<string, number> {
  const endings = symbols.flatMap((symbol) => {
    const dotted = `.${qualifiedName(symbol)}`.slice(-MAX_SHORT_ID);
    return Array.from(dotted.matchAll(/\./g), ({ index }) => dotted.slice(index + 1));
  });
  return tallyBy(endings, (ending) => ending);
}

function shortestUnique(
  symbol: SymbolFact,
  symbols: readonly SymbolFact[],
  endings: ReadonlyMap<string, number>,
): string | undefined {
  let [id, outer] = [symbol.name, symbols[symbol.parent ?? -1]];
  while (endings.get(id) !== 1) {
    if (!outer) return undefined;
    [id, outer] = [`${outer.name}.${id}`, symbols[outer.parent ?? -1]];
  }
  return id;
}

/** The locator of `symbols[index]`, in the file that results show as `shownPath`. */
export function symbolId(shownPath: string, symbols: readonly SymbolFact[], index: number): string {
  return `${shownPath}#${plainId(symbols, index) ?? localIdsOf(symbols)[index]}`;
}

/** The id of a symbol that is the first of its name. Most callers want one or two of a file's ids, and not thousands. */
function plainId(symbols: readonly SymbolFact[], index: number): string | undefined {
  const symbol = symbols[index] as SymbolFact;
  const asked = (timesAsked.get(symbols) ?? 0) + 1;
  timesAsked.set(symbols, asked);
  if (asked > FEW_IDS || symbol.kind === "heading") return undefined;
  const id = qualifiedName(symbol);
  const first = symbols.findIndex((other) => id.endsWith(other.name) && qualifiedName(other) === id);
  return first === index ? id : undefined;
}

/**
 * The index of the innermost symbol that holds all of these lines. Of several on the same lines, `column` picks
 * the last one named at or before it; without that, it is the first.
 */
export function enclosingSymbol(
  symbols: readonly SymbolFact[],
  line: number,
  endLine: number = line,
  column: number = 0,
): number | undefined {
  let best: number | undefined;
  for (let index = 0; index < symbols.length; index++) {
    const symbol = symbols[index] as SymbolFact;
    if (symbol.line > line || symbol.endLine < endLine) continue;
    const rival = symbols[best ?? -1];
    const narrowerBy = rival ? rival.endLine - rival.line - (symbol.endLine - symbol.line) : 1;
    const isNamedBefore = symbol.nameLine < line || (symbol.nameLine === line && symbol.nameColumn <= column);
    // A parameter that is also a field shares its line with the head of its constructor.
    const sharesHead = rival?.nameLine === line && symbol.line === line;
    if (sharesHead || narrowerBy === 0 ? narrowerBy >= 0 && isNamedBefore : narrowerBy > 0) best = index;
  }
  return best;
}

export function scopeAt(
  { path, line, endLine, column }: SymbolLocation,
  symbols: readonly SymbolFact[],
): Scope | undefined {
  const index = enclosingSymbol(symbols, line, endLine, column);
  const symbol = symbols[index ?? -1];
  return (
    symbol && { id: symbolId(path, symbols, index as number), line: symbol.line, endLine: symbol.endLine }
  );
}
