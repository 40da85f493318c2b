// To ignore case, Zoekt's index compares lower case (caseFoldingEqualsRunes in index/bits.go). That tells apart some
// letters which are equal locally, such as s and the long s.

/** Letters whose other forms are in everyday use, or which are too rare to be worth looking up. */
const IRREGULAR = /[μσβθφπκρειṡꙋ\u0390\u1fd3\u03b0\u1fe3\ufb05\ufb06]/iu;
/** The long s and old Cyrillic. They are rare, and the letters that they equal are too common to leave out. */
const ARCHAIC = /[ſ\u1c80-\u1c87]/u;
const HAS_ARCHAIC_FORM = new RegExp(ARCHAIC, "iu");
/** Each costs a few look-ups, and a needle with so many is long enough to be cut. */
const MAX_ARCHAIC = 6;
/** Past the Kelvin and Angstrom signs, a letter has only an upper and a lower case. */
const LAST_THIRD_FORM = 0x212b;

let alphabet: string | undefined;

/** Pieces of `text` that Zoekt finds in any case, with the help of `archaicTrigrams`. */
export function splitAtIrregular(text: string): string[] {
  let archaic = 0;
  const kept = [...text].filter((one) => (HAS_ARCHAIC_FORM.test(one) ? ++archaic : archaic) <= MAX_ARCHAIC);
  return kept.join("").split(IRREGULAR);
}

/** Text that equals this but for case, and has an archaic letter, holds one of these exactly. */
export function archaicTrigrams(text: string): string[] {
  const characters = [...text];
  if (characters.length < 3) return [];
  const trigrams = characters.flatMap((character, at) => {
    if (!HAS_ARCHAIC_FORM.test(character)) return [];
    const start = Math.min(at, characters.length - 3);
    return characters
      .slice(start, start + 3)
      .map((one, offset) => formsOf(one).filter((form) => start + offset !== at || ARCHAIC.test(form)))
      .reduce((heads, forms) => heads.flatMap((head) => forms.map((form) => head + form)));
  });
  return [...new Set(trigrams)];
}

function formsOf(character: string): string[] {
  alphabet ??= String.fromCharCode(...Array(LAST_THIRD_FORM + 1).keys());
  const same = new RegExp(`\\u{${character.codePointAt(0)?.toString(16)}}`, "giu");
  return [
    ...new Set(`${character}${character.toLowerCase()}${character.toUpperCase()}${alphabet}`.match(same)),
  ];
}
