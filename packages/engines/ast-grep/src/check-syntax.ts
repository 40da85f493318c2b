import type { Mention, MentionsRequest, Scan, SyntaxFault, SyntaxRequest } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import type { Parsers } from "./pool/parsers.ts";

export function checkSyntax(
  parsers: Parsers,
  { files, signal }: SyntaxRequest,
): Promise<Scan<SyntaxFault[]>> {
  return parsers.eachFile("syntaxFaults", itemsOf(files), undefined, { signal });
}

export function findMentions(
  parsers: Parsers,
  { files, name, signal }: MentionsRequest,
): Promise<Scan<Mention[]>> {
  return parsers.eachFile("mentions", itemsOf(files), name, { signal });
}

function itemsOf(files: SyntaxRequest["files"]) {
  return files.map(({ path, language, text }) => {
    const { grammar, embeds = [] } = findLanguage(language) ?? {};
    // A component file needs no grammar of its own: its scripts and styles have theirs.
    const required = !grammar && embeds.length > 0 ? undefined : language;
    return { path, text, language: required, languages: [language, ...embeds] };
  });
}
