import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { withLanguageTable } from "./languages.ts";
import { referencePage } from "./reference.ts";

const docs = (name: string): string => fileURLToPath(new URL(`../../../docs/${name}`, import.meta.url));

/** Each generated page's path, with the text it should hold. */
export function generatedPages(): Map<string, string> {
  return new Map([
    [docs("reference.md"), referencePage()],
    [docs("languages.md"), withLanguageTable(readFileSync(docs("languages.md"), "utf8"))],
  ]);
}
