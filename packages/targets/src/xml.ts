/** An element's children by name, without namespace prefixes: a list where a name repeats, and text for a leaf. */
export type Xml = string | Xml[] | { [name: string]: Xml };

/** It reads what it can of a document that is not well formed, unless `strict`. */
export async function parseXml(text: string, { strict = false } = {}): Promise<Xml> {
  const { XMLParser } = await import("fast-xml-parser");
  // A version such as 1.10 must stay text. `htmlEntities` is what decodes numeric references.
  const parser = new XMLParser({ parseTagValue: false, removeNSPrefix: true, htmlEntities: true });
  return parser.parse(text, strict) as Xml;
}

/** Every element at the end of a path of names, such as `project/dependencies/dependency`. */
export function elementsAt(root: Xml, path: string): Xml[] {
  let found = [root];
  for (const name of path.split("/"))
    found = found.flatMap((one) => (typeof one === "string" || Array.isArray(one) ? [] : (one[name] ?? [])));
  return found;
}

export function textsAt(root: Xml, path: string): string[] {
  return elementsAt(root, path).filter((one) => typeof one === "string");
}
