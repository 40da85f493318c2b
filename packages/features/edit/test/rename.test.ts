import { open } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";
import { rename, undecidedIn } from "./renaming.ts";

test("TypeScript: imports, exports, aliases and shorthand stay correct, and the rest is listed", async () => {
  const leftovers = await rename(
    {
      "a.ts":
        "/** kiwi peels */\r\nexport function «kiwi»() { return '😀' + «kiwi».name; }\r\nexport default «kiwi»;\r\n",
      "index.ts": 'export { «kiwi» } from "./a";\nexport { «kiwi» as fruit } from "./a";',
      "b.ts":
        'import { «kiwi», fruit } from "./index";\nconst box = { «kiwi|kiwi: fig», fruit };\nbox.kiwi("kiwi");',
      "c.ts":
        'import { «kiwi» as k } from "./a";\nimport * as all from "./a";\nfunction f() { const { «kiwi|fig: kiwi» } = all; kiwi(k, all.«kiwi»); }',
      "d.ts": 'import «kiwi» from "./a";\n«kiwi»();',
      ".hidden/e.ts": 'import { «kiwi» } from "../a";\n«kiwi»();',
      "other.ts": "function kiwi() {}\nkiwi();\nfunction g(kiwi) { return kiwi; }",
      "README.md": "Call kiwi.",
    },
    "a.ts#kiwi",
    "fig",
    { undecided: ["skip"] },
  );
  expect(leftovers).toEqual(["possible b.ts:3", "string b.ts:3", "comment a.ts:1", "docs README.md:1"]);
});

test.each([
  [
    "CommonJS",
    "kiwi",
    {
      "a.js": "function «kiwi»() {}\nmodule.exports = { «kiwi» };",
      "b.js":
        'const { «kiwi» } = require("./a");\n«kiwi»({ «kiwi|kiwi: fig» });\nrequire("./a").«kiwi»();\nmodule.exports = { «kiwi» };',
      "d.js": 'function f() { const { «kiwi|fig: kiwi» } = require("./b"); return { kiwi }; }',
      "c.js": 'const { «kiwi»: k } = require("./a");\nk();',
    },
  ],
  [
    "CommonJS with a named key",
    "a.js#kiwi",
    {
      "a.js": "function «kiwi»() {}\nmodule.exports = { «kiwi»: «kiwi» };",
      "b.js": 'const a = require("./a");\na.«kiwi»();',
    },
  ],
  [
    "CommonJS as a whole module",
    "kiwi.js#kiwi",
    {
      "kiwi.js": "function «kiwi»() {}\nmodule.exports = «kiwi»;",
      "b.js": 'const «kiwi» = require("./kiwi");\n«kiwi»();',
    },
  ],
  [
    "an interface and its implementations",
    "B.kiwi",
    {
      "a.ts":
        "export interface A { «kiwi»(): void; peel(): void }\nexport class B implements A { «kiwi»() {} }\nclass C implements A { «kiwi»() { this.«kiwi»(); } }\nclass D { kiwi() {} }\nfunction f(a: A, d: D) { a.«kiwi»(); d.kiwi(); }",
    },
  ],
  [
    "Python",
    "kiwi",
    {
      "kiwi.py": "def «kiwi»(): pass\n",
      "b.py": "from kiwi import «kiwi»\nfrom kiwi import «kiwi» as k\n«kiwi»(kiwi=k)\n",
      "c.py": "import kiwi\nkiwi.«kiwi»()\n",
      "d.py": "from kiwi import «kiwi» as «kiwi»\n",
    },
  ],
  [
    "a Python override",
    "A.kiwi",
    {
      "a.py":
        "class A:\n  def «kiwi»(self): pass\nclass B(A):\n  def «kiwi»(self): super().«kiwi»()\nB().«kiwi»()\n",
    },
  ],
  [
    "Go",
    "T.kiwi",
    {
      "a.go": "package a\ntype I interface { «kiwi»() }\ntype T struct{}\nfunc (t T) «kiwi»() {}\n",
      "b.go": "package a\nfunc f(t T, i I) { t.«kiwi»(); i.«kiwi»() }\n",
    },
  ],
  [
    "a Java class with its constructor",
    "Kiwi",
    { "A.java": "class «Kiwi» { «Kiwi»() {} static «Kiwi» make() { return new «Kiwi»(); } }" },
  ],
  [
    "Rust",
    "Kiwi",
    {
      "src/lib.rs": "mod a;\nuse a::«Kiwi»;\nfn f() -> «Kiwi» { «Kiwi»::new() }\n",
      "src/a.rs": "pub struct «Kiwi»;\nimpl «Kiwi» { pub fn new() -> Self { «Kiwi» } }\n",
    },
  ],
  [
    "a Rust field",
    "P.kiwi",
    {
      "src/lib.rs":
        "struct P { «kiwi»: u8 }\nstruct Q { kiwi: u8 }\nimpl P { fn new(kiwi: u8) -> Self { Q { kiwi }; Self { «kiwi|fig: kiwi» } } }\nfn f(p: P) -> P { let P { «kiwi|fig: kiwi» } = p; P { «kiwi|fig: kiwi» } }\n",
    },
  ],
  [
    "C",
    "kiwi",
    {
      "a.h": "int «kiwi»(void);\n",
      "a.c": "int «kiwi»(void) { return 1; }\n",
      "b.c": "int f(void) { return «kiwi»(); }\n",
    },
  ],
])("%s", async (_title, query, files) => {
  await rename(files, query, "fig");
});

test("an excluded file is left, and its references are listed", async () => {
  const files = { "a.ts": "export const «kiwi» = 1;", "b.ts": 'import { kiwi } from "./a";' };
  expect(await rename(files, "kiwi", "fig", { excludePattern: "b.ts" })).toEqual(["possible b.ts:1"]);
});

const IMPORT = 'import { kiwi } from "./a";\n';
test.each([
  ["kiwi", "export function kiwi() {}\nconst fig = 1;", "", "a.ts#fig"],
  ["kiwi", "export function kiwi() {}", `${IMPORT}function fig() {}`, "b.ts#fig"],
  ["kiwi", "export function kiwi() {}", `${IMPORT}import { fig } from "elsewhere";`, "the import at b.ts:2"],
  [
    "kiwi",
    "export function kiwi() {}",
    `${IMPORT}function f(fig) {\n  kiwi();\n}`,
    "the local fig at b.ts:2",
  ],
  ["kiwi", "export function kiwi() {}", `${IMPORT}fig();`, "the fig used at b.ts:2"],
  [
    "kiwi",
    "export function kiwi() {}",
    'export { kiwi } from "./a";\nexport const fig = 1;',
    "the export at b.ts:2",
  ],
  ["A.kiwi", "export class A { kiwi() {} fig = 1 }", "", "a.ts#A.fig"],
  [
    "A.kiwi",
    "export class A { kiwi() {} }",
    'import { A } from "./a";\nclass B extends A { fig() {} }',
    "b.ts#B.fig",
  ],
])("a collision is refused: %s in %j and %j", async (query, a, b, clash) => {
  await expect(rename({ "a.ts": a, "b.ts": b }, query, "fig")).rejects.toThrow(`would collide with ${clash}`);
});

test("the new name may be in use where the symbol is not", async () => {
  const a =
    "export function «kiwi»() { return 'fig'; }\nfunction f(fig) { return fig; }\nclass A { fig() { «kiwi»(); } }";
  await rename({ "a.ts": a, "b.ts": "export const fig = 1;" }, "kiwi", "fig");
});

test("an ambiguous symbol gives candidates, and path can choose among them", async () => {
  const files = { "a.ts": "export function kiwi() {}", "test/b.ts": "function «kiwi»() {}" };
  await expect(rename(files, "kiwi", "fig")).rejects.toMatchObject({
    code: "ambiguous",
    message: expect.stringMatching(/a\.ts#kiwi .*\n.*test\/b\.ts#kiwi /),
  });
  await rename(files, "kiwi", "fig", { path: "test" });
});

test("a bad name, or no such symbol, is an error", async () => {
  const files = { "a.ts": "export function kiwi() {}" };
  for (const name of ["", "a b", "1a", "class", "kiwi"])
    await expect(rename(files, "kiwi", name)).rejects.toMatchObject({ code: "bad_input" });
  await expect(rename(files, "pear", "fig")).rejects.toMatchObject({ code: "not_found" });
});

test("a member named bare inside its own type is renamed or listed, never passed over", async () => {
  const files = { "a.ts": "const A = 9;\nexport enum E { «A» = 1, B = «A» << 1 }\nf(A, E.«A»);" };
  expect(await rename(files, "E.A", "Z")).toEqual([]);
  const python = "class K:\n    «kiwi» = 1\n    def go(self, n=kiwi):\n        return K.«kiwi»\n";
  expect(await undecidedIn({ "k.py": python }, "K.kiwi")).toEqual(["k.py:3 undeclared name"]);
});

test("Python's __all__ follows a rename wherever it exports that symbol", async () => {
  const files = {
    "p/a.py": '__all__ = [\n    "x",  # (first)\n    "«kiwi»",\n]\nlabel = ["kiwi"]\ndef «kiwi»(): pass\n',
    "p/__init__.py": "from .a import «kiwi»\n__all__ += ('«kiwi»',)\n",
    "p/b.py": 'from .a import «kiwi» as k\n__all__ = ["kiwi"]\ndef kiwi(): pass\n',
    "web.ts": "let kiwi;",
  };
  expect(await rename(files, "p/a.py#kiwi", "fig")).toEqual(["string p/a.py:5", "string p/b.py:2"]);
});

test("a component is not given a name that JSX would read as an element", async () => {
  const files = { "a.tsx": "export function «Kiwi»() {}\nconst v = <«Kiwi» a='1' />;" };
  await expect(rename(files, "Kiwi", "fig")).rejects.toThrow("<fig> would be an HTML element");
  await rename(files, "Kiwi", "Fig");
});

test("a rename that lacks a grammar names the command that installs it", async () => {
  await expect(rename({ "a.kt": "fun kiwi() {}\nval a = kiwi()\n" }, "kiwi", "fig")).rejects.toThrow(
    "dowse engines install kotlin",
  );
});

test("past the first fifteen, mentions in strings are given by their places", async () => {
  const { text } = open({ "a.py": `def kiwi(): pass\n${'print("a kiwi is ripe")\n'.repeat(17)}` });
  expect(await text("replace", { query: "kiwi", replacement: "fig", type: "symbol" })).toContain(
    '  16: [string] print("a kiwi is ripe")\nMore in strings: a.py:17,18\n',
  );
});

test("past the first few, mentions in comments and docs are given by their places", async () => {
  const { text } = open({ "a.py": `def kiwi(): pass\n${"# kiwi\n".repeat(7)}`, "b.md": "kiwi\n" });
  expect(await text("replace", { query: "kiwi", replacement: "fig", type: "symbol" })).toContain(
    "  6: [comment] # kiwi\nMore in comments and docs: a.py:7,8 b.md:1\n",
  );
});
