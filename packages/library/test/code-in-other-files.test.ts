import { readFileSync } from "node:fs";
import { join } from "node:path";
import { makeTree } from "@dowse/testkit";
import { open, paths, places } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";

const uses = ({ references }) =>
  references.map(({ path, line, confidence }) => `${path}:${line} ${confidence}`);
const ids = ({ symbols }) => symbols.map(({ id }) => id);

describe("a script", () => {
  test.each([
    ["#!/usr/bin/env python3.12", "python", "def prune():\n    log(1)"],
    ["#!/usr/bin/env -S node --no-warnings", "javascript", "function prune() {\n  log(1);\n}"],
    ["#!/usr/bin/env -S npx tsx", "typescript", "function prune(): void {\n  log(1);\n}"],
    ["#! /usr/bin/ruby -w", "ruby", "def prune\n  log(1)\nend"],
  ])("that starts with %s is %s", async (first, language, code) => {
    const dowse = open({ "bin/nightly": `${first}\n${code}\n`, NOTES: "prune log(1)\n" });
    expect(ids(await dowse.json("findSymbols", { name: "prune" }))).toEqual(["bin/nightly#prune"]);
    expect(places(await dowse.json("search", { query: "log($A)", type: "ast" }))).toEqual(["bin/nightly:3"]);
    expect(paths(await dowse.json("listFiles", { language }))).toEqual(["bin/nightly"]);
  });

  test("is resolved, renamed and checked", async () => {
    const dowse = open({
      "lib/tools.py": "def rotate():\n    return 1\n",
      "bin/nightly": "#!/usr/bin/python\nfrom lib.tools import rotate\nrotate()\n",
    });
    const callers = await dowse.json("findReferences", { symbol: "rotate", relation: "callers" });
    expect(uses(callers)).toEqual(["bin/nightly:3 resolved"]);
    expect(
      (await dowse.json("replace", { query: "rotate", replacement: "turn", type: "symbol" })).total,
    ).toBe(3);
    const breaking = { query: "rotate()", replacement: "rotate(", type: "text", path: "bin" };
    await expect(dowse.json("replace", breaking)).rejects.toThrow("syntax error");
  });
});

const cell = (type, text) => ({ cell_type: type, metadata: {}, outputs: [], source: text.split(/(?<=\n)/) });
const notebook = (language, ...cells) => ({ cells, metadata: { kernelspec: { language } }, nbformat: 4 });
const study = notebook(
  "python",
  cell("markdown", "Call scale(x) first."),
  cell("code", "%matplotlib inline\n!pip install feats\nfrom feats import scale\n"),
  cell("code", 'def fit(x):\n    return scale(x, "é")'),
  cell("code", "%%bash\nscale (x"),
  cell("code", "%time scale(2)"),
);

describe.each([
  ["by Jupyter", JSON.stringify(study, null, 1)],
  ["with CRLF", JSON.stringify(study, null, 1).replaceAll("\n", "\r\n")],
  ["on one line, in ASCII", JSON.stringify(study).replace("é", "\\u00e9")],
  [
    "with a string for each cell",
    JSON.stringify(study, (key, value) => (key === "source" ? value.join("") : value), 1),
  ],
])("a notebook saved %s", (_, saved) => {
  const files = { "feats.py": "def scale(x, unit=None):\n    return x\n", "study.ipynb": saved };
  const sources = (root) =>
    JSON.parse(readFileSync(join(root, "study.ipynb"), "utf8")).cells.map(({ source }) =>
      [source].flat().join(""),
    );

  test("is searched, read and resolved at the same places", async () => {
    const dowse = open(files);
    const [place] = places(await dowse.json("search", { query: '^    return scale\\(x, "é"\\)$' }));
    expect((await dowse.json("read", { locators: [place] })).items[0].text).toBe('    return scale(x, "é")');
    expect(places(await dowse.json("search", { query: "scale($A, $B)", type: "ast" }))).toEqual([place]);
    expect((await dowse.json("read", { locators: ["#fit"] })).items[0].text).toBe(
      'def fit(x):\n    return scale(x, "é")',
    );
    const callers = await dowse.json("findReferences", { symbol: "scale", relation: "callers" });
    expect(uses(callers)).toEqual([`${place} resolved`, expect.stringMatching(/^study.ipynb:\d+ resolved$/)]);
    expect(await dowse.json("check", { path: "study.ipynb" })).toMatchObject({ ok: true, complete: true });
  });

  test.each([
    [
      { query: "scale($A, $B)", replacement: 'scale($B, "\\n", $A)' },
      'def fit(x):\n    return scale("é", "\\n", x)',
    ],
    [
      { query: "):\n ", replacement: '):\n    "Doc"\n ', type: "text", multiline: true },
      'def fit(x):\n    "Doc"\n    return scale(x, "é")',
    ],
    [{ query: "scale", replacement: "grow", type: "symbol" }, 'def fit(x):\n    return grow(x, "é")'],
  ])("stays a notebook after %j", async (input, expected) => {
    const dowse = open(files);
    await dowse.json("replace", { ...input, dryRun: false });
    expect(sources(dowse.root)[2]).toBe(expected);
    expect(sources(dowse.root)[0]).toBe("Call scale(x) first.");
  });

  test("is not edited into broken JSON", async () => {
    const input = {
      query: "nbformat",
      replacement: '"',
      type: "text",
      dryRun: false,
      allowSyntaxErrors: true,
    };
    await expect(open(files).json("replace", input)).rejects.toThrow("no longer be a valid notebook");
  });
});

test("a notebook's lines are those of the file, also through the live index", async () => {
  const saved = JSON.stringify(study, null, 1);
  const dowse = open({ "study.ipynb": saved }, { longLived: true });
  await dowse.json("reindex");
  const line = saved.split("\n").findIndex((text) => text.includes("return scale")) + 1;
  expect(places(await dowse.json("search", { query: 'x, "é")', type: "text" }))).toEqual([
    `study.ipynb:${line}`,
  ]);
});

test("a notebook is in its kernel's language, and a damaged one is named", async () => {
  const dowse = open({
    "a.ipynb": JSON.stringify(notebook("typescript", cell("code", "function plot(n: number) {}"))),
    "b.ipynb": '<<<<<<< HEAD\n"def plot(): pass"',
  });
  const found = await dowse.json("findSymbols", { name: "plot" });
  expect(ids(found)).toEqual(["a.ipynb#plot"]);
  expect(found.warnings).toEqual(["Skipped b.ipynb: it is not a valid notebook of format 4."]);
});

test("the front matter and scripts of an Astro file are code", async () => {
  const dowse = open({
    "util.ts": "export function slugOf(s: string) { return s; }\n",
    "index.astro": [
      '---\nimport { slugOf } from "./util";\n// slugOf()\nfunction icon(n: string) { return slugOf(n); }\n---',
      '<script src="a.js" />\n<a href={slugOf("b")} />\n<script>\nconst n: string = slugOf("c");\n</script>\n',
    ].join("\n"),
  });
  const callers = await dowse.json("findReferences", { symbol: "slugOf", relation: "callers" });
  expect(uses(callers)).toEqual([
    "index.astro:4 resolved",
    "index.astro:9 resolved",
    "index.astro:7 possible",
  ]);
  expect(places(await dowse.json("search", { query: "slugOf($A)", type: "ast" }))).toEqual([
    "index.astro:4",
    "index.astro:9",
  ]);
  expect((await dowse.json("check", { path: "." })).ok).toBe(true);
});

test.each([
  ["a.rb", "def total\nend\n", "show.html.erb", "<%= total %>"],
  ["A.cs", "class A { public int total() => 1; }", "Page.razor", "<p>@a.total()</p>"],
  ["a.ts", "export function total() {}", "guide.mdx", "{total()}"],
  ["A.java", "class A { int total() { return 1; } }", "Spec.groovy", "new A().total()"],
  ["a.py", "def total(): pass", "rules.unheard", "total()"],
])("a symbol of %s may be used in any file that may be code", async (path, code, other, text) => {
  const dowse = open({ [path]: code, [other]: text, "README.md": "total()", "x.go": "package x // total" });
  const callers = await dowse.json("findReferences", { symbol: "total", relation: "callers" });
  expect(uses(callers)).toEqual([`${other}:1 possible`]);
  expect(callers.unreadFiles).toEqual(["x.go", "README.md"]);
});

test.each([
  ["swift", "a.swift", "open class Task {}\nfinal class Upload: Task {}\n"],
  ["scala", "a.scala", "class Task\nclass Upload extends Task\n"],
])("without the %s pack, references are incomplete and give the command", async (id, path, code) => {
  const dowse = open({ [path]: code }, { env: { DOWSE_DATA_DIR: makeTree() } });
  const { complete, warnings } = await dowse.json("findReferences", {
    symbol: "Task",
    relation: "implementations",
  });
  expect(complete).toBe(false);
  expect(warnings.join()).toContain(`dowse engines install ${id}`);
});
