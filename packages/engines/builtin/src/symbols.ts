import { pacer } from "@dowse/base";
import type { Declined, FactsRequest, FileFacts, Scan } from "@dowse/engine";
import { outlineRules, scanOutline } from "@dowse/languages/outlines";

/** The last resort for symbols: each language's regexes. */
export async function guessSymbols({ files, signal }: FactsRequest): Promise<Scan<FileFacts> | Declined> {
  const results = new Map<string, FileFacts>();
  const pause = pacer(signal);
  for (const { path, language, text } of files) {
    const rules = outlineRules[language];
    if (!rules) return { declined: `it has no rules for ${language}` };
    await pause();
    results.set(path, { symbols: scanOutline(text, rules), heuristic: true });
  }
  return { results, skipped: [] };
}
