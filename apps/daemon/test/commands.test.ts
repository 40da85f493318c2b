import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { text } from "node:stream/consumers";
import {
  Daemons,
  DOWSE_BIN,
  makeRepository,
  makeTree,
  missingProgram,
  numbered,
  runCli,
  writeFiles,
} from "@dowse/testkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

// More files than one batch of a search, and more output than a pipe holds.
const LONG = Array.from({ length: 400 }, (_, index) => `long/${1000 + index}.txt`);
const longFiles = (word) => Object.fromEntries(LONG.map((path) => [path, numbered(80, word)]));
const cwd = makeRepository({
  "a.js": "function kiwi() {\n  return pear();\n}\n",
  "sub/b.md": "kiwi\n",
  ...longFiles("plum"),
});
const outside = makeTree({ "c.txt": "kiwi\n" });
const daemons = new Daemons();
const { env } = daemons;

async function ensureRunning() {
  if (daemons.running().length === 0) runCli(["files"], { cwd, env });
  return daemons.of(cwd);
}

function start(...args) {
  const child = spawn(process.execPath, [DOWSE_BIN, ...args], { cwd, env: { ...process.env, ...env } });
  return { child, exit: once(child, "exit"), stderr: text(child.stderr) };
}

beforeAll(ensureRunning);
afterAll(async () => expect(await daemons.stop()).toEqual([]));

describe("a command does just what it does with no background process", () => {
  let calls = 0;
  test.each([
    ["there", ["search", "kiwi"]],
    ["there", ["search", "nothing", "--json"]],
    ["there", ["search", "("]],
    ["there", ["files", "--no-recursive"]],
    ["there", ["read", "a.js#kiwi"], { env: { FORCE_COLOR: "1", NO_COLOR: "" } }],
    ["there", ["tree", "--language", "js"], { input: "\ufeffpear('é')" }],
    ["there", ["--root", basename(cwd), "outline", "a.js"], { cwd: dirname(cwd) }],
    ["there", ["history", "a.js"], { env: { PATH: makeTree() } }],
    ["by itself", ["search", "kiwi", outside]],
    ["by itself", ["search", "kiwi", "--target", "git:HEAD"]],
    ["by itself", ["search", "kiwi", "--nope"]],
    ["by itself", ["git", "status"]],
    ["by itself", ["search", "kiwi"], { env: { DOWSE_DAEMON: "", CI: "true" } }],
  ])("answered %s: %j", (where, args, launch = {}) => {
    const run = (more) => runCli(args, { cwd, ...launch, env: { ...env, ...launch.env, ...more } });
    expect(run()).toEqual(run({ DOWSE_DAEMON: "off" }));
    const before = calls;
    calls = daemons.calls();
    expect(calls - before).toBe(where === "there" ? 1 : 0);
  });

  test.skipIf(process.platform !== "linux" || missingProgram("script"))("at a terminal", () => {
    const atTerminal = (more) =>
      spawnSync(
        "script",
        ["-qec", `'${process.execPath}' '${DOWSE_BIN}' search -q --all kiwi`, "/dev/null"],
        {
          cwd,
          env: { ...process.env, ...env, TERM: "xterm", NO_COLOR: "", ...more },
          encoding: "utf8",
        },
      ).stdout;
    const shown = atTerminal();
    expect(shown).toContain("\x1b[1;31mkiwi\x1b[0m");
    expect([shown, daemons.calls()]).toEqual([atTerminal({ DOWSE_DAEMON: "off" }), calls + 1]);
  });
});

test("an operation's command reaches its user only through its terminal", () => {
  for (const name of ["run-operation.ts", "operation-command.ts"])
    expect(readFileSync(new URL(`../../cli/src/${name}`, import.meta.url), "utf8")).not.toMatch(
      /\bprocess\.\w|console\./,
    );
});

test("a write runs in the caller, and the next answer holds it", () => {
  const before = daemons.calls();
  expect(runCli(["replace", "pear", "quince", "--write"], { cwd, env }).status).toBe(0);
  expect(runCli(["search", "--all", "quince"], { cwd, env }).stdout).toBe("a.js:2:10:  return quince();\n");
  expect(daemons.calls()).toBe(before + 1);
});

describe.skipIf(process.platform === "win32")("in the middle of a long answer", () => {
  const whole = (word) =>
    LONG.map((path) => numbered(80, word).replace(/^\w+ (\d+)$/gm, `${path}:$1:1:$&`)).join("");

  async function begun() {
    const daemon = await ensureRunning();
    const run = start("search", "--all", "^plu[ms]");
    await once(run.child.stdout, "readable");
    return { daemon, ...run };
  }

  test("a closed pipe ends it quietly", async () => {
    const { child, exit, stderr } = await begun();
    child.stdout.destroy();
    expect([await stderr, await exit]).toEqual(["", [0, null]]);
  });

  test("a reader that stalls holds up nobody else, and Ctrl-C then gives 130", async () => {
    const { child, exit, stderr } = await begun();
    expect(runCli(["search", "--all", "kiwi", "sub"], { cwd, env }).stdout).toBe("sub/b.md:1:1:kiwi\n");
    child.kill("SIGINT");
    child.stdout.resume();
    expect([await stderr, await exit]).toEqual(["", [130, null]]);
  });

  test("if the background process is killed, the command prints the rest, once", async () => {
    const { daemon, child, exit } = await begun();
    daemons.kill(daemon);
    expect((await text(child.stdout)) === whole("plum")).toBe(true);
    expect(await exit).toEqual([0, null]);
    await daemons.of(cwd);
  });

  test("if the files have changed as well, it fails rather than join two answers", async () => {
    const { daemon, child, exit, stderr } = await begun();
    process.kill(daemon.pid, "SIGSTOP");
    writeFiles(cwd, longFiles("plus"));
    daemons.kill(daemon);
    expect(await text(child.stdout)).not.toContain("plus");
    expect([await exit, await stderr]).toEqual([[5, null], expect.stringContaining("Run the command again")]);
  });
});
