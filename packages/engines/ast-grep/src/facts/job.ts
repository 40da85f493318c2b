import type { FileFacts } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { parse } from "../native.ts";

/** Without a language, the text is markup whose scripts are to be read. */
export async function facts({
  language,
  text,
}: {
  language: string | undefined;
  text: string;
}): Promise<FileFacts | undefined> {
  if (language === undefined) return (await import("./scripts.ts")).factsOfScripts(text);
  const [{ factRules }, { extractFacts }] = await Promise.all([
    import("@dowse/languages/facts"),
    import("./extract.ts"),
  ]);
  const rules = factRules[language];
  if (!rules) return undefined;
  const repair = rules.repair?.(text);
  const repaired = repair && { ...repair, root: parse(language, repair.text) };
  return extractFacts(parse(language, text), text, rules, {
    repaired,
    blocks: findLanguage(language)?.blocks,
  });
}
