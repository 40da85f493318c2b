import { makeTree, runCli } from "@dowse/testkit";
import { open } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";

describe("read takes what tools print", () => {
  const root = makeTree({
    "src/pkg/form.py":
      'import os\n\n\ndef split_part(data):\n    head = data[0]\n    raise ValueError("bad")\n',
    "src/pkg/web.py": "from .form import split_part\ndef post(data):\n    return split_part(data)\n",
    "src/pkg/__init__.py": "",
    "lib/cart.js": "class Cart {\n  add() {\n    throw 1;\n  }\n}\n",
    "lib/a.ts": "export function typed() {\n  return 1;\n}\n",
    "main/java/com/shop/Till.java":
      "package com.shop;\nclass Till {\n  void ring() {\n    run(() -> fail());\n  }\n}\n",
    "main/java/org/other/Till.java": "package org.other;\nclass Till {\n  void ring() {}\n}\n",
    "store/db.go": 'package store\nfunc (d *DB) Open() {\n\tpanic("x")\n}\n',
    "core/src/lib.rs": "fn parse() {\n    panic!();\n}\n",
    "core/src/show.rs":
      "trait Show { fn show(&self); }\nimpl Show for Cart {\n    fn show(&self) {\n        panic!();\n    }\n}\n",
    "native/io.c": "int fill(void)\n{\n  return *p;\n}\n",
  });
  const frames = async (locator) => {
    const { items } = await open(root, { confined: true }).json("read", { locators: [locator] });
    return items.map(({ id, scope, line }) => `${id ?? scope}:${line}`);
  };

  test.each([
    ["/srv/.venv/lib/python3.12/site-packages/pkg/form.py:6", "src/pkg/form.py#split_part:6"],
    ['File "C:\\app\\pkg\\web.py", line 3, in post', "src/pkg/web.py#post:3"],
    ["    at Cart.add (file:///app/lib/cart.js:3:11)", "lib/cart.js#Cart.add:3"],
    ["lib/a.ts(2,3): error TS2322: Type 'number' is wrong.", "lib/a.ts#typed:2"],
    ["\tat app//com.shop.Till.lambda$ring$0(Till.java:4)", "main/java/com/shop/Till.java#Till.ring:4"],
    ["example.com/x/store.(*DB).Open.func1(0xc0)\n\t/go/src/x/store/db.go:3 +0x1d", "store/db.go#DB.Open:3"],
    ["   4: core::parse::{{closure}}\n             at ./core/src/lib.rs:2:5", "core/src/lib.rs#parse:2"],
    [
      "   5: <core::Cart as core::Show>::show\n             at ./src/show.rs:4:9",
      "core/src/show.rs#Cart.show:4",
    ],
    ["thread 'main' panicked at src/lib.rs:2:5:", "core/src/lib.rs#parse:2"],
    ["../native/io.c:3:11: error: 'p' undeclared", "native/io.c#fill:3"],
    ["    #0 0x55d in fill /build/native/io.c:3:10", "native/io.c#fill:3"],
    ["    at Cart.add (/app/lib/cart.js:90:11)", "lib/cart.js#Cart.add:2"],
  ])("%j", async (printed, expected) => {
    expect(await frames(printed)).toEqual([expected]);
  });

  test.each([
    'File "/usr/lib/python3.11/json/__init__.py", line 1, in loads',
    "    at Layer.handle (/app/node_modules/express/lib/cart.js:3:1)",
  ])("%j is not the project's", async (printed) => {
    await expect(frames(printed)).rejects.toThrow("No frame is in this project");
  });

  test.each([
    ["7", "/srv/pkg/web.py in post(data)", "/srv/pkg/form.py in split_part(data)"],
    ["8", "File /srv/pkg/web.py:3, in post(data)", "File /srv/pkg/form.py:3, in split_part(data)"],
  ])("IPython %s's trace reads as Python's does", (_, outer, inner) => {
    const input = `${outer}
      2 def post(data):
----> 3     return split_part(data)

${inner}
      1 def split_part(data):
      2     head = data[0]
----> 3     raise ValueError("bad")
`;
    expect(runCli(["read", "-"], { cwd: root, input }).stdout.match(/^src.*/gm)).toEqual([
      "src/pkg/form.py#split_part 6",
      "src/pkg/web.py#post 3",
    ]);
  });

  test("a frame in compiled code is found in its source, by its function alone", () => {
    const cwd = makeTree({
      "src/types/resolve.ts": "type A = 1;\nexport function resolveType() {\n  return 1;\n}\n",
    });
    const input = `RangeError: too deep
    at resolveType (/app/node_modules/shop/build/types/resolve.js:3:9)
    at other (/app/node_modules/other/types/resolve.js:2:1)
`;
    expect(runCli(["read", "-"], { cwd, input }).stdout.match(/^src.*/gm)).toEqual([
      "src/types/resolve.ts#resolveType 2",
    ]);
  });

  test("a trace gives its project frames innermost first, and follows a line that moved", () => {
    const input = `Traceback (most recent call last):
  File "/usr/lib/python3.11/runpy.py", line 88, in _run_code
    exec(code, run_globals)
  File "/srv/pkg/web.py", line 3, in post
    return split_part(data)
  File "/srv/pkg/form.py", line 3, in split_part
    raise ValueError("bad")
ValueError: bad
`.replaceAll("\n", "\r\n");
    expect(runCli(["read", "-"], { cwd: root, input })).toEqual({
      status: 0,
      stdout: `src/pkg/form.py#split_part 6
4- def split_part(data):
5-     head = data[0]
6:     raise ValueError("bad")

src/pkg/web.py#post 3
1- from .form import split_part
2- def post(data):
3:     return split_part(data)
`,
      stderr:
        "Note: Line 3 has moved, so src/pkg/form.py:6 in split_part is shown.\nNote: Left out 1 frame outside the project.\n",
    });
  });
});

test("the outline of a root opens with its packages", async () => {
  const { text } = open({
    "web/package.json":
      '{"name": "@shop/web", "description": "The\\n storefront", "main": "./dist/index.js", "dependencies": {"@shop/cart": "*", "react": "1"}}',
    "web/src/index.ts": "export {};",
    "web/src/page.ts": "export {};",
    "web/test/fixtures/package.json": '{"name": "fixture"}',
    "cart/package.json": '{"name": "@shop/cart"}',
    "api/pyproject.toml":
      '[project]\nname = "shop-api"\ndescription = "Orders"\n[project.scripts]\nshop = "shop_api.cli:main"\n',
    "api/src/shop_api/cli.py": "",
    "Cargo.toml": '[workspace]\nmembers = ["tax"]\n',
    "tax/Cargo.toml": '[package]\nname = "tax"\n',
    "tax/src/lib.rs": "",
    "till/pom.xml": "<project><artifactId>till</artifactId><description>Payments</description></project>",
  });
  expect((await text("outline")).split("\n").slice(0, 6)).toEqual([
    "5 packages",
    "  @shop/web (web/; 2 files; starts at src/index.ts; uses @shop/cart): The storefront",
    "  tax (tax/; 1 file; starts at src/lib.rs)",
    "  shop-api (api/; 1 file; starts at src/shop_api/cli.py): Orders",
    "  till (till/; 0 files): Payments",
    "  @shop/cart (cart/; 0 files)",
  ]);
});

test("an outline is filtered by kind and name, and keeps the symbols around those that pass", async () => {
  const { json } = open({
    "a.py": "class Cart:\n  def add(self): pass\n  def drop(self): pass\ndef address(): pass\n",
    "b.py": "X = 1\n",
  });
  const names = async (input) =>
    (await json("outline", input)).files.map(({ symbols }) => symbols.map(({ name }) => name));
  expect(await names({ path: "a.py", name: "ADD" })).toEqual([["Cart", "add", "address"]]);
  expect(await names({ path: "a.py", name: "add", kinds: ["method"] })).toEqual([["Cart", "add"]]);
  expect(await names({ kinds: ["class"] })).toEqual([["Cart"]]);
});

test("a map names the source, and only counts the other files", async () => {
  const { text } = open({
    CNAME: "",
    "FUNDING.json": "{}",
    "docs/a.md": "# A\n",
    "docs/logo.png": "",
    "lib/a.py": "def add(): pass\n",
    "tests/test_a.py": "def test_add(): pass\n",
  });
  expect((await text("outline")).split("\n").slice(1)).toEqual([
    "lib/a.py",
    "  1 def add()",
    "5 more files: ./ 2, docs/ 2, tests/ 1",
  ]);
  expect(await text("outline", { path: "docs" })).toBe(
    "2 files, 0 definitions\ndocs/a.md\n1 more file: docs/ 1",
  );
});

test("find_symbols takes query for name, rather than listing every symbol", async () => {
  const { json } = open({ "a.py": "def add(): pass\ndef drop(): pass\n" });
  expect(await json("findSymbols", { query: "add" })).toMatchObject({ total: 1, warnings: [] });
});

test("a long signature is cut, unless its name is asked for", async () => {
  const parameters = Array.from({ length: 12 }, (_, index) => `option_${index}`).join(", ");
  const { text } = open({ "a.py": `def add(${parameters}): pass\n` });
  expect(await text("outline", { path: "a.py" })).toMatch(/^1 def add\(.{92}…$/m);
  expect(await text("outline", { path: "a.py", name: "add" })).toContain(`def add(${parameters})`);
});
