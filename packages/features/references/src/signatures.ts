import { splitOutside } from "./callbacks.ts";
import type { Declaration } from "./unit.ts";

type Method = Pick<Declaration, "name" | "signature">;

const SYNONYMS: Record<string, string> = { "interface{}": "any", uint8: "byte", int32: "rune" };
const NAMED = /^(?!(?:chan|func|interface|struct|map)\b)\w+\s+/;

export function parameterCount({ signature, name }: Declaration): number {
  let list = signature.slice(signature.indexOf(`${name}(`) + name.length + 1);
  for (let before = ""; before !== list; )
    [before, list] = [list, list.replace(/[([{][^()[\]{}]*[)\]}]/g, "_")];
  return (list.split(")")[0] ?? "").split(",").filter((parameter) => parameter.trim()).length;
}

/** Whether two Go methods spell the same parameter and result types, apart from their packages. */
export function haveSameTypes(a: Method, b: Method): boolean {
  return typesOf(a) === typesOf(b);
}

function typesOf({ signature, name }: Method): string {
  // The arrow of a channel is no bracket.
  const rest = signature.slice(signature.indexOf(`${name}(`) + name.length + 1).replaceAll("<-", "←");
  const [parameters = ""] = splitOutside(rest, ")");
  const results = rest.slice(parameters.length + 1).trim();
  return [parameters, results.replace(/^\((.*)\)$/, "$1")].map(typesInList).join(" → ");
}

function typesInList(list: string): string {
  const items = splitOutside(list, ",").flatMap((item) => item.trim() || []);
  // In `a, b int`, a name with no type has the next one's.
  const types = items.some((item) => NAMED.test(item))
    ? items.map((_, at) => (items.slice(at).find((item) => NAMED.test(item)) ?? "").replace(NAMED, ""))
    : items;
  return types
    .join()
    .replace(/\w+\.(?=\w)|\s+/g, "")
    .replace(/interface\{\}|\b(?:uint8|int32)\b/g, (type) => SYNONYMS[type] ?? type);
}
