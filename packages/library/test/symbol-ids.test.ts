import { makeTree, writeFiles } from "@dowse/testkit";
import { createDowse } from "@dowse/testkit/dowse";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";

const root = makeTree();
const dowse = createDowse({ root });
afterAll(() => dowse.close());

// Few names, so that they repeat, nest in each other and look like parts of an id.
const NAME = fc.constantFrom("a", "b", "c");
const KEY = fc.constantFrom("a", "b", "a.b", "a~2", "a:b", "a::b", "a()", "a:1", "b#a", "a b", "é");
const some = (item) => fc.array(item, { minLength: 1, maxLength: 4 });
const code = (name, ...forms) =>
  some(fc.tuple(fc.constantFrom(...forms), name, name)).map((lines) =>
    lines.map(([form, x, y]) => form.replaceAll("X", x).replaceAll("Y", y)).join("\n"),
  );

const FILES = fc.record({
  "a.ts": code(
    NAME,
    "function X(): void;\nfunction X() {}",
    "class X {\n  Y() {}\n}",
    "interface X {\n  Y: 1\n}",
  ),
  "a.py": code(NAME, "def X():\n  def Y(): pass", "class X:\n  def Y(self): pass"),
  "a.go": code(NAME, "func X() {}", "func (r X) Y() {}", "type X struct {\n  Y int\n}"),
  "a.rs": code(NAME, "fn X() {}", "mod X {\n  fn Y() {}\n}", "struct X {\n  Y: u8\n}"),
  "a.cpp": code(NAME, "void X();", "void X::Y() {}", "struct X {\n  int Y;\n};"),
  "a.md": code(KEY, "# X", "## X\n### Y"),
  "a.yaml": code(KEY, '"X": 1', '"X":\n  "Y": 1'),
});

test("every id names exactly one symbol, and the same one for each tool", async () => {
  await fc.assert(
    fc.asyncProperty(FILES, async (files) => {
      writeFiles(root, files);
      for (const path of Object.keys(files)) {
        const { symbols } = await dowse.findSymbols({ path });
        expect(new Set(symbols.map(({ id }) => id)).size).toBe(symbols.length);
        for (const { id, line } of symbols) {
          expect((await dowse.read({ locators: [id] })).items).toMatchObject([{ id, line }]);
          if (/\.(md|yaml)$/.test(path)) continue;
          const { definitions } = await dowse.findReferences({ symbol: id });
          expect(definitions.map((one) => one.id)).toContain(id);
        }
      }
    }),
    { seed: 14, numRuns: 4, endOnFailure: true },
  );
});

test("a bare name means the same symbol for read and for references", async () => {
  writeFiles(root, {
    "src/weigh.py":
      "from typing import overload\n@overload\ndef weigh(x: int): ...\n@overload\ndef weigh(x: str): ...\ndef weigh(x):\n    return x\n",
    "tests/test_weigh.py": "def weigh(): pass\n",
    "src/pot.hpp": "struct Kettle {\n  Kettle();\n};\n",
    "src/pot.cpp": '#include "pot.hpp"\nKettle::Kettle() {}\n',
  });
  for (const [name, id] of [
    ["weigh", "src/weigh.py#weigh~3"],
    ["Kettle", "src/pot.hpp#Kettle"],
  ]) {
    expect((await dowse.read({ locators: [name] })).items[0].id).toBe(id);
    expect((await dowse.findReferences({ symbol: name })).definitions.map((one) => one.id)).toContain(id);
  }
});
