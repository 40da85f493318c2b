import { rmSync } from "node:fs";
import { join } from "node:path";
import { makeTree, runCli, savedForms, writeFiles } from "@dowse/testkit";
import { createDowse } from "@dowse/testkit/dowse";
import { afterAll, expect, test } from "vitest";

// One workspace, and so one pool of parsers, serves every test; each has a folder of its own.
const root = makeTree();
const dowse = createDowse({ root, env: { ...process.env, PATH: "" } });
afterAll(() => dowse.close());

function folderOf(files) {
  rmSync(join(root, "src"), { recursive: true, force: true });
  writeFiles(join(root, "src"), files);
}
const ast = (query, more = {}) => dowse.search({ query, type: "ast", ...more });
const rule = (query) => dowse.search({ query, type: "ast_rule" });
const places = ({ matches }) => matches.map(({ path, line, column }) => `${path.slice(4)}:${line}:${column}`);

test("each file is parsed as its own language, and one where the pattern is not valid is passed over", async () => {
  folderOf({
    "a.go": "package a\nfunc f() { kiwi(1) }\n",
    "b.c": "int f() { return kiwi(2); }",
    "c.py": "# kiwi(0)\nkiwi(3)",
    "d.json": '{"kiwi(1)": 1}',
    "e.md": "kiwi(1)",
    "f.vue": "<template>kiwi(0)</template>\n<script lang='ts'>let a: A = kiwi(4)</script>",
    "g.html": "<!-- <script>kiwi(0)</script> -->\n<script>kiwi(5)</script>",
  });
  const result = await ast("kiwi($A)");
  expect(places(result)).toEqual(["a.go:2:12", "b.c:1:18", "c.py:2:1", "f.vue:2:30", "g.html:2:9"]);
  expect(result).toMatchObject({ complete: true, warnings: [] });
  expect(result.matches[1]).toMatchObject({ text: "kiwi(2)", trailing: "; }", captures: { A: "2" } });
  expect(await ast("kiwi($A)", { type: "hybrid" })).toEqual(result);
  expect(places(await ast("kiwi($A)", { language: "js" }))).toEqual(["g.html:2:9"]);
});

test.each([
  ["go", "package a\nfunc f() { if a {\n// why\n/* and */\nreturn 1\n} }", "if $A { return $B }"],
  ["js", "if (a) {\n  log();\n  // why\n  return 1;\n}", "if ($A) { log(); return $B; }"],
  ["js", "a /* why */ (1);", "$A($B)"],
  ["js", "a // why\n  (1);", "$A($B)"],
  ["rs", "fn f() { if a {\n// why\nreturn 1;\n} }", "if $A { return $B; }"],
  ["java", "class A { int f() { if (a) { /* why */ return 1; } } }", "if ($A) { return $B; }"],
])("in .%s, a comment before a part of the pattern hides no match", async (extension, code, pattern) => {
  folderOf({ [`a.${extension}`]: code });
  expect((await ast(pattern)).matches.map(({ captures }) => captures)).toEqual([{ A: "a", B: "1" }]);
});

test("in C, a macro between a type and its star is part of the declaration", async () => {
  folderOf({
    "a.c":
      "void f() {\n  void __user *p = q;\n  struct s const __rcu FAR *r = q;\n  const __u8 *t = q;\n  *m = n;\n}",
  });
  expect(await ast("*$A = $B")).toMatchObject({ matches: [{ line: 5 }], complete: true });
  expect(places(await ast("void *$A = q;"))).toEqual(["a.c:2:3"]);
  expect(places(await ast("const __u8 *$A = q;"))).toEqual(["a.c:4:3"]);
  expect(places(await ast("__user"))).toEqual(["a.c:2:8"]);
});

test("a header is C or C++, and TypeScript includes TSX", async () => {
  folderOf({
    "a.h": "namespace a {\nint b = std::abs(1);\n}",
    "b.h": "int f() { g(1); }",
    "c.tsx": "<a>{g(1)}</a>",
  });
  expect(places(await ast("std::abs($A)"))).toEqual(["a.h:2:9"]);
  for (const language of ["c", "cpp"]) expect(places(await ast("g($A)", { language }))).toEqual(["b.h:1:11"]);
  expect(places(await ast("g($A)", { language: "ts" }))).toEqual(["c.tsx:1:5"]);
});

test("positions are the same however a file was saved", async () => {
  const forms = Object.entries(savedForms("é; f('é',\n  2)\n"));
  folderOf(Object.fromEntries(forms.map(([name, bytes]) => [`-${name} é.js`, bytes])));
  const match = { line: 1, column: 4, endLine: 2, endColumn: 5, text: "f('é',\n  2)", captures: { R: "2" } };
  expect((await ast("f('é', $$$R)")).matches).toMatchObject(forms.map(() => match));
});

test("columns count code points, and a huge line gives a short excerpt", async () => {
  folderOf({ "a.js": `"😀${"x".repeat(3_000_000)}";kiwi("😀")` });
  const [match] = (await ast("kiwi($A)")).matches;
  expect(match).toMatchObject({ column: 3_000_005, endColumn: 3_000_014 });
  expect(JSON.stringify(match).length).toBeLessThan(600);
});

test("a file counts as skipped only if it could have matched", async () => {
  const padding = `//${"x".repeat(4 * 2 ** 20)}`;
  folderOf({ "big.js": `kiwi(1)${padding}`, "other.js": padding, "a.kt": "kiwi(1)", "b.kt": "pear(1)" });
  const { complete, warnings } = await ast("kiwi($A)");
  expect(complete).toBe(false);
  expect(warnings.filter((warning) => warning.startsWith("Skipped")).sort()).toEqual([
    "Skipped src/a.kt: no Kotlin grammar is installed (run `dowse engines install kotlin`).",
    "Skipped src/big.js: over the 4 MB limit for parsing.",
  ]);
  const lacking = { code: "no_engine", hint: "Run `dowse engines install kotlin`." };
  await expect(ast("kiwi($A)", { language: "kotlin" })).rejects.toMatchObject(lacking);
  await expect(dowse.dumpTree({ code: "a", language: "kt" })).rejects.toMatchObject(lacking);
});

test("nesting that would crash a parser costs one file, or is refused in a pattern", async () => {
  const nested = `${"(".repeat(200_000)}a${")".repeat(200_000)}`;
  folderOf({ "deep.js": `${nested} == ${nested}`, "plain.js": "a == a" });
  const result = await ast("$A == $A");
  expect(places(result)).toEqual(["plain.js:1:1"]);
  expect(result).toMatchObject({
    complete: false,
    warnings: [expect.stringContaining("Skipped src/deep.js")],
  });
  await expect(ast("f(".repeat(600) + ")".repeat(600))).rejects.toThrow("nested too deeply");
});

test("a rule takes constraints, utils and transform", async () => {
  folderOf({
    "a.py": "def f():\n    log(user_id)\n    log(other)\nlog(user_name)\n",
    "a.rb": "log(user_id)",
  });
  const { matches } = await rule(`id: r
language: Python
utils: {in-function: {inside: {kind: function_definition, stopBy: end}}}
rule: {pattern: log($A), matches: in-function}
constraints: {A: {regex: ^user}}
transform: {B: {convert: {source: $A, toCase: camelCase}}}
fix: nothing`);
  expect(matches).toMatchObject([{ line: 2, captures: { A: "user_id", B: "userId" } }]);
});

const BOMB = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join(
  "\n",
);

test.each([
  ["ast", "foo(((", /`\(` has no partner/, /Close every bracket/],
  ["ast", "for ($A) { $$$ }", /not valid TypeScript/, /dump_tree/],
  ["ast", "a(); b();", /not one statement/, /follows/],
  ["ast", "let let = = $A", /not valid TypeScript/, /dump_tree/],
  ["ast_rule", "foo($A)", /no `rule:`/, /type `ast`/],
  ["ast_rule", "language: ts\nrule: {kind: function_def}", /function_def/, /dump_tree/],
  [
    "ast_rule",
    "language: ts\nrule: {kind: number, inside: {kind: array, stopBy: all}}",
    /all/,
    /stopBy: end/,
  ],
  ["ast_rule", "language: ts\nrule: {kind: number}\ninside: {kind: array}", /`inside`/, /Indent/],
  ["ast_rule", "language: klingon\nrule: {kind: a}", /klingon/, /typescript/],
  ["ast_rule", "rule:\n  pattern: a ? b : c", /not valid YAML/, /Quote/],
  ["ast_rule", `a0: &a0 x\n${BOMB}\nrule: *a12`, /alias/, /utils/],
  ["ast_rule", "rule: &r {not: *r}", /too large or too deep/, /utils/],
])("%s %j is refused with a way out", async (type, query, message, hint) => {
  folderOf({ "a.ts": "foo(1)", "b.ts": "", "a.yaml": "a: foo", "a.html": "<p>foo</p>" });
  await expect(
    dowse.search({ query, type, fileType: query === "foo(((" ? undefined : ["ts"] }),
  ).rejects.toMatchObject({
    code: "bad_pattern",
    message: expect.stringMatching(message),
    hint: expect.stringMatching(hint),
  });
});

test.each([
  ["ast", "kiwi()", /dump_tree/],
  ["ast", "pear($A)", /exactly one argument/],
  ["ast", "pe$REST()", /part of a name/],
  ["ast_rule", "language: ts\nrule: {kind: number, inside: {kind: program}}", /stopBy: end/],
])("%s %j finds nothing, and says why", async (type, query, hint) => {
  folderOf({ "a.ts": "pear(1, 2)" });
  const warnings = [expect.stringMatching(hint)];
  expect(await dowse.search({ query, type })).toMatchObject({ total: 0, complete: true, warnings });
});

test("the first page comes early, and later pages go on from it", async () => {
  folderOf(
    Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`${100 + n}.js`, "f(1)(2);\n".repeat(21)])),
  );
  let page = await ast("$F($A)", { limit: 700 });
  expect(page.totalExact).toBe(false);
  const seen = [...page.matches];
  while (page.nextOffset) {
    page = await dowse.search({ searchId: page.searchId, offset: page.nextOffset, limit: 700 });
    seen.push(...page.matches);
  }
  expect(seen.length).toBe(2_520);
  expect(new Set(seen.map(({ path, line, text }) => path + line + text)).size).toBe(2_520);
  expect((await dowse.count({ query: "$F($A)", type: "ast" })).total).toBe(2_520);
  expect((await dowse.count({ query: "$F($A)", type: "ast", countLines: true })).total).toBe(1_260);
});

test("dump_tree shows fields, named nodes alone, or a pattern as it is read", async () => {
  const tree = async (code, language, format) => (await dowse.dumpTree({ code, language, format })).tree;
  expect(await tree("-a", "ts", "cst")).toBe(
    'program\n  expression_statement\n    unary_expression\n      operator: "-"\n      argument: identifier "a"',
  );
  expect(await tree("-a", "ts", "ast")).not.toContain("operator");
  expect(await tree("fmt.Println($A)", "go", "pattern")).toMatch(/^Read as call_expression.*MetaVar \$A/s);
});

test("the CLI reads code from stdin, and prints a node's whole lines", () => {
  expect(runCli(["tree", "--language", "py"], { input: "x = 1" }).stdout).toContain('left: identifier "x"');
  const cwd = makeTree({ "a.js": "  if (f(1,\n2)) g()\n" });
  expect(runCli(["search", "--mode", "ast", "f($$$)"], { cwd }).stdout).toBe(
    "1 match in 1 file\na.js\n  1:   if (f(1,\n  2: 2)) g()\n",
  );
});
