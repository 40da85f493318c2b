import { commit, git, makeRepository, writeFiles } from "@dowse/testkit";
import { serve } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";

const code = (rate, last = 0, top = "") =>
  `${top}def price(item):\n    return item * ${rate}\n${"\n".repeat(8)}def other():\n    return ${last}\n`;

const root = makeRepository({ "a.py": code(1) });
git(root, "checkout", "-qb", "stable");
commit(root, "[stable] Double it", { "a.py": code(2) });
commit(root, "Edit the neighbour", { "a.py": code(2, 1) });
git(root, "checkout", "-q", "-");
commit(root, "Import os", { "a.py": code(1, 0, "import os\n\n\n") });
commit(root, "Double it\n\nPrices rose.", { "a.py": code(2, 0, "import os\n\n\n") });
git(root, "merge", "-q", "--no-edit", "stable");
const { output, text, refusal } = serve(root);

test("history gives each change to a symbol once, unless it was made again", async () => {
  const { commits } = await output("history", { locator: "a.py#price", patch: true });
  expect(commits.map(({ patch }) => patch)).toEqual([
    "@@\n def price(item):\n-    return item * 1\n+    return item * 2",
    "@@\n+def price(item):\n+    return item * 1",
  ]);
  commit(root, "Undo it", { "a.py": code(1, 1) });
  commit(root, "Double it again\n\nThey rose again.", { "a.py": code(2, 1) });
  expect((await output("history", { locator: "a.py#price" })).total).toBe(4);
  expect(await text("history", { locator: "a.py#price", patch: true })).toContain(
    "Double it again\n    They rose again.\n@@\n def price",
  );
  expect(await refusal("history", { locator: "a.py", patch: true })).toMatch(
    /^bad_input: patch takes a symbol/,
  );
});

test("diff takes a symbol as its path, even one that was removed", async () => {
  writeFiles(root, { "a.py": code(3, 7) });
  const { files } = await output("diff", { path: "a.py#other" });
  expect(files).toMatchObject([{ added: 1, removed: 1, symbols: [{ name: "other", change: "body" }] }]);
  const patch = await text("diff", { from: "a.py#price", view: "patch" });
  expect(patch.match(/^[-+] .*/gm)).toEqual(["-    return item * 2", "+    return item * 3"]);

  writeFiles(root, { "a.py": "def price(item):\n    return item * 2\n" });
  expect((await output("diff", { path: "a.py#price" })).files).toEqual([]);
  expect((await output("diff", { path: "a.py#other" })).files[0].symbols).toMatchObject([
    { change: "removed" },
  ]);
  expect(await refusal("diff", { path: "a.py#never" })).toMatch(/^not_found: No symbol never/);
});
