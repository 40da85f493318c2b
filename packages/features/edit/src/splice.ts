// Edits are made to the bytes. Only new text is encoded and all else is copied, so bytes that are not valid in the
// file's encoding stay, and so do characters that it can spell in two ways.
import { isUtf8 } from "node:buffer";
import type { Edit } from "@dowse/engine";
import { type Encoding, hasByteOrderMark, pieceDecoder } from "@dowse/sources";
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { applyEdits } from "./saved-text.ts";

const MULTIBYTE = ["big5", "euc-jp", "euc-kr", "gb18030", "gbk", "iso-2022-jp", "shift_jis"];
/** The most that a decoder holds back while it waits for the rest of a character. */
const HELD_BYTES = 3;

/** `edits` are in order, and are offsets into the decoded text. Throws if the encoding lacks a character. */
export function splice(bytes: Buffer, encoding: Encoding, edits: readonly Edit[]): Buffer {
  // Valid UTF-8 survives decoding, so its text can be edited whole, which is far quicker where edits are many.
  if (encoding === "utf-8" && isUtf8(bytes) && !hasByteOrderMark(bytes))
    return Buffer.from(applyEdits(bytes.toString(), edits));
  const encode = encoderFor(encoding);
  const byteOffsetOf = byteOffsets(bytes, encoding, hasByteOrderMark(bytes) ? encode("\ufeff").length : 0);
  const pieces: Uint8Array[] = [];
  let copied = 0;
  for (const { start, end, text } of edits) {
    pieces.push(bytes.subarray(copied, byteOffsetOf(start)), encode(text));
    copied = byteOffsetOf(end);
  }
  return Buffer.concat([...pieces, bytes.subarray(copied)]);
}

/** The encoder throws if the encoding lacks a character. */
export function encoderFor(encoding: Encoding): (text: string) => Uint8Array {
  if (encoding === "utf-8") return (text) => Buffer.from(text);
  if (encoding === "utf-16le") return (text) => Buffer.from(text, "utf16le");
  if (encoding === "utf-16be") return (text) => Buffer.from(text, "utf16le").swap16();
  return MULTIBYTE.includes(encoding) ? createMultibyteEncoder(encoding) : createSinglebyteEncoder(encoding);
}

/** Finds where offsets that never go backwards lie in the bytes, by decoding up to each. */
function byteOffsets(bytes: Buffer, encoding: Encoding, markLength: number): (offset: number) => number {
  const decode = pieceDecoder(encoding);
  decode(bytes.subarray(0, markLength));
  let [fed, decoded] = [markLength, 0];
  return (offset) => {
    while (decoded < offset && fed < bytes.length) {
      // No byte gives more than one UTF-16 unit, so this step cannot pass the offset.
      const step = Math.max(1, offset - decoded - HELD_BYTES);
      decoded += decode(bytes.subarray(fed, fed + step)).length;
      fed = Math.min(fed + step, bytes.length);
    }
    // A cut-off character is known to be invalid only at the ASCII byte after it, and the two come out together.
    return fed - Math.max(0, decoded - offset);
  };
}
