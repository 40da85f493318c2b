import type { FileFacts, Mention } from "@dowse/engine";
import { findLanguage, type Language, languageOfPath } from "@dowse/languages";
import { literals } from "../syntax/literals.ts";
import type { Extraction } from "./extract.ts";

interface File {
  path: string;
  /** Without one, the text is markup whose scripts are to be read. */
  language: string | undefined;
  text: string;
}

export async function facts(file: File): Promise<FileFacts | undefined> {
  return (await extract(file))?.facts;
}

export async function mentions(file: File & { languages: string[] }, name: string): Promise<Mention[]> {
  const isMarkup = file.languages.length > 1;
  const extraction = await extract(isMarkup ? { ...file, language: undefined } : file);
  const { mentionsIn } = await import("./mentions.ts");
  return [...literals(file, name), ...(extraction ? mentionsIn(extraction, name) : [])];
}

async function extract({ path, language, text }: File): Promise<Extraction | undefined> {
  if (language === undefined)
    return (await import("./scripts.ts")).extractFromScripts(languageOfPath(path) as Language, text);
  const [{ factRules }, { readFacts }] = await Promise.all([
    import("@dowse/languages/facts"),
    import("./read.ts"),
  ]);
  const rules = factRules[language];
  return rules && readFacts(language, text, rules, { blocks: findLanguage(language)?.blocks });
}
