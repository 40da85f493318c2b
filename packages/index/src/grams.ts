// The text filter: one small bit set per file, holding a hash of each of its grams. There are four kinds:
// - Short grams, of 4 bytes with ASCII case folded, serve any needle of that length.
// - Long grams, of 6 bytes, tell `ksys_read` from a file that has `sys_read` and `ksys_write`.
// - Short grams as written, where they have capitals, tell `PM_RESUME` from `pm_resume`.
// - Whole words, folded, tell `init` from `initial`.
// Invariant: a file that satisfies some needles always passes their test. The reverse need not hold.
import { isAscii } from "node:buffer";
import type { Needle } from "@dowse/engine";

/** Its length is a power of two, so that one hash serves sets of every size. */
export type Grams = Int32Array;

const SHORT = 4;
const LONG = 6;
/** Sets end up 22% to 39% full, so each gram that a file lacks rules it out two times in three. */
const BITS_PER_GRAM = 2;
const MAX_WORDS = 2 ** 17;
/** A needle's further grams add time and rule out next to nothing. */
const MAX_TESTED_BYTES = 64;
const LINE_FEED = 10;
/** A word is one gram, so it sets this many bits to rule out as much as a few grams would. */
const BITS_PER_WORD = 4;
const NO_WORD = 0;

const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 65 && byte <= 90 ? byte + 32 : byte));
const IS_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));
/** The Kelvin sign and the long s: the only characters beyond ASCII that match ASCII letters when case is ignored. */
const LOOKALIKES: Record<string, string> = { "\u212a": "k", "\u017f": "s" };

const scratch = new Int32Array(MAX_WORDS);

function hash(gram: number): number {
  const mixed = Math.imul(gram, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** `before` ends in the bytes that come before the short gram. */
function longHash(before: number, gram: number): number {
  return hash(gram ^ Math.imul((before & 0xffff) + 1, 0x85ebca6b));
}

function extendWord(word: number, folded: number): number {
  return Math.imul(word ^ (word >>> 13) ^ (folded << 1), 0x01000193) | 1;
}

function wordHash(word: number, nth: number): number {
  return hash(word + Math.imul(nth + 1, 0x632be5ab));
}

function setBit(bit: number, wordMask: number): void {
  (scratch[(bit >>> 5) & wordMask] as number) |= 1 << bit;
}

function addGrams(bytes: Uint8Array, wordMask: number): void {
  let before = 0;
  let folded = 0;
  let written = 0;
  let column = 0;
  let word = NO_WORD;
  for (let index = 0; index <= bytes.length; index++) {
    const byte = index < bytes.length ? (bytes[index] as number) : LINE_FEED;
    if (IS_WORD[byte]) word = extendWord(word, FOLDED[byte] as number);
    else if (word !== NO_WORD) {
      for (let nth = 0; nth < BITS_PER_WORD; nth++) setBit(wordHash(word, nth), wordMask);
      word = NO_WORD;
    }
    before = (before << 8) | (folded >>> 24);
    folded = (folded << 8) | (FOLDED[byte] as number);
    written = (written << 8) | byte;
    // No needle holds a line end.
    column = byte === LINE_FEED ? 0 : column + 1;
    if (column < SHORT) continue;
    setBit(hash(folded), wordMask);
    if (written !== folded) setBit(hash(written), wordMask);
    if (column >= LONG) setBit(longHash(before, folded), wordMask);
  }
}

/** `utf8` is the file's decoded text. The result lasts until the next call. */
export function gramsOf(utf8: Buffer): Grams {
  const words = wordsFor(2 * utf8.length);
  scratch.fill(0, 0, words);
  addGrams(utf8, words - 1);
  if (!isAscii(utf8) && Object.keys(LOOKALIKES).some((character) => utf8.includes(character))) {
    addGrams(
      Buffer.from(utf8.toString().replace(/[\u212a\u017f]/g, (character) => LOOKALIKES[character] as string)),
      words - 1,
    );
  }

  // Most grams repeat, so the set can now be folded down to fit the distinct ones.
  let filled = 0;
  for (let index = 0; index < words; index++) filled += bitsSet(scratch[index] as number);
  const distinct = -32 * words * Math.log(1 - filled / (32 * words));
  const grams = scratch.subarray(0, Math.min(words, wordsFor(distinct)));
  const mask = grams.length - 1;
  for (let index = grams.length; index < words; index++)
    (grams[index & mask] as number) |= scratch[index] as number;
  return grams;
}

function wordsFor(gramCount: number): number {
  return Math.min(MAX_WORDS, 2 ** Math.ceil(Math.log2(Math.max(1, (gramCount * BITS_PER_GRAM) / 32))));
}

function bitsSet(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The bits that a file holding this needle must have set, each to be taken modulo the size of its set. */
export function hashesOf({ text, ignoreCase, isWord }: Needle): number[] {
  const written = Buffer.from(text).subarray(0, MAX_TESTED_BYTES);
  const folded = Buffer.from(written.map((byte) => FOLDED[byte] as number));
  const [long, short]: [number[], number[]] = [[], []];
  const word = Buffer.from(text.toLowerCase()).reduce(extendWord, NO_WORD);
  const whole = Array.from({ length: isWord ? BITS_PER_WORD : 0 }, (_, nth) => wordHash(word, nth));
  for (let end = SHORT; end <= written.length; end++) {
    const gram = folded.readInt32BE(end - SHORT);
    short.push(hash(gram));
    if (!ignoreCase) short.push(hash(written.readInt32BE(end - SHORT)));
    if (end >= LONG) long.push(longHash(folded.readUInt16BE(end - LONG), gram));
  }
  // Sorting shuffles them. A file that has one gram mostly has its neighbour too, so a distant one rules out more.
  return [...new Set([whole, long, short].flatMap((hashes) => hashes.sort((a, b) => a - b)))];
}
