import { appendFileSync, existsSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { commit, git, makeProgram, makeRepository, makeTree, writeFiles } from "@dowse/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  changedFiles,
  findGit,
  findRepository,
  listTree,
  PARTIAL_CLONE_HINT,
  readBlobs,
} from "../src/index.ts";

const host = { env: process.env, roots: [], cacheDir: makeTree(), dataDir: "" };

async function open(folder: string) {
  const program = await findGit(host);
  if (!program.available) throw new Error(program.reason);
  return findRepository(program.path, folder);
}

test("lists changed files and reads their committed content", async () => {
  const root = makeRepository({
    "a b.txt": "a\n",
    "gone.txt": "g\n",
    "old.txt": "moved\n",
    "d/[é].txt": "e\n",
  });
  writeFiles(root, { "a b.txt": "changed\n", "new/n.txt": "n\n" });
  rmSync(join(root, "gone.txt"));
  git(root, "mv", "old.txt", "renamed.txt");
  const repository = (await open(join(root, "d"))) ?? expect.unreachable();
  expect((await changedFiles(repository)).map(({ path, oldPath }) => [path, oldPath])).toEqual([
    ["a b.txt", undefined],
    ["renamed.txt", "old.txt"],
    ["new/n.txt", undefined],
  ]);
  const [{ hash }] = await listTree(repository, "HEAD", "d/[é].txt");
  expect(String(await readBlobs(repository, [hash]))).toBe("e\n");
  expect(await listTree(repository, "HEAD", "new/n.txt")).toEqual([]);
});

test("GIT_DIR does not make a plain folder a repository", async () => {
  vi.stubEnv("GIT_DIR", join(makeRepository({}), ".git"));
  expect(await open(makeTree()).finally(vi.unstubAllEnvs)).toBeUndefined();
});

test("a filter is not run whatever its name, and the index is left alone", async () => {
  const root = makeRepository({ "a.txt": "a\n", ".gitattributes": "*.txt filter=x=y.z\n" });
  const mark = join(makeTree(), "ran");
  appendFileSync(join(root, ".git/config"), `[filter "x=y.z"]\nclean = touch ${mark}\nrequired\n`);
  utimesSync(join(root, "a.txt"), 1, 1);
  const index = readFileSync(join(root, ".git/index"));
  expect(await changedFiles((await open(root)) ?? expect.unreachable())).toEqual([]);
  expect(existsSync(mark)).toBe(false);
  expect(readFileSync(join(root, ".git/index"))).toEqual(index);
});

test("a git that is too old, or inside the project, is turned down", async () => {
  const folder = dirname(makeProgram("git", 'console.log("git version 2.20.1")'));
  const env = { PATH: folder };
  expect(await findGit({ ...host, env })).toMatchObject({ reason: expect.stringContaining("too old") });
  expect(await findGit({ ...host, env, roots: [folder] })).toMatchObject({ available: false });
});

test("the user's GIT_CONFIG_COUNT entries apply, but do not beat ours", async () => {
  const repository = (await open(makeRepository({}))) ?? expect.unreachable();
  onTestFinished(vi.unstubAllEnvs);
  const entries = {
    COUNT: "2",
    KEY_0: "user.name",
    VALUE_0: "Set-By-Env",
    KEY_1: "color.ui",
    VALUE_1: "always",
  };
  for (const [name, value] of Object.entries(entries)) vi.stubEnv(`GIT_CONFIG_${name}`, value);
  expect(await repository.text(["var", "GIT_AUTHOR_IDENT"], { writes: true })).toMatch(/^Set-By-Env </);
  expect(await repository.text(["config", "color.ui"])).toBe("never\n");
  const without = { env: { GIT_CONFIG_COUNT: "0" } };
  expect(await repository.text(["config", "user.name"], without)).toBe("Test\n");
  vi.stubEnv("GIT_CONFIG_COUNT", "-1");
  await expect(repository.text(["status"])).rejects.toThrow(/GIT_CONFIG_COUNT is "-1"/);
});

test("a partial clone's error gives a command that mends it", async () => {
  const origin = makeRepository({ "a.txt": "old\n" });
  commit(origin, "Change", { "a.txt": "new\n" });
  git(origin, "config", "uploadpack.allowFilter", "true");
  const clone = makeTree();
  git(clone, "clone", "--config=maintenance.auto=false", "--filter=blob:none", `file://${origin}`, ".");
  const show = async () => (await open(clone))?.text(["show", "HEAD~:a.txt"]);
  await expect(show()).rejects.toMatchObject({ code: "setup", hint: PARTIAL_CLONE_HINT });
  git(clone, ...PARTIAL_CLONE_HINT.split("`")[1].split(" ").slice(1));
  expect(await show()).toBe("old\n");
});
