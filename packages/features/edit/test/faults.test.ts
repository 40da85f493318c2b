// Each fault must end in the right answer or a clear error, with no process left and nothing to repair by hand.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  DOWSE_BIN,
  makeFaultyRipgrep,
  makeRepository,
  makeTree,
  processesMarked,
  runCli,
  startServer,
} from "@dowse/testkit";
import { open, places } from "@dowse/testkit/dowse";
import { beforeAll, describe, expect, test } from "vitest";

const onLinux = process.platform === "linux";
const FAIL_AT_STEP = join(import.meta.dirname, "fixtures/fail-at-step.cjs");

const project = (count = 120) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `src/f${n}.js`,
      `export function kiwi${n}() {\n  peel(${n});\n}\n`,
    ]),
  );

/** Answers that draw on every kind of cache. */
async function answersFrom(root, cacheDir) {
  const { json } = open(root, { env: { DOWSE_CACHE_DIR: cacheDir }, longLived: true });
  await json("indexStatus");
  const text = await json("search", { query: "peel", limit: 100 });
  const structure = await json("count", { type: "ast", query: "peel($A)" });
  const { symbols } = await json("findSymbols", { name: "kiwi7", exactMatch: true });
  const past = await json("count", { query: "kiwi1", target: "git:HEAD" });
  return { matches: text.matches, calls: structure.total, symbols, past: past.total };
}

/** As a user whom permissions bind, which root is not. */
function runBound(args, { cwd, env, limits = [] }) {
  const unprivileged =
    process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
  const [program, ...rest] = [
    ...unprivileged,
    "prlimit",
    ...limits,
    process.execPath,
    DOWSE_BIN,
    ...args,
    "--json",
  ];
  const { stdout, status } = spawnSync(program, rest, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
  });
  return { status, ...JSON.parse(stdout) };
}

describe("a cache", () => {
  const damages = {
    emptied: () => Buffer.alloc(0),
    "cut in half": (bytes) => bytes.subarray(0, bytes.length / 2),
    garbled: (bytes) => Buffer.from(bytes.map((byte, at) => (at % 97 === 13 ? byte ^ 0x55 : byte))),
  };

  const [root, intact] = [makeRepository(project()), makeTree()];
  let searchId: string;
  let right: unknown;
  beforeAll(async () => {
    const launch = { cwd: root, env: { DOWSE_CACHE_DIR: intact } };
    await sleep(60);
    runCli(["index"], launch);
    runCli(["count", "kiwi", "--target=git:HEAD"], launch);
    ({ searchId } = JSON.parse(runCli(["search", "peel", "--json"], launch).stdout));
  });

  test.each(Object.keys(damages))("whose files are all %s changes no answer", async (damage) => {
    right ??= await answersFrom(root, makeTree());
    const cacheDir = makeTree();
    const launch = { cwd: root, env: { DOWSE_CACHE_DIR: cacheDir } };
    cpSync(intact, cacheDir, { recursive: true, preserveTimestamps: true });
    const files = readdirSync(cacheDir, { recursive: true })
      .map((path) => join(cacheDir, path))
      .filter((path) => statSync(path).isFile());
    expect(files.length).toBeGreaterThan(120);
    for (const path of files) {
      chmodSync(path, 0o600);
      writeFileSync(path, damages[damage](readFileSync(path)));
    }
    expect(await answersFrom(root, cacheDir)).toEqual(right);
    const page = runCli(["search", `--search-id=${searchId}`, "--offset=51", "--json"], launch);
    expect(JSON.parse(page.stdout).error.code).toBe("expired");
  });

  test.runIf(onLinux).each([
    ["read-only", 0o500, []],
    ["full", 0o700, ["--fsize=512"]],
  ])("that is %s costs only speed and paging", (_state, mode, limits) => {
    const cacheDir = makeTree();
    chmodSync(cacheDir, mode);
    const run = (...args) => runBound(args, { cwd: root, env: { DOWSE_CACHE_DIR: cacheDir }, limits });
    expect(run("search", "peel")).toMatchObject({
      total: 120,
      nextOffset: 51,
      warnings: [expect.stringContaining("could not be stored")],
    });
    expect(run("symbols", "--exact-match", "kiwi7")).toMatchObject({ total: 1, complete: true });
    expect(run("index").error).toMatchObject({ code: "io", message: expect.stringContaining(cacheDir) });
  });
});

describe.runIf(onLinux)("a kill", () => {
  test("during indexing leaves no parser behind, and a cache that answers right", async () => {
    const [root, cacheDir] = [makeTree(project(1_500)), makeTree()];
    const env = { ...process.env, DOWSE_CACHE_DIR: cacheDir };
    const indexer = spawn(process.execPath, [DOWSE_BIN, "index"], { cwd: root, env, stdio: "ignore" });
    const exited = once(indexer, "exit");
    const isStoring = () => readdirSync(cacheDir, { recursive: true }).some((path) => path.endsWith("-wal"));
    const isMidway = () => isStoring() && processesMarked(cacheDir).length > 1;
    await expect.poll(isMidway, { timeout: 60_000, interval: 10 }).toBe(true);
    indexer.kill("SIGKILL");
    expect(await exited).toEqual([null, "SIGKILL"]);
    await expect.poll(() => processesMarked(cacheDir), { timeout: 20_000 }).toEqual([]);

    const { json } = open(root, { env: { DOWSE_CACHE_DIR: cacheDir } });
    expect(await json("count", { type: "symbol", query: "kiwi" })).toMatchObject({
      complete: true,
      total: 1_500,
    });
    expect((await json("count", { type: "ast", query: "peel($A)" })).total).toBe(1_500);
  });

  test.each([
    ["paging", "search", { outputFormat: "compact" }, "--output-format=compact"],
    ["fetching", "count", { target: "git:HEAD" }, "--target=git:HEAD"],
  ])("at each step of %s does the next run no harm", async (_work, tool, input, flag) => {
    const cwd = makeRepository(project(tool === "search" ? 60 : 2));
    const reply = async (env) =>
      (await open(cwd, { env }).text(tool, { query: "peel", ...input })).replace(/searchId=\w+/, "");
    const right = await reply({ DOWSE_CACHE_DIR: makeTree() });
    const COPIES = makeTree();
    const env = { DOWSE_CACHE_DIR: makeTree(), COPIES, NODE_OPTIONS: `--require ${FAIL_AT_STEP}` };
    expect(runCli([tool, "peel", flag], { cwd, env }).status).toBe(0);
    expect(readdirSync(COPIES).length).toBeGreaterThan(1);
    for (const step of readdirSync(COPIES))
      expect(await reply({ DOWSE_CACHE_DIR: join(COPIES, step) }), `step ${step}`).toBe(right);
  });
});

describe.runIf(onLinux)("a tree", () => {
  test.each([false, true])(
    "with a FIFO and link loops is searched past them (index: %s)",
    async (longLived) => {
      const { root, json } = open({ "a.js": "function kiwi() {}\nkiwi();\n" }, { longLived });
      execFileSync("mkfifo", [join(root, "pipe.js")]);
      symlinkSync("loop.js", join(root, "loop.js"));
      symlinkSync(".", join(root, "here"));
      if (longLived) await json("reindex");
      for (const type of ["regex", "ast", "symbol", "ranked"]) {
        const found = await json("search", { query: "kiwi", type });
        expect(found).toMatchObject({ complete: true, fileCount: 1 });
      }
      for (const path of ["pipe.js", "loop.js"]) {
        for (const method of ["search", "outline", "check"])
          await expect(json(method, { query: "kiwi", path })).rejects.toMatchObject({ code: "bad_path" });
        await expect(json("read", { locators: [path] })).rejects.toMatchObject({ code: "bad_path" });
      }
    },
  );

  test("with an unreadable file and folder gives a partial answer that names them", () => {
    const cwd = makeTree({ "a.js": "kiwi();", "b.js": "kiwi();", "c/d.js": "kiwi();" });
    for (const path of ["b.js", "c"]) chmodSync(join(cwd, path), 0);
    const run = (...args) => runBound(args, { cwd });
    for (const args of [
      ["search", "kiwi"],
      ["search", "--type=ast", "kiwi()"],
      ["count", "kiwi"],
    ]) {
      const { total, complete, warnings } = run(...args);
      expect({ total, complete }).toEqual({ total: 1, complete: false });
      expect(warnings.join()).toMatch(/(?=.*b\.js)(?=.*\bc\b).*permission denied/i);
    }
    expect(run("replace", "kiwi", "pear", "--write").error.message).toContain("b.js");
    expect(readFileSync(join(cwd, "a.js"), "utf8")).toBe("kiwi();");
    chmodSync(join(cwd, "c"), 0o700);
  });
});

test.each([
  ["matchText", { query: "kiwi" }],
  ["matchStructure", { query: "kiwi()", type: "ast" }],
  ["extractFacts", { query: "kiwi", context: 1 }],
])("files that vanish just before %s cost nothing else", async (job, input) => {
  const root = makeTree({ "a.js": "kiwi();", "gone/b.js": "kiwi();" });
  const thief = {
    name: "thief",
    probe: async () => ({ available: true, version: "1" }),
    async [job]() {
      rmSync(join(root, "gone"), { recursive: true, force: true });
      return { declined: "it only deletes" };
    },
  };
  const found = await open(root, { engines: [thief] }).json("search", input);
  expect(found.complete).toBe(true);
  expect(places(found)).toEqual(job === "extractFacts" ? ["a.js:1", "gone/b.js:1"] : ["a.js:1"]);
});

test.runIf(onLinux)("an engine that hangs is ended at the deadline, and with its server", async () => {
  const [root, mark] = [makeTree({ "a.txt": "kiwi" }), makeTree()];
  const env = { DOWSE_RG_PATH: makeFaultyRipgrep("setInterval(() => {}, 1000)"), DOWSE_CACHE_DIR: mark };
  const { json } = open(root, { env });
  await json("listFiles");
  const cut = await json("search", { query: "kiwi" }, { timeoutMs: 1_500 });
  expect(cut).toMatchObject({ complete: false, warnings: [expect.stringMatching(/time/i)] });
  await expect.poll(() => processesMarked(mark), { timeout: 20_000 }).toEqual([]);

  const server = await startServer([root], { env: { ...env, DOWSE_INDEX: "off" } });
  server.call("search", { query: "kiwi" }).catch(() => {});
  await expect.poll(() => processesMarked(mark).length, { timeout: 20_000 }).toBeGreaterThan(1);
  await server.close();
  await expect.poll(() => processesMarked(mark), { timeout: 20_000 }).toEqual([]);
});
