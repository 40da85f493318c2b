import { aside, type Request } from "@dowse/core";
import type { Language } from "@dowse/languages";
import { languageOfFile, type Source } from "@dowse/sources";
import { eachSymbols } from "./facts.ts";

/** For an answer that depends on these files: makes it incomplete if a grammar pack would have read one of them. */
export async function reportMissingPacks(
  request: Request,
  source: Source,
  files: readonly { path: string }[],
  matters: (path: string) => boolean = () => true,
): Promise<void> {
  const seen = new Set<Language>();
  for (const file of files) {
    const language = languageOfFile(source.root, file);
    if (!language?.grammar || !("packVersion" in language.grammar) || language.symbolsByRegex) continue;
    if (seen.has(language) || !matters(file.path)) continue;
    seen.add(language);
    for await (const [loaded] of eachSymbols(aside(request), source, [file])) {
      if (!loaded?.value.heuristic) continue;
      request.report.add(
        "unsupported",
        `No ${language.title} grammar is installed, so files such as ${source.shown(file.path)} were matched only as text. Run \`dowse engines install ${language.id}\`.`,
      );
    }
  }
}
