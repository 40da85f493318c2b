import { readFileSync } from "node:fs";
import { join } from "node:path";
import { makeTree } from "@dowse/testkit";
import { expect, onTestFinished, test } from "vitest";
import { createDowse } from "../src/index.ts";

const SOURCES = {
  "a.py": "# note\nclass Basket:\n    def add(self, x):\n        eat(x)  # first\n        eat(x + 1)\n",
  "b.c":
    "// note\n#define X 1\nint one(void) { return eat(1); }\n// more\nint two(void) { return eat(2); }\n",
  "c.go": "package p\n// note\nfunc three() {\n\teat(1)\n\teat(2)\n}\n",
  "d.rb": "# note\ndef four\n  eat(1)\n  eat(2)\nend\n",
};

function open(files, lineEnd = "\n") {
  const root = makeTree(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll("\n", lineEnd)])),
  );
  const dowse = createDowse({ root });
  onTestFinished(dowse.close);
  return { dowse, read: (path) => readFileSync(join(root, path), "utf8") };
}

test.each(["\n", "\r"])("lines that end in %j give the same matches and symbols", async (lineEnd) => {
  const { dowse } = open(SOURCES, lineEnd);
  const calls = async () =>
    (await dowse.search({ type: "ast", query: "eat($A)" })).matches.map(({ captures }) => captures.A);
  const expected = ["x", "x + 1", "1", "2", "1", "2", "1", "2"];
  expect(await calls()).toEqual(expected);
  for (const id of ["a.py#Basket.add", "b.c#two", "c.go#three", "d.rb#four"]) {
    const { symbols } = await dowse.findSymbols({ name: id.match(/\w+$/)[0] });
    expect(symbols.map((symbol) => symbol.id)).toEqual([id]);
  }
  // Now with the files' facts at hand.
  expect(await calls()).toEqual(expected);
  expect(await dowse.check({ path: "." })).toMatchObject({ total: 0, complete: true });
});

test.each(["\n", "\r"])("a rewrite of several lines keeps the indentation and %j", async (lineEnd) => {
  const { dowse, read } = open({ "a.py": "def f():\n    eat(1)\n    eat(2)\n" }, lineEnd);
  await dowse.replace({ query: "eat($A)", replacement: "peel($A)\nbite($A)", dryRun: false });
  const lines = ["def f():", "    peel(1)", "    bite(1)", "    peel(2)", "    bite(2)", ""];
  expect(read("a.py")).toBe(lines.join(lineEnd));
});

test("a stray CR in a comment of an LF file does not start code", async () => {
  const { dowse } = open({ "a.go": "package p\nfunc f() {\n\t// note\reat(1)\n\teat(2)\n}\n" });
  const { matches } = await dowse.search({ type: "ast", query: "eat($A)" });
  expect(matches.map(({ text }) => text)).toEqual(["eat(2)"]);
});
