import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { git, makeProgram, makeRepository, makeTree, runCli, startServer, writeFiles } from "@dowse/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { open, pathsIn, startRegistry } from "./made-up-packages.ts";

const registry = await startRegistry();

function commit(root, files) {
  writeFiles(root, files);
  git(root, "add", "--all", "--force");
  git(root, "commit", "--quiet", "--message=Change");
  return git(root, "rev-parse", "HEAD");
}

const root = makeRepository({
  ".gitattributes": "kept.txt export-ignore\n*.ts export-subst\n",
  ".gitignore": "forced.txt\n",
  ".env": "TOKEN=kiwi\n",
  "kept.txt": "kiwi\nkiwi\nkiwi\n",
  "src/a.ts": "export function old() {} // $Format:%H$\n",
});
symlinkSync(makeTree({ "outside.txt": "kiwi" }), join(root, "way-out"));
const first = commit(root, { "forced.txt": "kiwi\n" });
git(root, "tag", "--annotate", "v1", "--message=One");
const second = commit(root, { "src/a.ts": "export function fresh() {}\n", "kept.txt": "kiwi\n" });
const pinned = (hash) => `git:${hash.slice(0, 12)}`;

test("a revision is its exact tree, and the repository is not touched", async () => {
  const index = readFileSync(join(root, ".git/index"));
  const dowse = open(root);
  expect(await pathsIn(dowse, "git:v1")).toEqual(["forced.txt", "kept.txt", "src/a.ts"]);
  expect(await dowse.read({ locators: ["#old"], target: "git:HEAD~1" })).toMatchObject({
    target: pinned(first),
    items: [{ path: "src/a.ts", text: expect.stringContaining("$Format:%H$") }],
  });
  expect(readFileSync(join(root, ".git/index"))).toEqual(index);
  expect(await pathsIn(open(join(root, "src")), "git:v1")).toEqual(["a.ts"]);
});

test.each(["gone.txt", "../gone.txt"])("the hint for %s names the target, not its cache", async (path) => {
  const { hint } = await open(root)
    .count({ query: "a", path, target: "git:v1" })
    .catch((error) => error);
  expect(hint).toContain(pinned(first));
  expect(hint).not.toMatch(/[\\/]/);
});

test("no path leaves a target, and nothing writes to one", async () => {
  const dowse = open(root);
  await expect(dowse.read({ locators: [join(root, "kept.txt")], target: "git:v1" })).rejects.toMatchObject({
    code: "outside_roots",
  });
  await expect(dowse.replace({ query: "a", replacement: "b", target: "git:v1" })).rejects.toThrow(
    "does not take a target",
  );
  await expect(dowse.count({ query: "a", target: "git:nope" })).rejects.toThrow("Unknown revision nope");
  await expect(dowse.listFiles({ target: "git:v1,git:HEAD" })).rejects.toThrow("takes one target");
});

test("a searchId alone continues in the target, in another process", async () => {
  const env = { DOWSE_CACHE_DIR: makeTree() };
  const { searchId } = await open(root, env).search({ query: "kiwi", limit: 2, target: "git:v1" });
  const { stdout } = runCli(["search", "--search-id", searchId, "--offset", "3", "--json"], {
    cwd: root,
    env,
  });
  expect(JSON.parse(stdout)).toMatchObject({
    target: pinned(first),
    total: 4,
    matches: [{ line: 2 }, { line: 3 }],
    warnings: [],
  });
});

test("of several targets, each result names its own, and one that fails is named", async () => {
  const found = await open(root).search({ query: "function", target: "git:v1, git:nope, git:HEAD" });
  expect(found).toMatchObject({
    total: 2,
    matches: [{ target: pinned(first) }, { target: pinned(second) }],
    targets: [{ status: "ready" }, { target: "git:nope", status: "failed" }, { status: "ready" }],
    complete: false,
    warnings: [expect.stringContaining("git:nope was not searched")],
  });
});

test("the status lists cached targets, and clean removes them", async () => {
  const cache = makeTree();
  const dowse = open(root, { DOWSE_CACHE_DIR: cache });
  await pathsIn(dowse, "git:v1");
  expect((await dowse.indexStatus()).targets).toMatchObject([{ target: pinned(first), files: 6 }]);
  await dowse.clean();
  expect(readdirSync(cache).filter((name) => /target|discarded/.test(name))).toEqual([]);
});

test("a remote is fetched at a ref, which is pinned for a while", async () => {
  const remote = makeRepository({ "a.ts": "export function gone() {}\n" });
  git(remote, "tag", "--annotate", "v1", "--message=One");
  const start = git(remote, "rev-parse", "HEAD");
  git(
    remote,
    "config",
    "--global",
    `url.${pathToFileURL(remote)}.insteadOf`,
    "https://github.com/made/up.git",
  );
  const env = { DOWSE_CACHE_DIR: makeTree() };
  const dowse = open(makeTree(), env);
  const nameOf = async (target, from = dowse) => (await from.listFiles({ target })).target;

  expect(await nameOf("github:made/up")).toBe(`github:made/up#${start}`);
  const moved = commit(remote, { "a.ts": "export function come() {}\n" });
  expect(await nameOf("github:made/up")).toBe(`github:made/up#${start}`);
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 6 * 60_000);
  onTestFinished(() => vi.restoreAllMocks());
  const offline = open(makeTree(), env, { offline: true });
  expect(await nameOf("github:made/up", offline)).toBe(`github:made/up#${start}`);
  await expect(nameOf("github:made/up#v1", offline)).rejects.toThrow("not in the cache");
  expect(await nameOf("github:made/up")).toBe(`github:made/up#${moved}`);

  expect((await dowse.diff({ from: "v1..main", target: "github:made/up" })).exports).toMatchObject([
    { name: "gone", change: "removed" },
  ]);
  await expect(nameOf("github:made/up#v9")).rejects.toThrow("has no branch or tag v9");
  await expect(nameOf(`github:made/up#${"1".repeat(40)}`)).rejects.toThrow("has no commit");
  expect(await nameOf(`${pathToFileURL(remote)}#v1`)).toBe(`${pathToFileURL(remote)}#${start.slice(0, 12)}`);
  expect(readdirSync(join(env.DOWSE_CACHE_DIR, "target-work"))).toEqual([]);
});

test("the server keeps the secret-file rule, its roots and its list of hosts", async () => {
  const [closed, opened] = await Promise.all([
    startServer([root]),
    startServer([root, "--allow-host", "127.0.0.1"]),
  ]);
  onTestFinished(() => Promise.all([closed.close(), opened.close()]));
  const errorOf = async (server, target) => (await server.json("list_files", { target })).error;

  expect(await closed.json("count", { query: "TOKEN", includeHidden: true, target: "git:v1" })).toMatchObject(
    { total: 0 },
  );
  expect(await closed.json("read", { locators: [".env"], target: "git:v1" })).toMatchObject({
    error: { code: "secret_file" },
  });
  expect(await errorOf(closed, String(pathToFileURL(makeRepository({}))))).toMatchObject({
    code: "outside_roots",
  });
  expect(await errorOf(closed, ".#v1")).toBeUndefined();

  expect(await errorOf(closed, `${registry.url}/a.git`)).toMatchObject({
    code: "refused",
    hint: expect.stringContaining("--allow-host 127.0.0.1"),
  });
  expect(registry.requests).toEqual([]);
  expect((await errorOf(opened, `${registry.url}/a.git`)).message).toContain("does not exist");
  expect(registry.requests).not.toEqual([]);
});

test("the server asks GitHub without the user's credentials", async () => {
  const record = join(makeTree(), "env.json");
  const stub = makeProgram(
    "git",
    `if (process.argv.includes("--version")) console.log("git version 2.40.0");
     if (process.argv.includes("ls-remote")) require("fs").writeFileSync(${JSON.stringify(record)}, JSON.stringify(process.env));`,
  );
  const server = await startServer([root], {
    env: {
      DOWSE_GIT_PATH: stub,
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "http.extraHeader",
      GIT_CONFIG_VALUE_0: "hunter2",
    },
  });
  onTestFinished(() => server.close());
  await server.call("list_files", { target: "github:made/up" });
  const env = JSON.parse(readFileSync(record, "utf8"));
  expect(env).toMatchObject({
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_ASKPASS: "",
    GIT_TERMINAL_PROMPT: "0",
    GIT_ALLOW_PROTOCOL: "https",
  });
  expect(Object.values(env)).not.toContain("hunter2");
  expect(env.HOME).not.toBe(process.env.HOME);
});

test("a repository that uses SHA-256 is read, remote or local", async () => {
  const remote = makeTree({ "a.txt": "" });
  git(remote, "init", "--quiet", "--object-format=sha256");
  git(remote, "config", "user.name", "Test");
  git(remote, "config", "user.email", "test@example.invalid");
  const hash = commit(remote, {});
  git(remote, "config", "--global", `url.${pathToFileURL(remote)}.insteadOf`, "https://git.example/long.git");
  const dowse = open(makeTree());
  expect(await dowse.listFiles({ target: "https://git.example/long.git" })).toMatchObject({
    target: `https://git.example/long.git#${hash}`,
    files: [{ path: "a.txt" }],
  });
  expect(await pathsIn(dowse, remote)).toEqual(["a.txt"]);
});
