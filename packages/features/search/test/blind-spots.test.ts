import { linkGrammarPacks, makeTree } from "@dowse/testkit";
import { open } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";

test("a pattern of which a grammar finds only some matches gives an incomplete answer", async () => {
  const DOWSE_DATA_DIR = makeTree();
  linkGrammarPacks(DOWSE_DATA_DIR, ["dart", "sql"]);
  const files = {
    "a.dart": "void g() {\n  f(1);\n  var x = f(2);\n}\n",
    "b.sql": "select a from t;\n",
    "c.py": "f(3)\n",
  };
  const { json } = open(files, { env: { DOWSE_DATA_DIR } });
  const search = async (query, path) => {
    const { total, notices } = await json("search", { query, path, type: "ast" });
    return [total, notices.filter(({ code }) => code === "unsupported").length];
  };
  expect(await search("f($A)", "a.dart")).toEqual([1, 1]);
  expect(await search("SELECT $A FROM t", "b.sql")).toEqual([0, 1]);
  expect(await search("f($A)", "c.py")).toEqual([1, 0]);
});
