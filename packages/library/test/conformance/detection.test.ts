import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DOWSE_BIN, makeProgram, makeTree, runCli } from "@dowse/testkit";
import { rgPath } from "@vscode/ripgrep";
import { expect, test } from "vitest";
import { openWith } from "./engines.ts";

const VARIABLES = { ripgrep: "DOWSE_RG_PATH", ugrep: "DOWSE_UGREP_PATH", "git-grep": "DOWSE_GIT_PATH" };
const root = makeTree({ "a.txt": "a kiwi\n" });
const KIWI = [{ path: "a.txt", line: 1, column: 3 }];

/** The real ripgrep, once `before` has had a look at `args`. */
const ripgrepAfter = (before) =>
  makeProgram(
    "rg",
    `const args = process.argv.slice(2); ${before}
     process.exit(require("child_process").spawnSync(${JSON.stringify(rgPath)}, args, { stdio: "inherit" }).status)`,
  );
const onlyBanner = (banner, otherwise) =>
  `if (process.argv.includes("--version")) console.log("${banner}"); else { ${otherwise} }`;

test.each([
  ["ripgrep", 'process.kill(process.pid, "SIGKILL")', "was killed by SIGKILL"],
  ["ripgrep", 'console.log("Usage: rg group")', "it is not ripgrep"],
  ["ripgrep", 'console.log("ripgrep 11.0.2")', "older than 13"],
  ["ripgrep", onlyBanner("ripgrep 14.1.0", "process.exit(2)"), "gave no JSON"],
  ["ugrep", "process.exit(134)", "exited with code 134"],
  ["ugrep", 'console.log("grep (GNU grep) 3.8")', "it is not ugrep"],
  ["ugrep", onlyBanner("ugrep 3.11.2", "process.exit(2)"), "trial search with PCRE2"],
  ["git-grep", 'console.log("git version 2.20.1")', "too old"],
])("a broken %s is turned down: %s", async (engine, source, reason) => {
  const env = { [VARIABLES[engine]]: makeProgram("stub", source) };
  expect(await openWith(engine, root, env).search({ query: "kiwi" })).toMatchObject({
    matches: KIWI,
    engine: "builtin",
    complete: true,
    warnings: expect.arrayContaining([expect.stringContaining(reason)]),
  });
});

test("an engine that dies mid-query hands over, and its half answer is dropped", async () => {
  const DOWSE_RG_PATH = ripgrepAfter(
    'if (args.includes("--count-matches")) { require("fs").writeSync(1, "./a.txt\\0" + "7\\n"); process.exit(101); }',
  );
  expect(await openWith("ripgrep", root, { DOWSE_RG_PATH }).count({ query: "kiwi" })).toMatchObject({
    total: 1,
    complete: true,
    warnings: [expect.stringMatching(/^ripgrep failed .*code 101.*builtin answered instead/)],
  });
});

test("a build without PCRE2 does what it can, and declines the rest", async () => {
  const dowse = openWith("ripgrep", root, {
    DOWSE_RG_PATH: ripgrepAfter('if (args.includes("--pcre2")) process.exit(2);'),
  });
  expect(await dowse.search({ query: "kiwi" })).toMatchObject({ matches: KIWI, engine: "ripgrep" });
  expect(await dowse.search({ query: "(?<= )kiwi" })).toMatchObject({
    matches: KIWI,
    engine: "builtin",
    warnings: [],
  });

  const git = onlyBanner(
    "git version 2.39.5",
    'console.error("fatal: not compiled with USE_LIBPCRE"); process.exit(128)',
  );
  const viaGit = openWith("git-grep", root, { DOWSE_GIT_PATH: makeProgram("git", git) });
  expect(await viaGit.search({ query: "kiwi" })).toMatchObject({
    matches: KIWI,
    engine: "builtin",
    warnings: [],
  });
});

test("a later process does not probe again", () => {
  const log = join(makeTree(), "log");
  const env = {
    DOWSE_RG_PATH: ripgrepAfter(
      `require("fs").appendFileSync(${JSON.stringify(log)}, args.join(" ") + "\\n");`,
    ),
  };
  for (const _ of [1, 2]) expect(runCli(["files"], { cwd: root, env }).stdout).toContain("a.txt");
  const runs = readFileSync(log, "utf8");
  expect([runs.match(/--version/g)?.length, runs.match(/--files/g)?.length]).toEqual([1, 2]);
});

test("a program in the project is never run", async () => {
  const project = dirname(makeProgram("ugrep", 'require("fs").writeFileSync(__filename + ".ran", "kiwi")'));
  const { warnings } = await openWith("ugrep", project, { PATH: project }).search({ query: "kiwi" });
  expect(warnings.join()).toContain("inside the project being searched");
  expect(existsSync(join(project, "ugrep.ran"))).toBe(false);
});

test("with no addon, no bundled ripgrep and an empty PATH, text search works and says what is missing", () => {
  const install = makeTree({ "package.json": '{"type":"module"}' });
  cpSync(dirname(DOWSE_BIN), join(install, "dist"), { recursive: true });
  const { stdout, status } = spawnSync(
    process.execPath,
    [join(install, "dist/dowse.js"), "search", "kiwi", "--json"],
    {
      cwd: root,
      env: { ...process.env, PATH: "", NODE_PATH: "" },
      encoding: "utf8",
    },
  );
  const result = JSON.parse(stdout);
  expect({ ...result, status }).toMatchObject({
    matches: KIWI,
    engine: "builtin",
    complete: true,
    status: 0,
  });
  for (const program of ["rg", "git"]) expect(result.warnings.join()).toContain(`${program} is not on PATH`);
});
