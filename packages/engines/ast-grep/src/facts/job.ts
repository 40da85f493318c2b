import type { FileFacts, Mention } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { literals } from "../syntax/literals.ts";
import type { Extraction } from "./extract.ts";

interface File {
  /** Without one, the text is markup whose scripts are to be read. */
  language: string | undefined;
  text: string;
}

export async function facts(file: File): Promise<FileFacts | undefined> {
  return (await extract(file))?.facts;
}

export async function mentions(
  file: File & { path: string; languages: string[] },
  name: string,
): Promise<Mention[]> {
  const isMarkup = file.languages.length > 1;
  const extraction = await extract(isMarkup ? { language: undefined, text: file.text } : file);
  const { mentionsIn } = await import("./mentions.ts");
  return [...literals(file, name), ...(extraction ? mentionsIn(extraction, name) : [])];
}

async function extract({ language, text }: File): Promise<Extraction | undefined> {
  if (language === undefined) return (await import("./scripts.ts")).extractFromScripts(text);
  const [{ factRules }, { readFacts }] = await Promise.all([
    import("@dowse/languages/facts"),
    import("./read.ts"),
  ]);
  const rules = factRules[language];
  return rules && readFacts(language, text, rules, { blocks: findLanguage(language)?.blocks });
}
