// Installs dowse outside the checkout, from a tarball and from a git URL, and uses each as a user would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const INSPECTOR = "@modelcontextprotocol/inspector@2.12.0";
const checkout = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "dowse-install-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const env = {
  ...process.env,
  DOWSE_CACHE_DIR: join(scratch, "cache"),
  DOWSE_RUNTIME_DIR: join(scratch, "run"),
};
const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

const CONSUMER = `import { createDowse } from "dowse";
import type { Engine } from "dowse/engine";

const engines: Engine[] = [];
const dowse = createDowse({ root: "code", engines });
const { matches } = await dowse.search({ query: "eat($A)", type: "ast" });
// @ts-expect-error: the types must be real, not \`any\`
matches[0]?.nothing;
console.log(matches.map(({ captures }) => captures?.A).join());
await dowse.close();
`;

function check(name, specifier) {
  const project = join(scratch, name);
  mkdirSync(join(project, "code"), { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "type": "module", "private": true }');
  writeFileSync(join(project, "code/a.py"), "eat(kiwi)\n");
  writeFileSync(join(project, "consumer.ts"), CONSUMER);
  run(project, "npm", "install", "--loglevel=error", specifier);
  const bin = (program) => join(project, "node_modules/.bin", program);

  assert.equal(
    run(project, bin("dowse"), "search", "--mode=ast", "--all", "eat($A)", "code"),
    "code/a.py:1:1:eat(kiwi)\n",
  );

  const call = [
    "--method",
    "tools/call",
    "--tool-name",
    "search",
    "--tool-arg",
    "query=eat($A)",
    "--tool-arg",
    "type=ast",
  ];
  const reply = run(
    project,
    "npx",
    "--yes",
    "--loglevel=error",
    INSPECTOR,
    "--cli",
    bin("dowse-mcp"),
    "code",
    ...call,
  );
  assert.match(JSON.parse(reply).content[0].text, /^1 match.*1: eat\(kiwi\)/s);

  run(
    project,
    join(checkout, "node_modules/.bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "consumer.ts",
  );
  assert.equal(run(project, process.execPath, "consumer.js"), "kiwi\n");
  console.log(`Installed from ${name}: the CLI, the server and the typed library work.`);
}

const tarball = run(checkout, "npm", "pack", "--silent", "--pack-destination", scratch).trim();
check("a-tarball", join(scratch, tarball));
check("a-git-url", `git+${pathToFileURL(checkout).href}#${run(checkout, "git", "rev-parse", "HEAD").trim()}`);
