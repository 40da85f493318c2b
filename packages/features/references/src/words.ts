// Where a name stands in a text, and what the grammar takes it for there.
import { DowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import { anyOf, MAX_PARSED_BYTES, type Mention, type Needles, type Position } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { columnAt } from "@dowse/sources";

const WORD_CHARACTER = /[\p{ID_Continue}]/u;

/** The offsets at which `word` stands in `text` on its own. */
export function* wordOffsets(text: string, word: string): Generator<number> {
  for (let at = text.indexOf(word); at >= 0 && word !== ""; at = text.indexOf(word, at + 1)) {
    if (!WORD_CHARACTER.test(text[at - 1] ?? "") && !WORD_CHARACTER.test(text[at + word.length] ?? ""))
      yield at;
  }
}

export function hasWord(text: string, word: string): boolean {
  return !wordOffsets(text, word).next().done;
}

export function anyText(texts: readonly string[]): Needles {
  return anyOf(texts.map((text) => ({ text })));
}

/** One place where a name stands in a file's text. */
export interface Word extends Position {
  offset: number;
  /** What the file's grammar says it is, where that is more than code. */
  mention: Mention | undefined;
}

export function keyOf({ line, column }: Position): string {
  return `${line}:${column}`;
}

export function isInText({ mention }: Word): boolean {
  return mention?.kind === "string" || mention?.kind === "comment";
}

/** Every occurrence of `name` as a whole word, by path. In a file that cannot be parsed, all count as code. */
export async function findWords(
  request: Request,
  files: readonly { path: string; text: string }[],
  name: string,
): Promise<Map<string, Word[]>> {
  const mentions = await findMentions(request, files, name);
  return new Map(files.map(({ path, text }) => [path, wordsIn(text, name, mentions.get(path) ?? [])]));
}

function wordsIn(text: string, name: string, mentions: readonly Mention[]): Word[] {
  let [line, column, counted] = [1, 1, 0];
  const mentionAt = new Map<number, Mention>();
  for (const one of mentions)
    for (let at = text.indexOf(name, one.start); at !== -1 && at < one.end; at = text.indexOf(name, at + 1))
      mentionAt.set(at, one);
  return Array.from(wordOffsets(text, name), (offset): Word => {
    // Counted on from the last word, since one line may hold megabytes.
    const passed = text.slice(counted, offset).split("\n");
    const rest = passed.at(-1) as string;
    line += passed.length - 1;
    column = (passed.length > 1 ? 0 : column - 1) + columnAt(rest, 0, rest.length);
    counted = offset;
    const mention = mentionAt.get(offset);
    return { offset, line, column, mention: mention?.kind === "code" ? undefined : mention };
  });
}

async function findMentions(
  request: Request,
  texts: readonly { path: string; text: string }[],
  name: string,
): Promise<Map<string, Mention[]>> {
  const files = texts.flatMap(({ path, text }) => {
    const language = languageOfPath(path, text);
    return language && !language.prose && text.length <= MAX_PARSED_BYTES
      ? { path, text, language: language.id }
      : [];
  });
  const job = { files, name, signal: request.signal };
  try {
    return (await request.store.engines.ask(request, "structure", (one) => one.findMentions?.(job))).answer
      .results;
  } catch (error) {
    if (error instanceof DowseError && error.code === "no_engine") return new Map();
    throw error;
  }
}
