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
