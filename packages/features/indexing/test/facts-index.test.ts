import { execFile } from "node:child_process";
import { existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { selectFiles } from "@dowse/core/planner";
import { contentKey } from "@dowse/index/facts";
import { FactsIndex, factsOf } from "@dowse/symbols";
import {
  DOWSE_BIN,
  git,
  linkGrammarPacks,
  makeRepository,
  makeTree,
  runCli,
  startServer,
  writeFiles,
} from "@dowse/testkit";
import { createDowse, invoke, type Operation, operations, requestIn, Workspace } from "@dowse/testkit/dowse";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";

const run = promisify(execFile);
const FILES = {
  "a.ts": "export function kiwi() {\n  return pear();\n}\n",
  "b.py": "def pear():\n    pass\n",
  "c.go": "package c\n\nfunc plum() {}\n",
};
const IDS = ["a.ts#kiwi", "b.py#pear", "c.go#plum"];

function open(root: string, env: Record<string, string>, longLived = false): Workspace {
  const workspace = new Workspace({ roots: [root], env: { ...process.env, ...env }, longLived });
  onTestFinished(() => workspace.close());
  return workspace;
}

async function list(workspace: Workspace, given = {}): Promise<{ ids: string[]; parsed: number }> {
  const { output, plan } = await invoke(workspace, operations.findSymbols as Operation, given, {
    explain: true,
  });
  expect(output).toMatchObject({ complete: true });
  const ids = (output.symbols as { id: string }[]).map(({ id }) => id);
  return { ids, parsed: Number(/(\d+) parsed/.exec(plan.join())?.[1]) };
}

function databaseIn(cache: string): string {
  return join(
    cache,
    "facts",
    readdirSync(join(cache, "facts")).find((name) => name.endsWith(".db")) as string,
  );
}

test("a query passes over a file that the parser gave up on, and a rename tries it again", async () => {
  const workspace = open(makeTree(FILES), { DOWSE_CACHE_DIR: makeTree() });
  const failure = { reason: "the parser gave no answer in 10 s", until: Number.POSITIVE_INFINITY };
  workspace.store.open(FactsIndex).failures.set(contentKey("python", FILES["b.py"]), failure);
  const listed = await invoke(workspace, operations.findSymbols as Operation, {});
  expect(listed.output).toMatchObject({ complete: false });
  const input = { query: "b.py#pear", replacement: "fig", type: "symbol", dryRun: false };
  await invoke(workspace, operations.replace as Operation, input);
  expect((await list(workspace)).ids).toEqual(["a.ts#kiwi", "b.py#fig", "c.go#plum"]);
});

test("the index, updated edit by edit, equals one built from nothing", async () => {
  const path = fc.constantFrom("a.ts", "b.ts", "sub/a.ts", "a.js", "c.py");
  // All of one length, so that neither size nor a coarse clock tells them apart.
  const name = fc.constantFrom("kiwi", "pear", "plum");
  const edit = fc.oneof(
    { weight: 3, arbitrary: fc.record({ path, defines: name, calls: name }) },
    fc.record({ path, to: path }),
    fc.record({ path, remove: fc.constant(true) }),
  );
  const root = makeTree({ "sub/keep.txt": "" });
  const cache = makeTree();
  const live = open(root, { DOWSE_CACHE_DIR: cache }, true);
  const unindexed = open(root, { DOWSE_INDEX: "off" });
  const allFacts = async (workspace: Workspace) => {
    const request = requestIn(workspace);
    const { source, files } = await selectFiles(request, {});
    return factsOf(request, source, files);
  };

  await fc.assert(
    fc.asyncProperty(
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      fc.boolean(),
      name,
      async (edits, waits, wanted) => {
        for (const one of edits) {
          const at = join(root, one.path);
          if ("remove" in one) rmSync(at, { force: true });
          else if ("defines" in one) {
            const { defines, calls } = one;
            writeFileSync(
              at,
              at.endsWith(".py")
                ? `def ${defines}(): ${calls}()\n`
                : `function ${defines}() { ${calls}(); }\n`,
            );
          } else if (existsSync(at)) renameSync(at, join(root, one.to));
        }
        // Only a file that has settled is remembered by its stamp.
        if (waits) await new Promise((resolve) => setTimeout(resolve, 60));
        const query = { name: wanted, exactMatch: true };
        expect((await list(live, query)).ids).toEqual((await list(unindexed, query)).ids);
        expect(await allFacts(live)).toEqual(await allFacts(unindexed));
      },
    ),
    { numRuns: 30 },
  );
  const rebuilt = await allFacts(open(root, { DOWSE_CACHE_DIR: makeTree() }));
  expect(rebuilt.size).toBeGreaterThan(0);
  expect(await allFacts(open(root, { DOWSE_CACHE_DIR: cache }))).toEqual(rebuilt);
});

test("a new worktree parses only the files that differ", async () => {
  const root = makeRepository(FILES);
  const env = { DOWSE_CACHE_DIR: makeTree() };
  expect(await list(open(root, env))).toEqual({ ids: IDS, parsed: 3 });
  const worktree = join(makeTree(), "topic");
  git(root, "worktree", "add", "--quiet", worktree);
  writeFiles(worktree, { "b.py": "def lime():\n    pass\n" });
  expect(await list(open(worktree, env))).toEqual({ ids: IDS.with(1, "b.py#lime"), parsed: 1 });
});

test("a definition that does not look like one is found, and in its place", async () => {
  const root = makeTree({ "a.ts": "enum A {\n  kiwi,\n}\n", "b.ts": "function kiwi() {}\n" });
  const workspace = open(root, { DOWSE_CACHE_DIR: makeTree() });
  for (const _state of ["cold", "warm"])
    expect((await list(workspace, { name: "kiwi" })).ids).toEqual(["a.ts#A.kiwi", "b.ts#kiwi"]);
});

test("heuristic facts do not outlive a newly installed grammar", async () => {
  const workspace = open(makeTree({ "a.kt": "fun kiwi() {\n}\n" }), { DOWSE_CACHE_DIR: makeTree() });
  const kiwi = async () =>
    (await invoke(workspace, operations.findSymbols as Operation, { name: "kiwi" })).output.symbols;
  await new Promise((resolve) => setTimeout(resolve, 60));
  expect(await kiwi()).toMatchObject([{ id: "a.kt#kiwi", heuristic: expect.any(String) }]);
  linkGrammarPacks(workspace.store.host.dataDir, ["kotlin"]);
  expect(await kiwi()).toEqual([expect.not.objectContaining({ heuristic: expect.any(String) })]);
});

test("a rename on disk shows at once, with no watcher", async () => {
  const root = makeTree({ "a.ts": "function f() {}\n" });
  const workspace = open(root, { DOWSE_CACHE_DIR: makeTree() });
  await new Promise((resolve) => setTimeout(resolve, 60));
  expect((await list(workspace)).ids).toEqual(["a.ts#f"]);
  writeFiles(root, { "a.ts": "function g() {}\n" });
  expect((await list(workspace)).ids).toEqual(["a.ts#g"]);
});

describe("answers do not depend on the store", () => {
  const root = makeTree(FILES);

  test("a corrupt or deleted database is made again", async () => {
    const env = { DOWSE_CACHE_DIR: makeTree() };
    const first = open(root, env);
    await list(first);
    await first.close();
    writeFileSync(databaseIn(env.DOWSE_CACHE_DIR), "not a database".repeat(1000));
    const second = open(root, env);
    expect(await list(second)).toEqual({ ids: IDS, parsed: 3 });
    expect(await list(open(root, env))).toEqual({ ids: IDS, parsed: 0 });
    rmSync(env.DOWSE_CACHE_DIR, { recursive: true });
    expect(await list(second)).toEqual({ ids: IDS, parsed: 3 });
    expect(await list(open(root, env))).toEqual({ ids: IDS, parsed: 0 });
  });

  test("with a cache that cannot be written", async () => {
    const workspace = open(root, { DOWSE_CACHE_DIR: join(makeTree({ file: "" }), "file", "cache") });
    expect((await list(workspace)).ids).toEqual(IDS);
    expect(await list(workspace)).toEqual({ ids: IDS, parsed: 0 });
  });

  test("with the index off, nothing is stored", async () => {
    const cache = makeTree();
    expect((await list(open(root, { DOWSE_CACHE_DIR: cache, DOWSE_INDEX: "off" }))).ids).toEqual(IDS);
    expect(existsSync(join(cache, "facts"))).toBe(false);
  });

  test("with an SQLite addon that does not load", () => {
    const preload = `const { dlopen } = process;
      process.dlopen = (module, path, ...rest) => {
        if (path.includes("sqlite")) throw new Error("compiled against a different Node.js version");
        return dlopen(module, path, ...rest);
      };`;
    const env = {
      DOWSE_CACHE_DIR: makeTree(),
      NODE_OPTIONS: `--require ${join(makeTree({ "break.cjs": preload }), "break.cjs")}`,
    };
    const { symbols, complete } = JSON.parse(runCli(["symbols", "--json"], { cwd: root, env }).stdout);
    expect([symbols.map(({ id }: { id: string }) => id), complete]).toEqual([IDS, true]);
    expect(runCli(["index"], { cwd: root, env }).stderr).toContain("different Node.js version");
  });
});

test("three servers and the CLI share one database while files change", async () => {
  const root = makeTree(FILES);
  const env = { DOWSE_CACHE_DIR: makeTree() };
  const servers = await Promise.all([1, 2, 3].map(() => startServer([root], { env })));
  onTestFinished(async () => void (await Promise.all(servers.map((server) => server.close()))));
  const inodes = new Set<number>();
  for (let round = 0; round < 3; round++) {
    writeFiles(
      root,
      Object.fromEntries([..."uvwxyz"].map((name) => [`${name}.ts`, `function ${name}Round${round}() {}`])),
    );
    const cli = run(process.execPath, [DOWSE_BIN, "symbols", "--json"], {
      cwd: root,
      env: { ...process.env, ...env },
    });
    const answers = await Promise.all([
      ...servers.map((server) => server.json("find_symbols")),
      cli.then(({ stdout }) => JSON.parse(stdout)),
    ]);
    for (const answer of answers) {
      expect(answer).toMatchObject({ total: 9, complete: true, warnings: [] });
      expect(answer.symbols.at(-1).name).toBe(`zRound${round}`);
    }
    inodes.add(statSync(databaseIn(env.DOWSE_CACHE_DIR)).ino);
  }
  expect(inodes.size).toBe(1);
  expect((await list(open(root, env))).parsed).toBe(0);
});

describe("filling ahead of need", () => {
  const root = makeTree({ ...FILES, "node_modules/dep/index.js": "function dependency() {}\n" });

  test("reindex parses all but dependencies, and the status counts it", async () => {
    const dowse = createDowse({ root, env: { ...process.env, DOWSE_CACHE_DIR: makeTree() } });
    onTestFinished(dowse.close);
    expect((await dowse.reindex()).roots[0]?.facts).toMatchObject({
      files: 3,
      pending: 0,
      symbols: 3,
      references: 0,
    });
  });

  test("a long-lived workspace fills itself", async () => {
    const dowse = createDowse({ root, env: { ...process.env, DOWSE_CACHE_DIR: makeTree() } });
    onTestFinished(dowse.close);
    const pending = async () => (await dowse.indexStatus()).roots[0]?.facts.pending;
    expect(await pending()).toBe(3);
    // Filling runs at a low priority, so a busy machine starves it.
    await expect.poll(pending, { interval: 600, timeout: 80_000 }).toBe(0);
  });

  test("it keeps no process alive", async () => {
    const library = pathToFileURL(join(DOWSE_BIN, "../library.js"));
    const script = `const dowse = (await import("${library}")).createDowse();
      console.log((await dowse.findSymbols({ name: "kiwi" })).total);
      setTimeout(() => {}, 1300);`;
    const { stdout } = await run(process.execPath, ["--input-type=module", "-e", script], { cwd: root });
    expect(stdout).toMatch(/1/);
  });
});
