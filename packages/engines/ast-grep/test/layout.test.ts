// What is read from an excerpt must be what a parse of the whole file gives.
import { findLanguage, possibleDeclarations } from "@dowse/languages";
import { factRules } from "@dowse/languages/facts";
import { samplesOf } from "@dowse/testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readFacts } from "../src/facts/extract.ts";
import { facts } from "../src/facts/job.ts";
import { outlineOf, symbolsAround, symbolsNamed } from "../src/facts/outline.ts";
import { findRuns } from "../src/facts/runs.ts";
import { Layout } from "../src/layout/layout.ts";
import { registerGrammars } from "../src/native.ts";
import { findMatches } from "../src/syntax/find.ts";
import { matchInExcerpt } from "../src/syntax/find-in-excerpt.ts";
import { spanOf } from "../src/syntax/tree.ts";

registerGrammars(Object.keys(factRules));

/** Each symbol, numbered among its namesakes. */
function described(symbols, isWanted = (_symbol) => true) {
  const counts = new Map();
  return symbols.flatMap((symbol) => {
    const { container, name, kind, line, endLine } = symbol;
    const id = container ? `${container}.${name}` : name;
    counts.set(id, (counts.get(id) ?? 0) + 1);
    return isWanted(symbol)
      ? `${kind} ${id}${counts.get(id) > 1 ? `~${counts.get(id)}` : ""} ${line}-${endLine}`
      : [];
  });
}

/** Returns on how many of the lines an excerpt was enough. */
function expectSameSymbols(language, text, lines) {
  const rules = factRules[language];
  const whole = readFacts(language, text, rules).facts.symbols;
  expect(outlineOf(language, text, rules)).toEqual(whole.map(({ type, supertypes, ...symbol }) => symbol));
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const possible = new Set(possibleDeclarations(findLanguage(language), text, /\S/));
  const passedOver = whole.filter((one) => !possible.has(lineStarts[one.nameLine - 1] + one.nameColumn - 1));
  expect(passedOver).toEqual([]);
  const names = /run|add/i;
  const signed = (symbols) =>
    symbols.filter(({ name }) => names.test(name)).map(({ signature }) => signature);
  const named = symbolsNamed(language, text, rules, names) ?? whole;
  const isNamed = ({ name }) => names.test(name);
  expect([described(named, isNamed), signed(named)]).toEqual([described(whole, isNamed), signed(whole)]);
  return lines.filter((wanted) => {
    const holds = ({ line, endLine }) => line <= wanted && wanted <= endLine;
    const around = symbolsAround(language, text, rules, [wanted]);
    if (around)
      expect(described(around, holds), `line ${wanted} of\n${text}`).toEqual(described(whole, holds));
    return around;
  }).length;
}

const linesOf = (text) => text.split("\n").map((_, index) => index + 1);

test.each(Object.keys(factRules).filter((id) => factRules[id].layout))(
  "%s: every line of the samples",
  (id) => {
    for (const { text } of samplesOf(id)) {
      // Every symbol of the second half has a namesake.
      const twice = text + text;
      expect(expectSameSymbols(id, twice, linesOf(twice))).toBeGreaterThan(linesOf(twice).length * 0.9);
    }
  },
);

/** Templates for the top level, for members and for statements. `NAME` is a name, and `<…>` a block of that sort. */
const C = {
  top: [
    "int NAME(int a,\n        int b)\n{\n<statement>\n}",
    "static int __init NAME(void) {\n<statement>\n}",
    "int NAME(void);",
    "/* } NAME\n { */",
    "#define NAME(a) \\\n  do { f(a); } while (0)",
    "/* doc */\n#define NAME 1\n#define\tNAME  (1 << 2) /* b */\n\n#define NAME -A,\n#define NAME 2 // c",
    "struct NAME {\n#define NAME 1\n#define NAME 2\n  int NAME;\n};",
    "#ifdef A\n<top>\n#else\n<top>\n#endif",
    "#ifdef A\nint NAME(int a) {\n#else\nint NAME(void) {\n#endif\n<statement>\n}",
    "typedef struct {\n  int NAME;\n  int b;\n}\nNAME;",
    "enum {\n  NAME,\n  NAME = 2,\n};",
    "struct ops NAME = {\n  .NAME = f(1),\n  .b = 2,\n};",
  ],
  statement: [
    'f("}", NAME);',
    "f('{');",
    "if (f(a)) {\n<statement>\n}\nelse {\n<statement>\n}",
    "do {\n<statement>\n}\nwhile (f(a));",
    "switch (a) {\ncase 1:\n  f(1);\n  f(2);\ndefault:\n  break;\n}",
    "enum { NAME } e;",
  ],
};
const GRAMMARS = {
  c: { ...C, call: "call_expression" },
  cpp: {
    top: [...C.top, "namespace NAME {\n<top>\n}", "template <class T>\nclass NAME : B {\n<member>\n};"],
    member: ["int NAME;", "public:\nint NAME() const {\n<statement>\n}", 'const char* NAME = R"(\n})";'],
    statement: [...C.statement, "g([&] {\n<statement>\n});"],
    call: "call_expression",
  },
  go: {
    top: [
      "func NAME(\n  a int,\n) {\n<statement>\n}",
      "func (c *Cart) NAME() {\n<statement>\n}",
      "type NAME struct {\n  NAME int\n  b string\n}",
      "var NAME = T{\n  a: f(1),\n  b: `\n}`,\n}",
      "const (\n  NAME = 1\n  b = 2\n)",
    ],
    statement: [
      "f(NAME)",
      "x := 1 +\n  f(2)",
      "type NAME int",
      "g(func() {\n<statement>\n})",
      "switch {\ncase a:\n  f(1)\ncase b:\n  f(2)\n}",
    ],
    call: "call_expression",
  },
  java: {
    top: ["class NAME {\n<member>\n}", "enum NAME {\n  A(1) {\n    void NAME() {}\n  },\n  B;\n<member>\n}"],
    member: [
      "int NAME = f(1);",
      "@Test\nvoid NAME() throws E {\n<statement>\n}",
      "class NAME {\n<member>\n}",
    ],
    statement: [
      'f("""\n}""");',
      "try {\n<statement>\n}\ncatch (E e) {\n<statement>\n}",
      "f(new Task() {\n<member>\n});",
    ],
    call: "method_invocation",
  },
  python: {
    top: [
      "class NAME:\n<top>",
      "@f(1)\ndef NAME(self,\na):\n<statement>",
      "NAME = [\nf(1),\n]",
      "NAME = 1\n# NAME",
    ],
    statement: [
      'f("""\ndef NAME():""")',
      "self.NAME = 1 + \\\nf(2)",
      "if a:\n<statement>\nelse:\n<statement>",
      "def NAME():\n<statement>\n  # last",
    ],
    call: "call",
  },
  rust: {
    top: [
      "#[inline]\nfn NAME<'a>(a: &'a u8) {\n<statement>\n}",
      "mod NAME {\n<top>\n}",
      "struct NAME {\n  NAME: u8,\n  #[a]\n  b: u8,\n}",
      "/* /* } */ { */",
    ],
    statement: [
      'f(r#""}\n"#);',
      "const NAME: u8 = 1;",
      "match a {\n  1 => f(1),\n  _ => {\n<statement>\n  }\n}",
      "check!(f(|| {\n<statement>\n}));",
    ],
    call: "call_expression",
  },
  typescript: {
    top: [
      "@f({\n  a: 1,\n})\nexport class NAME {\n<member>\n}",
      "export const NAME = () => {\n<statement>\n}",
      "function NAME({\n  a,\n  b,\n}: P) {\n<statement>\n}",
      "const {\n  NAME,\n  b,\n} = f(1);",
      "namespace NAME {\n<top>\n}",
    ],
    member: ["NAME = f(1);", "NAME<\n  const A,\n  const B,\n>() {\n<statement>\n}"],
    statement: [
      `f(\`}\n\${g(\`{\`)}\`)`,
      "f(/[}]/);",
      "this.NAME = 1;",
      "f(function NAME() {\n<statement>\n});",
    ],
    call: "call_expression",
  },
};

function program(grammar, sort, depth, random) {
  const fitting = grammar[sort].filter((template) => depth < 3 || !/^<\w+>$/m.test(template));
  const items = Array.from({ length: 1 + random(depth === 0 ? 6 : 3) }, () =>
    fitting[random(fitting.length)]
      .replaceAll("NAME", () => ["run", "add", "size"][random(3)])
      .replace(/^<(\w+)>$/gm, (_, inner) => program(grammar, inner, depth + 1, random).replace(/^/gm, "  ")),
  );
  return items.join("\n");
}

describe.each(Object.keys(GRAMMARS))("generated %s", (language) => {
  const grammar = GRAMMARS[language];
  const check = (property) =>
    fc.assert(
      fc.property(fc.gen(), (gen) => {
        const random = (count) => gen(fc.nat, count - 1);
        property(`${program(grammar, "top", 0, random)}\n`, random);
      }),
      { seed: 1, numRuns: Number(process.env.RUNS ?? 15), endOnFailure: true },
    );

  test("has the same symbols", () =>
    check((text, random) => {
      const lines = Array.from({ length: 6 }, () => 1 + random(linesOf(text).length));
      expect(expectSameSymbols(language, text, lines), text).toBe(lines.length);
    }));

  test("has the same matches", () =>
    check((text, random) => {
      const word = ["f", "g", "run"][random(3)];
      const config = { rule: { kind: grammar.call, regex: `\\b${word}\\b` } };
      const matcher = {
        config,
        sigilIndex: 0,
        needles: { text: word },
        calls: [],
        patternNodes: [],
        ownPatterns: [],
      };
      const spans = ({ views }) => views.flatMap(({ found }) => found.map(spanOf));
      const part = matchInExcerpt(language, text, factRules[language].layout, matcher);
      // Unlike symbols, a search reads both branches of an `#if`, and so cannot always pair their braces.
      if (/\{\n\s*#else/.test(text)) return;
      const inFile = spans(part.findings).map((span) => part.excerpt.spanInFile(span));
      expect(inFile, text).toEqual(spans(findMatches(language, text, matcher)));
    }));
});

test("an excerpt holds the wanted statement and the heads around it, and no more", () => {
  const text =
    "int a;\n/* doc */\nint run(void)\n{\n\tf(1);\n\tif (a) {\n\t\tf(2);\n\t\tf(3);\n\t}\n}\nint b;\n";
  const layout = Layout.of(text, factRules.c.layout);
  expect(layout.around([6]).text).toBe("int run(void)\n{\n\tif (a) {\n\t\tf(2);\n\t}\n}\n");
  expect(layout.skeleton().text).toBe("int a;\n/* doc */\nint run(void)\n{\n}\nint b;\n");
});

test("a search parses neither a call that lacks an argument nor the code under a doc comment's example", () => {
  const text = "/**\n * f(null)\n */\nconst a = 1;\nf(1);\ng(null);\nh();\n/*\n * b */ f(null);\n";
  const matcher = {
    config: { rule: { pattern: "f(null)" } },
    sigilIndex: 0,
    needles: { all: [{ text: "f" }, { text: "null" }] },
    calls: [{ name: "f", inside: ["null"] }],
    patternNodes: [{ kind: "call_expression" }],
    ownPatterns: [],
  };
  const { excerpt, findings } = matchInExcerpt("typescript", text, factRules.typescript.layout, matcher);
  expect(excerpt.text).toBe("h();\n/*\n * b */ f(null);\n");
  expect(findings.views[0].found.map((node) => node.text())).toEqual(["f(null)"]);
});

test("a file whose brackets do not pair up is parsed whole", async () => {
  const text = "function a() {}\nfunction b() { ) }\n";
  const found = await facts({ language: "typescript", text, focus: { lines: [1] } }, true);
  expect([found.limitedTo, described(found.symbols)]).toEqual([
    "outline",
    ["function a 1-1", "function b 2-2"],
  ]);
});

test.each([
  {
    what: "a macro that opens a namespace",
    language: "cpp",
    text: "LIB_BEGIN_NAMESPACE\n\nnamespace detail {\nint a() {\n}\n}\nLIB_END_NAMESPACE\n",
    symbols: ["namespace detail 3-6", "function detail.a 4-5"],
  },
  {
    what: "macros before constructors and operators",
    language: "cpp",
    text: `class Box {
  Q_OBJECT
 public:
  LIB_CONSTEXPR Box(int a) : items{a}, size(1), spare{} {
  }
  LIB_INLINE auto operator=(Box&& other) -> Box& {
  }
  LIB_CONSTEXPR explicit operator bool() const { return true; }
  void clear() {}
};
`,
    symbols: [
      "class Box 1-10",
      "constructor Box.Box 4-5",
      "method Box.operator= 6-7",
      "method Box.operator bool() const 8-8",
      "method Box.clear 9-9",
    ],
  },
  {
    what: "a head in each branch of an #ifdef",
    language: "c",
    text: "#ifdef WIDE\nBOOL run(long a)\n#else\nBOOL run(int a)\n#endif\n{\n  f(a);\n}\nint next(void) {}\n",
    symbols: ["function run 2-8", "function next 9-9"],
  },
  {
    what: "the start of a head in each branch",
    language: "c",
    text: "#ifdef A\nint wide(long a,\n#else\nint narrow(int a,\n#endif\n  int b)\n{\n  f(a);\n}\n",
    symbols: ["function wide 2-9"],
  },
  {
    what: "a specifier under an #ifdef",
    language: "c",
    text: "#ifndef TEST\nstatic\n#endif\nint run(void)\n{\n  f(1);\n}\n",
    symbols: ["function run 2-7"],
  },
  {
    what: "comments inside a macro",
    language: "c",
    text: "#define SET(a) \\\nenum { \\\n  a = 1, /* first */ \\\n  b = 2 \\\n}\nint run(void) {}\n",
    symbols: ["macro SET 1-5", "function run 6-6"],
  },
])("symbols are right despite $what", ({ language, text, symbols }) => {
  expect(described(outlineOf(language, text, factRules[language]))).toEqual(symbols);
  expectSameSymbols(language, text, linesOf(text));
});

test("a run of short macros is outlined as a parse would, wherever it stands", () => {
  const run = "#define A 1\n#define B (A | 2) /* b */\n\n#define static 3\n#define C 0x4L\n#define D 5\n";
  const text = `/* doc */\n${run}struct s {\n${run}int a;\n};\nint f(void) {\n${run}}\n/*\n#define E 1\n#define F 2\n*/\n`;
  const runs = findRuns(text, Layout.of(text, factRules.c.layout), factRules.c.oneLiner);
  expect([...runs.values()].flat().map(({ name }) => name)).toEqual([..."BDBDBD"]);
  expectSameSymbols("c", text, []);
});

test("a declaration that cannot be read spoils no other", () => {
  const text =
    "namespace n {\nint a() {\n}\nclass ?? : { int ( ) };\ntemplate <<< int b(,) {\n}\nint c() {\n}\n}\n";
  const symbols = described(outlineOf("cpp", text, factRules.cpp));
  expect(symbols).toEqual(
    expect.arrayContaining(["namespace n 1-9", "function n.a 2-3", "function n.c 7-8"]),
  );
});
