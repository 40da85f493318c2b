import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeTree } from "@dowse/testkit";
import { expect, test } from "vitest";
import { checkGrammars } from "../src/doctor/index.ts";
import { takeInventory } from "../src/engines/inventory.ts";
import { thisMachine } from "../src/machine.ts";

test.skipIf(process.platform === "win32")(
  "the inventory notices a program that broke unchanged",
  async () => {
    const tools = makeTree();
    const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
    const script = `#!/bin/sh\n[ -d "${tools}/broken" ] && exit 127\nexec "${git}" "$@"\n`;
    writeFileSync(join(tools, "git"), script, { mode: 0o755 });
    const machine = thisMachine(makeTree(), { PATH: tools, DOWSE_CACHE_DIR: makeTree() });
    const state = async () =>
      (await takeInventory(machine)).engines.find(({ name }) => name === "git-grep").state;
    expect(await state()).toBe("ready");
    mkdirSync(join(tools, "broken"));
    expect(await state()).toBe("missing");
  },
);

test("a pack whose parser does not load is broken", async () => {
  const pack = "grammars/node_modules/@ast-grep/lang-kotlin";
  const DOWSE_DATA_DIR = makeTree({
    [`${pack}/package.json`]: '{"version": "1.0.0"}',
    [`${pack}/index.js`]: 'module.exports = { libraryPath: __dirname + "/parser.so", extensions: ["kt"] };',
    [`${pack}/parser.so`]: "not a library",
  });
  const machine = thisMachine(makeTree(), { DOWSE_DATA_DIR, DOWSE_CACHE_DIR: makeTree() });
  const { packs } = await takeInventory(machine);
  expect(packs.find(({ name }) => name === "kotlin").state).toBe("broken");
  expect((await checkGrammars(machine)).at(-1).fix).toContain("engines install kotlin");
});
