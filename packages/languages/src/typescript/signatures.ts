import { type Chain, type SymbolFact, TYPE_KINDS } from "@dowse/engine";
import { headAfterName, splitOutside } from "../signature-text.ts";

/** `{ next: () => this.x }` keeps the `this` of the code around it. */
export function keepsOuterThis({ kind, signature }: SymbolFact, parent: SymbolFact | undefined): boolean {
  const isInLiteral = kind === "method" && !TYPE_KINDS.has(parent?.kind ?? "");
  return isInLiteral && /^[\w$]+\s*:(?!\s*(async\s+)?function\b)/.test(signature);
}

export function callbackParameter(
  text: string,
  symbol: SymbolFact,
  argument: number | undefined,
  parameter: number,
): { chain: Chain } | { alias: Chain } | undefined {
  const head = headAfterName(text, symbol);
  const callback = argument === undefined ? head : parameterTypes(head)[argument];
  if (callback === undefined) return undefined;
  const alias = argument === undefined ? undefined : plainType(callback);
  if (alias) return { alias };
  const type = parameterTypes(callback.replace(/^\s*\((?=\s*\()/, ""))[parameter] ?? "";
  const name = plainType(type);
  const isTypeParameter = new RegExp(`^[^(]*[<,]\\s*${name?.replace(/[$.]/g, "\\$&")}\\b`).test(head);
  return name && !isTypeParameter ? { chain: `${name} !` } : undefined;
}

/** The chain of `A.B<…>`, optional or not. */
function plainType(type: string): Chain | undefined {
  const [only, ...others] = splitOutside(type, "|").filter((part) => !/^\s*(null|undefined)?\s*$/.test(part));
  const name =
    others.length === 0 ? /^\s*([A-Z][\w$.]*)\s*(?:<[\s\S]*>)?\s*$/.exec(only ?? "")?.[1] : undefined;
  return name?.replaceAll(".", " .");
}

/** The types in the first parameter list of `text`, without that of `this`. */
function parameterTypes(text: string): string[] {
  const [before = ""] = splitOutside(text, "(");
  if (!/^[\s=:?]*(async\s*)?(function\s*)?(<[\s\S]*>)?[\s=]*$/.test(before)) return [];
  const [list = ""] = splitOutside(text.slice(before.length + 1), ")");
  return splitOutside(list, ",")
    .filter((one) => !/^\s*this\s*:/.test(one))
    .map((one) =>
      splitOutside(splitOutside(one, "=")[0] ?? "", ":")
        .slice(1)
        .join(":"),
    );
}
