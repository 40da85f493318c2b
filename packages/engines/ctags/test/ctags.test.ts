import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { languages } from "@dowse/languages";
import { describeSymbols, makeTree, missingProgram, samplesOf } from "@dowse/testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createCtags } from "../src/index.ts";

const hostWith = (env) => ({ env, roots: [], cacheDir: makeTree(), dataDir: makeTree() });

async function extract(files, root = "/") {
  const engine = createCtags(hostWith(process.env));
  await engine.probe();
  return engine.extractFacts({ root, files, signal: new AbortController().signal });
}

const outline = async (language, text) =>
  (await extract([{ path: "a", language, text }])).results
    .get("a")
    .symbols.map(({ line, endLine, kind, name }) => `${line}-${endLine} ${kind} ${name}`);

describe.skipIf(missingProgram("ctags-universal"))("the real ctags", () => {
  // Builds of ctags differ in the rest, so golden results are kept for the languages that rely on it.
  test.each(["erlang", "perl", "protobuf", "r"])("outlines the %s fixture", async (language) => {
    const [{ path, text }] = samplesOf(language);
    const facts = (await extract([{ path, language, text }])).results.get(path);
    expect(facts.heuristic).toBe(true);
    await expect(describeSymbols(facts.symbols)).toMatchFileSnapshot(`${path}.ctags.golden`);
  });

  test("has every parser that a language names", async () => {
    const files = languages
      .filter(({ ctags }) => ctags)
      .map(({ id }) => ({ path: id, language: id, text: "" }));
    expect((await extract(files)).results.size).toBe(files.length);
  });

  test.each([
    [
      "typescript",
      "class Cart {\n  add(a) {\n    const b = a;\n  }\n}\n",
      ["1-5 class Cart", "2-4 method add"],
    ],
    [
      "python",
      "class Cart:\n    @cached\n    def add(self):\n        pass\n",
      ["1-4 class Cart", "2-4 method add"],
    ],
    ["lua", "function add(a)\n  return a\nend\n\nprint(1)", ["1-3 function add"]],
    ["bash", "add()\n{\n  echo '}'\n}\nadd", ["1-4 function add"]],
    ["fortran", "subroutine add(a)\n  a = 1\nend subroutine\n", ["1-3 function add"]],
  ])("gives whole ranges and dowse's kinds for %s", async (language, text, expected) => {
    expect(await outline(language, text)).toEqual(expected);
  });

  test("reads the given text under any name, obeys no config, and leaves nothing behind", async () => {
    const root = makeTree({ ".ctags.d/off.ctags": "--kinds-Perl=-s\n", "-a\n.pl": "sub stale {}\n" });
    const temporary = makeTree();
    vi.stubEnv("HOME", root).stubEnv("TMPDIR", temporary);
    onTestFinished(() => vi.unstubAllEnvs());
    const { results } = await extract(
      [{ path: "-a\n.pl", language: "perl", text: "sub fresh {}\nsub fresh {}\n" }],
      root,
    );
    expect(results.get("-a\n.pl").symbols.map(({ name }) => name)).toEqual(["fresh", "fresh"]);
    expect(readdirSync(root)).toHaveLength(2);
    expect(readdirSync(temporary).filter((name) => name.startsWith("dowse-ctags"))).toEqual([]);
  });

  test("declines a language that it does not read", async () => {
    expect(await extract([{ path: "a", language: "zig", text: "" }])).toEqual({
      declined: "it does not read zig",
    });
  });
});

test.skipIf(process.platform === "win32").each([
  ['echo "ctags: illegal option -- -" >&2; exit 1', /BSD ctags/],
  ['echo "Exuberant Ctags 5.8"', /Exuberant Ctags, not Universal/],
  ['echo "Universal Ctags 6.0.0, Copyright"', /without JSON/],
  ["kill -ABRT $$", /SIGABRT/],
])("a ctags that does `%s` is turned down with the reason", async (script, reason) => {
  const path = join(makeTree({ ctags: `#!/bin/sh\n${script}\n` }), "ctags");
  chmodSync(path, 0o755);
  const probe = await createCtags(hostWith({ DOWSE_CTAGS_PATH: path })).probe();
  expect(probe).toMatchObject({ available: false, reason: expect.stringMatching(reason) });
});
