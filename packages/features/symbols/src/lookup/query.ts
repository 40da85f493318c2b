import type { SymbolFact } from "@dowse/engine";
import { mayHold, probeFor, type Sketch } from "@dowse/index/facts";
import { languageOfPath } from "@dowse/languages";
import { dottedName, holdsAll, runsOf } from "../names.ts";
import { enclosingSymbol, localIdsOf, qualifiedName, withoutOrdinal } from "../symbol-ids.ts";
import type { Locator } from "./locator.ts";

const MAX_PARTS = 8;

/** Which symbols of a file are meant, with the cheap tests that rule files out first. */
export interface DefinitionQuery {
  /** A file that defines one holds each of these words. The last ends the symbol's own name. */
  words: readonly string[];
  isMentionedIn(text: string): boolean;
  mayDefine(sketch: Sketch): boolean;
  indicesIn(symbols: readonly SymbolFact[], path: string): number[];
}

/** `name`, `Type.name` or `Type.name~2`. Case matters, and the qualifier may leave out outer containers. */
export function byName(name: string): DefinitionQuery {
  const spellings = [...new Set([name, dottedName(name)])];
  const words = runsOf(withoutOrdinal(name)).slice(-MAX_PARTS);
  // A name may itself hold dots, as a heading does, so any tail may be the whole of it.
  const probes = [...spellings, ...spellings.map(withoutOrdinal)]
    .map((spelling) => spelling.split("."))
    .flatMap((parts) => parts.map((_, from) => parts.slice(from).join(".")).slice(-MAX_PARTS))
    .concat(name, withoutOrdinal(name))
    .map((tail) => probeFor(tail, true));
  const isMeant = (id: string): boolean => spellings.some((one) => id === one || id.endsWith(`.${one}`));
  return {
    words,
    isMentionedIn: holdsAll(words, false, true),
    mayDefine: (sketch) => probes.some((probe) => mayHold(sketch, probe)),
    indicesIn: (symbols) =>
      symbols.flatMap((symbol, index) => {
        if (!spellings.some((one) => one.includes(symbol.name))) return [];
        const id = localIdsOf(symbols)[index] as string;
        return [qualifiedName(symbol), id, `${id}~1`].some(isMeant) ? index : [];
      }),
  };
}

/** `shop.cart.Cart`, where no symbol lies in a container of that name. */
export function byModule(written: string): DefinitionQuery | undefined {
  const dotted = dottedName(written);
  const name = /\.([\w$]+)$/.exec(dotted)?.[1];
  if (!name) return undefined;
  const named = byName(name);
  return {
    ...named,
    indicesIn: (symbols, path) =>
      named
        .indicesIn(symbols, path)
        .filter((at) => isNamedWithModule(dotted, path, symbols[at] as SymbolFact)),
  };
}

/** The innermost symbol that holds these lines. */
export function byLines({ line, endLine, column }: NonNullable<Locator["lines"]>): DefinitionQuery {
  return {
    words: [],
    isMentionedIn: () => true,
    mayDefine: () => true,
    indicesIn: (symbols) => [enclosingSymbol(symbols, line, endLine, column) ?? []].flat(),
  };
}

/**
 * Whether `dotted` is the symbol's name after that of its module or package, as in `shop.cart.Cart.add` or
 * `http.Get`. A module goes by the end of its file's path, and a package by the end of its folder's.
 */
export function isNamedWithModule(dotted: string, path: string, symbol: SymbolFact): boolean {
  const own = `.${qualifiedName(symbol)}`;
  if (!dotted.endsWith(own)) return false;
  const [first = "", ...rest] = dotted.slice(0, -own.length).split(".");
  const module = (languageOfPath(path)?.pathRoots?.includes(first) ? rest : [first, ...rest]).join(".");
  if (module === "") return true;
  const file = `/${path}`.replace(/\.[^./]+$/, "").replaceAll("-", "_");
  return [file, file.slice(0, file.lastIndexOf("/"))]
    .flatMap((one) => [one, one.replace(/\/src(?=\/|$)/, "")])
    .some((one) => one.replaceAll("/", ".").endsWith(`.${module}`));
}
