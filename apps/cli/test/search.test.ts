import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { text } from "node:stream/consumers";
import { DOWSE_BIN, makeTree, runCli } from "@dowse/testkit";
import { expect, test } from "vitest";

const cwd = makeTree({ "a.txt": "Kiwi\nkiwi(1)\n--dry-run\n", "sub/b.md": "kiwi\n" });
const dowse = (...args) => runCli(args, { cwd });

test.each([
  [["search", "-s", "-g", "*.txt", "-B1", "kiwi"], "1 match in 1 file\na.txt\n  1- Kiwi\n  2: kiwi(1)\n"],
  [["search", "-il", "KIWI"], "a.txt\nsub/b.md\n", "2 files\n"],
  [["search", "-F", "--all", "kiwi("], "a.txt:2:1:kiwi(1)\n"],
  [["search", "--all", "--", "--dry-run", "."], "a.txt:3:1:--dry-run\n"],
  [["search", "--all", "-e", "kiwi", "sub"], "sub/b.md:1:1:kiwi\n"],
  [["count", "kiwi", "--per-file", "-t", "md"], "1 occurrence in 1 file\nsub/b.md: 1\n"],
  [["files", "--no-recursive"], "a.txt\n", "1 file\nNote: More files are in sub/\n"],
  [["files", "--all", "--root", "sub"], "b.md\n", "1 file\n"],
])("dowse %j", (args, stdout, stderr = "") => {
  expect(dowse(...args)).toEqual({ status: 0, stdout, stderr });
});

test("exit codes tell nothing found from bad input, and --json covers errors too", () => {
  expect(dowse("search", "plum")).toMatchObject({ status: 1, stdout: "No matches\n" });
  expect(dowse("search", "(")).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("never closed"),
  });
  const unknown = dowse("search", "kiwi", "--nope", "--json");
  expect([unknown.status, JSON.parse(unknown.stdout).error.code]).toEqual([2, "bad_input"]);
});

test("it is not confined, and shows paths from the working directory", () => {
  const { stdout } = runCli(["search", "--all", "kiwi", `${cwd}/sub`], { cwd: makeTree() });
  expect(stdout).toBe(`../${basename(cwd)}/sub/b.md:1:1:kiwi\n`);
});

test("--explain prints the plan, the engine, the files considered and the times", () => {
  expect(dowse("search", "kiwi", "--explain").stderr).toMatch(
    /needs "kiwi" \[.*ripgrep listed 2 files.*ripgrep searched 2 files \[[\d.]+ ms\]/s,
  );
});

test("colour is for terminals that want it", () => {
  const coloured = (env) => runCli(["search", "Kiwi"], { cwd, env }).stdout.includes("\x1b[1;31mKiwi\x1b[0m");
  expect([
    coloured({ FORCE_COLOR: "1", NO_COLOR: "" }),
    coloured({ FORCE_COLOR: "1", NO_COLOR: "1" }),
  ]).toEqual([true, false]);
});

test("a closed pipe ends it quietly", async () => {
  const child = spawn(process.execPath, [DOWSE_BIN, "search", "--all", "kiwi"], {
    cwd: makeTree({ a: "kiwi\n".repeat(100_000) }),
  });
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual(["", [0, null]]);
});

test("index builds ahead, reports, and clean removes it", () => {
  const env = { DOWSE_CACHE_DIR: makeTree() };
  const pending = (...args) =>
    JSON.parse(runCli(["index", "--json", ...args], { cwd, env }).stdout).roots[0].pending;
  expect([pending("--status"), pending(), pending("--status"), pending("--rebuild")]).toEqual([2, 0, 0, 0]);
  expect(runCli(["clean"], { cwd, env }).stdout).toMatch(/^Freed /);
  expect(readdirSync(env.DOWSE_CACHE_DIR)).toEqual([]);
});
