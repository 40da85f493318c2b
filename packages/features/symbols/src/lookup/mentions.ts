// What a lookup that found nothing says of the places where the name does stand.
import { pacer } from "@dowse/base";
import type { Request } from "@dowse/core";
import { Lines, mayBeUnknownCode, type SourceFile } from "@dowse/sources";
import { type CodeSelection, codeOf } from "../facts/select-code.ts";
import { holdsAll, patternOf } from "../names.ts";

const FILES_INSPECTED = 2_000;

/**
 * A name may be defined in a way that gives no symbol: by a macro, as a deep key of a data file, or in a language that
 * dowse does not know. `words` are its parts, and the last is its own.
 */
export async function reportMentions(
  request: Request,
  { source, files }: CodeSelection,
  words: readonly string[],
): Promise<void> {
  const name = words.at(-1);
  if (name === undefined) return;
  const [holdsWords, word] = [holdsAll(words, false, true), patternOf(name, false, true)];
  const pause = pacer(request.signal);
  const firstAmong = async (some: readonly SourceFile[]): Promise<string | undefined> => {
    for (const { path } of some.slice(0, FILES_INSPECTED)) {
      await pause();
      const text = codeOf(request, source, path);
      if (holdsWords(text)) return `${source.shown(path)}:${new Lines(text).lineOf(text.search(word))}`;
    }
    return undefined;
  };

  const unread = await firstAmong(files.filter((file) => mayBeUnknownCode(source.root, file)));
  if (unread) {
    request.report.add(
      "unsupported",
      `The name is at ${unread}, in a kind of file whose definitions dowse cannot read.`,
    );
    return;
  }
  const place = await firstAmong(files);
  if (place) request.report.add("left_out", `The name occurs, though not as a symbol, at ${place}.`);
}
