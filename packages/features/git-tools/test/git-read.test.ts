import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { commit, git, makeRepository, makeTree, numbered, writeFiles } from "@dowse/testkit";
import { serve } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";
import { parseDate } from "../src/dates.ts";

test("status names each file under git's own headings", async () => {
  const root = makeRepository({ "a.txt": "a\n", "old.txt": "old\n", "sub/é ü.txt": "x\n" });
  const { text } = serve(root);
  expect(await text("git_status")).toBe("On branch main\nnothing to commit, working tree clean");
  git(root, "mv", "old.txt", "new.txt");
  writeFiles(root, { "sub/é ü.txt": "y\n", "fresh/f.txt": "f\n" });
  expect(await text("git_status")).toBe(`On branch main
Changes to be committed:
  renamed: old.txt -> new.txt
Changes not staged for commit:
  modified: sub/é ü.txt
Untracked files:
  fresh/`);
  expect(await text("git_status", { repo_path: "sub" })).toContain("modified: é ü.txt");
});

test("the three diffs print what git prints, for awkward files too", async () => {
  const odd = 'q"\\\t日本.txt';
  const root = makeRepository({ "a.txt": numbered(9, "a"), [odd]: "1\n", "[x].txt": "1\n", link: "file\n" });
  const { output, text } = serve(root);
  const same = async (name: string, input: Record<string, unknown>, ...args: string[]) =>
    expect((await output(name, input)).patch).toBe(
      `${git(root, "-c", "core.quotePath=false", "diff", ...args)}\n`,
    );
  expect(await text("git_diff_staged")).toBe("No staged changes");
  writeFiles(root, { "a.txt": numbered(9, "a").replace("5", "five") });
  git(root, "add", "a.txt");
  writeFiles(root, { [odd]: "2", "[x].txt": "2\n", "untracked.txt": "u\n" });
  rmSync(join(root, "link"));
  symlinkSync("a.txt", join(root, "link"));
  await same("git_diff_unstaged", {});
  await same("git_diff_staged", {}, "--cached");
  await same("git_diff_staged", { context_lines: 0 }, "--cached", "-U0");
  await same("git_diff", { target: "HEAD" }, "HEAD");
  git(root, "switch", "--create", "topic");
  commit(root, "Topic");
  git(root, "switch", "main");
  commit(root, "Main", { "m.txt": "m\n" });
  for (const target of ["main..topic", "main...topic", "..topic", "topic..", "topic..."])
    await same("git_diff", { target }, target);
});

test("a long patch is paged at files, then hunks, and the pages add up to the whole", async () => {
  const files = (word: string) => ({
    "a.txt": numbered(600, word),
    "b.txt": numbered(9_000, "b").replace(/^b \d*00$/gm, word.repeat(99)),
    "c.txt": numbered(50_000, word),
  });
  const root = makeRepository(files("old"));
  writeFiles(root, files("new"));
  const { output, text } = serve(root);
  const first = await text("git_diff_unstaged");
  expect(first.length).toBeLessThan(28_500);
  expect(first).toMatch(/will not apply.*\nShowing 1-\d+ of 10\d{4}\. Repeat with offset=\d+$/);

  const whole = execFileSync("git", ["diff"], { cwd: root, encoding: "utf8", maxBuffer: 2 ** 26 }).split(
    "\n",
  );
  const starts: string[] = [];
  for (let offset = 1; starts.length < 5; ) {
    const { patch, nextOffset } = await output("git_diff_unstaged", { offset });
    expect(patch).toMatch(/^diff --git /);
    expect(patch.endsWith(`${whole.slice(offset - 1, nextOffset - 1).join("\n")}\n`)).toBe(true);
    starts.push(whole[offset - 1]?.slice(0, 2) ?? "");
    offset = nextOffset;
  }
  expect(starts).toEqual(["di", "@@", "@@", "di", "-o"]);
  const last = await output("git_diff_unstaged", { offset: whole.length - 2 });
  expect(last.patch).toMatch(/\n@@ -50001,0 \+49999,2 @@ \(continued\)\n\+new 49999\n\+new 50000\n$/);
  expect(last.nextOffset).toBeUndefined();
});

test("a huge line is shortened, and the reply says so", async () => {
  const root = makeRepository({ "a.txt": "short\n" });
  commit(root, "Long", { "a.txt": `${"x".repeat(3_000_000)}\n` });
  for (const revision of ["HEAD", "HEAD:a.txt"]) {
    const reply = await serve(root).text("git_show", { revision });
    expect(reply.length).toBeLessThan(28_000);
    expect(reply).toContain("Incomplete: Very long lines were shortened");
  }
});

describe("log", () => {
  const root = makeTree();
  git(root, "init", "--initial-branch=main");
  git(root, "config", "user.name", "Zoë");
  git(root, "config", "user.email", "z@example.invalid");
  commit(root, "One", {}, "2025-03-01T23:00:00");
  commit(root, "Two", {}, "2025-03-02T00:30:00");
  const three = commit(root, "Three\n\nWith a body.", {}, "2025-03-02T23:30:00");
  commit(root, "Four");
  const { output, text, refusal } = serve(root);
  const subjects = async (input: Record<string, unknown>) =>
    (await output("git_log", input)).commits
      .map(({ message }: { message: string }) => message.split("\n")[0])
      .join(" ");

  test("gives hash, author, date and message", async () => {
    expect(await text("git_log", { max_count: 2 })).toMatch(
      new RegExp(
        `commit ${three}\nAuthor: Zoë <z@example.invalid>\nDate: 2025-03-02T23:30:00\\S+\n    Three\n\n    With a body.$`,
      ),
    );
  });

  test.each([
    [{ start_timestamp: "2025-03-02", end_timestamp: "Mar 2 2025" }, "Three Two"],
    [{ end_timestamp: "2025-03-02T00:29:59" }, "One"],
    [{ start_timestamp: "3 days ago" }, "Four"],
    [{ end_timestamp: "yesterday" }, "Three Two One"],
    [{ start_timestamp: "1960-01-01", end_timestamp: "2150-01-01" }, "Four Three Two One"],
    [{ start_timestamp: "2150-01-01" }, ""],
  ])("%j", async (input, expected) => expect(await subjects(input)).toBe(expected));

  test.each(["garbage", "2025-02-30", "2025-13-01", "2025-13", "not yesterday", "--all", "Mar 32 2025"])(
    "%s is no date",
    async (date) =>
      expect(await refusal("git_log", { start_timestamp: date })).toMatch(/^bad_input: Cannot read/),
  );

  test("a period that ends before it starts is an error, not an empty log", async () =>
    expect(await refusal("git_log", { start_timestamp: "2025", end_timestamp: "2024" })).toMatch(
      /^bad_input: The period starts/,
    ));

  test.each([
    ["3 days ago", "start", "2025-06-12T10:20:30"],
    ["2.weeks.ago", "end", "2025-06-01T10:20:30"],
    ["1 month ago", "start", "2025-05-15T10:20:30"],
    ["2 hours ago", "start", "2025-06-15T08:20:30"],
    ["last week", "start", "2025-06-08T10:20:30"],
    ["now", "end", "2025-06-15T10:20:30"],
    ["yesterday", "start", "2025-06-14T00:00:00"],
    ["February 2024", "end", "2024-02-29T23:59:59"],
    ["2024-02", "end", "2024-02-29T23:59:59"],
    ["2024", "start", "2024-01-01T00:00:00"],
    ["2024", "end", "2024-12-31T23:59:59"],
    ["Dec 1", "start", "2024-12-01T00:00:00"],
    ["March 2, 2025", "start", "2025-03-02T00:00:00"],
    ["2025-03-02T14:30:00+05:30", "end", "2025-03-02T09:00:00Z"],
    ["2025-03-02 14:30:00 +0100", "end", "2025-03-02T13:30:00Z"],
    ["Sun, 2 Mar 2025 14:30:00 +0000", "end", "2025-03-02T14:30:00Z"],
    ["20250302T143000Z", "end", "2025-03-02T14:30:00Z"],
  ] as const)("%s as the %s", (written, edge, expected) =>
    expect(parseDate(written, edge, new Date("2025-06-15T10:20:30")) * 1000).toBe(Date.parse(expected)),
  );
});

test("show gives a commit, a file or a folder, but no bare object", async () => {
  const root = makeRepository({
    "src/é.txt": "one\n",
    "src/deep/b.bin": Buffer.of(0, 1),
    "big.txt": numbered(9_000, "n"),
  });
  commit(root, "Second: edit", { "src/é.txt": "two\n" });
  git(root, "tag", "--annotate", "--message=Release", "v1");
  const { text, refusal } = serve(root);
  const show = (revision: string, more = {}) => text("git_show", { revision, ...more });
  expect(await show("v1")).toMatch(
    /^commit \w{40}\nAuthor: Test.*Second: edit\n\ndiff --git a\/src\/é.txt.*\n-one\n\+two$/s,
  );
  expect(await show(":/Second: edit")).toContain("+two");
  expect(await show("HEAD~1")).toContain("new file mode");
  expect(await show("HEAD~1:src/é.txt")).toBe("one");
  expect(await show(":src/é.txt")).toBe("two");
  expect(await show("HEAD:./é.txt", { repo_path: "src" })).toBe("two");
  expect(await show("HEAD:src/")).toBe("deep/\né.txt");
  expect(await show("HEAD:")).toBe("big.txt\nsrc/");
  expect(await show("HEAD:src/deep/b.bin")).toContain("binary file of 2 bytes");
  expect(await show("HEAD:big.txt", { offset: 9_000 })).toMatch(/^n 9000\n/);
  expect(await refusal("git_show", { revision: git(root, "rev-parse", "HEAD:big.txt") })).toMatch(
    /^refused: .*secret/,
  );
  expect(await refusal("git_show", { revision: "HEAD:nope" })).toMatch(/^bad_path: nope does not exist/);
  expect(await refusal("git_show", { revision: "HEAD:../x" })).toMatch(/^bad_path: .*outside/);
  expect(await refusal("git_show", { revision: "nope" })).toMatch(/^bad_input: Unknown revision nope/);
});

test("branches are listed by type and by what they hold, and remotes without credentials", async () => {
  const root = makeTree();
  git(root, "clone", makeRepository({ "a.txt": "a\n" }), ".");
  git(root, "branch", "old");
  git(
    root,
    "-c",
    "user.name=T",
    "-c",
    "user.email=t@example.invalid",
    "commit",
    "--allow-empty",
    "--message=Next",
  );
  const { text, refusal } = serve(root);
  expect(await text("git_status")).toContain("1 commit ahead of origin/main, 0 behind");
  expect(await text("git_branch", { branch_type: "local" })).toBe("* main\n  old");
  expect(await text("git_branch", { branch_type: "remote" })).toBe(
    "  origin/HEAD -> origin/main\n  origin/main",
  );
  expect(await text("git_branch", { branch_type: "all", contains: "HEAD" })).toBe("* main");
  expect(await text("git_branch", { branch_type: "all", not_contains: "HEAD" })).toMatch(
    /^ {2}old\n.*remotes\/origin\/main$/s,
  );
  expect(await refusal("git_branch", { branch_type: "some" })).toMatch(/^bad_input/);

  git(root, "remote", "set-url", "origin", "short:r.git");
  git(root, "config", "url.https://me:hunter2@example.invalid/.insteadOf", "short:");
  git(root, "remote", "set-url", "--push", "origin", "git@example.invalid:r.git");
  expect(await text("git_remote")).toBe(
    "origin\thttps://<redacted>@example.invalid/r.git (fetch)\norigin\tgit@example.invalid:r.git (push)",
  );
  git(root, "config", "remote.odd.url", "https://me:hunter2\nmore@example.invalid/r.git");
  expect(await refusal("git_remote")).toMatch(/^refused: (?!.*hunter2).*newline/);
});

test("a repository with no commits", async () => {
  const root = makeTree({ "a.txt": "a\n" });
  git(root, "init", "--initial-branch=main");
  const { text, refusal } = serve(root);
  expect(await text("git_status")).toBe("On branch main\nNo commits yet\nUntracked files:\n  a.txt");
  expect(await text("git_log")).toBe("No commits");
  expect(await text("git_branch")).toBe("No branches");
  expect(await text("git_remote")).toBe("No remotes");
  expect(await text("history")).toContain("no commits yet");
  expect(await text("diff")).toBe("1 file changed, +1 -0\nA a.txt +1 -0");
  expect(await text("git_reset")).toBe("Nothing was staged");
  await text("git_add", { files: ["."] });
  expect(await text("git_diff_staged")).toContain("+a");
  expect(await text("git_diff", { target: "HEAD" })).toContain("+a");
  expect(await refusal("git_show", { revision: "HEAD" })).toContain("no commits yet");
  expect(await refusal("git_create_branch", { branch_name: "b" })).toContain("no commits yet");
  expect(await text("git_reset")).toBe("Unstaged 1 file");
});

test("a shallow clone says that history is missing", async () => {
  const origin = makeRepository({ "a.txt": "1\n" });
  commit(origin, "Second", { "a.txt": "2\n" });
  const root = makeTree();
  git(root, "clone", "--depth=1", `file://${origin}`, ".");
  const { text, refusal } = serve(root);
  expect(await text("git_log")).toContain("Incomplete: This is a shallow clone");
  expect(await text("history", { locator: "a.txt" })).toContain("Incomplete: This is a shallow clone");
  expect(await text("git_show", { revision: "HEAD" })).toContain("shallow clone has no parent");
  expect(await refusal("diff", { from: "HEAD~1" })).toContain("--unshallow");
});

test("a submodule is one entry outside, and a repository of its own inside", async () => {
  const root = makeRepository({});
  git(
    root,
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    makeRepository({ "in.txt": "1\n" }),
    "lib",
  );
  commit(root, "Add lib");
  git(
    join(root, "lib"),
    "-c",
    "user.name=T",
    "-c",
    "user.email=t@example.invalid",
    "commit",
    "--allow-empty",
    "--message=Inner",
  );
  const { text } = serve(root);
  expect(await text("diff")).toContain("M lib +1 -1 (submodule)");
  expect(await text("git_diff_unstaged")).toContain("+Subproject commit");
  expect(await text("git_show", { revision: "HEAD:lib" })).toContain("is a submodule");
  expect(await text("git_log", { repo_path: "lib" })).toContain("Inner");
  expect(await text("history", { locator: "lib/in.txt" })).toContain("First commit");
  expect(await serve(join(root, "lib")).refusal("git_status")).toMatch(/^outside_roots/);
});

test("no repository, or no git, is an error that says so", async () => {
  expect(await serve(makeTree()).refusal("git_status")).toMatch(/^bad_path: .*not a git repository/);
  const withoutGit = serve(makeRepository({}), { env: { ...process.env, PATH: makeTree() } });
  for (const name of ["git_status", "git_reset", "diff", "history"])
    expect(await withoutGit.refusal(name)).toMatch(/^setup: git is not available.*Install git/);
});

test("an unknown revision is answered with the names that are close to it", async () => {
  const root = makeRepository({ "a.txt": "a\n" });
  for (const ref of ["tags/1.2.0", "tags/kiwi@2.0.0", "remotes/origin/topic"])
    git(root, "update-ref", `refs/${ref}`, "HEAD");
  const { refusal } = serve(root);
  const meant = { "v1.2.0": "1.2.0", "v2.0.0": "kiwi@2.0.0", topic: "origin/topic", master: "main" };
  for (const [revision, name] of Object.entries(meant))
    expect(await refusal("git_show", { revision })).toBe(
      `bad_input: Unknown revision ${revision} Close names: ${name}.`,
    );
  expect(await refusal("git_diff", { target: "a.txt" })).toContain("That is a path");
  expect(await refusal("git_show", { revision: "main..main" })).toContain("Give one revision");
  expect(await refusal("git_show", { revision: "v1.3.0" })).toContain("Give a branch");
});
