import { type Files, savedForms } from "@dowse/testkit";

/** What an engine may be unable to do. It then has to decline, and the next engine answers. */
export type Ability = "multiline" | "empty matches" | "properties alone" | "all that JavaScript can";

interface TextCase {
  query: string;
  options?: { type?: "text"; caseSensitive?: boolean; wordMatch?: boolean; multiline?: boolean };
  /** Must be written without a look at dowse's translation. */
  reference: RegExp;
  needs?: Ability;
}

export interface Topic {
  files: Files;
  cases: TextCase[];
}

const exact = { caseSensitive: true };
const literal = { type: "text" } as const;
const word = { wordMatch: true };
const lines = { multiline: true };
const row = (query: string, reference: RegExp, options?: TextCase["options"], needs?: Ability): TextCase => ({
  query,
  reference,
  options,
  needs,
});

const SAMPLE = `café caf CAFÉ
\té😀 foo foo(bar) fooé foobar @foo x@foo
d 42 ٣٤ A\u00a0B <a><b> ab
interface{} a/b "q" [x] a\\Eb a|b $1.50 --dry-run

Straße STRASSE 273\u212a the the
lone\rreturn and\u2028separator
last foo`;

const ODD_NAMES = [
  "with space",
  "co:lon:1",
  "new\nline",
  'qu"ote',
  "-",
  "-e",
  "ünï😀",
  "[id].js",
  "i.js",
  "*",
  "back\\slash",
  ":(top)x",
  "{a,b}",
  "~",
];

export const TEXT_TOPICS: Record<string, Topic> = {
  "regex dialect": {
    files: { "sample.txt": SAMPLE, "ends.txt": "foo\n\n", "empty.txt": "" },
    cases: [
      row("\\d+", /\p{Nd}+/u),
      row("\\t\\xe9|[\\d]{2}", /\té|\p{Nd}{2}/u),
      row("^\\w+ ", /^[\p{L}\p{Nd}_]+ /u),
      row("A\\sB", /A\u00a0B/u),
      row(".*\\bfoo", /[^\n]*(?<![\p{L}\d])foo/u),
      row("\\<caf\\>", /caf(?= )/u, exact),
      row("f[[:alpha:]]+", /f[a-zA-Z]+/u, exact),
      row("c[a-z&&[^b]]f", /caf/u, exact),
      row("<.+?>", /<.+?>/u),
      row("a|ab", /a/iu),
      row("\\p{Lu}{4}", /\p{Lu}{4}/u, exact, "properties alone"),
      row("\\u00e9.", /é./u, exact),
      row('a\\/b \\"', /a\/b "/u),
      row("foo\\W+\\D", /foo[^\p{L}\d]+\D/u),
      row("lone.return and.sep", /lone.return and.sep/su),
      row("^return|lone$|foo$", /foo$/u),
      row("\\Alast|CAFÉ\\z", /^last|CAFÉ$/u),
      row("foo(?!\\()", /foo(?!\()/u),
      row("(?<=@)foo", /(?<=@)foo/u),
      row("(?<=x@+)foo", /(?<=x@+)foo/u, {}, "all that JavaScript can"),
      row("(?i)(?<=c)\\p{Lu}f", /(?<=c)af/iu, {}, "all that JavaScript can"),
      row("(?<w>the) \\1", /the the/u),
      row("^$", /^$/u, {}, "empty matches"),
      row("o*", /o*/u, {}, "empty matches"),
      row("$", /$/u, {}, "empty matches"),
      row("run\\s+Str", /run\s+Str/u, lines, "multiline"),
      row("CAFÉ\n\té", /CAFÉ\n\té/u, { ...literal, ...lines }, "multiline"),
    ],
  },
  "literals, case and words": {
    files: { "sample.txt": SAMPLE },
    cases: [
      ...["interface{}", "foo(", "[x]", "a\\Eb", "a|b", "$1.50", "--dry-run", "😀"].map((text) =>
        row(text, new RegExp(text.replace(/[\\{}([\]|$.]/g, "\\$&"), "u"), literal),
      ),
      row("café", /café/iu),
      row("É", /É/u),
      row("CAFÉ", /café/iu, { caseSensitive: false }),
      row("café", /café/u, exact),
      row("straße", /Straße/u),
      row("273k", /273\u212a/u),
      row("CAF(?i)é", /CAFÉ/u),
      row("foo", /(?<!\p{L})foo(?!\p{L})/u, word),
      row("foo|foobar", /(?<!\p{L})foo(bar)?(?!\p{L})/u, word),
      row("@foo", /(?<= )@foo/u, { ...word, ...literal }),
    ],
  },
  "encodings and line ends": {
    files: {
      ...savedForms("kiwi café\nripe kiwi\n"),
      "mixed-ends": "kiwi\r\nkiwi\n",
      binary: "kiwi\n\0",
      "early-nul": `kiwi\n${"x\n".repeat(5_000)}\0`,
      "late-nul": `${"x\n".repeat(40_000)}\0 kiwi\nkiwi\n`,
    },
    cases: [
      row("^kiwi", /^kiwi/u),
      row("kiwi$", /kiwi$/u),
      row("café", /café/u),
      row("é\\nripe", /é\nripe/u, lines, "multiline"),
    ],
  },
  "odd names": {
    files: Object.fromEntries(
      ODD_NAMES.flatMap((name) => [
        [name, "x\nkiwi\n"],
        [`in ${name}/${name}`, "kiwi"],
      ]),
    ),
    cases: [row("kiwi", /kiwi/u), row("\\w{4}", /kiwi/u)],
  },
  "hard input": {
    files: {
      "long-line": `first\nstart ${"xy".repeat(160_000)} kiwi\nkiwi\n`,
      runaway: `${"a".repeat(50)}! aaa\n${"a".repeat(50)}!\n`,
    },
    cases: [
      row("kiwi", /kiwi/u),
      row("^start", /^start/u),
      row("start (x|y)+ kiwi", /start [xy]+ kiwi/u),
      row("(a+)+$", /a+$/u),
    ],
  },
};
