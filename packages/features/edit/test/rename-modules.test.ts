// Names that files bear, and names that the language has too.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dowse, expectFiles, lay, rename, root, undecidedIn } from "./renaming.ts";

const apply = (query: string, replacement: string, more = {}): Promise<unknown> =>
  dowse.replace({ query, replacement, type: "symbol", dryRun: false, ...more });

test("a Rust module takes its file along, and undo brings it back", async () => {
  const others = {
    "Cargo.toml": '[package]\nname = "shop"\n[[bench]]\npath = "benches/kiwi.rs"\n',
    "src/lib.rs":
      "pub mod «kiwi»;\nmod b;\npub use self::«kiwi»::*;\nfn f(kiwi: u8) { «kiwi»::peel(kiwi) }\n",
    "src/b.rs":
      "use crate::{«kiwi»::{self, peel}};\nuse super::«kiwi» as k;\nfn g() { «kiwi»::peel(1); crate::«kiwi»::peel(2) }\n",
    "tests/t.rs": "use shop::«kiwi»::peel;\nfn t() { shop::«kiwi»::peel(3) }\n",
  };
  const own = "pub fn peel(_: u8) {}\n";
  lay({ ...others, "src/kiwi.rs": own });
  await apply("src/lib.rs#kiwi", "fig");
  expectFiles({ ...others, "src/fig.rs": own }, "fig");
  expect(existsSync(join(root, "src/kiwi.rs"))).toBe(false);
  await dowse.undo({});
  expectFiles({ ...others, "src/kiwi.rs": own });
  expect(existsSync(join(root, "src/fig.rs"))).toBe(false);
});

test("a module inside another finds its file in that one's folder", async () => {
  const lib = "mod a {\n  mod «kiwi»;\n}\n";
  lay({ "src/lib.rs": lib, "src/a/kiwi.rs": "// inner\n", "src/kiwi.rs": "// other\n" });
  await apply("src/lib.rs#a.kiwi", "fig");
  expectFiles({ "src/lib.rs": lib, "src/a/fig.rs": "// inner\n", "src/kiwi.rs": "// other\n" }, "fig");
});

test.each([
  ["pub mod «kiwi»;\n", { "src/kiwi/mod.rs": "pub mod a;\n" }],
  ["pub mod «kiwi»;\n", { "src/kiwi.rs": "pub mod a;\n" }],
  ["pub mod «kiwi» { pub mod a; }\n", {}],
])("a module takes its folder along, and undo brings it back: %s %j", async (declaration, own) => {
  const lib = { "src/lib.rs": `${declaration}fn f() { «kiwi»::a::peel() }\n` };
  const moved = {
    ...own,
    "src/kiwi/a.rs": "mod b;\npub fn peel() {}\n",
    "src/kiwi/a/b.rs": "use crate::«kiwi»::a::peel;\n",
    "src/kiwi/words.txt": "skin\n",
  };
  lay({ ...lib, ...moved });
  await apply("src/lib.rs#kiwi", "fig");
  const after = Object.entries(moved).map(([path, text]) => [path.replace("kiwi", "fig"), text]);
  expectFiles({ ...lib, ...Object.fromEntries(after) }, "fig");
  expect(existsSync(join(root, "src/kiwi"))).toBe(false);
  await dowse.undo({});
  expectFiles({ ...lib, ...moved });
  expect(existsSync(join(root, "src/fig"))).toBe(false);
});

test("a module that is given its path leaves the file alone", async () => {
  const files = { "src/lib.rs": '#[path = "kiwi.rs"]\nmod «kiwi»;\n', "src/kiwi.rs": "" };
  await rename(files, "src/lib.rs#kiwi", "fig");
});

test.each([
  ["src/fig already exists", "fig", { "src/kiwi/mod.rs": "", "src/fig/notes.txt": "" }],
  ["has a meaning of its own", "bin", { "src/kiwi/mod.rs": "" }],
  ["src/kiwi/logo.png lies in its folder", "fig", { "src/kiwi/mod.rs": "", "src/kiwi/logo.png": "\0" }],
  [".gitignore may name src/kiwi", "fig", { "src/kiwi/mod.rs": "", ".gitignore": "/src/kiwi/own.rs\n" }],
  ["build.rs may name src/kiwi", "fig", { "src/kiwi/mod.rs": "", "build.rs": 'read("src/kiwi/a.txt");\n' }],
  ["its file was not found", "fig", {}],
  ["has a meaning of its own", "main", { "src/kiwi.rs": "" }],
  ["src/fig/mod.rs already exists", "fig", { "src/kiwi.rs": "", "src/fig/mod.rs": "" }],
  ["also the file of src/main.rs#kiwi", "fig", { "src/kiwi.rs": "", "src/main.rs": "mod kiwi;\n" }],
  ["build.rs may name", "fig", { "src/kiwi.rs": "", "build.rs": 'include!("src/kiwi.rs");\n' }],
])("a module whose file cannot follow is refused: %s", async (reason, newName, more) => {
  const files = { "src/lib.rs": "mod kiwi;\n", ...more };
  lay(files);
  await expect(apply("src/lib.rs#kiwi", newName)).rejects.toThrow(reason);
  expectFiles(files);
});

test("a module is not renamed without a file that the filters leave out", async () => {
  const files = { "src/lib.rs": "mod kiwi;\n", "src/kiwi.rs": "" };
  lay(files);
  await expect(apply("src/lib.rs#kiwi", "fig", { excludePattern: "kiwi.rs" })).rejects.toThrow("filters");
  expectFiles(files);
});

const OWN_RESULT = {
  "src/lib.rs": "mod a;\nmod b;\n",
  "src/a.rs": "pub type «Result» = u8;\nfn f() -> «Result» { 1 }\n",
};
const USES_RESULT = "fn g() -> Result<(), ()> { Ok(()) }\n";

test.each([
  ["src/a.rs#Result", { ...OWN_RESULT, "src/b.rs": USES_RESULT }],
  ["a.py#open", { "a.py": "def «open»(): pass\n«open»()\n", "b.py": 'open("x")\n' }],
  ["a.ts#top", { "a.ts": 'import "./b";\nconst «top» = 1;\n«top»;\n', "b.ts": "top;\n" }],
])("a global is not %s, which its file does not import", async (query, files) => {
  await rename(files, query, "fig");
});

test.each([
  ["src/a.rs#Result", { ...OWN_RESULT, "src/b.rs": `${USES_RESULT}use other::*;\n` }, "src/b.rs"],
  ["src/a.rs#Result", { ...OWN_RESULT, "src/b.rs": `${USES_RESULT}include!("a.rs");\n` }, "src/b.rs"],
  ["a.ts#top", { "a.ts": "const top = 1;\n", "b.ts": "top;\n" }, "b.ts"],
  ["a.ts#top", { "a.ts": 'import "./b";\nconst top = 1;\nexport { top };\n', "b.ts": "top;\n" }, "b.ts"],
])("a name that may reach %s with no import is undecided", async (query, files, path) => {
  expect(await undecidedIn(files, query)).toEqual([`${path}:1 undeclared name`]);
});

test("a member of a class with a standard Python base is renamed unless the base has it", async () => {
  const files = {
    "a.py":
      "from datetime import date\nclass Day(date):\n  def «label»(self): pass\n  def weekday(self): pass\n",
  };
  await rename(files, "Day.label", "fig");
  await expect(apply("Day.weekday", "fig2")).rejects.toThrow("overrides a member of date");
});

test("a Go interface that embeds a standard one is asked only about that one's methods", async () => {
  const source = (from: string): string =>
    `package a\nimport "${from}"\ntype Source interface {\n  ${from}.RuneReader\n  «Peek»() rune\n}\n`;
  await rename({ "a.go": source("io") }, "Source.Peek", "Look");
  expect(await undecidedIn({ "a.go": source("other") }, "Source.Peek")).toEqual([
    "a.go:5 may override a member of RuneReader",
  ]);
});

test("a library's namesake is no doubt in a file that also imports the symbol", async () => {
  const files = {
    "p/errors.py": "class «Timeout»: pass\n",
    "p/net.py": "import socket\nfrom .errors import «Timeout»\nERRORS = {socket.Timeout: «Timeout»}\n",
  };
  await rename(files, "Timeout", "Late");
});

test.each([
  [
    "src/lib.rs#format",
    {
      "src/lib.rs": 'mod a;\npub fn «format»() { format!("a"); }\n',
      "src/a.rs": 'fn f() { format!("a"); crate::«format»() }\n',
    },
  ],
  [
    "src/lib.rs#f.test",
    { "src/lib.rs": "#[test]\nfn f() {\n  fn «test»() {}\n  #[test] fn g() {}\n  test!(); «test»();\n}\n" },
  ],
  ["src/lib.rs#sql", { "src/lib.rs": "#[proc_macro]\npub fn «sql»() {}\nfn f() { «sql»!(a); }\n" }],
])("a Rust function is a macro only if it says so: %s", async (query, files) => {
  await rename(files, query, "fig");
});

test("a nested C++ class is in sight of the members that are defined outside it", async () => {
  const files = {
    "a.cpp":
      "struct A { struct «Key» { «Key»(const «Key»&); void swap(«Key»&); }; };\nvoid A::«Key»::swap(«Key»& other) {}\n",
  };
  await rename(files, "a.cpp#A.Key", "Fig");
});
