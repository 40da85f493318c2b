import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { thisMachine } from "@dowse/setup/engines";
import { makeTree } from "@dowse/testkit";

/** A machine whose PATH holds only these Node scripts. The engines and their probes are real. */
export function machineWith(programs, overrides = {}) {
  const PATH = makeTree();
  for (const [name, source] of Object.entries(programs)) {
    const prelude = "const fs = require('node:fs'), words = process.argv.slice(2);";
    writeFileSync(join(PATH, name), `#!${process.execPath}\n${prelude}\n${source}\n`, { mode: 0o755 });
  }
  const env = { PATH, HOME: makeTree(), DOWSE_CONFIG_DIR: makeTree(), DOWSE_DATA_DIR: makeTree() };
  return { ...thisMachine(makeTree(), env), isSuperuser: true, ...overrides };
}

/** Installs the real Kotlin pack from the test kit's own copy. */
export const FAKE_NPM = `
  const scope = words[words.indexOf("--prefix") + 1] + "/node_modules/@ast-grep";
  fs.mkdirSync(scope, { recursive: true });
  fs.symlinkSync(fs.realpathSync(${JSON.stringify(join(import.meta.dirname, "../node_modules/@dowse/testkit/node_modules/@ast-grep/lang-kotlin"))}), scope + "/lang-kotlin");`;

/** Installs the real git. */
export const FAKE_APT = `
  const git = ${JSON.stringify(process.env.PATH)}.split(":").map((folder) => folder + "/git").find(fs.existsSync);
  fs.symlinkSync(git, process.env.PATH + "/git");
  console.log("Setting up git");`;
