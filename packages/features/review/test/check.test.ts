import { execFileSync } from "node:child_process";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeRepository, makeTree, runCli, writeFiles } from "@dowse/testkit";
import { createDowse, serve } from "@dowse/testkit/dowse";
import { expect, onTestFinished, test } from "vitest";

const OLD_ERROR = "function old() { return 1 + ; }\n";
const git = (root, ...args) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: root });

function open(files, { commit = true } = {}) {
  const root = makeTree(files);
  if (commit)
    for (const command of ["init -q", "add -A", "commit -qm start"]) git(root, ...command.split(" "));
  const dowse = createDowse({ root });
  onTestFinished(() => dowse.close());
  return { root, dowse, write: (path, text) => writeFileSync(join(root, path), text) };
}

const places = ({ errors }) =>
  errors.map(({ path, line, atHead }) => `${path}:${line}${atHead ? " old" : ""}`);

test("errors and missing tokens come with a position in code points and their line", async () => {
  const { dowse } = open(
    { "a.c": '\ufeffint f() {\r\n  g("😀"); return 1\r\n}\r\n', "b.py": "x = 1\n" },
    { commit: false },
  );
  expect(await dowse.check({ path: "." })).toMatchObject({
    ok: false,
    complete: true,
    filesChecked: 2,
    errors: [
      {
        path: "a.c",
        line: 2,
        column: 19,
        message: "missing `;`",
        excerpt: 'g("😀"); return 1',
        atHead: false,
      },
    ],
  });
  await expect(dowse.check({})).rejects.toMatchObject({ hint: expect.stringContaining("Give a path") });
});

test("by default the changed files are checked, and errors that HEAD has are marked though they moved", async () => {
  const { root, dowse, write } = open({
    "a.ts": OLD_ERROR,
    "same.ts": OLD_ERROR,
    "gone.ts": "1",
    "from.js": `\n${OLD_ERROR}`,
  });
  expect(await dowse.check({})).toMatchObject({
    ok: true,
    filesChecked: 0,
    warnings: [expect.stringContaining("no changed files")],
  });
  write("a.ts", `// Moved down.\n${OLD_ERROR}\n${OLD_ERROR}`);
  write(".new file.json", '{"a": }');
  rmSync(join(root, "gone.ts"));
  renameSync(join(root, "from.js"), join(root, "to.js"));
  git(root, "add", "from.js", "to.js");
  expect(places(await dowse.check({}))).toEqual([".new file.json:1", "a.ts:4", "a.ts:2 old", "to.js:2 old"]);
  expect(places(await dowse.check({ path: "same.ts" }))).toEqual(["same.ts:1 old"]);
  expect(await dowse.check({ path: "same.ts", newOnly: true })).toMatchObject({ ok: true, errors: [] });
});

test("files that cannot be checked are named", async () => {
  const { dowse } = open({
    "a.kt": "fun (",
    "b.zig": "fn (",
    "c.ts": "\0",
    "notes.txt": "(",
    "d.vue": "<script>\nlet = = 1\n</script>",
  });
  const result = await dowse.check({ path: "." });
  expect(result).toMatchObject({ complete: false, filesChecked: 1, errors: [{ path: "d.vue", line: 2 }] });
  for (const named of [
    /a\.kt.*dowse engines install kotlin/,
    /b\.zig.*no Zig grammar/,
    /c\.ts.*binary/,
    /not checked: notes\.txt/,
  ])
    expect(result.warnings.join("\n")).toMatch(named);
  expect(await dowse.check({ path: "notes.txt" })).toMatchObject({ complete: false, filesChecked: 0 });
});

test("the exit code is 1 with errors and 0 without", () => {
  const { root } = open({ "bad.ts": OLD_ERROR, "good.ts": "let a;\n" }, { commit: false });
  const [bad, good] = ["bad.ts", "good.ts"].map((path) => runCli(["check", path], { cwd: root }));
  expect([bad.status, good.status]).toEqual([1, 0]);
  expect(bad.stdout).toMatch(/^1 syntax error in 1 file\nbad\.ts:1:\d+: .*\n {2}function old/);
});

test("past a few, the errors that HEAD has too are given by their places alone", async () => {
  const old = Array.from({ length: 5 }, (_, n) => `function f${n}() { return (; }\n`).join("");
  const root = makeRepository({ "a.js": old });
  writeFiles(root, { "a.js": `${old}function g() { let = = 1; }\n` });
  const lines = (await serve(root).text("check")).split("\n");
  expect([lines.length, lines[1], lines.at(-1)]).toEqual([
    10,
    expect.stringMatching(/^a.js:6:/),
    "More already at HEAD: a.js:4,5",
  ]);
});

test("a moved file keeps its old errors when a new file takes its name", async () => {
  const { root, dowse, write } = open({ "z.js": OLD_ERROR });
  git(root, "mv", "z.js", "b.js");
  write("z.js", "let q = (;\n");
  expect(places(await dowse.check({}))).toEqual(expect.arrayContaining(["b.js:1 old", "z.js:1"]));
});
