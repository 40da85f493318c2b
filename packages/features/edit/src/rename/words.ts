import { DowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import type { Literal } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { wordOffsets } from "@dowse/references";
import { columnAt } from "@dowse/sources";
import { lineCounter } from "../saved-text.ts";

/** One place where a name stands in a file's text. */
export interface Word {
  offset: number;
  line: number;
  column: number;
  within: Literal["kind"];
}

export type Place = Pick<Word, "line" | "column">;

export function keyOf({ line, column }: Place): string {
  return `${line}:${column}`;
}

/** Every occurrence of `name` as a whole word, by path. In a file that cannot be parsed, all count as code. */
export async function findWords(
  request: Request,
  files: readonly { path: string; text: string }[],
  name: string,
): Promise<Map<string, Word[]>> {
  const literals = await findLiterals(request, files, name);
  return new Map(
    files.map(({ path, text }) => {
      const lineAt = lineCounter(text);
      let [lineStart, counted, column] = [0, 0, 1];
      const words = Array.from(wordOffsets(text, name), (offset): Word => {
        // Counted on from the last word, since one line may hold megabytes.
        const lineEnd = text.slice(counted, offset).lastIndexOf("\n");
        if (lineEnd !== -1) [lineStart, column] = [counted + lineEnd + 1, 1];
        column += columnAt(text, Math.max(lineStart, counted), offset) - 1;
        counted = offset;
        const around = literals.get(path)?.findLast(({ start, end }) => start <= offset && offset < end);
        return { offset, line: lineAt(offset), column, within: around?.kind ?? "code" };
      });
      return [path, words];
    }),
  );
}

async function findLiterals(
  request: Request,
  texts: readonly { path: string; text: string }[],
  holding: string,
): Promise<Map<string, Literal[]>> {
  const files = texts.flatMap(({ path, text }) => {
    const language = languageOfPath(path, text);
    return language && !language.prose ? { path, text, language: language.id } : [];
  });
  const job = { files, holding, signal: request.signal };
  try {
    return (await request.store.engines.ask(request, "structure", (one) => one.findLiterals?.(job))).answer
      .results;
  } catch (error) {
    if (error instanceof DowseError && error.code === "no_engine") return new Map();
    throw error;
  }
}
