import { packReferences, readReferences } from "@dowse/engine";
import type { Language } from "@dowse/languages";
import { type FactRules, factRules } from "@dowse/languages/facts";
import { Lines } from "@dowse/sources";
import { embeddedRegions } from "../source-text.ts";
import { type Extraction, readFacts } from "./extract.ts";

/** The widest comes first, and reads scripts in the others too. */
const SCRIPT_LANGUAGES = ["tsx", "typescript", "javascript"];

/** The facts of the `<script>` elements of a page or component. A word of its markup may be a use, so is an uncertain one. */
export function extractFromScripts(host: Language, text: string): Extraction {
  const scripts = [...embeddedRegions(host, text)].filter(({ language }) =>
    SCRIPT_LANGUAGES.includes(language),
  );
  const language =
    SCRIPT_LANGUAGES.find((id) => scripts.some((script) => script.language === id)) ?? "javascript";
  let code = "";
  for (const { start, end } of scripts) code += "\n".repeat(start - code.length) + text.slice(start, end);
  const rules = factRules[language] as FactRules;
  const extraction = readFacts(language, text, rules, code);
  const { regions: _, ...facts } = extraction.facts;
  const lines = new Lines(text);
  const inScript = (line: number): boolean =>
    scripts.some(({ start, end }) => lines.lineOf(start) < line && line < lines.lineOf(end));
  const uses = readReferences(facts.references).map((use) =>
    inScript(use.line) ? use : { ...use, uncertain: true },
  );
  return { ...extraction, facts: { ...facts, references: packReferences(uses) } };
}
