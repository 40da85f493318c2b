import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { git, makeRepository, makeTree, writeFiles } from "@dowse/testkit";
import { Workspace } from "@dowse/testkit/dowse";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { openWith } from "./engines.ts";

const LISTERS = ["ripgrep", "git-grep", "builtin"];
const named = (...paths) => Object.fromEntries(paths.map((path) => [path, "kiwi\n"]));

function useGlobalRules(rules) {
  vi.stubEnv("XDG_CONFIG_HOME", makeTree({ "git/ignore": rules }));
}

afterEach(() => vi.unstubAllEnvs());

async function list(lister, root, options = {}) {
  const dowse = openWith(lister, root);
  const { files, warnings } = await dowse.listFiles({ ...options, limit: 1_000 });
  expect(warnings.filter((warning) => /failed|not available|Skipped/.test(warning))).toEqual([]);
  return files.map(({ path }) => path).sort();
}

describe.each(LISTERS)("%s", (lister) => {
  test("a tracked file is listed if it is on disk", async () => {
    const root = makeRepository(named("kept", "deleted", "now-ignored", "now-a-folder", ".hidden/a"));
    rmSync(join(root, "deleted"));
    rmSync(join(root, "now-a-folder"));
    writeFiles(root, { ".gitignore": "now-ignored\n", ...named("untracked", "now-a-folder/a") });
    symlinkSync("kept", join(root, "link"));
    symlinkSync("now-a-folder", join(root, "folder-link"));
    const visible = ["kept", "now-a-folder/a", "now-ignored", "untracked"];
    expect(await list(lister, root)).toEqual(visible);
    expect(await list(lister, root, { includeHidden: true })).toEqual([
      ".gitignore",
      ".hidden/a",
      ...visible,
    ]);
    expect(await list(lister, root, { noIgnore: true })).toEqual(visible);
  });

  test.each([
    ["inside", makeRepository],
    ["outside", makeTree],
  ])("rules nest, negate and rank %s a repository", async (_, make) => {
    const root = make({
      ".gitignore": "*.log\n/top\nout/\n!.env.example\n",
      "a/.gitignore": "!keep.log\n",
      "b/.ignore": "!b.log\nx\n",
      "b/.rgignore": "!x\ny\n",
      ...named(
        "top",
        "a/top",
        "a/keep.log",
        "a/drop.log",
        "a/out/f",
        "b/b.log",
        "b/x",
        "b/y",
        ".env.example",
      ),
    });
    rmSync(join(root, ".git/index"), { force: true });
    expect(await list(lister, root)).toEqual([".env.example", "a/keep.log", "a/top", "b/b.log", "b/x"]);
    expect(await list(lister, root, { path: "a" })).toEqual(["a/keep.log", "a/top"]);
    expect(await list(lister, root, { path: "a/out" })).toEqual(["a/out/f"]);
    expect(await list(lister, root, { filePattern: "*.log" })).toEqual(["a/keep.log", "b/b.log"]);
    expect(await list(lister, join(root, "a"))).toEqual(["keep.log", "top"]);
  });

  test("rules that git reads differently are read as ripgrep does", async () => {
    const rules = ["tab\t", "[", "{a,{b,c}}", "{,d}e", "{f", "[[:upper:]]", "[\\g]"];
    const kept = ["G", "e", "{f"];
    const root = makeRepository(named(...kept, "tab", "[", "a", "c", "de", "\\"));
    writeFiles(root, { ".gitignore": rules.join("\n") });
    git(root, "read-tree", "--empty");
    expect(await list(lister, root)).toEqual(kept);
  });

  test("a repository's rules stop at its edges, and its excludes reach its worktrees", async () => {
    const root = makeRepository({ ".gitignore": "*.log\n", ...named("a") });
    const module = makeRepository(named("m.log"));
    git(root, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", module, "module");
    writeFiles(root, {
      ".git/info/exclude": "private\n",
      ...named("private", "nested/n.log", "x.tmp", "nested/x.tmp"),
    });
    git(join(root, "nested"), "init", "--quiet");
    useGlobalRules("*.tmp\n");
    expect(await list(lister, root)).toEqual(["a", "module/m.log", "nested/n.log"]);

    const worktree = join(makeTree({ ".gitignore": "*\n" }), "worktree");
    git(root, "worktree", "add", "--quiet", "--detach", worktree);
    writeFiles(worktree, named("private", "b"));
    expect(await list(lister, worktree)).toEqual(["a", "b"]);
  });

  test.runIf(process.platform === "linux")("what cannot be listed is reported", async () => {
    const root = makeRepository(named("a", "shut/b"));
    const odd = Buffer.concat([Buffer.from(`${root}/odd`), Buffer.of(0xff)]);
    mkdirSync(odd);
    writeFileSync(Buffer.concat([odd, Buffer.from("/c")]), "kiwi\n");
    const asRoot = process.getuid() === 0;
    chmodSync(join(root, "shut"), 0);
    const { complete, warnings } = await openWith(lister, root).search({ query: "kiwi" });
    chmodSync(join(root, "shut"), 0o700);
    expect(complete).toBe(false);
    expect(warnings.join()).toMatch(/Skipped odd.*not valid UTF-8/);
    if (!asRoot) expect(warnings).toContain("Skipped shut: permission denied.");
  });
});

test("git lists an ordinary repository itself", async () => {
  const root = makeRepository({ ".gitignore": "*.log\n", ...named("a/b", "a/c.log") });
  const [entry] = new Workspace({ roots: [root], env: { DOWSE_ENGINES: "git-grep" } }).store.engines.inOrder(
    "listing",
  );
  const engine = await entry.load({ env: process.env, roots: [root], cacheDir: makeTree(), dataDir: "" });
  await engine.probe();
  const request = {
    root,
    folder: "a",
    includeHidden: false,
    noIgnore: false,
    signal: new AbortController().signal,
  };
  expect(await engine.listFiles(request)).toEqual({ paths: ["a/b"], skipped: [] });
});

const folder = fc
  .array(fc.constantFrom("a", "a", "b", ".h", "s p", "[é]"), { maxLength: 3 })
  .map((parts) => parts.join("/"));
const fileName = fc.constantFrom("x", "X", "y.js", "z.log", ".dot", "#c", "!n", "new\nline", "é");
const rule = fc
  .tuple(
    fc.constantFrom("", "", "!"),
    fc.constantFrom("", "", "", "/", "**/", "a/", "*/", "a/**/"),
    fc.constantFrom(
      "a",
      "b",
      "x",
      "*",
      "**",
      ".*",
      ".h",
      "*.js",
      "*.log",
      "[xy]*",
      "[!x]",
      "?",
      "s p",
      "\\[é]",
      "\\#c",
      "\\!n",
      "x ",
      "*.{js,log}",
    ),
    fc.constantFrom("", "", "", "/", "/*", "/**"),
  )
  .map((parts) => parts.join(""));
const rules = fc.array(rule, { maxLength: 4 }).map((lines) => lines.join("\n"));
const ruleFile = fc.constantFrom(
  ".gitignore",
  ".gitignore",
  ".gitignore",
  ".gitignore",
  ".ignore",
  ".rgignore",
);

test("all listers agree on random trees", async () => {
  const scene = fc.record({
    files: fc.array(fc.tuple(folder, fileName), { minLength: 1, maxLength: 25, size: "max" }),
    ruleFiles: fc.array(fc.tuple(fc.oneof(fc.constant(""), folder), ruleFile, rules), { maxLength: 4 }),
    repositories: fc.array(fc.tuple(fc.oneof(fc.constant(""), fc.constant(""), folder), rules), {
      maxLength: 3,
    }),
    globalRules: fc.oneof(fc.constant(""), rules),
    start: fc.constantFrom(["", ""], ["", ""], ["", "a"], ["a", ""], ["a", "b"], ["", "a/b"]),
    includeHidden: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(scene, async ({ files, ruleFiles, repositories, globalRules, start, includeHidden }) => {
      const top = makeTree({
        ...named("a/b/x", ...files.map((parts) => posix.join(...parts))),
        ...Object.fromEntries(ruleFiles.map(([place, name, text]) => [posix.join(place, name), text])),
      });
      for (const [place, excludes] of repositories) {
        const contents = {
          HEAD: "ref: refs/heads/main\n",
          "objects/.keep": "",
          "refs/.keep": "",
          "info/exclude": excludes,
        };
        writeFiles(join(top, place, ".git"), contents);
      }
      useGlobalRules(globalRules);
      const options = { path: start[1], includeHidden };
      const [ripgrep, gitGrep, builtin] = await Promise.all(
        LISTERS.map((lister) => list(lister, join(top, start[0]), options)),
      );
      expect({ ripgrep, gitGrep }).toEqual({ ripgrep: builtin, gitGrep: builtin });
    }),
    { numRuns: 60 * Number(process.env.DOWSE_TEST_EFFORT ?? 1) },
  );
});
