/** The pieces that a tokenizer seldom joins: part of a word with the mark before it, digits, marks, blanks. */
const PIECE = /[ _.]?(?:[A-Z]?[a-z]{1,7}|[A-Z]{1,3})|\d{1,3}| ?[!-/:-@[-`{-~]{1,2}| {1,16}|\t{1,4}|[\s\S]/g;
const CHARACTERS_PER_TOKEN = 3.6;

/** An estimate that errs on the high side, for any common tokenizer and for readers who count characters. */
export function tokensOf(text: string): number {
  const pieces = text.match(PIECE)?.length ?? 0;
  // Outside ASCII, a character often takes more than one token.
  const wide = (Buffer.byteLength(text) - text.length) / 3;
  return Math.ceil(Math.max(pieces + wide, text.length / CHARACTERS_PER_TOKEN));
}
