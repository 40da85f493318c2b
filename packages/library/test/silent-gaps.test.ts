import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeRepository, makeTree, writeFiles } from "@dowse/testkit";
import { open, paths, serve } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";

describe("a source file with a NUL", () => {
  const files = {
    "lib.py": "def total(): pass\n",
    "odd.py": "from lib import total\ndef quince(): total('\0')\n",
  };

  test.each([
    ["find_symbols", { name: "quince" }],
    ["find_symbols", {}],
    ["find_references", { symbol: "lib.py#total" }],
  ])("is named by %s %j", async (tool, input) => {
    const { complete, notices } = await serve(makeTree(files)).output(tool, input);
    expect(complete).toBe(false);
    expect(notices).toContainEqual(expect.objectContaining({ code: "skipped", path: "odd.py" }));
  });

  test("goes unmentioned if it lacks the name, or is no text at all", async () => {
    expect((await open(files).json("findSymbols", { name: "absent" })).complete).toBe(true);
    const video = { "clip.ts": Buffer.from([0x47, 0, 0xff, 0xfe, 0x80]) };
    expect((await open(video).json("findSymbols")).complete).toBe(true);
  });

  test("is not listed as having no match", async () => {
    const dowse = open({ "a.dat": "quince\0", "b.txt": "pear\n", "c.txt": "quince\n" });
    expect(paths(await dowse.json("count", { query: "quince", withoutMatch: true }))).toEqual(["b.txt"]);
  });
});

describe("a lookup that finds no symbol", () => {
  const files = {
    "a.json": '{"a":{"b":{"c":\n{"deep":1}}}}',
    "a.cpp": "\n\nTEST(Cart, Adds) {}\n",
    "a.groovy": "def quince() {}\n",
    "a.txt": "pear\n",
  };

  test.each([
    ["deep", "a.json:2", true],
    ["Adds", "a.cpp:3", true],
    ["pear", "a.txt:1", true],
    ["quince", "a.groovy:1", false],
  ])("says that %s stands at %s", async (name, place, isComplete) => {
    const { complete, warnings } = await open(files).json("findSymbols", { name });
    expect(warnings).toEqual([expect.stringContaining(place)]);
    expect(complete).toBe(isComplete);
  });

  test("says so in an error too", async () => {
    expect(await serve(makeTree(files)).refusal("read", { locators: ["#Adds"] })).toContain("a.cpp:3");
  });
});

test("a listing by name counts the hidden files that it leaves out", async () => {
  const dowse = open({ "a.yml": "", ".github/b.yml": "", ".gitignore": "" });
  expect((await dowse.json("listFiles", { filePattern: ["*.yml"] })).warnings).toEqual([
    "1 hidden file would match, such as .github/b.yml. Set includeHidden (--hidden).",
  ]);
  expect((await dowse.json("listFiles")).warnings).toEqual([]);
});

test.skipIf(process.platform === "win32")("an empty answer names a link to an ignored folder", async () => {
  const root = makeTree({ ".ignore": "store\n", "store/a.js": "quince", "src/b.js": "" });
  symlinkSync("store", join(root, "shared"));
  symlinkSync("src", join(root, "alias"));
  expect((await open(root).json("search", { query: "quince" })).warnings).toEqual([
    expect.stringContaining("link to a folder: shared."),
  ]);
});

test("an empty search of history counts the secret files", async () => {
  const server = serve(makeRepository({ ".env": "quince\n", "a.js": "" }));
  for (const query of ["quince", "absent"])
    expect((await server.output("history", { query })).warnings).toEqual([
      expect.stringContaining("Left out 1 file that may hold secrets"),
    ]);
});

describe("a CSS declaration with no semicolon", () => {
  const files = { "a.css": "a{margin:0}\nb{margin:1px;}\nc{margin:0 auto}\nd {\n  margin: 2px\n}\n" };

  test.each([
    ["margin: $V", ["0", "1px", "2px"]],
    ["margin: $V;", ["0", "1px", "2px"]],
    ["margin: $$$V", ["0", "1px", "0 auto", "2px"]],
  ])("matches %s", async (query, values) => {
    const { matches } = await open(files).json("search", { query, type: "ast" });
    expect(matches.map(({ captures }) => captures.V)).toEqual(values);
  });

  test("is rewritten", async () => {
    const input = { query: "margin: $$$V", replacement: "padding: $$$V", type: "ast" };
    const { diff } = await open(files).json("replace", input);
    expect(diff.match(/^\+[^+].*/gm)).toEqual([
      "+a{padding:0}",
      "+b{padding:1px;}",
      "+c{padding:0 auto}",
      "+  padding: 2px",
    ]);
  });
});

test.each([
  ["def f():\n    x = 1\n      y = 2\n", [3]],
  ["def f():\n        x = 1\n    y = 2\n", [3]],
  ["  x = 1\n", [1]],
  ["if a:\n    x = 1\n  else:\n    x = 2\n", [3]],
  ["if a: x = 1; y = 2\nelse: x = 3\nz = 1; \\\n  w = 2\n", []],
  ["class A:\n# note\n\tdef f(self):\n\t\treturn (1,\n  2)\n\f\nx = '''\n  a'''\n", []],
])("check finds the wrong indentation in %j", async (code, lines) => {
  const { errors } = await open({ "a.py": code }).json("check", { path: "a.py" });
  expect(errors.map(({ line }) => line)).toEqual(lines);
});

test.each([
  ["def quince(a, b):\n  return (\n", false],
  ["print('quince')\n", true],
])("diff doubts a removal only where a new syntax error may explain it: %j", async (code, isComplete) => {
  const root = makeRepository({ "a.py": "def quince(a):\n    return a\n" });
  writeFiles(root, { "a.py": code });
  const { complete, files } = await open(root).json("diff");
  expect(files[0].symbols).toMatchObject([{ name: "quince", change: "removed" }]);
  expect(complete).toBe(isComplete);
});
