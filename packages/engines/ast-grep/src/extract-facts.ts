import type { Declined, FactsRequest, FileFacts, Scan } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { missingGrammar } from "./grammars.ts";
import type { Parsers } from "./pool/parsers.ts";

/** Declines a language that has no rules or no grammar here, which leaves it to ctags or to regexes. */
export async function requestFacts(
  parsers: Parsers,
  { files, outline, signal, background }: FactsRequest,
): Promise<Scan<FileFacts> | Declined> {
  const embeds = (language: string): boolean => findLanguage(language)?.embeds !== undefined;
  const grammars = await parsers.grammars();
  for (const language of new Set(files.map((file) => file.language))) {
    if (embeds(language)) continue;
    if (findLanguage(language)?.symbolsByRegex) return { declined: `regexes read ${language} better` };
    if (!grammars.has(language)) return { declined: missingGrammar(language).reason };
  }
  const items = files.map(({ path, language, text, focus }) => ({
    path,
    text,
    focus,
    language: embeds(language) ? undefined : language,
  }));
  return parsers.eachFile("facts", items, outline, { signal, background });
}
