import type { FileFacts, Focus, Mention, SymbolFact } from "@dowse/engine";
import { type Language, languageOfPath } from "@dowse/languages";
import { factRules } from "@dowse/languages/facts";
import { literals } from "../syntax/literals.ts";
import { type Extraction, readFacts } from "./extract.ts";
import { outlineOf, symbolsAround, symbolsNamed } from "./outline.ts";

interface FactsFile {
  path: string;
  /** Without one, the text is markup whose scripts are to be read. */
  language: string | undefined;
  text: string;
}

export async function facts(
  file: FactsFile & { focus?: Focus | undefined },
  isOutline = false,
): Promise<FileFacts | undefined> {
  const { language = "", text, focus } = file;
  const rules = factRules[language];
  if (!rules) return (await extract(file))?.facts;
  if (isOutline) {
    const some =
      focus &&
      ("lines" in focus
        ? symbolsAround(language, text, rules, focus.lines)
        : symbolsNamed(language, text, rules, focus.names));
    const symbols = some ?? outlineOf(language, text, rules);
    return { symbols, heuristic: false, limitedTo: some ? "focus" : "outline" };
  }
  const { facts: whole, errors } = readFacts(language, text, rules);
  // The outline is read without bodies, and in pieces if need be, so less can mislead the parser.
  if (!rules.layout || (errors.length === 0 && !rules.layout.hasRoutineErrors)) return whole;
  const outline = outlineOf(language, text, rules);
  return describe(outline) === describe(whole.symbols) ? whole : { ...whole, outline };
}

function describe(symbols: readonly SymbolFact[]): string {
  return JSON.stringify(symbols, (key, value) =>
    key === "type" || key === "supertypes" ? undefined : value,
  );
}

export async function mentions(file: FactsFile & { languages: string[] }, name: string): Promise<Mention[]> {
  const isMarkup = file.languages.length > 1;
  const extraction = await extract(isMarkup ? { ...file, language: undefined } : file);
  const { mentionsIn } = await import("./mentions.ts");
  return [...literals(file, name), ...(extraction ? mentionsIn(extraction, name) : [])];
}

async function extract({ path, language, text }: FactsFile): Promise<Extraction | undefined> {
  if (language === undefined)
    return (await import("./scripts.ts")).extractFromScripts(languageOfPath(path) as Language, text);
  const rules = factRules[language];
  return rules && readFacts(language, text, rules);
}
