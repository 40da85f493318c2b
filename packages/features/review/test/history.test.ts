import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { commit, git, makeRepository, writeFiles } from "@dowse/testkit";
import { serve } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";

const price = (name: string, rate: number) =>
  `def ${name}(item):\n    base = item.cost\n    base += item.tax\n    return base * ${rate}\n`;
const other = (value: number) => `def other():\n${"    pass\n".repeat(12)}    return ${value}\n`;

const root = makeRepository({ "old.py": other(1), "gone.txt": "g\n" });
commit(root, "Add cost", { "old.py": `${other(1)}\n${price("cost", 1)}` });
commit(root, "Edit the neighbour", { "old.py": `${other(2)}\n${price("cost", 1)}` });
commit(root, "Move it up", { "old.py": `${price("cost", 1)}\n${other(2)}` });
commit(root, "Double it", { "old.py": `${price("cost", 2)}\n${other(2)}` });
git(root, "mv", "old.py", "né.py");
rmSync(join(root, "gone.txt"));
commit(root, "Rename the file");
commit(root, "Rename the function", { "né.py": `${price("price", 2)}\n${other(2)}` });
commit(root, "Split", { "né.py": other(2), "prices.py": price("price", 2) });
commit(root, "Triple it", { "prices.py": price("price", 3) });
// Lines that are not committed shift every number.
writeFiles(root, { "prices.py": `def fresh():\n    pass\n\n${price("price", 3)}` });
const { output, text, refusal } = serve(root);

async function story(input: Record<string, unknown>, ask = output): Promise<string[]> {
  const { commits } = await ask("history", input);
  return commits.map(({ subject, detail, lines }: Record<string, string>) =>
    [subject, detail ?? lines].filter(Boolean).join(": "),
  );
}

test.each(["prices.py#price", "#price", "price"])(
  "%s is followed through renames and moves",
  async (locator) =>
    expect(await story({ locator })).toEqual([
      "Triple it",
      "Split: moved from né.py",
      "Rename the function: renamed from cost",
      "Double it",
      "Add cost: added",
    ]),
);

test("a range is read in the working tree's lines, and followed across a rename", async () => {
  expect(await story({ locator: "prices.py:7" })).toEqual(["Triple it", "Split"]);
  expect(await story({ locator: "prices.py:1-5" })).toEqual(["Split"]);
  expect(await story({ locator: "né.py:14" })).toEqual(["Edit the neighbour", "First commit"]);
  for (const locator of ["prices.py:1-2", "prices.py#fresh"])
    expect(await text("history", { locator })).toContain("not been committed");
});

test("a file is followed across a rename, and after it is deleted", async () => {
  expect((await story({ locator: "né.py" })).slice(2, 4)).toEqual([
    "Rename the file: came from old.py",
    "Double it",
  ]);
  expect(await story({ locator: "gone.txt" })).toEqual(["Rename the file: deleted", "First commit: added"]);
});

test("a query finds the commits that added or removed the text", async () => {
  expect(await story({ query: "base * 2" })).toEqual([
    "Triple it: removed in prices.py",
    "Split: removed in né.py, added in prices.py",
    "Double it: added in old.py",
  ]);
  expect(await story({ query: "base * 1", locator: "né.py" })).toEqual([
    "Double it: removed in old.py",
    "Add cost: added in old.py",
  ]);
});

test("blame is grouped by commit", async () => {
  expect((await story({ locator: "prices.py", blame: true })).sort()).toEqual(["Split: 4-6", "Triple it: 7"]);
  expect(await text("history", { locator: "prices.py#fresh", blame: true })).toBe(
    "0 commits\nNot committed: lines 1-2",
  );
});

test("pages continue where the last one ended", async () => {
  expect(await text("history", { limit: 2 })).toMatch(
    /^At least 3 commits\n\w{10} [\d-]{10} Test: Triple it\n.*Split\n.*offset=3$/,
  );
  expect(await story({ limit: 2, offset: 8 })).toEqual(["Add cost", "First commit"]);
});

test("a mistake never looks like an empty history", async () => {
  expect(await refusal("history", { locator: "src/nope.py" })).toMatch(/^bad_path/);
  expect(await refusal("history", { locator: "prices.py#nope" })).toMatch(/^not_found/);
  expect(await refusal("history", { locator: "prices.py:99" })).toMatch(/^bad_input: .*no line 99/);
  expect(await refusal("history", { blame: true })).toMatch(/^bad_input/);
});

describe("with merges", () => {
  const file = (rate: number | string, value = 1) => `${price("cost", rate)}\n${other(value)}`;
  const merged = makeRepository({ "a.py": file(1) });
  let day = 0;
  const save = (message: string, files = {}) =>
    commit(merged, message, files, `2090-01-${++day + 10}T12:00:00Z`);
  const startMerge = (branch: string) =>
    spawnSync("git", ["merge", "--no-commit", "--no-ff", branch], { cwd: merged });
  const trunk = git(merged, "branch", "--show-current");
  git(merged, "checkout", "-qb", "renaming");
  git(merged, "mv", "a.py", "b.py");
  save("Rename");
  git(merged, "checkout", "-q", trunk);
  save("Edit under the old name", { "a.py": file(2) });
  startMerge("renaming");
  save("Merge the rename");
  git(merged, "checkout", "-qb", "rival");
  save("Three", { "b.py": file(3, 2) });
  git(merged, "checkout", "-q", trunk);
  save("Four", { "b.py": file(4) });
  startMerge("rival");
  save("Resolve", { "b.py": file("SEVEN", 2) });
  save("Reuse the old name", { "a.py": "unrelated = True\n" });
  save("Eight", { "b.py": file(8, 2) });
  const server = serve(merged);

  test("a symbol's history has the merge that rewrote it, and the edit that a rename passed by", async () => {
    expect(await story({ locator: "b.py#cost" }, server.output)).toEqual([
      "Eight",
      "Resolve: merge: differs from each parent",
      "Four",
      "Three",
      "Edit under the old name",
      "First commit: added",
    ]);
    expect(await story({ locator: "b.py#other" }, server.output)).toEqual(["Three", "First commit: added"]);
  });

  test("a file's history has them too, but not another file that took its old name", async () =>
    expect((await story({ locator: "b.py" }, server.output)).map((line) => line.split(":")[0])).toEqual([
      "Eight",
      "Resolve",
      "Four",
      "Three",
      "Merge the rename",
      "Rename",
      "Edit under the old name",
      "First commit",
    ]));

  test("text that was written under the old name, while another branch renamed the file, is found", async () => {
    expect(await story({ query: "return base * 2", locator: "b.py" }, server.output)).toContain(
      "Edit under the old name: added in a.py",
    );
  });

  test.each([undefined, "b.py"])("text that a merge brought in is found (locator %s)", async (locator) => {
    expect(await story({ query: "SEVEN", locator }, server.output)).toEqual([
      "Eight: removed in b.py",
      "Resolve: added in b.py",
    ]);
    expect(await story({ query: "return 2", locator }, server.output)).toEqual(["Three: added in b.py"]);
  });
});

test("a renamed class is not taken for its own longest method", async () => {
  const method =
    "    def total(self):\n        a = 1\n        b = 2\n        c = 3\n        return a + b + c\n";
  const repository = makeRepository({ "a.py": `class Basket:\n    x = 1\n    y = 2\n${method}` });
  commit(repository, "Rename", { "a.py": `class Cart:\n${method}Basket = Cart\n` });
  expect((await story({ locator: "a.py#Cart" }, serve(repository).output))[0]).toBe(
    "Rename: renamed from Basket",
  );
});
