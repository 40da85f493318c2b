import { execFile, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { DOWSE_BIN, makeRepository, makeTree, writeFiles } from "@dowse/testkit";
import { createDowse, invoke, operations, Workspace } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";

const PRELOAD = fileURLToPath(new URL("fixtures/fail-at-step.cjs", import.meta.url));
const OLD = { "a.txt": "one kiwi\n", "b.txt": "kiwi, with a second name\n", "sub/c.txt": "kiwi\r\nkiwi" };
const NEW = Object.fromEntries(
  Object.entries(OLD).map(([path, text]) => [path, text.replaceAll("kiwi", "fig")]),
);
const WRITE = { query: "kiwi", replacement: "fig", type: "text", dryRun: false };
const ARGS = ["replace", "-F", "kiwi", "fig", "--write"];

function project(root = makeTree(OLD)) {
  const env = { ...process.env, DOWSE_DATA_DIR: makeTree(), DOWSE_ENGINES: "builtin", DOWSE_INDEX: "off" };
  return {
    root,
    env,
    data: join(env.DOWSE_DATA_DIR, "undo"),
    start: (folder = "") => createDowse({ root: join(root, folder), env }),
    failAt: (step, args = ARGS, more = {}) =>
      spawnSync(process.execPath, ["--require", PRELOAD, DOWSE_BIN, ...args], {
        cwd: root,
        env: { ...env, STEP: String(step), ...more },
        encoding: "utf8",
      }),
    /** Fails just before the `count`-th file is written. */
    failAtFile(count, args = ARGS, more = {}) {
      return this.failAt(count, args, { ONLY: "writeFileSync", ...more });
    },
    contents: () =>
      Object.fromEntries(
        fs
          .readdirSync(root, { recursive: true })
          .filter((path) => !path.startsWith(".git") && fs.statSync(join(root, path)).isFile())
          .map((path) => [path, fs.readFileSync(join(root, path), "utf8")]),
      ),
  };
}

const INTERRUPTED =
  "A replacement here was interrupted, and some of its files may be changed. `dowse undo`, or replace with undo=true, restores them.";

/** A project whose apply was killed after a.txt and b.txt were written. */
function killed() {
  const made = project();
  made.failAtFile(3);
  expect(made.contents()).toEqual({ ...NEW, "sub/c.txt": OLD["sub/c.txt"] });
  return made;
}

test("killed at any step, an apply leaves no stray file, and undo restores every file", async () => {
  let changed = 0;
  for (let step = 1, signal = "SIGKILL"; signal; step++) {
    const { failAt, start, contents } = project();
    ({ signal } = failAt(step));
    const crashed = contents();
    expect(Object.keys(crashed), `step ${step}`).toEqual(Object.keys(OLD));
    if (crashed["a.txt"] !== OLD["a.txt"]) changed++;
    // The dead process's lock holds nobody up.
    await start()
      .undo()
      .catch((error) => expect(error.code).toBe("not_found"));
    expect(contents(), `step ${step}`).toEqual(OLD);
  }
  expect(changed).toBeGreaterThan(10);
});

test("reads and previews report an interrupted apply and change nothing, in a server that was already running too", async () => {
  const made = project();
  const dowse = made.start();
  expect((await dowse.listFiles()).warnings).toEqual([]);
  made.failAtFile(2);
  const crashed = made.contents();
  expect((await dowse.listFiles()).warnings).toEqual([INTERRUPTED]);
  expect((await dowse.search({ query: "fig" })).warnings).toEqual([INTERRUPTED]);
  expect((await dowse.replace({ ...WRITE, dryRun: true })).warnings).toEqual([INTERRUPTED]);
  const workspace = new Workspace({ roots: [made.root], env: made.env, readOnly: true });
  await expect(invoke(workspace, operations.replace, WRITE)).rejects.toMatchObject({ code: "refused" });
  expect(made.contents()).toEqual(crashed);
  await dowse.undo();
  expect((await dowse.listFiles()).warnings).toEqual([]);
});

test("the next write restores, keeps what it overwrites, and says so even if it then fails", async () => {
  const { start, contents } = killed();
  const { message } = await start()
    .replace({ ...WRITE, maxReplacements: 1 })
    .catch((error) => error);
  expect(contents()).toEqual(OLD);
  const [, folder] =
    /^An interrupted replacement was rolled back, restoring 2 files: a\.txt, b\.txt\. What they held is kept in (.*)\.\n4 replacements/.exec(
      message,
    );
  expect(fs.readFileSync(join(folder, "1-a.txt"), "utf8")).toBe(NEW["a.txt"]);
});

test("recovery leaves the same edit made by hand, and names only files that the apply wrote", async () => {
  const { root, start, contents } = killed();
  for (const path of Object.keys(NEW)) fs.rmSync(join(root, path));
  writeFiles(root, NEW);
  const { files, warnings } = await start().undo();
  expect(files).toEqual([]);
  expect(contents()).toEqual(NEW);
  expect(warnings[0]).toContain("something else changed them: a.txt, b.txt, sub/c.txt.");

  const early = project();
  early.failAtFile(2);
  writeFiles(early.root, { "a.txt": NEW["a.txt"], "sub/c.txt": "never reached" });
  expect((await early.start().undo()).warnings[0]).toContain("something else changed them: a.txt. Their");
  expect(early.contents()).toEqual({ ...OLD, "a.txt": NEW["a.txt"], "sub/c.txt": "never reached" });
});

test("recovery leaves a file that was edited after the crash, and keeps its original", async () => {
  const { root, start, contents } = killed();
  writeFiles(root, { "a.txt": "my own work\n" });
  const { files, warnings } = await start().undo();
  expect(files).toEqual([{ path: "b.txt" }]);
  expect(contents()).toEqual({ ...OLD, "a.txt": "my own work\n" });
  const [, folder] = /something else changed them: a\.txt\. Their originals are in (.*)\.$/.exec(warnings[0]);
  expect(fs.readFileSync(join(folder, "1-a.txt"), "utf8")).toBe(OLD["a.txt"]);
});

test("replace with undo previews, and then reverts an interrupted apply", async () => {
  const { start, contents } = killed();
  const files = [
    { path: "a.txt", count: 1 },
    { path: "b.txt", count: 1 },
  ];
  expect(await start().replace({ undo: true })).toMatchObject({ files, applied: false });
  expect(contents()["a.txt"]).toBe(NEW["a.txt"]);
  expect(await start().replace({ undo: true, dryRun: false })).toMatchObject({ files, applied: true });
  expect(contents()).toEqual(OLD);
});

test("a killed undo is finished by the next", async () => {
  const made = project();
  await made.start().replace(WRITE);
  made.failAtFile(2, ["undo"]);
  expect(made.contents()).toEqual({ ...NEW, "a.txt": OLD["a.txt"] });
  await made.start().undo();
  expect(made.contents()).toEqual(OLD);
});

test("a full disk rolls back, whether it is met in the journal or part-way", () => {
  for (const [step, ONLY] of [
    [3, ""],
    [1, "writeFileSync"],
    [3, "writeFileSync"],
    [2, "ftruncateSync"],
  ]) {
    const { failAt, contents, data } = project();
    const { status, stderr } = failAt(step, ARGS, { FAULT: "ENOSPC", ONLY });
    expect(stderr, `step ${step}`).toMatch(/^fault injected\nError \(io\): .*No file was changed/);
    expect(status).toBe(5);
    expect(contents()).toEqual(OLD);
    expect(fs.readdirSync(data, { recursive: true }).filter((path) => path.includes("/"))).toEqual([]);
  }
});

test("a read-only file stops the whole apply", async () => {
  const { root, start, contents } = project();
  fs.chmodSync(join(root, "sub/c.txt"), 0o444);
  await expect(start().replace(WRITE)).rejects.toThrow(
    "Cannot write sub/c.txt: it is read-only. No file was changed.",
  );
  expect(contents()).toEqual(OLD);
});

test("mode, owner, hard links and symlinks survive", async () => {
  const { root, start, contents } = project();
  const [script, linked, symlink] = ["a.txt", "b.txt", "alias"].map((name) => join(root, name));
  fs.chmodSync(script, 0o755);
  if (process.getuid?.() === 0) fs.chownSync(script, 1234, 4321);
  fs.symlinkSync("a.txt", symlink);
  fs.linkSync(linked, join(root, "twin.txt"));
  const identity = () =>
    [fs.statSync(script), fs.statSync(linked)].map(({ mode, uid, gid, nlink }) => [mode, uid, gid, nlink]);
  const before = identity();
  await start().replace({ ...WRITE, path: "alias" });
  await start().replace(WRITE);
  expect(contents()).toEqual({ ...NEW, alias: NEW["a.txt"], "twin.txt": NEW["b.txt"] });
  expect(identity()).toEqual(before);
  expect(fs.readlinkSync(symlink)).toBe("a.txt");
});

/** Node has no call for extended attributes. */
function python(code, cwd) {
  return spawnSync("python3", ["-IS", "-c", `import os, struct\n${code}`], { cwd, encoding: "utf8" });
}

test.runIf(process.platform === "linux")(
  "extended attributes and ACLs survive an apply and its undo",
  async (context) => {
    const { root, start } = project();
    // The owner and user 1234 may write; the group may only read, though the mask allows more.
    const entries = "[(1, 6, -1), (2, 6, 1234), (4, 4, -1), (16, 6, -1), (32, 0, -1)]";
    const acl = `struct.pack('<I', 2) + b''.join(struct.pack('<HHi', *entry) for entry in ${entries})`;
    const set = `os.setxattr('a.txt', 'user.tag', b'red'); os.setxattr('a.txt', 'system.posix_acl_access', ${acl})`;
    if (python(set, root).status !== 0) context.skip();
    const attributes = () =>
      python("print([(name, os.getxattr('a.txt', name)) for name in sorted(os.listxattr('a.txt'))])", root)
        .stdout;
    const before = attributes();
    expect(before).toMatch(/posix_acl_access.*user\.tag', b'red'/);
    await start().replace(WRITE);
    expect(attributes()).toBe(before);
    await start().undo();
    expect(attributes()).toBe(before);
  },
);

test("a confined caller writes nothing outside its roots, through a link or by undo", async () => {
  const { root, env, start, contents } = project(makeRepository(OLD));
  fs.symlinkSync("../a.txt", join(root, "sub/out.txt"));
  const workspace = new Workspace({ roots: [join(root, "sub")], env, confined: true });
  for (const path of ["..", "out.txt"])
    await expect(invoke(workspace, operations.replace, { ...WRITE, path })).rejects.toMatchObject({
      code: "outside_roots",
    });
  await invoke(workspace, operations.replace, WRITE);
  expect(contents()).toMatchObject({ ...OLD, "sub/c.txt": NEW["sub/c.txt"] });
  // The project is the repository, so its top can undo what a folder of it wrote.
  expect((await start().undo()).files).toEqual([{ path: "sub/c.txt" }]);
});

test("undo steps back, refuses to overwrite later edits, and keeps to its own project", async () => {
  const { root, env, start, contents } = project();
  const dowse = start();
  await dowse.replace(WRITE);
  await dowse.replace({ ...WRITE, query: "one", replacement: "two" });
  await expect(createDowse({ root: makeTree(), env }).undo()).rejects.toMatchObject({ code: "not_found" });
  await dowse.undo();
  writeFiles(root, { "sub/c.txt": "later" });
  await expect(dowse.undo()).rejects.toThrow("1 file changed after the replacement: sub/c.txt");
  expect(contents()).toEqual({ ...NEW, "sub/c.txt": "later" });
  writeFiles(root, NEW);
  await dowse.undo();
  expect(contents()).toEqual(OLD);
  await expect(dowse.undo()).rejects.toMatchObject({ code: "not_found" });
});

test("applies from several processes take turns, and none is lost", async () => {
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`${index}.txt`, "a b c"]));
  const { root, env, contents } = project(makeTree({ ...files, "b.txt": "a b c" }));
  const run = (word) =>
    promisify(execFile)(process.execPath, [DOWSE_BIN, "replace", "-F", word, word.toUpperCase(), "--write"], {
      cwd: root,
      env,
    });
  await Promise.all(["a", "b", "c"].map(run));
  expect(new Set(Object.values(contents()))).toEqual(new Set(["A B C"]));
});

test("a version 1 journal is undone, a newer one is refused, and old ones are dropped", async () => {
  const { root, data, start, contents } = project();
  const journal = (id, version) =>
    writeFiles(join(data, "done", id), {
      contents: `first\n${OLD["a.txt"]}`,
      "journal.json": JSON.stringify({
        version,
        projects: [root],
        files: [{ path: join(root, "a.txt"), before: [0, 6], after: [6, 9] }],
      }),
    });
  journal("1700000000000-aa", 1);
  await start().undo();
  expect(contents()["a.txt"]).toBe("first\n");
  journal("1700000000001-bb", 2);
  await expect(start().undo()).rejects.toThrow(/newer dowse/);
  await start().replace(WRITE);
  expect(fs.readdirSync(join(data, "done"))).toEqual([expect.not.stringMatching(/-bb$/)]);
});

test("an interrupted apply of the first release is restored only on request, and its staged copies go", async () => {
  for (const writesFirst of [false, true]) {
    const { root, data, start, contents } = project();
    const id = `${Date.now()}-0a1b2c3d`;
    writeFiles(join(data, "pending", id), {
      contents: OLD["a.txt"] + NEW["a.txt"] + OLD["b.txt"] + NEW["b.txt"],
      "journal.json": JSON.stringify({
        version: 1,
        projects: [root],
        files: [
          { path: join(root, "a.txt"), before: [0, 9], after: [9, 8] },
          { path: join(root, "b.txt"), before: [17, 25], after: [42, 24] },
        ],
      }),
    });
    writeFiles(root, { "a.txt": NEW["a.txt"], [`.dowse-${id}-1.tmp`]: NEW["b.txt"] });
    if (writesFirst) {
      await start().replace({ ...WRITE, path: "sub" });
      expect(contents()).toEqual({ ...NEW, "b.txt": OLD["b.txt"] });
      await start().undo();
    }
    expect((await start().undo()).files).toEqual([{ path: "a.txt" }]);
    expect(contents()).toEqual(OLD);
  }
});
