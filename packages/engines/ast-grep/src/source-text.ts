import { join } from "node:path";
import type { Span } from "@dowse/base";
import {
  BINARY_SOURCE,
  holdsNeedles,
  MAX_PARSED_BYTES,
  type Needles,
  type StructureRequest,
  TOO_LARGE_TO_PARSE,
} from "@dowse/engine";
import { frontMatterOf, type Language, languageOfPath } from "@dowse/languages";
import { codeView, decode, encodingOf, NOT_A_NOTEBOOK, readListedFile, withLineFeeds } from "@dowse/sources";
import { type CallShape, mayHoldCall } from "./call-shapes.ts";

/** Up to here a file that is too large to parse is still read, to learn whether it could have matched. */
const MAX_READ_BYTES = 256 * 2 ** 20;

/** A stretch of a file that is parsed on its own. */
export interface ParsedRegion extends Span {
  language: string;
}

/** A file's text, with the languages to look for in it. */
export interface SourceText {
  path: string;
  languages: readonly string[];
  text: string;
}

/** What a text must hold to be worth parsing. */
export interface Prefilter {
  needles: Needles;
  calls?: CallShape[];
}

/** A file's text and the regions that could hold a match. Throws the reason if it has to be skipped. */
export function readRegions(
  { root, encoding }: Pick<StructureRequest, "root" | "encoding">,
  { path, languages }: Omit<SourceText, "text">,
  matchers: ReadonlyMap<string, Prefilter>,
): { text: string; regions: ParsedRegion[] } {
  const read = readListedFile(join(root, path), MAX_READ_BYTES);
  if ("unreadable" in read) throw new Error(read.unreadable);
  if ("tooLarge" in read) throw new Error(TOO_LARGE_TO_PARSE);
  if (!("bytes" in read)) return { text: "", regions: [] };
  const text = codeView(path, withLineFeeds(decode(read.bytes, encoding)));
  if (text === undefined) throw new Error(NOT_A_NOTEBOOK);
  const regions = regionsHolding({ path, languages, text }, matchers);
  if (regions.length > 0 && !encodingOf(read.bytes, encoding)) throw new Error(BINARY_SOURCE);
  if (regions.length > 0 && Buffer.byteLength(text) > MAX_PARSED_BYTES) throw new Error(TOO_LARGE_TO_PARSE);
  return { text, regions };
}

export function regionsHolding(file: SourceText, matchers: ReadonlyMap<string, Prefilter>): ParsedRegion[] {
  return regionsOf(file).filter(({ language, start, end }) => {
    const matcher = matchers.get(language);
    return matcher && mayMatch(file.text.slice(start, end), matcher);
  });
}

export function mayMatch(code: string, { needles, calls = [] }: Prefilter): boolean {
  return holdsNeedles(code, needles) && calls.every((call) => mayHoldCall(code, call));
}

export function regionsOf({ path, text, languages: wanted }: SourceText): ParsedRegion[] {
  const own = languageOfPath(path, text);
  const whole = (language: string): ParsedRegion => ({ language, start: 0, end: text.length });
  if (!own?.embeds) return [whole(own && wanted.includes(own.id) ? own.id : (wanted[0] as string))];
  return [whole(own.id), ...embeddedRegions(own, text)].filter(({ language }) => wanted.includes(language));
}

const ELEMENT =
  /<!--.*?(?:-->|$)|(<(script|style)(?=[\s>])(?:"[^"]*"|'[^']*'|[^>"'])*(?<!\/)>)(.*?)(?:<\/\2\s*>|$)/gis;
const SCRIPT_LANGUAGES = new Map([
  ["ts", "typescript"],
  ["typescript", "typescript"],
  ["tsx", "tsx"],
  ...["", "js", "jsx", "javascript", "module", "babel"].map((name) => [name, "javascript"] as const),
]);

export function* embeddedRegions(host: Language, text: string): Generator<ParsedRegion> {
  const front = frontMatterOf(host, text);
  if (front) yield { language: host.frontMatter as string, ...front };
  const markup = front?.end ?? 0;
  for (const { index, 1: tag, 2: name, 3: body } of text.slice(markup).matchAll(ELEMENT)) {
    if (!tag || !body) continue;
    const declared = /\s(?:lang|type)\s*=\s*["']?(?:\w+\/)?([\w+-]*)/.exec(tag.toLowerCase())?.[1] ?? "";
    const style = declared === "" || declared === "css" ? "css" : undefined;
    const script = (declared === "" && host.frontMatter) || SCRIPT_LANGUAGES.get(declared);
    const language = name?.toLowerCase() === "style" ? style : script;
    const start = markup + index + tag.length;
    if (language) yield { language, start, end: start + body.length };
  }
}
