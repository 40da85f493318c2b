import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { endsLinesInCr } from "@dowse/sources";
import { makeTree, writeFiles } from "@dowse/testkit";
import { invoke, operations, replyText, Workspace } from "@dowse/testkit/dowse";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";

const root = makeTree();
const workspace = new Workspace({
  roots: [root],
  env: { ...process.env, DOWSE_ENGINES: "builtin,ast-grep" },
});
afterAll(() => workspace.close());

const run = (input, options) => invoke(workspace, operations.replace, input, options);
const preview = async (input) => (await run(input)).output;
const apply = (input) => preview({ dryRun: false, ...input });
const read = (path, encoding = "utf8") => readFileSync(join(root, "src", path), encoding);
function folderOf(files) {
  rmSync(join(root, "src"), { recursive: true, force: true });
  writeFiles(join(root, "src"), files);
}
async function rewritten(path, text, query, replacement, more = {}) {
  folderOf({ [path]: text });
  await apply({ query, replacement, ...more });
  return read(path);
}

describe("across encodings and line ends", () => {
  const ENCODE = {
    utf8: (text) => Buffer.from(text),
    bom: (text) => Buffer.from(`\ufeff${text}`),
    utf16le: (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    utf16be: (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    latin1: (text) => Buffer.from(`é ${text.replaceAll("😀", "ÿ")}`, "latin1"),
  };
  const textOf = (...pieces) =>
    fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }).map((all) => all.join(""));
  const anyText = textOf(
    "kiwi",
    "kiwi",
    "\n",
    "\n",
    "\r\n",
    "\r\n",
    "\r ",
    "é",
    "😀",
    " x",
    "\f",
    "\x1b",
    "--- a/x",
    "@@",
  );

  test("only the edits change, a new line ends as its line does, and undo restores every byte", async () => {
    const cases = [
      anyText,
      fc.constantFrom(...Object.values(ENCODE)),
      fc.constantFrom("fig", "é", "$1 $&", "a\nb", ""),
    ];
    await fc.assert(
      fc.asyncProperty(...cases, async (body, encode, replacement) => {
        const text = `${body}kiwi`;
        fc.pre(!endsLinesInCr(text));
        folderOf({ "a.txt": encode(text) });
        const encoding = encode === ENCODE.latin1 ? "latin1" : undefined;
        const input = { query: "kiwi", replacement, type: "text", encoding };
        const { previewId, diff, total } = await preview(input);
        expect(await apply({ ...input, previewId })).toMatchObject({ applied: true, diff, total });
        const expected = text.replaceAll("kiwi", (_, at) => {
          const ending = /\r?\n/.exec(text.slice(at))?.[0] ?? text.match(/\r?\n/g)?.at(-1) ?? "\n";
          return replacement.replaceAll("\n", ending);
        });
        expect(read("a.txt", null)).toEqual(encode(expected));
        await invoke(workspace, operations.undo, {});
        expect(read("a.txt", null)).toEqual(encode(text));
      }),
      { numRuns: 60 },
    );
  });

  test("git apply of the text that a model sees gives what an apply writes", async () => {
    const queries = fc.constantFrom("kiwi", "kiwi\\n", "\\n+", "^", "$", "(?s).+", "\\r\\n", "i\\s*(.)");
    const names = fc.constantFrom("a.txt", "a b.txt", 'é"\t.txt');
    const cases = [
      anyText,
      fc.constantFrom(ENCODE.utf8, ENCODE.bom),
      queries,
      textOf("\n", "z", "$0"),
      names,
    ];
    await fc.assert(
      fc.asyncProperty(...cases, async (text, encode, query, replacement, name) => {
        fc.pre(!endsLinesInCr(text));
        const files = { [name]: encode(text) };
        folderOf(files);
        const input = { query, replacement, type: "regex", multiline: true, maxReplacements: 1000 };
        const answer = await run(input);
        fc.pre(answer.output.diff !== "");
        execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: root, input: replyText(answer) });
        const patched = read(name, null);
        folderOf(files);
        await apply({ ...input, previewId: answer.output.previewId });
        expect(read(name, null)).toEqual(patched);
      }),
      { numRuns: 60 },
    );
  });

  test("a character that the encoding cannot hold is refused, and a binary file is left alone", async () => {
    const late = `kiwi${" ".repeat(70_000)}\0`;
    folderOf({ "a.txt": ENCODE.latin1("\nkiwi"), "b.bin": "kiwi\0", "c.bin": late });
    const input = { query: "kiwi", type: "text" };
    await expect(apply({ ...input, replacement: "ł", encoding: "latin1" })).rejects.toThrow(
      /a\.txt:2 would hold U\+0142.*windows-1252/,
    );
    expect(await apply({ ...input, replacement: "fig" })).toMatchObject({ total: 1 });
    expect([read("b.bin"), read("c.bin")]).toEqual(["kiwi\0", late]);
  });
});

describe("plan, then apply", () => {
  const input = { query: "kiwi", replacement: "fig", type: "text" };

  test("a previewId writes nothing once a file or the request has changed", async () => {
    folderOf({ "a.txt": "kiwi", "b.txt": "kiwi" });
    const { previewId, applied } = await preview(input);
    expect([applied, read("a.txt")]).toEqual([false, "kiwi"]);
    await expect(apply({ ...input, replacement: "pear", previewId })).rejects.toThrow(
      /not a preview of this/,
    );
    writeFiles(root, { "src/b.txt": "kiwi!" });
    await expect(apply({ ...input, previewId })).rejects.toThrow(/a file has changed since/);
    expect(read("a.txt")).toBe("kiwi");
  });

  test("past maxReplacements a preview shows the first, and an apply names the number to pass", async () => {
    folderOf({ "a.txt": "kiwi\n".repeat(40), "b.txt": "kiwi\n".repeat(20) });
    const answer = await run(input);
    const { total, diff, previewId } = answer.output;
    expect([total, diff.match(/^\+fig/gm).length]).toEqual([60, 50]);
    expect(replyText(answer)).toMatch(/first 50 of 60.*dryRun=false previewId=\w+ maxReplacements=60$/);
    await expect(apply(input)).rejects.toMatchObject({
      code: "over_limit",
      hint: expect.stringMatching(/=60/),
    });
    expect(read("a.txt")).not.toContain("fig");
    expect(await apply({ ...input, previewId, maxReplacements: 60 })).toMatchObject({
      applied: true,
      total: 60,
    });
  });

  test("a reply fits its budget and says where the diff stops", async () => {
    folderOf({ "a.txt": "kiwi\n", "b.txt": `kiwi${"x".repeat(100_000)}\n` });
    for (const outputFormat of ["text", "json"])
      expect(replyText(await run({ ...input, outputFormat }, { budgeted: true }))).toMatch(/^.{50,900}$/s);
    expect((await run(input, { budgeted: true })).output.warnings[0]).toMatch(/stops before src\/b\.txt:1/);
  });

  test("a skipped file or a timeout is never applied in part", async () => {
    folderOf({ "a.ts": "a();", "big.ts": `a();${" ".repeat(5 * 2 ** 20)}` });
    const rewrite = { query: "a()", replacement: "b()" };
    expect(await preview(rewrite)).toMatchObject({ complete: false, total: 1 });
    await expect(apply(rewrite)).rejects.toThrow(/incomplete:\nSkipped src\/big\.ts: over the 4 MB/);
    await expect(run({ ...rewrite, dryRun: false }, { timeoutMs: 0 })).rejects.toMatchObject({
      code: "timeout",
    });
    expect(read("a.ts")).toBe("a();");
    await apply({ ...rewrite, excludePattern: "src/big.ts" });
    expect(read("a.ts")).toBe("b();");
  });

  test("an unknown argument, or no replacement, is an error", async () => {
    await expect(apply({ ...input, dry_run: true })).rejects.toThrow(/Unknown argument dry_run/);
    await expect(apply({ ...input, replacement: null })).rejects.toThrow("replacement is required");
  });
});

describe("regex and text", () => {
  test.each([
    ["text", "X", "echo $$ $& $1", "echo $$ $& $1 x=2"],
    ["regex", "(\\w)=(?<n>\\d)", `\${n}=$1a $0 $$1`, "X 2=xa x=2 $1"],
    ["regex", "(y)?x", "$1$el$&", "X $el$&=2"],
    ["regex", "(?<=x=)\\d", "", "X x="],
  ])("%s %s to %s", async (type, query, replacement, expected) => {
    expect(await rewritten("a.txt", "X x=2", query, replacement, { type })).toBe(expected);
  });

  test("a group that does not exist is an error", async () => {
    for (const replacement of ["$2", `\${m}`, "$m"])
      await expect(preview({ query: "(?<n>x)", replacement, type: "regex" })).rejects.toThrow(
        /no such group/,
      );
  });

  test("the total is what count gives", async () => {
    folderOf({ "a.txt": "été Été\r\nthé\r\n\r\n", "b.txt": "été😀été" });
    for (const query of ["été", "\\bé", "é$", "^", "x*"]) {
      const input = { query, type: "regex", caseSensitive: false };
      const { output } = await invoke(workspace, operations.count, input);
      expect((await preview({ ...input, replacement: "#" })).total).toBe(output.total);
    }
  });
});

describe("structural rewrites", () => {
  test.each([
    ["a.ts", "f(); f(1, 2);", "f($$$A)", "g(x, $$$A)", "g(x); g(x, 1, 2);"],
    ["a.ts", "f(); f(1,);", "f($$$A)", "g($$$A, x)", "g(x); g(1, x);"],
    ["a.ts", "f();", "f($$$A)", "g(a, $$$A, { b, $$$A })", "g(a, { b });"],
    ["a.ts", "f(\n  1 // one\n);", "f($$$A)", "g($$$A, x)", "g(\n  1, // one\n  x\n);"],
    ["a.ts", "f();", "f($$$A)", "g(\n  x,\n  $$$A,\n)", "g(\n  x,\n);"],
    ["a.ts", "f(a);", "f($A)", `\`\${$A}\` + $x + \\$A`, `\`\${a}\` + $x + $A;`],
    ["a.ts", "'😀'; var a = 1;", "var $A = $B", "let $A = $B", "'😀'; let a = 1;"],
    ["a.ts", "var a = 1;", "var $A = $B", "let $A = $B;", "let a = 1;"],
    ["a.ts", "var a = 1; b;", "var $A = $B", "", " b;"],
    [
      "a.ts",
      "if (!a) { b; } else { c; }",
      "if (!$A) { $$$B }",
      "if (no($A)) { $$$B }",
      "if (no(a)) { b; } else { c; }",
    ],
    [
      "a.py",
      "f()\n",
      "f($$$A)",
      "g((x, $$$A), ($$$A, h(1, 2)), (1, 2, $$$A), $$$A)",
      "g((x,), (h(1, 2),), (1, 2))\n",
    ],
    ["a.c", "int f() { return 1; }", "return $A", "return g($A)", "int f() { return g(1); }"],
    ["a.vue", "<p>f(0)</p>\n<script>f(1)</script>", "f($A)", "g($A)", "<p>f(0)</p>\n<script>g(1)</script>"],
    [
      "a.py",
      'def f():\n    if a:\n        b = """x\n  y"""\n\n        c()\n',
      "if $A:\n    $$$B",
      "with lock:\n    if $A:\n        $$$B",
      'def f():\n    with lock:\n        if a:\n            b = """x\n  y"""\n\n            c()\n',
    ],
    [
      "a.go",
      "package a\r\nfunc f() {\r\n\tg(func() {\r\n\t\th()\r\n\t})\r\n}\r\n",
      "g($A)",
      "g(\n\t$A,\n)",
      "package a\r\nfunc f() {\r\n\tg(\r\n\t\tfunc() {\r\n\t\t\th()\r\n\t\t},\r\n\t)\r\n}\r\n",
    ],
  ])("%s: %j", async (path, text, query, replacement, expected) => {
    expect(await rewritten(path, text, query, replacement)).toBe(expected);
  });

  test("the outer of nested matches wins, and the result says so", async () => {
    folderOf({ "a.ts": "f(f(1));" });
    expect(await apply({ query: "f($A)", replacement: "g($A)" })).toMatchObject({
      total: 1,
      warnings: [expect.stringMatching(/^1 nested match/)],
    });
    expect(read("a.ts")).toBe("g(f(1));");
  });

  test("nothing is written while a syntax error may hide a match", async () => {
    folderOf({ "a.ts": "kiwi(1 1, 2);", "b.ts": "kiwi(1);\nfunction g() { 1 1 }" });
    const input = { query: "kiwi($A)", replacement: "h($A)" };
    expect(await preview(input)).toMatchObject({ complete: false, total: 1 });
    await expect(apply(input)).rejects.toThrow(
      /incomplete:\n.*src\/a\.ts: the parser cannot read line 1, which may hold a match\.$/,
    );
  });

  test("a variable that was never captured is an error, even where nothing matches", async () => {
    folderOf({ "a.ts": "f(1); h();" });
    for (const [query, replacement] of [
      ["f($A)", "g($B)"],
      ["f($$$)", "g($$$)"],
      ["nowhere($A)", "g($$$B)"],
    ])
      await expect(preview({ query, replacement })).rejects.toThrow(/never captures/);
    const query = "language: ts\nrule: {any: [{pattern: f($A)}, {pattern: h()}]}\nfix: g($A)";
    await expect(preview({ query, type: "ast_rule" })).rejects.toThrow("src/a.ts:1 did not capture $A");
  });

  test("a rule's fix, transform and constraints apply, and its fix gives way only to a real replacement", async () => {
    const query = `id: x\nlanguage: ts\nrule: {pattern: get($A)}\nconstraints: {A: {kind: identifier}}\ntransform: {B: {convert: {source: $A, toCase: snakeCase}}}\nfix: get($B)`;
    const by = (replacement, rule = query) =>
      rewritten("a.ts", "get(aB); get(1);", rule, replacement, { type: "ast_rule" });
    expect([await by(""), await by(undefined)]).toEqual(["get(a_b); get(1);", "get(a_b); get(1);"]);
    expect(await by("put($B)")).toBe("put(a_b); get(1);");
    await expect(by(undefined, "rule: {pattern: get($A)}")).rejects.toThrow(/no `fix`/);
    const expanding =
      'language: ts\nrule: {kind: pair, regex: "^[ab]"}\nfix: {template: "", expandEnd: {regex: ","}}';
    expect(await rewritten("a.ts", "x = {a: 1,b: 2,c: 3}", expanding, "", { type: "ast_rule" })).toBe(
      "x = {c: 3}",
    );
  });
});

describe("syntax errors", () => {
  test.each([
    ["a.ts", "\nf(1);", "1)", "1", /a\.ts:2:4: missing `\)`/],
    ["a.ts", "export const n = 1;", "n = 1", "export const n = 2", /a\.ts:1:/],
    ["a.py", "if a:\n    b()\n", "    b()\n", "", /a\.py:\d:\d+: missing block/],
    ["a.json", '{"a": 1, "b": 2}', ",", "", /a\.json:1:/],
    ["a.vue", "<script>\nf(1)</script>", "1)", "1 1)", /a\.vue:2:/],
    ["a.ts", "let = = 1;\n\nf(1);\n", "(1)", "(1 1)", /a\.ts:3:/],
  ])(
    "one that an edit adds is refused with its place: %s %j",
    async (path, text, query, replacement, place) => {
      folderOf({ [path]: text });
      await expect(apply({ query, replacement, type: "text" })).rejects.toThrow(place);
      expect(read(path)).toBe(text);
      expect(await apply({ query, replacement, type: "text", allowSyntaxErrors: true })).toMatchObject({
        applied: true,
      });
    },
  );

  test("one that was already there does not count, wherever the edit moves it", async () => {
    expect(await rewritten("a.ts", "f(1);\ng(1 1, f(2));\n", "f($A)", "h(\n$A\n)")).toBe(
      "h(\n1\n);\ng(1 1, h(\n2\n));\n",
    );
  });
});

test("a regex replacement says so when \\n will not be a line end", async () => {
  folderOf({ "a.txt": "a,b\n" });
  const { diff, warnings } = await preview({ type: "regex", query: ",", replacement: "\\n" });
  expect(diff).toContain("+a\\nb\n");
  expect(warnings).toEqual([expect.stringContaining("pass a real one")]);
});
