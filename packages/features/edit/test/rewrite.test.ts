import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makeTree, writeFiles } from "@dowse/testkit";
import { invoke, operations, replyText, Workspace } from "@dowse/testkit/dowse";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { brackets, carriedOver, layout, leftAlone } from "./rewrite-cases.ts";
import { LANGUAGES, programs } from "./rewrite-programs.ts";

const root = makeTree();
const workspace = new Workspace({
  roots: [root],
  env: { ...process.env, DOWSE_ENGINES: "builtin,ast-grep" },
});
afterAll(() => workspace.close());

async function rewrite(extension, code, query, replacement, more = {}) {
  const path = `src/a.${extension}`;
  rmSync(join(root, "src"), { recursive: true, force: true });
  writeFiles(root, { [path]: code });
  const input = { query, replacement, dryRun: false, maxReplacements: 1000, ...more };
  const answer = await invoke(workspace, operations.replace, input);
  const reasons = answer.output.leftovers?.map(({ reason }) => reason) ?? [];
  return { answer, reasons, code: readFileSync(join(root, path), "utf8") };
}

describe.each([
  ["what the pattern leaves out is carried over", carriedOver],
  ["a match that would lose code, or regroup it, is left", leftAlone],
  ["brackets go where the meaning would change, and nowhere else", brackets],
  ["layout and comments", layout],
])("%s", (_, cases) => {
  test.each(cases)("%s: %j, from %j to %j", async (extension, code, pattern, replacement, expected) => {
    const { code: written, reasons } = await rewrite(extension, code, pattern, replacement);
    expect([written, reasons]).toEqual(expected.reason ? [code, [expected.reason]] : [expected, []]);
  });
});

test("a match that is left is listed with its place, and those inside it and beside it are rewritten", async () => {
  const code = "if (a) { b(); }\nif (c) {\n  if (d) { e(); }\n} else { f(); }\n";
  const { answer, code: written } = await rewrite("js", code, "if ($A) { $$$B }", "while ($A) { $$$B }");
  expect(written).toBe("while (a) { b(); }\nif (c) {\n  while (d) { e(); }\n} else { f(); }\n");
  expect(replyText(answer)).toContain(
    "Left as they were:\nsrc/a.js\n  2: [the replacement has no place for `else { f(); }`] if (c) {",
  );
});

test("in a long file, of which only parts are parsed, a draft is still judged beside its neighbours", async () => {
  const filler = "let unrelated = 0\n".repeat(5);
  const code = `${filler}const a = b\nkiwi(c)\n${filler}kiwi(d)\nlet e\n`;
  const { code: written, reasons } = await rewrite("js", code, "kiwi($A)", "[$A].map(fig)");
  expect(written).toBe(code);
  expect(reasons).toEqual(Array(2).fill("the result would change how the code around it is read"));
  const rule = "rule: {kind: call_expression, any: [{pattern: kiwi(c)}, {pattern: kiwi($A)}]}\nfix: fig($A)";
  await expect(rewrite("js", code, rule, undefined, { type: "ast_rule" })).rejects.toThrow("at src/a.js:7 ");
});

test("a match whose result would not parse is left, unless that is every match or it is allowed", async () => {
  const code = "x = str(a);\ny = str(...b);\n";
  expect(await rewrite("js", code, "str($A)", "$A.text()")).toMatchObject({
    code: "x = a.text();\ny = str(...b);\n",
    reasons: ["`...b.text()` would add a syntax error"],
  });
  const allowed = await rewrite("js", code, "str($A)", "$A.text()", { allowSyntaxErrors: true });
  expect(allowed.code).toBe("x = a.text();\ny = ...b.text();\n");
  await expect(rewrite("js", "f(1);\n", "f($A)", "g($A")).rejects.toMatchObject({
    code: "refused",
    message: "The edit would add a syntax error to 1 match:\nsrc/a.js:1:1: `g(1` would add a syntax error",
  });
});

test("with undecided=skip, the lines that cannot be parsed are listed and the rest of their file is written", async () => {
  const code = "void f() {\n  kiwi(1);\n  kiwi(2, struct s *);\n  kiwi(3, struct s *);\n}\n";
  await expect(rewrite("c", code, "kiwi($A)", "fig($A)")).rejects.toMatchObject({
    hint: expect.stringContaining("undecided=skip"),
  });
  const { answer, code: written } = await rewrite("c", code, "kiwi($A)", "fig($A)", { undecided: ["skip"] });
  expect(written).toBe(code.replace("kiwi", "fig"));
  expect(answer.output.leftovers.map(({ line }) => line)).toEqual([3, 4]);
});

describe("rules", () => {
  const byRule = (extension, code, rule) => rewrite(extension, code, rule, undefined, { type: "ast_rule" });

  test.each([
    ["{pattern: {context: 'class A { make() { $$$B } }', selector: method_definition}}", ""],
    ["{any: [{pattern: 'build() { $$$B }'}, {pattern: 'make() { $$$B }'}]}", ""],
    ["{all: [{kind: method_definition}, {matches: it}]}", "utils: {it: {pattern: 'make() { $$$B }'}}"],
  ])("a pattern anywhere in %s names only its own tokens", async (rule, utils) => {
    const document = `language: js\nrule: ${rule}\nfix: create() { $$$B }\n${utils}`;
    const { code } = await byRule("js", "class A { static make() { a(); } }", document);
    expect(code).toBe("class A { static create() { a(); } }");
  });

  test("ast-grep-ignore covers its own line or the next, for every rule or those that it names", async () => {
    const lines = [
      "// ast-grep-ignore\nlog(1);",
      "log(2); // ast-grep-ignore",
      "log(3);",
      "/* ast-grep-ignore: other, mine */\nlog(4);",
      "// ast-grep-ignore: other\nlog(5);",
      '"ast-grep-ignore"; log(6);',
    ].join("\r\n");
    const { code, reasons } = await byRule("js", lines, "id: mine\nrule: {pattern: log($A)}\nfix: note($A)");
    expect(code).toBe(lines.replace(/log(?=\([356])/g, "note"));
    expect(reasons).toEqual(Array(3).fill("it is under ast-grep-ignore"));
  });

  test("ast-grep-ignore above an empty second line covers the file, but never a bare pattern", async () => {
    const code = "# ast-grep-ignore\n\nlog(1)\nlog(2)\n";
    expect((await byRule("py", code, "rule: {pattern: log($A)}\nfix: note($A)")).code).toBe(code);
    expect((await rewrite("py", code, "log($A)", "note($A)")).code).toBe(code.replaceAll("log", "note"));
  });
});

describe.each(Object.entries(LANGUAGES))(
  "a pattern as its own replacement, in .%s",
  (extension, language) => {
    /** Every token, and the nodes that it lies in. Grammars attach a comment by its layout, so its depth does not count. */
    async function treeOf(code) {
      const { output } = await invoke(workspace, operations.dumpTree, { code, language: extension });
      const lines = output.tree.split("\n");
      const isComment = (line) => /^ *\w*comment\b/.test(line);
      return [lines.filter((line) => !isComment(line)), lines.filter(isComment).map((line) => line.trim())];
    }

    test("loses no token, adds none and moves none to another block", async () => {
      await fc.assert(
        fc.asyncProperty(programs(language), async (code) => {
          const before = await treeOf(code);
          expect(before[0].join()).not.toMatch(/ERROR|MISSING/);
          let changed = 0;
          for (const pattern of language.patterns) {
            // With other spacing the match cannot simply be copied.
            for (const replacement of [
              pattern,
              pattern.replace(/\{ (\S+) \}/g, "{\n    $1\n}").replace(/(?<=[(,]) ?\$/g, "  $$"),
            ]) {
              const after = await rewrite(extension, code, pattern, replacement);
              expect(after.reasons, `${pattern} to ${replacement}`).toEqual([]);
              if (after.code === code) continue;
              changed++;
              expect(await treeOf(after.code), `${pattern} to ${replacement}`).toEqual(before);
            }
          }
          expect(changed).toBeGreaterThan(1);
        }),
        { numRuns: 1, endOnFailure: true },
      );
    });
  },
);

test("a list that the grammar cannot capture is refused, and never taken for empty", async () => {
  const code = "class A { void F() { if (c) { p(); } else { q(); } } }\n";
  const inside = "inside: { pattern: 'if ($C) { p(); } else { $$$B }', stopBy: end }";
  const rules = [
    `rule: { pattern: q(), ${inside} }\nfix: Run(() => { $$$B })`,
    `rule: { pattern: 'if ($C) { p(); } else { $$$B }' }\ntransform: { T: { substring: { source: $$$B } } }\nfix: if ($C) { $T }`,
  ];
  for (const rule of rules) {
    const attempt = rewrite("cs", code, `id: r\nlanguage: csharp\n${rule}`, undefined, { type: "ast_rule" });
    await expect(attempt, rule).rejects.toMatchObject({ code: "bad_pattern" });
  }
});
