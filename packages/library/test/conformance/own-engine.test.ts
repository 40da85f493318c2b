import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { DOWSE_BIN, makeTree } from "@dowse/testkit";
import { expect, test } from "vitest";

test("the guide's engine does what the guide says, against the built package", () => {
  const repository = join(DOWSE_BIN, "../..");
  const guide = readFileSync(join(repository, "docs/writing-an-engine.md"), "utf8");
  const block = (language) => guide.split(`\`\`\`${language}\n`)[1].split("```")[0];
  const app = makeTree({ "main.mjs": block("js") });
  mkdirSync(join(app, "node_modules"));
  symlinkSync(repository, join(app, "node_modules/dowse"), "junction");
  const cwd = makeTree({ "a.txt": "TODO one\ntodo\nTODO two\n" });
  expect(execFileSync(process.execPath, [join(app, "main.mjs")], { cwd, encoding: "utf8" })).toBe(
    block("text"),
  );
});
