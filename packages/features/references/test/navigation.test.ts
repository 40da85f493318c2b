import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makeTree, writeFiles } from "@dowse/testkit";
import { createDowse, serve } from "@dowse/testkit/dowse";
import { afterAll, describe, expect, test } from "vitest";

const root = makeTree();
const dowse = createDowse({ root, env: { ...process.env, DOWSE_INDEX: "off" } });
afterAll(() => dowse.close());

function project(files) {
  for (const name of readdirSync(root)) rmSync(join(root, name), { recursive: true });
  writeFiles(root, files);
}

async function definition(locator) {
  const [{ id, path, target }] = (await dowse.read({ locators: [locator] })).items;
  return [target, id ?? path].filter(Boolean).join(" ");
}

describe("go to definition", () => {
  test("follows imports, aliases and types, past namesakes", async () => {
    project({
      "a.py": "from b import parse as load\nimport c\ndef go(x):\n    return load(1) + c.parse(x)\n",
      "b.py": "def parse(x):\n    return x + 41\n",
      "c.py": "def parse(x):\n    return 0\n",
      "cart.ts": "export class Cart {\n  add() {}\n}\nexport class Bag {\n  add() {}\n}\n",
      "use.ts":
        'import { Bag, Cart } from "./cart";\nnew Bag().add();\nnew Cart().add(); new Bag().add();\nexport const f = (x) => x.add();\n',
      "main.c": '#include "sum.h"\nint main(void) { return sum(1); }\n',
      "sum.h": "int sum(int a);\n",
      "sum.c": "int sum(int a) { return a; }\n",
    });
    expect((await dowse.read({ locators: ["a.py:4#load"] })).items[0].text).toContain("x + 41");
    expect(await definition("a.py:1#load")).toBe("b.py#parse");
    expect(await definition("a.py:4#c.parse")).toBe("c.py#parse");
    expect(await definition("a.py:2#c")).toBe("c.py");
    expect(await definition("a.py:3#go")).toBe("a.py#go");
    expect(await definition("use.ts:2#add")).toBe("cart.ts#Bag.add");
    expect(await definition("use.ts:3:12#add")).toBe("cart.ts#Cart.add");
    expect(await definition("main.c:2#sum")).toBe("sum.c#sum");

    await expect(definition("use.ts:3#add")).rejects.toMatchObject({
      code: "ambiguous",
      hint: "Give its column: use.ts:3:12#add, use.ts:3:29#add.",
    });
    await expect(definition("use.ts:4#add")).rejects.toThrow(/not known.*\n.*Cart.add\n.*Bag.add/);
    await expect(definition("a.py:4#x")).rejects.toThrow("a local variable");
    await expect(definition("use.ts:1#add")).rejects.toMatchObject({
      hint: "The nearest is use.ts:2:11#add.",
    });

    expect((await dowse.findReferences({ symbol: "use.ts:2#add" })).definitions[0].id).toBe(
      "cart.ts#Bag.add",
    );
    expect((await dowse.findSymbols({ name: "a.py:4#load" })).symbols.map(({ id }) => id)).toEqual([
      "b.py#parse",
    ]);
    const renamed = await dowse.replace({ query: "a.py:4#parse", replacement: "scan", type: "symbol" });
    expect(renamed.files.map(({ path }) => path).sort()).toEqual(["a.py", "c.py"]);
  });

  test("goes on into an installed dependency, and says where a missing name comes from", async () => {
    project({
      "package.json": '{ "dependencies": { "jar": "1", "lid": "2", "absent": "1" } }',
      ".gitignore": "node_modules\n",
      "node_modules/jar/package.json": '{ "name": "jar", "version": "1.2.3", "main": "index.js" }',
      "node_modules/jar/index.js": 'export * from "./lib/jar.js";\n',
      "node_modules/jar/lib/jar.js": "export class Jar {\n  open() {}\n}\nexport function seal() {}\n",
      "node_modules/lid/package.json": '{ "name": "lid", "version": "2.0.0", "main": "index.js" }',
      "node_modules/lid/index.js": 'export { seal as close } from "jar";\n',
      "b.ts": 'import { close } from "lid";\nclose();\n',
      "B.java": "import org.absent.Box;\nclass B { Box box; }\n",
      "barrel.ts": 'export { seal } from "jar";\n',
      "a.ts": [
        'import { Jar } from "jar";',
        'import { seal } from "./barrel";',
        'import { gone } from "absent";',
        "class Shelf {",
        "  jar = new Jar();",
        "  use() { this.jar.open(); seal(); gone(); }",
        "}",
      ].join("\n"),
    });
    expect(await definition("a.ts:1#Jar")).toBe("npm:jar@1.2.3 lib/jar.js#Jar");
    expect(await definition("a.ts:6#open")).toBe("npm:jar@1.2.3 lib/jar.js#Jar.open");
    expect(await definition("a.ts:6#seal")).toBe("npm:jar@1.2.3 lib/jar.js#seal");
    expect(await definition("b.ts:2#close")).toBe("npm:jar@1.2.3 lib/jar.js#seal");
    await expect(definition("B.java:2#Box")).rejects.toThrow("comes from org.absent");
    await expect(definition("a.ts:6#gone")).rejects.toThrow("gone at a.ts:6 comes from absent");
    await expect(definition("#Shelf.open")).rejects.toMatchObject({
      hint: expect.not.stringContaining("comes from"),
    });
    await expect(definition("#Jar.open")).rejects.toMatchObject({
      hint: "open comes from jar: read a.ts:6#open.",
    });
    await expect(definition("Jar")).rejects.toMatchObject({
      hint: expect.stringContaining("Jar comes from jar: read a.ts:1#Jar."),
    });
    expect((await dowse.findSymbols({ name: "Jar", exactMatch: true })).warnings).toContain(
      "Jar comes from jar: read a.ts:1#Jar.",
    );
    expect((await dowse.findReferences({ symbol: "a.ts:6#seal", relation: "callers" })).resolved).toBe(1);
    expect(await dowse.findSymbols({ name: "a.ts:6#seal" })).toMatchObject({
      target: "npm:jar@1.2.3",
      symbols: [{ id: "lib/jar.js#seal" }],
    });
    expect((await dowse.search({ query: "\\(\\)", path: "a.ts:1#Jar" })).matches).toMatchObject([
      { path: "lib/jar.js", line: 2 },
    ]);
    expect(await dowse.findReferences({ symbol: "a.ts:1#Jar", relation: "supertypes" })).toMatchObject({
      definitions: [{ id: "lib/jar.js#Jar" }],
    });
    await expect(
      dowse.replace({ query: "a.ts:6#seal", replacement: "shut", type: "symbol" }),
    ).rejects.toThrow("it is lib/jar.js#seal in npm:jar@1.2.3");
  });
});

const { text } = serve(root);

test("a file's importers come with the names that they take", async () => {
  project({
    "shop/__init__.py": "",
    "shop/cart.py": "def add(): pass\ndef drop(): pass\n",
    "shop/pay.py": "from . import cart\ncart.drop()\n",
    "main.py": "from shop.cart import add, drop\nfrom other import cart\n",
    "go.mod": "module example.com/m\n",
    "box/a.go": "package box\nfunc Open() {}\n",
    "box/b.go": "package box\nfunc Shut() {}\n",
    "x/x.go": 'package x\nimport "example.com/m/box"\nfunc f() { box.Open() }\n',
    "y/y.go": 'package y\nimport "example.com/m/box"\nfunc f() { box.Shut() }\n',
    "lib.ts": "export const one = 1;\n",
    "index.ts": 'export { one } from "./lib";\n',
    "sum.h": "int sum(int a);\n",
    "sum.c": '#include "sum.h"\n',
  });
  const importers = async (symbol) =>
    (await dowse.findReferences({ symbol })).references.map(
      ({ path, line, names }) => `${path}:${line} ${names}`,
    );
  expect(await importers("shop/cart.py")).toEqual(["main.py:1 add,drop", "shop/pay.py:1 drop"]);
  expect(await importers("box/a.go")).toEqual(["x/x.go:2 Open"]);
  expect(await importers("sum.h")).toEqual(["sum.c:1 "]);
  expect(await text("find_references", { symbol: "lib.ts" })).toBe(
    "1 import of lib.ts\nindex.ts:1: one  [exports]",
  );
});

test("supertypes and implementations are trees", async () => {
  project({
    "a.py":
      "from abc import ABC\nclass Base(ABC):\n    def run(self): pass\nclass Mid(Base): pass\nclass Other(Base): pass\n",
    "b.py": "from a import Mid\nclass Leaf(Mid):\n    def run(self): pass\n",
  });
  const tree = async (symbol, relation) =>
    (await text("find_references", { symbol, relation })).split("\n").slice(1);
  expect(await tree("Base", "implementations")).toEqual([
    "  a.py#Mid 4-4: class Mid(Base): pass",
    "    b.py#Leaf 2-3: class Leaf(Mid):",
    "  a.py#Other 5-5: class Other(Base): pass",
  ]);
  expect(await tree("Leaf", "supertypes")).toEqual([
    "  a.py#Mid 4-4: class Mid(Base): pass",
    "    a.py#Base 2-3: class Base(ABC):",
    "      ABC (not in the project)",
  ]);
  expect((await tree("Leaf.run", "supertypes"))[0]).toBe("  a.py#Base.run 3-3: def run(self): pass");
});

test("a Go type's supertypes are the interfaces that it fits", async () => {
  project({
    "a.go":
      "package a\ntype Mover interface{ Move(int) }\ntype Flyer interface{ Move(string) }\ntype Any interface{}\n",
    "b.go": "package a\ntype Car struct{}\nfunc (Car) Move(by int) {}\n",
  });
  const ids = async (symbol) =>
    (await dowse.findReferences({ symbol, relation: "supertypes" })).references.map(({ scope }) => scope);
  expect(await ids("Car")).toEqual(["a.go#Mover"]);
  expect(await ids("Car.Move")).toEqual(["a.go#Mover.Move"]);
});

test("from gives the shortest chains, at any depth and through values", async () => {
  const steps = [1, 2, 3, 4, 5, 6].map((n) => `function s${n}() { s${n + 1}(); }`);
  project({
    "a.ts": [
      ...steps,
      "function s7() { [1].map(end); s1(); }",
      "function end() {}",
      "function both() { s1(); s6(); }",
    ].join("\n"),
  });
  expect(await text("find_references", { symbol: "end", from: "both" })).toBe(
    [
      "Shortest chains from both to a.ts#end",
      "Chain 1:",
      "  a.ts:9 both: function both() { s1(); s6(); }",
      "  a.ts:6 s6: function s6() { s7(); }",
      "  a.ts:7 s7: function s7() { [1].map(end); s1(); }  [as a value]",
    ].join("\n"),
  );
  expect((await dowse.findReferences({ symbol: "end", from: "s1" })).total).toBe(7);
  expect(await text("find_references", { symbol: "s1", from: "end" })).toBe(
    "No chain of calls from end to a.ts#s1",
  );
  await expect(dowse.findReferences({ symbol: "end", from: "nowhere" })).rejects.toThrow("No symbol nowhere");
});

test("unused lists what nothing uses, then what only tests use, and nothing that may be needed", async () => {
  project({
    "a.ts": [
      "export function dead() { dead(); }",
      "function hidden() {}",
      "export function probed() {}",
      "export function named() {}",
      "class Gone { inner() {} }",
      "class Base { run() {} }",
      "class Job extends Base { run() {} maybe() {} idle() {} toString() {} }",
      'new Job().run(); globalThis["named"]; export default (x: any) => x.maybe();',
    ].join("\n"),
    "a.test.ts": 'import { dead, probed } from "./a";\nfunction helper() {}\nprobed();\n',
    "app.py": "import flask\n@flask.route('/')\ndef home(): pass\n",
    "main.go": "package main\nfunc main() {}\n",
    "walk.py": [
      "class Walker:",
      "  def visit_Name(self): pass",
      "  def flush(self): pass",
      '  def visit(self, kind): getattr(self, f"visit_{kind}")()',
      'Walker().visit("Name")',
    ].join("\n"),
  });
  expect((await text("find_symbols", { unused: true })).split("\n")).toEqual([
    "5 unused symbols",
    "  a.ts#dead 1 function, exported",
    "  a.ts#hidden 2 function",
    "  a.ts#Gone 5 class",
    "  a.ts#Job.idle 7 method",
    "Used only by tests:",
    "  a.ts#probed 3 function, exported",
  ]);
});

test("a symbol is the path of a search or a count", async () => {
  project({ "a.py": "def f():\n    log(1)\ndef g():\n    log(2); log(3)\n    log(4)\nlog(5)\n" });
  const lines = async (input) =>
    (await dowse.search({ path: "a.py#g", ...input })).matches.map(({ line }) => line);
  expect(await lines({ query: "log" })).toEqual([4, 5]);
  expect(await lines({ query: "log($A)", type: "ast" })).toEqual([4, 4, 5]);
  expect((await dowse.count({ query: "log", path: "#g" })).total).toBe(3);
  expect((await dowse.count({ query: "log", path: "#g", countLines: true })).total).toBe(2);
  await expect(lines({ query: "log", path: "a.py#nope" })).rejects.toThrow("No symbol nope");
});
