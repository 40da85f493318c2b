// The one place where a file's bytes become text: by its byte-order mark, else in the encoding that the caller named,
// else as UTF-8. Nothing is detected, because detectors misread about half of all mostly-ASCII files. Bytes that are
// not valid in the encoding become U+FFFD, and the ASCII around them is unharmed.

import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import {
  getBOMEncoding,
  legacyHookDecode,
  normalizeEncoding,
  TextDecoder,
} from "@exodus/bytes/encoding-lite.js";

/** A name from the WHATWG Encoding Standard, in lower case. Where it is `undefined`, the caller named none. */
export type Encoding = string;

/**
 * How a file reads when no encoding is named. "plain" is UTF-8 with LF line ends and no byte-order mark, which every
 * engine reads alike. dowse decodes and matches the others itself: "malformed" text has no mark and is not valid
 * UTF-8, and "encoded" is the rest.
 */
export type TextForm = "plain" | "encoded" | "malformed" | "binary";

/** As far as ripgrep looks before it reports anything. A later NUL is just a character. */
export const BINARY_SNIFF_BYTES = 65_536;

/** What invalid bytes read as. */
export const REPLACEMENT_CHARACTER = "\ufffd";

/** A larger file is never held in memory whole, but read in pieces. */
export const MAX_WHOLE_BYTES: number = 128 * 2 ** 20;
const PIECE_BYTES = 2 ** 20;

const CR = 13;
const LONE_CR = /\r(?!\n)/g;

/** `undefined` if no encoding has that label. */
export function encodingNamed(label: string): Encoding | undefined {
  const name = normalizeEncoding(label);
  // The standard gives this name to encodings that it refuses to decode.
  return name === null || name === "replacement" ? undefined : name;
}

/** Must come before any use of a named encoding. The tables for East Asian ones are too large to load at every start. */
export async function loadDecoder(encoding: Encoding | undefined): Promise<void> {
  if (encoding !== undefined && encoding !== "utf-8") await import("@exodus/bytes/encoding.js");
}

/** Whether ASCII text is saved as the same bytes as in UTF-8, so that it can be looked for without decoding. */
export function keepsAscii(encoding: Encoding | undefined): boolean {
  return !isUtf16(encoding) && encoding !== "iso-2022-jp";
}

/** `undefined` for a binary file. */
export function encodingOf(bytes: Buffer, named: Encoding | undefined): Encoding | undefined {
  const encoding = getBOMEncoding(bytes) ?? named ?? "utf-8";
  return !isUtf16(encoding) && bytes.subarray(0, BINARY_SNIFF_BYTES).includes(0) ? undefined : encoding;
}

export function hasByteOrderMark(bytes: Buffer): boolean {
  return getBOMEncoding(bytes) !== null;
}

/** Whether nothing says what encoding the bytes are in, and they are not UTF-8. */
export function isMalformed(bytes: Buffer, named: Encoding | undefined): boolean {
  return named === undefined && !hasByteOrderMark(bytes) && !isUtf8(bytes);
}

export function formOf(bytes: Buffer): TextForm {
  if (encodingOf(bytes, undefined) === undefined) return "binary";
  if (isMalformed(bytes, undefined)) return "malformed";
  if (hasByteOrderMark(bytes)) return "encoded";
  return bytes.includes(CR) && (bytes.includes("\r\n") || endsLinesInCr(decode(bytes))) ? "encoded" : "plain";
}

/** Of the first bytes of a file too large to inspect, those to judge it by. */
export function sampleOf(bytes: Buffer): Buffer {
  const start = bytes.subarray(0, BINARY_SNIFF_BYTES);
  // Cutting at a line end keeps the last character whole.
  return start.includes(0)
    ? start
    : start.subarray(0, Math.max(start.lastIndexOf("\n"), start.lastIndexOf(CR)) + 1);
}

/** The characters exactly as saved, line ends included, without a byte-order mark. */
export function decode(bytes: Buffer, named?: Encoding): string {
  return legacyHookDecode(bytes, named);
}

/** The text that every reading operation works on, the same however the file was saved. `undefined` for a binary file. */
export function decodeText(bytes: Buffer, named: Encoding | undefined): string | undefined {
  return encodingOf(bytes, named) === undefined ? undefined : withLineFeeds(decode(bytes, named));
}

/** Takes the pieces of one file in order. */
export function pieceDecoder(encoding: Encoding): (piece: Buffer) => string {
  const decoder = new TextDecoder(encoding);
  return (piece) => decoder.decode(piece, { stream: true });
}

/** The text of a file that is too large to hold. */
export function readPieces(path: string, named: Encoding | undefined): AsyncIterable<string> {
  return decodePieces(createReadStream(path, { highWaterMark: PIECE_BYTES }), named);
}

/** The first piece decides the encoding. Lines end in LF or CRLF afterwards. */
export async function* decodePieces(
  pieces: AsyncIterable<Buffer>,
  named: Encoding | undefined,
): AsyncIterable<string> {
  let decodePiece: ((piece: Buffer) => string) | undefined;
  let usesCr: boolean | undefined;
  for await (const piece of pieces) {
    decodePiece ??= pieceDecoder(encodingOf(piece, named) ?? "utf-8");
    const text = decodePiece(piece);
    usesCr ??= endsLinesInCr(text);
    yield usesCr ? withoutLoneCrs(text) : text;
  }
}

/** Every line ends in LF afterwards, and no line or column has moved. */
export function withLineFeeds(text: string): string {
  if (!text.includes("\r")) return text;
  return (endsLinesInCr(text) ? withoutLoneCrs(text) : text).replaceAll("\r\n", "\n");
}

/** Whether most lines end in a lone CR. A stray CR among LFs ends no line, as for git and compilers. */
export function endsLinesInCr(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const loneCrs = count(LONE_CR);
  return loneCrs > 0 && loneCrs > count(/\n/g);
}

/** Each lone CR becomes an LF, so offsets stay the same. */
export function withoutLoneCrs(text: string): string {
  return text.replace(LONE_CR, "\n");
}

function isUtf16(encoding: Encoding | undefined): boolean {
  return encoding === "utf-16le" || encoding === "utf-16be";
}
