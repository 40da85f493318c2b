// Finds the source files whose invalid bytes could change what a parse gives.
import { pacer } from "@dowse/base";
import {
  areAscii,
  asciiNeedles,
  type FileText,
  holdsNeedles,
  MAX_PARSED_BYTES,
  type Needles,
  type Scan,
  type SyntaxFault,
} from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import {
  decodeText,
  isMalformed,
  REPLACEMENT_CHARACTER,
  readListedFile,
  type Source,
  type SourceFile,
} from "@dowse/sources";
import { skipInvalidBytes } from "../request/invalid-bytes.ts";
import type { Request } from "../request/request.ts";

/** Names the files in which sought text that is not ASCII could be hiding among invalid bytes. */
export async function reportHiddenText(
  request: Request,
  source: Source,
  files: readonly SourceFile[],
  sought: Needles,
): Promise<void> {
  if (areAscii(sought)) return;
  for await (const { path } of malformedAmong(request, source, files, asciiNeedles(sought)))
    skipInvalidBytes(request, source, path);
}

/** Names the files that hold the sought text and have invalid bytes in their code. */
export async function reportMisparsed(
  request: Request,
  source: Source,
  files: readonly SourceFile[],
  sought: Needles,
): Promise<void> {
  for await (const file of malformedAmong(request, source, files, sought))
    for (const path of await withInvalidBytesInCode(request, [file])) skipInvalidBytes(request, source, path);
}

/** The paths of the texts that have U+FFFD outside their strings and comments, where it can change the parse. */
export async function withInvalidBytesInCode(
  request: Request,
  texts: readonly FileText[],
): Promise<Set<string>> {
  const files = texts.flatMap(({ path, text }) => {
    const language = languageOfPath(path, text);
    return language && !language.prose ? { path, text, language: language.id } : [];
  });
  if (files.length === 0) return new Set();
  const job = { files, name: REPLACEMENT_CHARACTER, signal: request.signal };
  const asked = await request.store.engines.tryAsk(request, "structure", (one) => one.findMentions?.(job));
  const misread = files.filter(({ path, text }) => {
    const mentions = asked?.answer.results.get(path) ?? [];
    return [...text.matchAll(/\ufffd+/g)].some(({ index }) => {
      const around = mentions.findLast(({ start, end }) => start <= index && index < end);
      return around?.kind !== "string" && around?.kind !== "comment";
    });
  });
  return new Set(misread.map(({ path }) => path));
}

async function* malformedAmong(
  { encoding, signal }: Request,
  source: Source,
  files: readonly SourceFile[],
  sought: Needles,
): AsyncGenerator<FileText> {
  if (encoding !== undefined) return;
  const pause = pacer(signal);
  for (const { path, form } of files) {
    if ((form !== undefined && form !== "malformed") || !languageOfPath(path)) continue;
    await pause();
    const file = readListedFile(source.absolute(path), MAX_PARSED_BYTES, { borrow: true });
    const text = "bytes" in file && isMalformed(file.bytes, undefined) && decodeText(file.bytes, undefined);
    if (text && holdsNeedles(text, sought)) yield { path, text };
  }
}

/** With no parser each file is skipped, so that a replacement of text still works. */
export async function checkSyntax(texts: FileText[], request: Request): Promise<Scan<SyntaxFault[]>> {
  if (texts.length === 0) return { results: new Map(), skipped: [] };
  const files = texts.flatMap((file) => {
    const language = languageOfPath(file.path, file.text)?.id;
    return language ? { ...file, language } : [];
  });
  const job = { files, signal: request.signal };
  const asked = await request.store.engines.tryAsk(request, "structure", (one) => one.checkSyntax?.(job));
  const skipped = files.map(({ path }) => ({ path, reason: "no parser is available" }));
  return asked?.answer ?? { results: new Map(), skipped };
}
