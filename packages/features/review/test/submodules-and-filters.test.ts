import { createHash } from "node:crypto";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { commit, git, makeProgram, makeRepository, writeFiles } from "@dowse/testkit";
import { open, paths, serve } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";

test("diff and check look inside submodules", async () => {
  const root = makeRepository({ "app.py": "from sub.lib import price\nprice(1)\n" });
  const origin = makeRepository({ "lib.py": "def price(n):\n    return n\n", "old.py": "x = (\n" });
  git(root, "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", origin, "sub");
  commit(root, "Add a submodule");
  writeFiles(root, {
    "sub/lib.py": "def price(n, tax):\n    return n\n",
    "sub/old.py": "y = 1\nx = (\n",
    "sub/new.py": "z = [\n",
    "sub/.env": "KEY=1\n",
  });
  const server = serve(root);
  const review = await server.output("diff");
  expect(paths(review)).toEqual(["sub/lib.py", "sub/new.py", "sub/old.py"]);
  expect(await server.text("diff")).toContain("app.py");
  const { patch } = await server.output("diff", { view: "patch", filePattern: ["lib.py"] });
  expect(patch).toMatch(/^diff --git a\/sub\/lib.py b\/sub\/lib.py\n.*\n\+def price\(n, tax\):/s);
  const { errors } = await server.output("check");
  expect(errors.map(({ path, atHead }) => [path, atHead])).toEqual([
    ["sub/new.py", false],
    ["sub/old.py", true],
  ]);
});

function withFilter(source) {
  const root = makeRepository({ ".gitattributes": "*.js filter=stored\n" });
  git(root, "config", "filter.stored.clean", makeProgram("clean", source));
  writeFiles(root, { "same.js": "one();\n", "edited.js": "two();\n" });
  const touch = (seconds) => {
    for (const name of ["same.js", "edited.js"]) utimesSync(join(root, name), seconds, seconds);
  };
  touch(1_000_000);
  commit(root, "Add filtered files");
  touch(2_000_000);
  return root;
}

test.skipIf(process.platform === "win32")("a Git LFS file is compared by its hash", async () => {
  const root = withFilter(`
    const bytes = require("node:fs").readFileSync(0);
    const oid = require("node:crypto").createHash("sha256").update(bytes).digest("hex");
    console.log(\`version https://git-lfs.github.com/spec/v1\\noid sha256:\${oid}\\nsize \${bytes.length}\`);`);
  expect(git(root, "show", "HEAD:same.js")).toContain(createHash("sha256").update("one();\n").digest("hex"));
  writeFiles(root, { "edited.js": "six();\n" });
  const dowse = open(root);
  const review = await dowse.json("diff");
  expect([paths(review), review.complete]).toEqual([["edited.js"], true]);
  expect((await dowse.json("check")).filesChecked).toBe(1);
});

test.skipIf(process.platform === "win32")("a file that only its filter could compare is named", async () => {
  const root = withFilter(`process.stdout.write(require("node:fs").readFileSync(0).toString("base64"))`);
  writeFiles(root, { "edited.js": "three();\n" });
  const review = await open(root).json("diff");
  expect(paths(review)).toEqual(["edited.js"]);
  expect(review.warnings).toContainEqual(expect.stringMatching(/^Skipped same.js: only its git filter/));
});
