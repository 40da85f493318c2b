import { isNotebook, type Language, languageOfPath, mayBeScript } from "@dowse/languages";
import { decodeText } from "./decode.ts";
import { currentStamp, readListedText, readStart, type Stamp } from "./read.ts";
import type { SourceFile } from "./source-file.ts";

export const DOCUMENT = /\.(rst|txt|adoc|mdx)$|(^|\/)([A-Z]+|Change[Ll]og|Changes)$/;
/** Data that has no ripgrep type, and the dot-files that configure tools. */
export const DATA = /\.(cfg|conf|ini|properties|tsv|snap|map|sum|mod|golden|orig|out)$|(^|\/)\.[\w-]+$/;
/** Formats that ripgrep has a type for, and that hold no code. */
const NOT_CODE =
  /\.(xml|toml|csv|lock|svg|pot?|patch|diff|log|tex|org|rdoc|pod|man|\d|jsonl|ndjson|plist|resx)$/i;

const FIRST_LINE_BYTES = 512;
const MAX_NOTEBOOK_BYTES = 64 * 2 ** 20;

/** The live index keeps one object for each file, so a server looks into a file once. */
const known = new WeakMap<object, { stamp: Stamp; language: Language | undefined }>();

/** Goes by the name where that settles it, and looks into a script or a notebook. */
export function languageOfFile(
  root: string,
  file: { path: string; stamp?: Stamp | undefined },
): Language | undefined {
  const { path } = file;
  if (!isNotebook(path) && !mayBeScript(path)) return languageOfPath(path);
  const absolute = `${root}/${path}`;
  const stamp = file.stamp ?? currentStamp(absolute);
  const earlier = known.get(file);
  if (earlier && earlier.stamp === stamp) return earlier.language;
  const text = isNotebook(path)
    ? readListedText(absolute, MAX_NOTEBOOK_BYTES, undefined)
    : decodeText(readStart(absolute, FIRST_LINE_BYTES), undefined);
  const language = languageOfPath(path, text);
  if (stamp) known.set(file, { stamp, language });
  return language;
}

/** Whether a file is in no language that dowse knows and is not named as prose or data, as a template or a Groovy script is. */
export function mayBeUnknownCode(root: string, file: SourceFile): boolean {
  return (
    file.intent !== "fixture" &&
    ![DOCUMENT, DATA, NOT_CODE].some((names) => names.test(file.path)) &&
    !languageOfFile(root, file)
  );
}
