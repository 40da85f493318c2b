import { spawn, spawnSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { findLanguage } from "@dowse/languages";
import { DOWSE_BIN, linkGrammarPacks, makeTree, missingProgram } from "@dowse/testkit";
import { expect, onTestFinished, test } from "vitest";
import { locateGrammar } from "../src/grammars.ts";
import { Parsers } from "../src/pool/parsers.ts";

function start(dataDir = makeTree(), timeoutMs = undefined) {
  const parsers = new Parsers(dataDir, timeoutMs);
  onTestFinished(() => parsers.close());
  return parsers;
}

test("a pack is found in the data folder alone, as soon as it is installed", async () => {
  const dataDir = makeTree();
  const parsers = start(dataDir);
  expect((await parsers.grammars()).size).toBe(18);
  linkGrammarPacks(dataDir, ["kotlin"]);
  expect([...(await parsers.grammars()).keys()]).toContain("kotlin");
});

test("a pack whose library is damaged, or is not that grammar's, costs that language alone", async () => {
  const [kotlin, swift] = ["kotlin", "swift"].map((id) => `grammars/node_modules/@ast-grep/lang-${id}`);
  const { libraryPath } = locateGrammar(findLanguage("go"), "").registration;
  const dataDir = makeTree({
    [`${kotlin}/package.json`]: '{"version":"1"}',
    [`${kotlin}/index.js`]: 'module.exports = { libraryPath: __dirname + "/parser.so", extensions: ["kt"] };',
    [`${kotlin}/parser.so`]: "not a library",
    [`${swift}/package.json`]: '{"version":"1"}',
    [`${swift}/index.js`]: `module.exports = ${JSON.stringify({ libraryPath, extensions: ["swift"] })};`,
  });
  expect((await start(dataDir).grammars()).size).toBe(18);
});

/** Every level is compared with every other, which takes minutes. */
const SLOW_RULE = {
  kind: "array",
  has: {
    stopBy: "end",
    kind: "array",
    has: { stopBy: "end", kind: "array", has: { stopBy: "end", kind: "regex" } },
  },
};
const NESTED = `${"[".repeat(1_500)}${"]".repeat(1_500)}`;
const REQUEST = {
  root: makeTree({ "a.js": "[[[/a/]]]", "slow.js": NESTED, "z.js": "[[[/z/]]]" }),
  matchers: new Map([
    [
      "javascript",
      {
        config: { rule: SLOW_RULE },
        sigilIndex: 0,
        needles: { all: [] },
        variables: { single: [], multiple: [], transformed: [] },
        calls: [],
        patternNodes: [],
        ownPatterns: [],
      },
    ],
  ]),
};
const filesNamed = (...paths) => paths.map((path) => ({ path, languages: ["javascript"] }));
const workersOf = (mark) =>
  spawnSync("pgrep", ["-f", `parser.js [0-9]+ ${mark}`], { encoding: "utf8" })
    .stdout.split("\n")
    .filter(Boolean)
    .map(Number);

test("a file that hangs the parser is named, and the rest of its batch is searched", async () => {
  const files = filesNamed("a.js", "slow.js", ...Array(30).fill("z.js"));
  const { results, skipped } = await start(makeTree(), 1_500).eachFile("matchFile", files, REQUEST, {});
  expect([...results.keys()]).toEqual(["a.js", "z.js"]);
  expect(skipped).toEqual([{ path: "slow.js", reason: "the parser gave no answer in 1.5 s" }]);
});

test("cancelling stops a busy parser, and the next request is answered", async () => {
  const parsers = start(makeTree(), 600_000);
  await parsers.grammars();
  const slow = parsers.eachFile("matchFile", filesNamed(...Array(16).fill("slow.js")), REQUEST, {
    signal: AbortSignal.timeout(200),
  });
  await expect(slow).rejects.toMatchObject({ name: "TimeoutError" });
  expect((await parsers.eachFile("matchFile", filesNamed("a.js"), REQUEST, {})).results.size).toBe(1);
});

test.skipIf(missingProgram("pgrep"))("a parser that dies costs the file in hand", async () => {
  const dataDir = makeTree();
  const parsers = start(dataDir, 600_000);
  await parsers.grammars();
  const scan = parsers.eachFile("matchFile", filesNamed("slow.js"), REQUEST, {});
  await setTimeout(100);
  for (const pid of workersOf(dataDir)) process.kill(pid, "SIGKILL");
  expect((await scan).skipped).toEqual([{ path: "slow.js", reason: "the parser crashed (SIGKILL)" }]);
});

test.skipIf(missingProgram("pgrep"))("a busy parser does not outlive a parent that is killed", async () => {
  const dataHome = makeTree();
  const rule = JSON.stringify({ language: "javascript", rule: SLOW_RULE });
  const parent = spawn(process.execPath, [DOWSE_BIN, "search", "--mode", "ast_rule", rule], {
    cwd: REQUEST.root,
    env: { ...process.env, XDG_DATA_HOME: dataHome },
    stdio: "ignore",
  });
  onTestFinished(() => void parent.kill("SIGKILL"));
  const workers = () => workersOf(dataHome);
  await expect.poll(() => workers().length, { timeout: 30_000 }).toBeGreaterThan(0);
  await setTimeout(1_000);
  parent.kill("SIGKILL");
  await expect.poll(workers, { timeout: 30_000 }).toEqual([]);
});
