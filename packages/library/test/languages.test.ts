import { linkGrammarPacks, makeTree, missingProgram } from "@dowse/testkit";
import { expect, onTestFinished, test } from "vitest";
import { createDowse } from "../src/library.ts";

function open(files, env = {}) {
  const dowse = createDowse({ root: makeTree(files), env: { ...process.env, ...env } });
  onTestFinished(() => dowse.close());
  return dowse;
}

const NO_CTAGS = { DOWSE_CTAGS_PATH: "/nowhere/ctags" };
const MIXED = {
  "a.c": "int add() {}\n",
  "b.kt": "fun add() {}\n",
  "c.zig": "fn add() void {}\n",
  "d.f90": "subroutine add\nend subroutine\n",
};
const sources = ({ symbols }) =>
  symbols.map(({ path, heuristic }) => `${path}${heuristic ? " heuristic" : ""}`);

test("without ctags, regexes stand in for a missing grammar, and what nothing reads is named", async () => {
  const result = await open(MIXED, NO_CTAGS).findSymbols({ name: "add" });
  expect(sources(result)).toEqual(["a.c", "b.kt heuristic", "c.zig heuristic"]);
  expect(result.complete).toBe(false);
  expect(result.warnings.join()).toMatch(/d\.f90.*dowse engines install ctags/);
});

test.skipIf(missingProgram("ctags-universal"))(
  "a grammar pack comes before ctags, which reads what has no grammar",
  async () => {
    const dataDir = makeTree();
    linkGrammarPacks(dataDir, ["kotlin"]);
    const result = await open(MIXED, { DOWSE_DATA_DIR: dataDir }).findSymbols({ name: "add" });
    expect(sources(result)).toEqual(["a.c", "b.kt", "c.zig heuristic", "d.f90 heuristic"]);
    expect(result.complete).toBe(true);
  },
);

test("C's enumerators, and macros written inside a type, are known everywhere", async () => {
  const dowse = open({
    "a.h": "enum state { OPEN };\nstruct cart {\n#define FULL 1\n  int flags;\n};\nint first = OPEN;\n",
    "b.c": "int f() { return OPEN | FULL; }\n",
  });
  const uses = async (symbol) =>
    (await dowse.findReferences({ symbol })).references.map(
      ({ path, confidence }) => `${path} ${confidence}`,
    );
  expect(await uses("OPEN")).toEqual(["a.h resolved", "b.c resolved"]);
  expect(await uses("FULL")).toEqual(["b.c resolved"]);
});
