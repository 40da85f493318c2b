// Reads declarations as text, for what the facts do not hold because it is seldom wanted.
import type { SymbolFact } from "@dowse/engine";

/** A declaration's head is never longer than this, short of generated code. */
const MAX_HEAD_LINES = 40;
const OPENERS = "([{<";
const CLOSERS = ")]}>";

/** What follows a symbol's name in the file's `text`, without comments. A signature may be cut short, and this is not. */
export function headAfterName(text: string, symbol: SymbolFact): string {
  const lines = text.split("\n", symbol.nameLine - 1 + MAX_HEAD_LINES).slice(symbol.nameLine - 1);
  return lines
    .join("\n")
    .slice(symbol.nameColumn - 1 + symbol.name.length)
    .replace(/\/\*[\s\S]*?\*\/|\/\/.*|(?<=\s)# .*/g, "")
    .replace(/[=-]>/g, "→");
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

/** The parameters in the first list of a head or a signature, as written. */
export function parametersIn(head: string): string[] {
  const [list = ""] = splitOutside(head.slice(head.indexOf("(") + 1), ")");
  return splitOutside(list, ",").flatMap((parameter) => parameter.trim() || []);
}

export function parameterCount({ signature, name }: SymbolFact): number {
  let list = signature.slice(signature.indexOf(`${name}(`) + name.length + 1);
  for (let before = ""; before !== list; )
    [before, list] = [list, list.replace(/[([{][^()[\]{}]*[)\]}]|<[^<>()]*>/g, "_")];
  return (list.split(")")[0] ?? "").split(",").filter((parameter) => parameter.trim()).length;
}
