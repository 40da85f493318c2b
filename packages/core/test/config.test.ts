import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeTree, writeFiles } from "@dowse/testkit";
import { createDowse } from "@dowse/testkit/dowse";
import { expect, onTestFinished, test, vi } from "vitest";
import { configPath, readConfig, updateConfig } from "../src/settings/config.ts";

const preferBuiltin = (config) => ({ ...config, preferredEngines: { text: "builtin" } });
const stored = (folder) => JSON.parse(readFileSync(configPath(folder), "utf8"));

test("a new file is versioned and private", () => {
  const folder = join(makeTree(), "not", "yet");
  expect(readConfig(folder)).toEqual({});
  updateConfig(folder, preferBuiltin);
  expect(stored(folder)).toEqual({ version: 1, preferredEngines: { text: "builtin" } });
  expect(statSync(configPath(folder)).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(["config.json"]);
});

test("an update keeps unknown keys, the mode and a link to the file", () => {
  const dotfiles = makeTree({ "dowse.json": '\ufeff{"version": 1, "later": {"key": [1]}}' });
  chmodSync(join(dotfiles, "dowse.json"), 0o640);
  const folder = makeTree();
  symlinkSync(join(dotfiles, "dowse.json"), configPath(folder));
  updateConfig(folder, preferBuiltin);
  expect(stored(folder)).toEqual({ version: 1, later: { key: [1] }, preferredEngines: { text: "builtin" } });
  expect(lstatSync(configPath(folder)).isSymbolicLink()).toBe(true);
  expect(statSync(configPath(folder)).mode & 0o777).toBe(0o640);
});

test.each([
  ['{"version": 2, "preferredEngines": 7}', /has version 2/],
  ['{"version": "one"}', /invalid version/],
  ['{"key": hunter2}', /is not valid JSON( \(at position \d+\))?$/],
  ["[]", /bad value at its top/],
  ["null", /bad value at its top/],
  ['{"preferredEngines": {"text": 1}}', /bad value at preferredEngines.text/],
])("%s is refused and left alone", (text, message) => {
  const folder = makeTree({ "config.json": text });
  expect(() => updateConfig(folder, preferBuiltin)).toThrow(message);
  expect(readFileSync(configPath(folder), "utf8")).toBe(text);
});

test("a running workspace follows the file, and the variable beats it", async () => {
  const root = makeTree({ "a.txt": "kiwi\n" });
  const env = { ...process.env, DOWSE_CONFIG_DIR: makeTree() };
  const dowse = createDowse({ root, env });
  const pinned = createDowse({ root, env: { ...env, DOWSE_ENGINES: "ripgrep,builtin" } });
  const engineOf = async (one) => (await one.search({ query: "kiwi" })).engine;

  writeFiles(env.DOWSE_CONFIG_DIR, { "config.json": "{" });
  await expect(engineOf(dowse)).rejects.toMatchObject({ code: "setup" });
  writeFiles(env.DOWSE_CONFIG_DIR, { "config.json": '{"preferredEngines": {"text": "builtin"}}' });
  expect(await engineOf(dowse)).toBe("builtin");
  expect(await engineOf(pinned)).toBe("ripgrep");
  await Promise.all([dowse.close(), pinned.close()]);
});

test("an engine that is installed while a workspace runs comes into use", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const env = { PATH: makeTree(), DOWSE_ENGINES: "git-grep,builtin" };
  const dowse = createDowse({ root: makeTree({ "a.txt": "kiwi\n" }), env });
  expect((await dowse.search({ query: "kiwi" })).engine).toBe("builtin");
  symlinkSync(execFileSync("which", ["git"], { encoding: "utf8" }).trim(), join(env.PATH, "git"));
  vi.advanceTimersByTime(60_000);
  expect((await dowse.search({ query: "kiwi" })).engine).toBe("git-grep");
  await dowse.close();
});
