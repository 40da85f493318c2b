import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { commit, git, makeProgram, makeRepository, makeTree, numbered, writeFiles } from "@dowse/testkit";
import { serve } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";

const READS: [string, Record<string, unknown>?][] = [
  ["git_status"],
  ["git_diff_unstaged"],
  ["git_diff_staged"],
  ["git_diff", { target: "HEAD~1" }],
  ["git_log"],
  ["git_show", { revision: "HEAD" }],
  ["git_show", { revision: "HEAD~1:" }],
  ["git_branch"],
  ["git_remote"],
  ["diff", { from: "HEAD~1" }],
  ["diff", { from: "HEAD~1", view: "patch" }],
  ["history", { locator: "a.txt" }],
  ["history", { locator: "a.txt:1-2" }],
  ["history", { locator: "a.txt", blame: true }],
  ["history", { query: "two" }],
];

async function readEverything(root: string): Promise<string> {
  const { text } = serve(root);
  return (await Promise.all(READS.map(([name, input]) => text(name, input)))).join("\n");
}

test("config changes no answer and runs no program, and reading writes nothing", async () => {
  const root = makeRepository({
    "a.txt": "one\n\n",
    "b.txt": "b\n",
    ".gitattributes": "*.txt diff=x filter=x\n",
  });
  commit(root, "Second", { "a.txt": "one\ntwo\n\n" });
  writeFiles(root, { "a.txt": "one\ntwo\n\nthree\n", "new.txt": "n\n" });
  const plain = await readEverything(root);

  const mark = join(makeTree(), "ran");
  const program = makeProgram(
    "post-index-change",
    `require("fs").writeFileSync(${JSON.stringify(mark)}, "")`,
  );
  const programs =
    "core.fsmonitor core.pager diff.external diff.x.command diff.x.textconv filter.x.clean filter.x.process gpg.program";
  const settings = {
    ...Object.fromEntries(programs.split(" ").map((key) => [key, program])),
    "core.hooksPath": join(program, ".."),
    "filter.x.required": "true",
    "log.showSignature": "true",
    "log.showRoot": "false",
    "color.diff": "always",
    "diff.noprefix": "true",
    "diff.context": "0",
    "diff.suppressBlankEmpty": "true",
    "diff.orderFile": "/missing",
    "blame.ignoreRevsFile": "/missing",
    "status.showUntrackedFiles": "no",
    "format.pretty": "oneline",
  };
  for (const [key, value] of Object.entries(settings)) git(root, "config", key, value);
  utimesSync(join(root, "b.txt"), 1, 1);
  const state = () => [
    readFileSync(join(root, ".git/index")),
    readdirSync(join(root, ".git"), { recursive: true }),
  ];
  const before = state();
  expect(await readEverything(root)).toBe(plain);
  expect(existsSync(mark)).toBe(false);
  expect(state()).toEqual(before);
});

describe("secret files", () => {
  const root = makeRepository({
    "a.txt": "one\n",
    ".env": "two=hunter2\n",
    id_rsa: numbered(9, "hunter2 key"),
    "plain.txt": numbered(9, "hunter2 plain"),
    ".aws/config": "hunter2\n",
  });
  git(root, "mv", "id_rsa", "notes.txt");
  git(root, "mv", "plain.txt", "prod.tfvars");
  commit(root, "Rename", { "a.txt": "one\ntwo\n" });
  writeFiles(root, { ".env": "two=hunter2 staged\n" });
  git(root, "add", ".env");
  writeFiles(root, { ".env": "two=hunter2 unstaged\n", "new/.NPMRC": "hunter2\n" });
  const { text, refusal } = serve(root);

  test("are in no reply, on either side of a rename", async () => {
    const everything = await readEverything(root);
    expect(everything).not.toMatch(/hunter2|\.env|id_rsa|notes\.txt|tfvars|\.aws|NPMRC/);
    expect(everything).toContain("may hold secrets");
    expect(await text("diff", { from: "HEAD~1", path: "notes.txt", view: "patch" })).not.toContain("hunter2");
    expect(await text("git_status")).not.toContain("clean");
  });

  test.each([
    { locator: "notes.txt" },
    { locator: "notes.txt:1-3" },
    { locator: "notes.txt", blame: true },
    { query: "hunter2 key" },
  ])("have no history: %j", async (input) => expect(await text("history", input)).toMatch(/^0 commits/));

  test("are refused by name, and by way of an object", async () => {
    for (const revision of [
      "HEAD:.env",
      ":.env",
      ":0:.env",
      "HEAD:x/../.env",
      "HEAD:.aws",
      "HEAD:.aws/config",
    ])
      expect(await refusal("git_show", { revision })).toMatch(/^secret_file/);
    const [tree, blob] = git(root, "rev-parse", "HEAD:.aws", "HEAD:.env").split("\n");
    for (const revision of [tree, blob, `${tree}:config`])
      expect(await refusal("git_show", { revision })).toMatch(/^(refused|bad_input)/);
    for (const target of [tree, `${blob}..HEAD:a.txt`])
      expect(await refusal("git_diff", { target })).toContain("not a commit");
    expect(await refusal("diff", { path: ".env" })).toMatch(/^secret_file/);
    expect(await refusal("history", { locator: ".env:1" })).toMatch(/^secret_file/);
    expect(await serve(root, { allowSecrets: true }).text("git_diff_staged")).toContain("hunter2");
  });
});

describe("a repository that reaches outside the roots", () => {
  const outside = makeRepository({ "sub/a.txt": "a\n" });
  const altered = (change: (root: string) => void) => () => {
    const root = makeRepository({});
    change(root);
    return root;
  };
  const linked = join(makeTree(), "linked");
  git(outside, "worktree", "add", linked);

  test.each<[string, () => string]>([
    ["from a folder inside it", () => join(outside, "sub")],
    ["by a .git file", () => makeTree({ ".git": `gitdir: ${outside}/.git\n` })],
    [
      "by posing as a linked worktree",
      () => makeTree({ ".git": `gitdir: ${outside}/.git/worktrees/linked\n` }),
    ],
    ["by commondir", altered((root) => writeFiles(root, { ".git/commondir": `${outside}/.git\n` }))],
    ["by core.worktree", altered((root) => git(root, "config", "core.worktree", outside))],
    [
      "by alternates",
      altered((root) => writeFiles(root, { ".git/objects/info/alternates": `${outside}/.git/objects\n` })),
    ],
    ...[".git", ".git/objects"].map((part): [string, () => string] => [
      `by a link at ${part}`,
      altered((root) => {
        rmSync(join(root, part), { recursive: true });
        symlinkSync(join(outside, part), join(root, part));
      }),
    ]),
  ])("%s is refused", async (_, make) => {
    const { refusal } = serve(make());
    for (const name of ["git_log", "git_reset", "diff", "history"])
      expect(await refusal(name)).toMatch(/^outside_roots/);
  });

  test("repo_path cannot leave", async () => {
    const root = makeRepository({});
    symlinkSync(outside, join(root, "link"));
    for (const repo_path of [outside, "..", "link"])
      expect(await serve(root).refusal("git_log", { repo_path })).toMatch(/^outside_roots/);
  });

  test("a linked worktree is allowed only as the root itself", async () => {
    expect(await serve(linked).text("git_status")).toContain("On branch linked");
    expect(await serve(join(linked, "..")).refusal("git_status", { repo_path: "linked" })).toMatch(
      /^outside_roots/,
    );
  });

  test("a git directory elsewhere inside the roots is allowed", async () => {
    const [root, store] = [makeRepository({}), makeTree()];
    renameSync(join(root, ".git"), join(store, "data"));
    writeFiles(root, { ".git": `gitdir: ${store}/data\n` });
    expect(await serve(root, { roots: [root, store] }).text("git_log")).toContain("First commit");
  });
});

test("no argument is read as an option", async () => {
  const root = makeRepository({ "a.txt": "--output=stray\n" });
  const { refusal, text } = serve(root);
  const option = "--output=stray";
  const calls: [string, Record<string, unknown>][] = [
    ["git_diff", { target: option }],
    ["git_diff", { target: `HEAD..${option}` }],
    ["git_show", { revision: option }],
    ["git_log", { end_timestamp: option }],
    ["git_branch", { not_contains: option }],
    ["git_create_branch", { branch_name: "-D", base_branch: "main" }],
    ["git_checkout", { branch_name: "--force" }],
    ["git_merge", { source_branch: "--abort" }],
    ["diff", { to: option }],
    ["diff", { path: option }],
    ["history", { locator: option }],
  ];
  for (const [name, input] of calls) expect(await refusal(name, input)).toMatch(/^bad_(input|path)/);
  expect(await text("history", { query: option })).toContain("added in a.txt");
  expect(readdirSync(root)).toEqual([".git", "a.txt"]);
});
