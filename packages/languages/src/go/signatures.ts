import { splitOutside } from "../signature-text.ts";

const SYNONYMS: Record<string, string> = { "interface{}": "any", uint8: "byte", int32: "rune" };
const NAMED = /^(?!(?:chan|func|interface|struct|map)\b)\w+\s+/;

/** A method's parameter and result types, without their names and packages. */
export function methodType(name: string, signature: string): string {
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
