// A rename writes only when every occurrence of the old name in code is decided.
import { join } from "node:path";
import { git, makeRepository, makeTree } from "@dowse/testkit";
import { open } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";
import { dowse, expectFiles, lay, rename, root, undecidedIn, undecidedOf } from "./renaming.ts";

const TANK = "class Tank:\n    def «drain»(self):\n        pass\ndef go(thing, other):\n";
const tank = (calls) => ({ "a.py": `${TANK}    ${calls}\n` });
const apply = (query, more = {}) =>
  dowse.replace({ query, replacement: "fig", type: "symbol", dryRun: false, ...more });

function commitAll() {
  git(root, "init", "-q");
  git(root, "add", "-Af");
  git(root, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm", "one");
}

test("an apply writes nothing while a use is undecided, and lists it", async () => {
  const files = tank("thing.drain()");
  await expect(rename(files, "Tank.drain", "empty")).rejects.toMatchObject({
    code: "undecided",
    message: "Nothing was written: 1 use is undecided.\na.py:5:11: [unknown receiver] thing.drain()",
  });
  expectFiles(files);
});

test("a preview says what must be decided, and offers no id to apply", async () => {
  const { text } = open({ "a.py": "class Tank:\n    def drain(self): pass\nx().drain()  # drain\n" });
  const preview = await text("replace", { query: "Tank.drain", replacement: "empty", type: "symbol" });
  expect(preview).toContain(
    "Undecided:\na.py\n  3:5: [unknown receiver] x().drain()  # drain\nLeft as they were:",
  );
  expect(preview).toContain("First decide 1 use with undecided");
  expect(preview).not.toContain("previewId");
});

test.each([
  ["rename", "thing.«drain»(other.«drain»)", []],
  ["skip", "thing.drain(other.drain)", ["possible a.py:5", "possible a.py:5"]],
  ["a.py", "thing.«drain»(other.«drain»)", []],
  ["a.py:5", "thing.«drain»(other.«drain»)", []],
  ["a.py:5:23", "thing.drain(other.«drain»)", ["possible a.py:5"]],
])("undecided=%s", async (undecided, calls, leftovers) => {
  expect(await rename(tank(calls), "Tank.drain", "empty", { undecided })).toEqual(leftovers);
});

test("an answer that names no undecided place is an error", async () => {
  const files = tank("thing.drain()");
  for (const undecided of [["a.py:2"], ["skip", "a.py:5"], ["yes"]])
    await expect(rename(files, "Tank.drain", "empty", { undecided })).rejects.toMatchObject({
      code: "bad_input",
    });
  expectFiles(files);
});

test("an undecided shorthand keeps its other half when it is renamed", async () => {
  const a =
    "class A { «kiwi» = 1 }\nfunction f(x) { const { «kiwi|fig: kiwi» } = x; return { «kiwi|fig: kiwi» }; }";
  await rename({ "a.ts": a }, "A.kiwi", "fig", { undecided: ["rename"] });
});

test("all that git tracks or does not ignore is covered", async () => {
  const user = 'import { «kiwi» } from "../a";\n«kiwi»();';
  const folders = ["vendor", "dist", "build", ".hidden", "tracked", "unsearched"];
  const files = {
    ".gitignore": "tracked\nignored\n",
    ".ignore": "unsearched\n",
    "a.ts": "export function «kiwi»() {}",
    ...Object.fromEntries(folders.map((folder) => [`${folder}/b.ts`, user])),
    "ignored/b.ts": 'import { kiwi } from "../a";',
  };
  lay(files);
  commitAll();
  git(root, "rm", "-rq", "--cached", "ignored", "unsearched");
  await apply("kiwi");
  expectFiles(files, "fig");
});

test("what a sparse checkout leaves out is undecided, and cannot be renamed", async () => {
  const core = { "core/a.js": "export function «mint»() {}\n" };
  lay({ ...core, "apps/b.js": '// mint\nimport { mint } from "../core/a.js";\n', "apps/c.js": "other();\n" });
  commitAll();
  git(root, "sparse-checkout", "set", "core");
  expect(await undecidedOf("mint")).toEqual(["apps/b.js:2 not checked out"]);
  await expect(apply("mint", { undecided: "rename" })).rejects.toThrow(
    "apps/b.js cannot be edited (not checked out)",
  );
  await apply("mint", { undecided: "skip" });
  expectFiles(core, "fig");
});

test("run in a folder of a repository, the uses outside it are undecided", async () => {
  const top = makeRepository({
    "core/a.js": "export function mint() {}\n",
    "b.js": 'import { mint } from "./core/a.js";\n',
  });
  const { json } = open(join(top, "core"));
  await expect(
    json("replace", { query: "mint", replacement: "coin", type: "symbol", dryRun: false }),
  ).rejects.toThrow("../b.js:1:10: [outside the root]");
});

test("code that cannot be read is undecided, while text and other languages block nothing", async () => {
  const files = {
    "a.c": "int kiwi(void) { return 1; }\n",
    "nul.c": "int f(void) { return kiwi(); }\0\n",
    "entry.S": "call kiwi\n",
    "table.xyz": "kiwi,\n",
    "a.o": "\0kiwi\0",
    "a.py": "kiwi()\n",
    "a.toml": "kiwi = 1\n",
    "notes.txt": "kiwi\n",
  };
  expect(await undecidedIn(files, "a.c#kiwi")).toEqual([
    "entry.S:1 code that dowse cannot read",
    "nul.c:1 holds a NUL",
    "table.xyz:1 code that dowse cannot read",
  ]);
});

test.each([
  [
    "db",
    {
      "conftest.py": "@pytest.fixture\ndef db():\n    return 1\n",
      "test_a.py": "def test_one(db):\n    assert db\n",
    },
    [
      "test_a.py:1 parameter that may ask for the fixture",
      "test_a.py:2 parameter that may ask for the fixture",
    ],
  ],
  ["kiwi", { "a.py": 'def kiwi(): pass\npatch("a.kiwi")\n' }, ["a.py:2 string that may be code"]],
  [
    "D.kiwi",
    { "a.py": 'class D(TypedDict):\n    kiwi: int\nd["kiwi"]\n' },
    ["a.py:3 string that may be code"],
  ],
  [
    "P.kiwi",
    { "a.py": "class P(Protocol):\n    def kiwi(self): ...\nclass A:\n    def kiwi(self): ...\n" },
    ["a.py:4 same shape"],
  ],
  [
    "A.kiwi",
    { "a.ts": "class A { kiwi = 1 }\ntype B = Pick<A, 'kiwi'>;\nfunction f(a: { kiwi: 1 }, b: 'kiwi') {}" },
    ["a.ts:2 string that may be code", "a.ts:3 object key"],
  ],
  [
    "A.kiwi",
    {
      "a.ts":
        'import { Ref } from "lib";\nclass A { kiwi() {} }\nfunction f(r: Ref<A>) { r.current.kiwi(); }',
    },
    ["a.ts:3 unknown receiver"],
  ],
  [
    "s.kiwi",
    { "a.c": "struct s { int kiwi; };\nint n = offsetof(struct s, kiwi);\n" },
    ["a.c:2 undeclared name"],
  ],
  [
    "P.kiwi",
    { "src/lib.rs": "struct P { kiwi: u8 }\nfn f(kiwi: u8) { build! { P { kiwi } }; }\n" },
    ["src/lib.rs:2 object key"],
  ],
  [
    "T.Kiwi",
    {
      "a.go":
        "package a\ntype T struct{}\nfunc (T) Kiwi() {}\nfunc f() { var _ interface{ Kiwi() } = T{} }\n",
    },
    ["a.go:4 same shape"],
  ],
  [
    "Kiwi",
    { "A.java": "class Kiwi {}", "b.groovy": "new Kiwi()" },
    ["b.groovy:1 code that dowse cannot read"],
  ],
  [
    "kiwi",
    { "a.py": "def kiwi(): pass\ndef run(plugin):\n    plugin.kiwi()\n" },
    ["a.py:3 unknown receiver"],
  ],
  [
    "A.kiwi",
    { "a.d.ts": "interface A { kiwi(): void }", "b.ts": "export const f = (a: A) => a.kiwi();" },
    ["b.ts:1 unknown receiver"],
  ],
  [
    "T.kiwi",
    {
      "src/lib.rs":
        "trait T { fn kiwi(&self); }\nmacro_rules! m { ($t:ty) => { impl T for $t { fn kiwi(&self) {} } } }\n",
    },
    ["src/lib.rs:2 undeclared name"],
  ],
  [
    "KIWI",
    { "a.h": "#ifndef A_H\n#define A_H\n#ifndef KIWI\n#define KIWI 1\n#endif\nint n = KIWI;\n#endif\n" },
    ["a.h:4 may stand in for a definition outside the project"],
  ],
  [
    "kiwi",
    { "a.py": "try:\n    from lib import kiwi\nexcept ImportError:\n    def kiwi(): pass\n" },
    ["a.py:4 may stand in for a definition outside the project"],
  ],
  [
    "Walker.visit_kiwi",
    {
      "a.py":
        'class Walker:\n  def visit_kiwi(self): pass\n  def visit(self, kind): getattr(self, "visit_" + kind)()\n',
    },
    ["a.py:2 may be looked up by the name that is built at a.py:3"],
  ],
  [
    "Bag.kiwi",
    { "a.py": "from collections.abc import Mapping\nclass Bag(Mapping):\n  def kiwi(self): pass\n" },
    [],
  ],
  [
    "Kiwi.Peel",
    {
      "go.mod": "module a\nrequire example.com/absent v1.0.0\n",
      "a.go":
        'package a\nimport "example.com/absent"\ntype Kiwi struct{}\nfunc (Kiwi) Peel() {}\nvar _ = absent.Eat(Kiwi{})\n',
    },
    ["a.go:4 may implement an interface of example.com/absent, which is not installed"],
  ],
])("%s is undecided in %j", async (query, files, expected) => {
  expect(await undecidedIn(files, query)).toEqual(expected);
});

test("a Go method that fits a dependency's interface is undecided, and one that does not is renamed", async () => {
  const cache = makeTree({
    "example.com/fruit@v1.0.0/go.mod": "module example.com/fruit\n",
    "example.com/fruit@v1.0.0/fruit.go": `package fruit
type Peeler interface { Peel(depth int) error }
type Slicer interface { Slice(); Dice() }
`,
  });
  const files = {
    "go.mod": "module a\nrequire example.com/fruit v1.0.0\n",
    "a.go": `package a
import "example.com/fruit"
type Kiwi struct{}
func (Kiwi) Peel(int) error { return nil }
func (Kiwi) Slice() {}
var all = []fruit.Peeler{Kiwi{}}
`,
  };
  const { json } = open(files, { env: { GOMODCACHE: cache } });
  const leftovers = async (query) =>
    (await json("replace", { query, replacement: "Fig", type: "symbol" })).leftovers ?? [];
  expect(await leftovers("Kiwi.Peel")).toMatchObject([
    { line: 4, reason: "may implement Peeler of example.com/fruit" },
  ]);
  expect(await leftovers("Kiwi.Slice")).toEqual([]);
});

test("a refusal names all that the next call needs", async () => {
  const files = { "a.py": "def kiwi(): pass\nkiwi()\n", "n.py": "\0\nkiwi()\n" };
  await expect(rename(files, "kiwi", "fig", { maxReplacements: 2 })).rejects.toMatchObject({
    hint: expect.stringContaining(
      "Files such as n.py (holds a NUL) can only be skipped. Pass maxReplacements=3 (--max-replacements 3) too.",
    ),
  });
});
