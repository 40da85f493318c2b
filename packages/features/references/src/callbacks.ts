import type { Chain } from "@dowse/engine";
import type { Declaration } from "./unit.ts";

/** A declaration's head is never longer than this, short of generated code. */
const MAX_HEAD_LINES = 40;
const OPENERS = "([{<";
const CLOSERS = ")]}>";

/**
 * The type that a function declares for a parameter of a callback: in `on(name: string, listen: (event: Event) => void)`,
 * parameter 0 of argument 1 is an `Event`. It is read from the text when asked for, since few are ever wanted.
 * `alias` is the name of a function type that must be looked into instead.
 */
export function callbackParameter(
  text: string,
  symbol: Declaration,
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

/** For languages that write a parameter's name first. A signature may be cut short, so the text is read. */
export function parameterNames(text: string, symbol: Declaration): string[] {
  const head = headAfterName(text, symbol).replace(/#.*/g, "");
  const [list = ""] = splitOutside(head.slice(head.indexOf("(") + 1), ")");
  return splitOutside(list, ",").flatMap((parameter) => /^\s*(\w+)/.exec(parameter)?.[1] ?? []);
}

function headAfterName(text: string, symbol: Declaration): string {
  const lines = text.split("\n", symbol.nameLine - 1 + MAX_HEAD_LINES).slice(symbol.nameLine - 1);
  return lines
    .join("\n")
    .slice(symbol.nameColumn - 1 + symbol.name.length)
    .replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "")
    .replaceAll("=>", "→");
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

export function splitOutside(text: string, separator: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    if (character === separator && depth === 0) {
      parts.push("");
      continue;
    }
    depth += Number(OPENERS.includes(character)) - Number(CLOSERS.includes(character));
    parts[parts.length - 1] += character;
  }
  return parts;
}
