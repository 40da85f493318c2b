// In each project, a line that ends in BREAKS or MAYBE must be named as a certain or a possible break, and no other.
import { TargetCache } from "@dowse/targets";
import { makeTree } from "@dowse/testkit";
import { open } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";

/** `files` gives each file of the package in versions 1.0.0 and 2.0.0, or one text for both. */
async function upgrading(target, files, project) {
  const cacheDir = makeTree();
  const cache = new TargetCache({ cacheDir, roots: [] });
  for (const index of [0, 1]) {
    const key = `${target}@${index + 1}.0.0`;
    const fill = async (writer) => {
      for (const [path, texts] of Object.entries(files)) {
        const text = typeof texts === "string" ? texts : texts[index];
        if (text !== undefined) writer.write(path, Buffer.from(text));
      }
    };
    await cache.obtain({ key, name: key, resolve: async () => ({ key, name: key, fill }) }, { report() {} });
  }
  const dowse = open(project, { env: { DOWSE_CACHE_DIR: cacheDir }, offline: true });
  const input = { target, from: "1.0.0..2.0.0" };
  const { exports } = await dowse.json("diff", input);
  const marked = Object.entries(project).flatMap(([path, text]) =>
    text
      .split("\n")
      .flatMap((line, index) =>
        /(BREAKS|MAYBE)$/.test(line) ? `${path}:${index + 1} ${line.split(" ").at(-1)}` : [],
      ),
  );
  const named = exports.flatMap(({ callers = [] }) =>
    callers.map(
      ({ path, line, confidence }) => `${path}:${line} ${confidence === "resolved" ? "BREAKS" : "MAYBE"}`,
    ),
  );
  expect(named.sort()).toEqual(marked.sort());
  const changes = exports.map(
    ({ container, name, details }) =>
      `${container ? `${container}.` : ""}${name}: ${details?.join("; ") ?? "removed"}`,
  );
  return { changes: changes.sort(), text: (more) => dowse.text("diff", { ...input, ...more }) };
}

test("Python: keywords, constructors and inherited members, as the entry points reach them", async () => {
  const client = (init, rest) =>
    `class Base:\n    def close(self): pass\n${rest}class Client(Base):\n    def __init__(${init}): pass\n`;
  const { changes, text } = await upgrading(
    "pypi:kiwi",
    {
      "kiwi/__init__.py": [
        "from ._client import *\nfrom ._old import moved, cut, unused\n",
        "from ._client import *\nfrom ._new import moved, cut\n",
      ],
      "kiwi/_client.py": [
        client("this, url=None, *, proxies=None", "    def reset(self): pass\n"),
        client("self, url=None, *, proxy=None", ""),
      ],
      "kiwi/_old.py": [
        "def moved(a): pass\ndef cut(a, b=1): pass\ndef unused(): pass\ndef private(): pass\n",
      ],
      "kiwi/_new.py": [undefined, "def moved(a, extra=None): pass\ndef cut(a, *, b=1): pass\n"],
      "kiwi/gone.py": ["def f(): pass\n"],
    },
    {
      "main.py": `import kiwi
from kiwi import Client as Session, cut
import kiwi.gone  # BREAKS
client = kiwi.Client("a, b", proxies={})  # BREAKS
Session(url=lambda a, b: 1)
class Own(Session): pass
Own(proxies=1)  # BREAKS
client.reset()  # BREAKS
client.close()
kiwi.moved(1)
cut(1, b=2)
cut(1, 2)  # BREAKS
def use(unknown): unknown.reset()  # MAYBE
import os
os.environ.reset()
`,
      "other.py":
        "from main import client\nclient.reset()  # BREAKS\ndef use(unknown): unknown.reset()  # MAYBE\n",
      "unrelated.py": "def use(unknown): unknown.reset()\n",
    },
  );
  expect(changes).toEqual([
    "Base.reset: removed",
    "Client.__init__: no longer takes proxies",
    "cut: takes only by name b",
    "kiwi.gone: removed",
    "unused: removed",
  ]);
  const reply = await text();
  expect(reply).toMatch(/^pypi:kiwi@1.0.0..2.0.0\nBreaks in this project:\n/);
  expect(reply).toContain('no longer takes proxies\n    main.py:4: client = kiwi.Client("a, b", proxies={})');
  expect(reply).toContain("1 other export removed or changed, with no use found here that breaks: unused\n");
  expect(reply).not.toContain("_new.py +");
  expect(await text({ view: "symbols" })).toContain("_new.py +");
});

test("a common name on values of unknown type is counted, not listed", async () => {
  const { text } = await upgrading(
    "pypi:kiwi",
    {
      "kiwi.py": [
        "def peel(): pass\nclass Skin:\n    def get(self): pass\n",
        "def peel(): pass\nclass Skin: pass\n",
      ],
    },
    {
      "main.py": `from kiwi import peel\ndef use(unknown):\n${"    unknown.get()\n".repeat(4)}    peel().get()  # MAYBE\n`,
    },
  );
  expect(await text()).toContain("values of unknown type: get (4).");
});

test("TypeScript: declarations stand for the code, and an option or a subpath can go", async () => {
  const { changes } = await upgrading(
    "npm:kiwi",
    {
      "package.json":
        '{"name":"kiwi","exports":{".":{"types":"./dist/index.d.ts"},"./extra":"./dist/extra.js"}}',
      "dist/index.js": "export function peel() {}\n",
      "dist/index.d.ts": 'export * from "./core.js";\n',
      "dist/extra.d.ts": ["export declare const extra: 1;\n"],
      "dist/core.d.ts": [
        "export interface Options {\n  ripe?: boolean;\n}\nexport interface Plugin {\n  name: string;\n}\nexport declare function peel<T extends (a: 1) => void>(a: Map<T, T>, b?: string): void;\nexport declare function grow(options: Options): void;\nexport declare const size: (a: string, b?: 1) => void;\n",
        "export interface Options {\n}\nexport interface Plugin {\n  name: string;\n  run(): void;\n}\nexport declare function peel<T extends (a: 1) => void>(a: Map<T, T>): void;\nexport declare function grow(options: Options): void;\nexport declare function size(a: string | number): void;\n",
      ],
    },
    {
      "app.ts": `import { grow, peel, size, type Plugin } from "kiwi";
import "kiwi/extra"; // BREAKS
peel(new Map<A, B>());
peel(map, "b"); // BREAKS
size("a");
size("a", 1); // BREAKS
grow({ ripe: true }); // MAYBE
class Own implements Plugin {} // BREAKS
`,
    },
  );
  expect(changes).toEqual([
    "Options.ripe: removed",
    "Plugin: must now have run",
    "kiwi/extra: removed",
    "peel: no longer takes b",
    "size: no longer takes b",
  ]);
});

test("a call is checked against what an alias stands for", async () => {
  await upgrading(
    "pypi:kiwi",
    {
      "kiwi/__init__.py": ["missing=None", "default=None"].map(
        (parameter) =>
          `class Field:\n    def __init__(self, *, ${parameter}): pass\nclass String(Field): pass\nStr = String\n`,
      ),
    },
    { "app.py": "import kiwi\nkiwi.Str()\nkiwi.Str(missing=1) # BREAKS\n" },
  );
  await upgrading(
    "npm:kiwi",
    {
      "package.json": '{"name":"kiwi","types":"index.d.ts"}',
      "index.js": "",
      "index.d.ts": [
        "declare class Box {\n  static create(value: string): Box;\n  static create(key: string, value: string): Box;\n}\ndeclare const boxType: typeof Box.create;\nexport { boxType as box };\n",
        "export declare function box(key: string, value: string): void;\n",
      ],
    },
    { "app.ts": 'import * as k from "kiwi";\nk.box("a", "b");\nk.box("a"); // BREAKS\n' },
  );
});

test("a keyword is followed to the base that takes it, through a generic one", async () => {
  await upgrading(
    "pypi:kiwi",
    {
      "kiwi/__init__.py": ["missing=None, key=None", "key=None"].map(
        (parameters) =>
          `class Field:\n    def __init__(self, *, ${parameters}): pass\nclass Text(Field[str]): pass\nclass Count(Field[int]):\n    def __init__(self, *, strict=False, **kwargs): pass\n`,
      ),
    },
    {
      "app.py":
        "import kiwi\nkiwi.Count(strict=1, key=1)\nkiwi.Count(missing=1) # MAYBE\nkiwi.Text(missing=1) # BREAKS\n",
    },
  );
});

test("a default export that is gone breaks its users, though the name is still exported", async () => {
  const peel = "export declare function peel(): void;\n";
  await upgrading(
    "npm:kiwi",
    {
      "package.json": '{"name":"kiwi","types":"index.d.ts"}',
      "index.js": "",
      "index.d.ts": [`${peel}export default peel;\n`, peel],
    },
    {
      "old.ts": 'import peel from "kiwi"; // BREAKS\npeel(); // BREAKS\n',
      "new.ts": 'import { peel } from "kiwi";\npeel();\n',
    },
  );
});

test("JavaScript: a member that no declaration leads to is matched by its name", async () => {
  const { changes } = await upgrading(
    "npm:kiwi",
    {
      "package.json": '{"name":"kiwi"}',
      "stray.d.ts": "",
      "index.js": 'module.exports = create;\nfunction create() { return mixin(require("./app")); }\n',
      "app.js": [
        "var app = {};\napp.del = deprecate(app.delete);\napp.idle = function () {};\n",
        "var app = {};\n",
      ],
    },
    { "app.js": 'const kiwi = require("kiwi");\nconst app = kiwi();\napp.del("/"); // MAYBE\n' },
  );
  expect(changes).toEqual(["app.del: removed"]);
});

test("Rust: re-exports, impl blocks in other files, and what is no longer public", async () => {
  const { changes } = await upgrading(
    "crates:kiwi-core",
    {
      "Cargo.toml": '[package]\nname = "kiwi-core"\n',
      "src/lib.rs": [
        "mod a;\nmod b;\npub use a::Kiwi;\npub fn open() {}\n",
        "mod b;\npub use b::Kiwi;\npub(crate) fn open() {}\n",
      ],
      "src/a.rs": ["pub struct Kiwi;\npub fn unreachable() {}\n"],
      "src/b.rs": [
        "use crate::Kiwi;\nimpl Kiwi {\n  pub fn new() -> Option<Self> {}\n  pub fn cut(&self, a: u8, b: u8) {}\n  pub fn each(&self, f: F) {}\n}\n",
        "pub struct Kiwi;\nimpl Kiwi {\n  pub fn new() -> Option<Self> {}\n  pub fn cut(&self, a: u8) {}\n  pub fn each(&self, f: F) {}\n}\n",
      ],
    },
    {
      "src/main.rs": `use kiwi_core::Kiwi;
fn main() {
  let kiwi = Kiwi::new().unwrap();
  kiwi.cut(1, 2); // BREAKS
  kiwi.each(|a, b| a);
  kiwi_core::open(); // BREAKS
}
`,
    },
  );
  expect(changes).toEqual(["Kiwi.cut: no longer takes b", "open: removed"]);
});

test("Go: a package is a folder, and a type can change", async () => {
  const { changes } = await upgrading(
    "go:example.com/go-kiwi",
    {
      "a.go": [
        "package kiwi\nfunc Moved(a, b int) {}\nfunc Size() int {}\nfunc Any(a interface{}) {}\n",
        "package kiwi\nfunc Size() (int, error) {}\nfunc Any(b any) {}\n",
      ],
      "b.go": [undefined, "package kiwi\nfunc Moved(x int, y int) {}\n"],
      "sub/c.go": ["package sub\nfunc Cut(a int) {}\n", "package sub\nfunc Cut(ctx Context, a int) {}\n"],
      "internal/d.go": ["package internal\nfunc Gone() {}\n"],
    },
    {
      "main.go": `package main
import ("example.com/go-kiwi"; "example.com/go-kiwi/sub")
func main() {
  kiwi.Moved(1, 2)
  kiwi.Any(1)
  size := kiwi.Size() // MAYBE
  kiwi.Size()
  sub.Cut(1) // BREAKS
}
`,
    },
  );
  expect(changes).toEqual(["Cut: now needs ctx; has moved a", "Size: gives (int, error), not int"]);
});

test("Java: one overload of several, and a method that moves to a superclass", async () => {
  const { changes } = await upgrading(
    "maven:a:kiwi",
    {
      "org/kiwi/Base.java": [
        "package org.kiwi;\npublic class Base {}\n",
        "package org.kiwi;\npublic class Base { public void peel() {} }\n",
      ],
      "org/kiwi/Kiwi.java": [
        "package org.kiwi;\npublic class Kiwi extends Base {\n  public Kiwi() {}\n  public Kiwi(Map<A, B> a) {}\n  public void peel() {}\n}\n",
        "package org.kiwi;\npublic class Kiwi extends Base {\n  public Kiwi(final Map<A, B> b) {}\n}\n",
      ],
    },
    {
      "App.java": `package org.app;
import org.kiwi.*;
class App extends Kiwi {
  App() {
    super(); // BREAKS
    new Kiwi(new HashMap<A, B>()).peel();
    new Kiwi(); // BREAKS
  }
}
`,
    },
  );
  expect(changes).toEqual(["Kiwi.Kiwi: the overload () is gone"]);
});
