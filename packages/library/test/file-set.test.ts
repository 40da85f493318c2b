import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { commit, git, makeRepository, makeTree, writeFiles } from "@dowse/testkit";
import { open, paths, places, serve } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";

function withTrackedIgnoredFiles() {
  const root = makeRepository({ "a.js": "quince();\n", "gen/b.js": "quince();\n", "c.log": "quince\n" });
  commit(root, "Ignore them", { ".gitignore": "gen\n", ".ignore": "*.log\n" });
  writeFiles(root, { "gen/new.js": "quince();\n", "gen/deep/new.js": "quince();\n", "d.log": "quince\n" });
  return root;
}

describe("tracked files", () => {
  test.each(["ripgrep", "git-grep,builtin", "builtin"])("are searched and listed by %s", async (engines) => {
    const dowse = open(withTrackedIgnoredFiles(), { env: { DOWSE_ENGINES: engines } });
    expect(places(await dowse.json("search", { query: "quince" }))).toEqual([
      "a.js:1",
      "c.log:1",
      "gen/b.js:1",
    ]);
    expect(paths(await dowse.json("listFiles"))).toEqual(["a.js", "c.log", "gen/b.js"]);
  });

  test.each([
    ["version 4", ["update-index", "--index-version", "4"]],
    ["split", ["update-index", "--split-index"]],
  ])("are read from an index that is %s", async (_, command) => {
    const root = withTrackedIgnoredFiles();
    git(root, "config", "splitIndex.maxPercentChange", "100");
    git(root, ...command);
    writeFiles(root, { "gen/né.js": "" });
    git(root, "add", "--force", "gen/né.js");
    git(root, "add", "--force", "--intent-to-add", "d.log");
    git(root, "rm", "--cached", "c.log");
    expect(paths(await open(root).json("listFiles"))).toEqual(["a.js", "d.log", "gen/b.js", "gen/né.js"]);
  });

  test("are found in a SHA-256 repository, from a subfolder and from a folder of repositories", async () => {
    const top = makeTree({ "one/.gitignore": "*.gen\n", "one/src/a.gen": "", "one/src/b.js": "" });
    git(join(top, "one"), "init", "--quiet", "--object-format=sha256");
    git(join(top, "one"), "add", "--force", ".");
    expect(paths(await open(top).json("listFiles"))).toEqual(["one/src/a.gen", "one/src/b.js"]);
    expect(paths(await open(join(top, "one/src")).json("listFiles"))).toEqual(["a.gen", "b.js"]);
  });

  test.skipIf(process.platform === "win32")(
    "are not followed through a folder that became a link",
    async () => {
      const root = withTrackedIgnoredFiles();
      rmSync(join(root, "gen"), { recursive: true });
      symlinkSync(makeTree({ "b.js": "quince();\n" }), join(root, "gen"));
      expect(paths(await open(root).json("listFiles"))).toEqual(["a.js", "c.log"]);
    },
  );

  test.runIf(process.platform === "linux")(
    "enter and leave the live index as git's index changes",
    async () => {
      const root = withTrackedIgnoredFiles();
      const dowse = open(root, { longLived: true });
      const found = async () => {
        await dowse.json("reindex");
        const { output, plan } = await dowse.answer("search", { query: "quince" }, { explain: true });
        expect(plan.join()).toContain("the index kept");
        return places(output);
      };
      expect(await found()).toEqual(["a.js:1", "c.log:1", "gen/b.js:1"]);
      git(root, "add", "--force", "gen/deep/new.js", "d.log");
      git(root, "rm", "--cached", "gen/b.js");
      expect(await found()).toEqual(["a.js:1", "c.log:1", "d.log:1", "gen/deep/new.js:1"]);
      const named = await dowse.json("listFiles", { path: "gen" });
      expect(paths(named)).toEqual(["gen/b.js", "gen/deep/new.js", "gen/new.js"]);
    },
  );

  test("are parsed whatever their folder is called, and a project's own definition comes first", async () => {
    const root = makeRepository({
      "app.py": "def pack():\n    pass\n",
      "build/steps.py": "from app import pack\ndef ship():\n    pack()\n",
      "vendor/other.py": "def pack():\n    return 1\n",
    });
    writeFiles(root, { "dist/copy.py": "from app import pack\npack()\n" });
    const dowse = open(root);
    expect((await dowse.json("findSymbols", { name: "ship" })).symbols).toMatchObject([
      { id: "build/steps.py#ship" },
    ]);
    expect(await dowse.text("read", { locators: ["#pack"] })).toContain("app.py");
    const { references, warnings } = await dowse.json("findReferences", {
      symbol: "pack",
      relation: "callers",
    });
    expect(references).toMatchObject([{ path: "build/steps.py", line: 3, confidence: "resolved" }]);
    expect(warnings.join()).toContain("1 untracked dependency or build file, such as dist/copy.py");
  });
});

describe("hidden files", () => {
  const files = { "a.js": "shipIt(1);\n", ".github/run.js": "shipIt(2);\n", ".other.js": "rest();\n" };
  const note = "1 hidden file would match, such as .github/run.js. Set includeHidden (--hidden).";

  test.each([
    ["search", { query: "shipIt" }],
    ["search", { query: "\\d" }],
    ["search", { query: "shipIt($A)", type: "ast" }],
    ["count", { query: "shipIt" }],
  ])("are counted by %s %j", async (method, input) => {
    expect((await open(files).json(method, input)).warnings).toEqual([note]);
  });

  test("are counted by a lookup", async () => {
    const dowse = open({ "a.py": "def other(): pass\n", ".ci/b.py": "def deploy(): pass\n" });
    expect((await dowse.json("findSymbols", { name: "deploy" })).warnings.join()).toContain(
      "such as .ci/b.py",
    );
  });

  test("are left over by a replacement", async () => {
    const { total, leftovers } = await open(files).json("replace", {
      query: "shipIt($A)",
      replacement: "go($A)",
    });
    expect(total).toBe(1);
    expect(leftovers).toMatchObject([{ path: ".github/run.js", line: 1, kind: "match", text: "shipIt(2)" }]);
  });
});

describe.each([false, true])("an empty answer, with a live index: %s", (longLived) => {
  const warningsIn = async (root: string) => {
    const dowse = open(root, { longLived });
    if (longLived) await dowse.json("reindex");
    return (await dowse.json("search", { query: "quince" })).warnings;
  };

  test("names an ignored repository, but not a dependency", async () => {
    const root = makeRepository({ ".gitignore": "clones/\nnode_modules\n", "a.py": "" });
    for (const folder of ["clones/svc", "node_modules/dep"]) {
      mkdirSync(join(root, folder), { recursive: true });
      git(join(root, folder), "init", "--quiet");
    }
    expect(await warningsIn(root)).toEqual([expect.stringContaining("ignored repository: clones/svc.")]);
  });

  test.skipIf(process.platform === "win32")(
    "names a link to a folder, unless that was searched",
    async () => {
      const root = makeTree({ "src/a.py": "" });
      symlinkSync(makeTree({ "b.py": "quince" }), join(root, "src/shared"));
      symlinkSync("src", join(root, "alias"));
      expect(await warningsIn(root)).toEqual([expect.stringContaining("link to a folder: src/shared.")]);
    },
  );

  test("names what a sparse checkout leaves out", async () => {
    const root = makeRepository({ "web/a.js": "", "api/b.go": "quince" });
    git(root, "sparse-checkout", "set", "web");
    expect(await warningsIn(root)).toEqual([expect.stringContaining("sparse checkout: api/b.go.")]);
  });
});

describe("withheld files", () => {
  const files = { "a.txt": "token\n", "server.key": "token\n", ".env": "nothing\n", "docs/b.md": "token\n" };

  test.each([
    ["count", { query: "token" }, "2 files"],
    ["search", { query: "absent" }, "2 files"],
    ["replace", { query: "token", replacement: "key", type: "text" }, "2 files"],
    ["list_files", {}, "1 file"],
  ])("are counted by %s, whether or not they match", async (tool, input, count) => {
    const { warnings } = await serve(makeTree(files)).output(tool, input);
    expect(warnings).toContainEqual(expect.stringContaining(`Left out ${count} that may hold secrets`));
  });

  test("go unmentioned outside the scope", async () => {
    const server = serve(makeTree(files));
    expect((await server.output("count", { query: "token", path: "docs" })).warnings).toEqual([]);
    expect((await server.output("list_files", { filePattern: ["*.txt"] })).warnings).toEqual([]);
  });
});
