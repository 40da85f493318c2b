import { mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { git, makeRepository, makeTree, writeFiles } from "@dowse/testkit";
import { serve } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";

const FILES = {
  ".gitignore": ".claude/\n",
  "top.ts": 'import { eat } from "./pkg/lib/eat";\neat("kiwi");\n',
  "pkg/use.ts": 'import { eat } from "./lib/eat";\neat("kiwi");\n',
  "pkg/lib/eat.ts": 'export function eat(fruit = "kiwi") {}\n',
  ".docker/config.json": "kiwi",
  ".ssh/known": "kiwi",
};
const toPlum = { query: "kiwi", replacement: "plum", type: "text", dryRun: false };

const WITHHELD = "Left out 2 files that may hold secrets. --allow-secrets includes such files.";

function withWorktree(place?: string) {
  const main = makeRepository(FILES);
  const worktree = place ? join(main, place) : join(makeTree(), "tree");
  git(main, "worktree", "add", "--quiet", "-b", "side", worktree);
  return { main, worktree: realpathSync(worktree) };
}

test("a folder within a root is where paths start and queries look", async () => {
  const { text, output } = serve(makeRepository(FILES));
  const root = "pkg";
  expect(await text("list_files", { root })).toBe("2 files\nlib/eat.ts\nuse.ts");
  expect(await text("list_files", { root, filePattern: ["lib/*.ts"] })).toBe("1 file\nlib/eat.ts");
  expect(await text("read", { root, locators: ["lib/eat.ts#eat", "../top.ts:2"] })).toMatch(
    /^lib\/eat\.ts.*\.\.\/top\.ts/s,
  );
  expect((await output("git_log", { root })).total).toBe(1);
  const first = await output("search", { root, query: "kiwi", limit: 1 });
  const next = await output("search", { searchId: first.searchId, offset: 2 });
  expect([...first.matches, ...next.matches].map(({ path }) => path)).toEqual(["lib/eat.ts", "use.ts"]);
  expect((await output("replace", { root, ...toPlum })).files.map(({ path }) => path)).toEqual([
    "lib/eat.ts",
    "use.ts",
  ]);
  expect(await text("search", { root: "", query: "kiwi", outputFormat: "files_only" })).toBe(
    "1 file\ntop.ts",
  );
});

test("root lifts no guard", async () => {
  const main = makeRepository(FILES);
  symlinkSync(makeTree(), join(main, "way-out"));
  const { refusal, output } = serve(main);
  const codes = {
    "..": "outside_roots",
    "way-out": "outside_roots",
    ".ssh": "secret_file",
    ".git": "bad_path",
    "top.ts": "bad_path",
    missing: "bad_path",
  };
  for (const [root, code] of Object.entries(codes))
    expect(await refusal("list_files", { root })).toMatch(new RegExp(`^${code}:`));
  expect(await refusal("list_files", { root: ["pkg"] })).toMatch(/^bad_input:/);
  expect((await output("search", { root: ".docker", query: "kiwi" })).total).toBe(0);
});

test.each([undefined, ".claude/worktrees/side"])(
  "a worktree at %s is read and written, and no other tree",
  async (place) => {
    const { main, worktree: root } = withWorktree(place);
    const { text, output, refusal } = serve(main, { longLived: true });
    writeFiles(root, { "new.ts": "kiwi" });
    expect(await text("git_status", { root })).toMatch(/side.*new\.ts/s);
    const { searchId } = await output("search", { root, query: "kiwi", limit: 1 });
    expect((await output("search", { searchId, offset: 2 })).matches[0].path).toBe("pkg/lib/eat.ts");
    expect(await output("replace", { root, ...toPlum })).toMatchObject({
      fileCount: 4,
      warnings: [WITHHELD],
    });
    expect([main, root].map((tree) => readFileSync(join(tree, "top.ts"), "utf8").includes("plum"))).toEqual([
      false,
      true,
    ]);
    expect(await text("list_files", { root: join(root, "pkg/lib") })).toBe("1 file\neat.ts");
    expect(await refusal("replace", { root, ...toPlum, path: main })).toMatch(/^outside_roots:/);
  },
);

test("without root, a write names its tree if the repository has others", async () => {
  const { main, worktree } = withWorktree();
  const notes = async (folder) =>
    (await serve(folder).output("replace", { ...toPlum, dryRun: true })).warnings.filter(
      (note) => note !== WITHHELD,
    );
  expect(await notes(main)).toEqual([
    `This applies to the tree at ${main}. To change another worktree, pass it as root: ${worktree}.`,
  ]);
  expect(await serve(main).refusal("list_files", { path: worktree })).toContain(
    `pass it as root: ${worktree}.`,
  );
  expect(await notes(worktree)).toEqual([`This applies to the tree at ${worktree}.`]);
  rmSync(worktree, { recursive: true });
  expect(await notes(main)).toEqual([]);
});

test("a root below the top of its repository grants only the same folder of a worktree", async () => {
  const { main, worktree } = withWorktree();
  const { text, refusal } = serve(join(main, "pkg"));
  expect(await text("list_files", { root: join(worktree, "pkg") })).toBe("2 files\nlib/eat.ts\nuse.ts");
  expect(await refusal("list_files", { root: worktree })).toMatch(/^outside_roots:.*tree\/pkg/);
});

test("a folder is a worktree only if it and the repository point at each other", async () => {
  const { main, worktree } = withWorktree();
  const claimant = makeRepository({});
  mkdirSync(join(claimant, ".git/worktrees"));
  writeFiles(claimant, {
    ".git/worktrees/a/gitdir": `${worktree}/.git\n`,
    ".git/worktrees/b/gitdir": `${main}/.git\n`,
  });
  const pointer = makeTree({ ".git": `gitdir: ${main}/.git\n` });
  for (const folder of [claimant, pointer])
    for (const root of [main, worktree])
      expect(await serve(folder).refusal("list_files", { root })).toMatch(/^outside_roots:/);
});
