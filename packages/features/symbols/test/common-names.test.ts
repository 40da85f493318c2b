import { open } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";

const numbered = (count, file) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => file(String(index).padStart(4, "0"), index)),
  );

test("in text, the first page ends after the exact matches and counts the others", async () => {
  const code = "class Filter: pass\ndef filter_by(): pass\ndef unfiltered(): pass\n";
  const { answer, text, json } = open({ "a.py": code });
  const first = await text("findSymbols", { name: "Filter" });
  expect(first).toMatch(/^1 symbol of that name, then 2 whose names hold it\n/);
  expect(first).not.toContain("filter_by");
  const { output } = await answer("findSymbols", { name: "Filter" }, { budgeted: true });
  const rest = await json("findSymbols", { searchId: output.searchId, offset: output.nextOffset });
  expect(rest.symbols.map(({ name }) => name)).toEqual(["filter_by", "unfiltered"]);

  expect(await text("findSymbols", { name: "Filter", limit: 5 })).toContain("unfiltered");
  expect(await text("findSymbols", { name: "filte" })).toContain("unfiltered");
  expect((await json("findSymbols", { name: "Filter" })).symbols).toHaveLength(3);
});

test("a C file that only includes, selects or comments on a name is not parsed, and one that also defines it is", async () => {
  const mentions = "#include <lib/init.h>\n/* init it */\nint f(void) { return a.init + b->init; } // init\n";
  const files = {
    "a.c": mentions,
    "b.c": `${mentions}int /* pointer */* init;\n`,
    "c.c": 'char *url = "http://a"; int init;\n',
    "d.cpp": 'auto text = R"(\n// )"; int init;\n',
  };
  const { output, plan } = await open(files).answer("findSymbols", { name: "init" }, { explain: true });
  expect(output.symbols.map(({ id }) => id)).toEqual(["b.c#init", "c.c#init", "d.cpp#init"]);
  expect(plan).toContainEqual(expect.stringContaining("facts of 4 files: 3 parsed"));
});

test("a common name stops at a full page, and paging on gives every match in order", async () => {
  const files = numbered(510, (name, index) => [
    `f${name}.py`,
    index % 2 === 0
      ? "def init(): pass\n"
      : index < 20
        ? "def reinit(): pass\ndef init_all(): pass\n"
        : "# initial\n",
  ]);
  const { answer, json } = open(files, { env: { DOWSE_INDEX: "off" } });
  const { output, plan } = await answer("findSymbols", { name: "init" }, { explain: true });
  expect(plan.filter((step) => step.startsWith("facts of"))).toEqual([
    expect.stringContaining("facts of 500 files: 250 parsed, 250 of them only in part"),
  ]);
  expect(output).toMatchObject({ total: 100, totalExact: false, complete: true });

  const last = await json("findSymbols", { searchId: output.searchId, offset: 255 });
  expect(last).toMatchObject({ total: 275, totalExact: true });
  expect(last.symbols.map(({ name }) => name)).toEqual([
    "init",
    ...Array(10).fill("init_all"),
    ...Array(10).fill("reinit"),
  ]);
  expect(last.symbols[0].id).toBe("f0508.py#init");
});
