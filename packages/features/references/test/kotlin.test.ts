import { readFileSync } from "node:fs";
import { join } from "node:path";
import { linkGrammarPacks, makeTree } from "@dowse/testkit";
import { createDowse } from "@dowse/testkit/dowse";
import { afterAll, expect, test } from "vitest";
import { places } from "./marked.ts";

const dataDir = makeTree();
linkGrammarPacks(dataDir, ["kotlin"]);
const root = makeTree({
  "seat.kt": `data class Seat(val row: Int)
fun f(seat: Seat) {
    val a = Seat(row = 1)
    val b = seat.copy(row = 2)
    println("\${seat.row}")
}
`,
  "base.kt": "abstract class Base<T>(x: Int)\nclass A : Base<Unit>(1)\n",
  "app/Util.kt": "package app\n\nfun slugify(s: String) = s\n",
  "app/Main.java": 'package app;\nclass Main {\n  void f() { UtilKt.slugify("a"); }\n}\n',
});
const dowse = createDowse({ root, env: { ...process.env, DOWSE_DATA_DIR: dataDir } });
afterAll(() => dowse.close());

test("a named argument is a use of its field", async () => {
  expect(places(await dowse.findReferences({ symbol: "Seat.row" }))).toEqual([
    "seat.kt:3 resolved",
    "seat.kt:5 resolved",
    "seat.kt:4 possible",
  ]);
});

test("a class implements its generic base", async () => {
  const found = await dowse.findReferences({ symbol: "Base", relation: "implementations" });
  expect(places(found)).toEqual(["base.kt:2 resolved"]);
});

test("a rename follows a top-level function into Java", async () => {
  await dowse.replace({ type: "symbol", query: "slugify", replacement: "toSlug", dryRun: false });
  expect(readFileSync(join(root, "app/Main.java"), "utf8")).toContain('UtilKt.toSlug("a")');
});
