import { dirname } from "node:path";
import { astGrepProgram, makeProgram, makeTree, runCli, savedForms } from "@dowse/testkit";
import { expect, test } from "vitest";
import { matchesIn, signal, startEngine } from "./harness.ts";

const real = { DOWSE_AST_GREP_PATH: astGrepProgram() };
const withProgram = startEngine({ env: real });
const NO_ADDON = { NAPI_RS_NATIVE_LIBRARY_PATH: "/no/such/addon.node" };

test("the program serves a language that has no grammar installed", async () => {
  const found = await matchesIn(
    withProgram.matchStructure,
    "kotlin",
    { pattern: "println($A)" },
    "val x = println(1)",
  );
  expect(found).toMatchObject([{ line: 1, column: 9, text: "println(1)", captures: { A: "1" } }]);
  const { tree } = await withProgram.dumpTree({ code: "x = 1", language: "hcl", format: "ast", signal });
  expect(tree).toContain('identifier "x"');
});

test("with the addon unloadable, the program gives the same answer", () => {
  const forms = Object.entries(savedForms("// ast-grep-ignore\né; f(1,\n  2)\n"));
  const cwd = makeTree({
    ...Object.fromEntries(forms.map(([name, bytes]) => [`-${name} é.mjs`, bytes])),
    "mac.mjs": "// note\rf(4)\rf(5)\r",
    "page.html": "<p>😀</p><script>'😀', f(3)</script>",
    "sgconfig.yml": "broken: [",
  });
  const search = (env) =>
    runCli(["search", "--mode=ast", "--language=js", "--json", "f($$$A)"], { cwd, env });
  const expected = JSON.parse(search({}).stdout);
  expect(expected).toMatchObject({ total: 9, complete: true });
  expect(JSON.parse(search({ ...NO_ADDON, ...real }).stdout)).toEqual(expected);
});

test("an unrelated sg is not taken for ast-grep, and the lack of any engine is an error", () => {
  const PATH = dirname(makeProgram("sg", 'console.error("Usage: sg group [[-c] command]"); process.exit(1)'));
  const { status, stderr } = runCli(["search", "--mode=ast", "f($A)"], {
    cwd: makeTree({ "a.js": "f(1)" }),
    env: { ...NO_ADDON, PATH },
  });
  expect(status).toBe(3);
  expect(stderr).toMatch(/cannot load @ast-grep\/napi.*sg: it is not ast-grep/s);
});
