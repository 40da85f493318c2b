import { DowseError } from "@dowse/base";
import type { Scan, SyntaxFault } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { REPLACEMENT_CHARACTER } from "@dowse/sources";
import type { Request } from "../request/request.ts";

/** With no parser each file is skipped, so that a replacement of text still works. */
export async function checkSyntax(
  texts: { path: string; text: string }[],
  request: Request,
): Promise<Scan<SyntaxFault[]>> {
  if (texts.length === 0) return { results: new Map(), skipped: [] };
  const files = texts.map((file) => ({
    ...file,
    language: languageOfPath(file.path, file.text)?.id as string,
  }));
  const job = { files, signal: request.signal };
  try {
    return (await request.store.engines.ask(request, "structure", (one) => one.checkSyntax?.(job))).answer;
  } catch (error) {
    if (!(error instanceof DowseError && error.code === "no_engine")) throw error;
    return {
      results: new Map(),
      skipped: files.map(({ path }) => ({ path, reason: "no parser is available" })),
    };
  }
}

/** The paths of the texts that have U+FFFD outside their strings and comments, where it can change the parse. */
export async function withInvalidBytesInCode(
  request: Request,
  texts: readonly { path: string; text: string }[],
): Promise<Set<string>> {
  const files = texts.flatMap(({ path, text }) => {
    const language = languageOfPath(path, text);
    return language && !language.prose ? { path, text, language: language.id } : [];
  });
  if (files.length === 0) return new Set();
  const job = { files, name: REPLACEMENT_CHARACTER, signal: request.signal };
  const asked = await request.store.engines
    .ask(request, "structure", (one) => one.findMentions?.(job))
    .catch((error) => {
      if (!(error instanceof DowseError && error.code === "no_engine")) throw error;
    });
  const misread = files.filter(({ path, text }) => {
    const mentions = asked?.answer.results.get(path) ?? [];
    return [...text.matchAll(/\ufffd+/g)].some(({ index }) => {
      const around = mentions.findLast(({ start, end }) => start <= index && index < end);
      return around?.kind !== "string" && around?.kind !== "comment";
    });
  });
  return new Set(misread.map(({ path }) => path));
}
