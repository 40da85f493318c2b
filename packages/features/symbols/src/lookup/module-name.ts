import type { SymbolFact } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { qualifiedName } from "../symbol-ids.ts";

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
