import { closeSync, constants, openSync, readSync } from "node:fs";
import { isNotebook, type Language, languageOfPath, mayBeScript } from "@dowse/languages";
import { decodeText } from "./decode.ts";
import { currentStamp, readListedText, type Stamp } from "./read.ts";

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
  const text = isNotebook(path) ? readListedText(absolute, MAX_NOTEBOOK_BYTES, undefined) : startOf(absolute);
  const language = languageOfPath(path, text);
  if (stamp) known.set(file, { stamp, language });
  return language;
}

function startOf(path: string): string | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    const start = Buffer.allocUnsafe(FIRST_LINE_BYTES);
    return decodeText(start.subarray(0, readSync(descriptor, start, 0, FIRST_LINE_BYTES, 0)), undefined);
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
