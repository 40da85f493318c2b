import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { commit, git, makeRepository, makeTree, numbered, writeFiles } from "@dowse/testkit";
import { serve } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";

const read = (root: string, path: string) => readFileSync(join(root, path), "utf8");
const staged = (root: string) =>
  git(root, "-c", "core.quotePath=false", "diff", "--cached", "--name-only").replaceAll("\n", " ");

function addHook(root: string, name: string, script: string) {
  writeFiles(root, { [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(root, ".git/hooks", name), 0o755);
}

/** On main, with a branch `topic` that has one more commit. */
function withTopic(files: Record<string, string>, base: Record<string, string> = {}) {
  const root = makeRepository({ "a.txt": "a\n", ...base });
  git(root, "switch", "--create", "topic");
  writeFiles(root, files);
  git(root, "add", "--force", ".");
  commit(root, "Topic");
  git(root, "switch", "main");
  return { root, ...serve(root) };
}

describe("add and reset", () => {
  test("stage names, globs and deletions, and say when nothing was staged", async () => {
    const root = makeRepository({ "gone.txt": "g\n" });
    writeFiles(root, { "[i].txt": "1", "i.txt": "2", "--all": "3", ":!x": "4", "d/é.py": "5" });
    rmSync(join(root, "gone.txt"));
    const { text } = serve(root);
    expect(
      await text("git_add", { files: ["[i].txt", "--all", ":!x", "*.py", join(root, "gone.txt")] }),
    ).toBe("Staged 5 files: --all, :!x, [i].txt, d/é.py, gone.txt");
    expect(await text("git_add", { files: ["d"] })).toMatch(/^Nothing was staged/);
    expect(await text("git_add", { files: ["."] })).toBe("Staged 1 file: i.txt");
    expect(await text("git_reset")).toBe("Unstaged 6 files");
    expect([staged(root), read(root, "i.txt")]).toEqual(["", "2"]);
  });

  test("one bad path stages nothing", async () => {
    const root = makeRepository({ ".gitignore": "*.log\n" });
    writeFiles(root, { "a.txt": "a", "x.log": "x" });
    const { refusal } = serve(root);
    expect(await refusal("git_add", { files: [] })).toMatch(/^bad_input: files is required/);
    expect(await refusal("git_add", { files: ["a.txt", "nope"] })).toMatch(
      /^bad_path: .*nope matches no file/,
    );
    expect(await refusal("git_add", { files: ["a.txt", "x.log"] })).toMatch(/^refused: .*ignores x.log/);
    for (const path of ["../x", ".git/config"])
      expect(await refusal("git_add", { files: ["a.txt", path] })).toMatch(/^bad_path/);
    expect(staged(root)).toBe("");
  });

  test("secret files are left out and named, under a new name too", async () => {
    const root = makeRepository({ "old.pem": numbered(9, "key") });
    rmSync(join(root, "old.pem"));
    writeFiles(root, {
      "notes.txt": numbered(9, "key"),
      ".env": "A=1",
      "d/.ssh/config": "x",
      "a.txt": "a",
      ".env.example": "A=",
    });
    const { text, refusal } = serve(root);
    expect(await refusal("git_add", { files: [".env"] })).toMatch(/^secret_file: .*\.env/);
    expect(await text("git_add", { files: [".env", "a.txt"] })).toMatch(
      /^Staged 1 file: a.txt\nLeft out.*: \.env$/,
    );
    expect(await text("git_add", { files: ["."] })).toMatch(
      /Left out.*: \.env, d\/\.ssh\/config, notes.txt, old.pem$/,
    );
    expect(staged(root)).toBe(".env.example a.txt");
    await serve(root, { allowSecrets: true }).text("git_add", { files: [".env"] });
    expect(staged(root)).toContain(".env ");
  });
});

describe("commit", () => {
  test("returns the hash, keeps the message, and takes parallel calls in order", async () => {
    const root = makeRepository({});
    git(root, "config", "commit.cleanup", "strip");
    const { text, refusal } = serve(root);
    expect(await refusal("git_commit", { message: "Empty" })).toMatch(/^refused: Nothing is staged/);
    writeFiles(root, { "a.txt": "a" });
    const message = "--amend é\n\n#12 is fixed";
    const [, reply] = await Promise.all([text("git_add", { files: ["."] }), text("git_commit", { message })]);
    expect(reply).toBe(`Committed on main with hash ${git(root, "rev-parse", "HEAD")}`);
    expect(git(root, "log", "-1", "--format=%an %B")).toBe(`Test ${message}`);
    expect(await refusal("git_commit", { message: " \n" })).toMatch(/^bad_input/);
  });

  test("concludes a merge that changes nothing, but not one in conflict", async () => {
    const { root, text, refusal } = withTopic({ "a.txt": "topic\n" });
    commit(root, "Main", { "a.txt": "main\n" });
    expect(() => git(root, "merge", "topic")).toThrow();
    expect(await text("git_status")).toContain(
      "git merge is under way\nUnmerged paths:\n  both modified: a.txt",
    );
    expect(await text("git_diff_unstaged")).toContain("+<<<<<<<");
    expect(await text("git_diff_staged")).toContain("In conflict");
    expect(await refusal("git_commit", { message: "Merge" })).toMatch(/^conflict: .*a.txt/);
    expect(await refusal("git_merge", { source_branch: "topic" })).toMatch(
      /^refused: A git merge is already/,
    );
    writeFiles(root, { "a.txt": "main\n" });
    await text("git_add", { files: ["a.txt"] });
    expect(await refusal("git_checkout", { branch_name: "topic" })).toMatch(
      /^refused: A git merge is already/,
    );
    await text("git_commit", { message: "Merge" });
    expect(git(root, "log", "-1", "--format=%P").split(" ")).toHaveLength(2);
  });

  test("obeys hooks, outlasts a slow one without leaving a lock, and needs an identity", async () => {
    const root = makeRepository({});
    writeFiles(root, { "a.txt": "a" });
    git(root, "add", ".");
    addHook(root, "pre-commit", "echo lint failed; exit 1");
    expect(await serve(root).refusal("git_commit", { message: "A" })).toContain("lint failed");
    addHook(root, "pre-commit", "sleep 2; exit 1");
    expect(await serve(root, {}, 500).refusal("git_commit", { message: "A" })).toMatch(/^timeout: .*hook/);
    await expect.poll(() => existsSync(join(root, ".git/index.lock")), { timeout: 20_000 }).toBe(false);
    rmSync(join(root, ".git/hooks/pre-commit"));
    git(root, "config", "--remove-section", "user");
    git(root, "config", "user.useConfigOnly", "true");
    expect(await serve(root).refusal("git_commit", { message: "A" })).toMatch(
      /^setup: .*git config --global user.name/,
    );
  });
});

test("a branch is made from any revision, and never over another", async () => {
  const { root, text, refusal } = withTopic({ "t.txt": "t\n" });
  await text("git_create_branch", { branch_name: "here" });
  await text("git_create_branch", { branch_name: "fix/é", base_branch: "topic~0" });
  expect(git(root, "rev-parse", "here", "fix/é")).toBe(git(root, "rev-parse", "main", "topic"));
  expect(git(root, "branch", "--show-current")).toBe("main");
  expect(await refusal("git_create_branch", { branch_name: "topic" })).toContain("already exists");
  for (const branch_name of ["a..b", "HEAD", "@{-1}", "a b"])
    expect(await refusal("git_create_branch", { branch_name })).toContain("not a valid branch name");
  expect(await refusal("git_create_branch", { branch_name: "x", base_branch: "nope" })).toContain(
    "Unknown revision",
  );
});

describe("checkout", () => {
  test("says where HEAD is, and which commits it leaves behind", async () => {
    const { root, text } = withTopic({ "t.txt": "t\n" });
    expect(await text("git_checkout", { branch_name: "topic" })).toBe("Switched to branch 'topic'");
    expect(await text("git_checkout", { branch_name: "HEAD~1" })).toMatch(/^HEAD is now detached at \w+$/);
    const stray = commit(root, "Stray");
    addHook(root, "post-checkout", "exit 1");
    expect(await text("git_checkout", { branch_name: "main" })).toMatch(
      new RegExp(`^Switched.*hook failed.*base_branch ${stray.slice(0, 7)}`, "s"),
    );
  });

  test("takes up a branch that only a remote has", async () => {
    const root = makeTree();
    git(root, "clone", withTopic({ "t.txt": "t\n" }).root, ".");
    expect(await serve(root).text("git_checkout", { branch_name: "topic" })).toBe(
      "Switched to branch 'topic'",
    );
  });

  test("never discards a change or an ignored file, and never takes a path", async () => {
    const { root, refusal } = withTopic(
      { "a.txt": "topic\n", "x.log": "theirs" },
      { ".gitignore": "*.log\n" },
    );
    writeFiles(root, { "a.txt": "mine\n" });
    for (const branch_name of ["a.txt", ".", "HEAD:a.txt"])
      expect(await refusal("git_checkout", { branch_name })).toMatch(/^bad_input/);
    expect(await refusal("git_checkout", { branch_name: "topic" })).toMatch(/^refused: .*a.txt/s);
    expect(read(root, "a.txt")).toBe("mine\n");
    writeFiles(root, { "a.txt": "a\n", "x.log": "mine" });
    expect(await refusal("git_checkout", { branch_name: "topic" })).toMatch(/^refused: .*x.log/s);
    expect(read(root, "x.log")).toBe("mine");
  });
});

describe("merge", () => {
  const freely = { source_branch: "topic", fast_forward_only: false };

  test("fast-forwards, then is up to date, whatever config prefers", async () => {
    const { root, text } = withTopic({ "t.txt": "t\n" });
    git(root, "config", "branch.main.mergeOptions", "--squash");
    git(root, "config", "merge.ff", "false");
    expect(await text("git_merge", freely)).toMatch(/^Fast-forwarded/);
    expect(git(root, "rev-parse", "HEAD")).toBe(git(root, "rev-parse", "topic"));
    expect(await text("git_merge", { source_branch: "topic" })).toMatch(/^Already up to date/);
  });

  test("makes a merge commit only when allowed, from a branch with a clean tree", async () => {
    const { root, text, refusal } = withTopic({ "t.txt": "t\n" });
    commit(root, "Main", { "m.txt": "m\n" });
    expect(await refusal("git_merge", { source_branch: "topic" })).toMatch(
      /^refused: Cannot fast-forward.*fast_forward_only/,
    );
    writeFiles(root, { "m.txt": "edited\n" });
    expect(await refusal("git_merge", freely)).toMatch(/^refused: .*not clean.*m.txt/);
    git(root, "switch", "--detach", "--discard-changes", "main");
    expect(await refusal("git_merge", freely)).toMatch(/^refused: HEAD is detached/);
    git(root, "switch", "main");
    expect(await text("git_merge", freely)).toMatch(/^Merged 'topic' into 'main'/);
    expect(git(root, "log", "-1", "--format=%s")).toMatch(/^Merge branch 'topic'/);
  });

  test("backs out of a conflict, and of a hook's refusal", async () => {
    const { root, refusal } = withTopic({ "a.txt": "topic\n", "t.txt": "t\n" });
    const expectUntouched = (head: string) => {
      expect([git(root, "rev-parse", "HEAD"), git(root, "status", "--porcelain")]).toEqual([head, ""]);
      expect(existsSync(join(root, ".git/MERGE_HEAD"))).toBe(false);
    };
    const conflicting = commit(root, "Main", { "a.txt": "main\n" });
    expect(await refusal("git_merge", freely)).toMatch(/^conflict: .*conflicts in a.txt/);
    expectUntouched(conflicting);
    const agreeing = commit(root, "Agree", { "a.txt": "topic\n" });
    addHook(root, "pre-merge-commit", "echo not today >&2; exit 1");
    expect(await refusal("git_merge", freely)).toContain("not today");
    expectUntouched(agreeing);
  });

  test.each([
    ["out", "out"],
    ["out/deep/x", "out"],
    ["out", "out/deep/x"],
  ])("never puts %s over the ignored %s", async (theirs, mine) => {
    const { root, refusal } = withTopic({ [theirs]: "theirs" }, { ".gitignore": "out\n" });
    writeFiles(root, { [mine]: "mine" });
    expect(await refusal("git_merge", freely)).toMatch(/^refused: .*overwrite/);
    commit(root, "Diverge", { "m.txt": "m\n" });
    expect(await refusal("git_merge", freely)).toMatch(/^refused: .*overwrite/);
    expect(read(root, mine)).toBe("mine");
  });
});

test("a branch that would be a folder of another is refused by name", async () => {
  const root = makeRepository({ "a.txt": "a\n" });
  git(root, "branch", "fix/rounding");
  const { refusal } = serve(root);
  expect(await refusal("git_create_branch", { branch_name: "fix" })).toMatch(
    /^refused: .* beside fix\/rounding/,
  );
  expect(await refusal("git_create_branch", { branch_name: "main/x" })).toMatch(/^refused: .* beside main/);
});
