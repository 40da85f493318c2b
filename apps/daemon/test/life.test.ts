import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { Daemons, DOWSE_BIN, footprintOf, makeTree, runCli, startServer } from "@dowse/testkit";
import { describe, expect, onTestFinished, test } from "vitest";

const FOUND = { status: 0, stdout: "a.txt:1:1:kiwi\n", stderr: "" };
const SEARCH = ["search", "--all", "kiwi"];
const POLL = { timeout: 60_000 };
const isRoot = process.getuid?.() === 0;

function setUp(files = {}) {
  const daemons = new Daemons();
  onTestFinished(async () => expect(await daemons.stop()).toEqual([]));
  const cwd = makeTree({ "a.txt": "kiwi\n", ...files });
  const { env } = daemons;
  const dowse = (...args) => runCli(args, { cwd, env });
  const started = async () => {
    expect(dowse(...SEARCH)).toEqual(FOUND);
    return daemons.of(cwd);
  };
  return { daemons, cwd, env, dowse, started };
}

describe.runIf(process.platform === "linux")("the background process", () => {
  test("several that start at once become one, which holds nothing of its starter and ends with its root", async () => {
    const { daemons, cwd, env } = setUp();
    const search = () =>
      promisify(execFile)(process.execPath, [DOWSE_BIN, ...SEARCH], { cwd, env: { ...process.env, ...env } });
    await Promise.all([search(), search(), search()]);
    const { pid } = await daemons.of(cwd);
    const isDaemon = (one) =>
      existsSync(`/proc/${one}`) && readFileSync(`/proc/${one}/cmdline`, "utf8").includes("daemon.js");
    await expect.poll(() => daemons.processes().filter(isDaemon), POLL).toEqual([pid]);
    expect(["cwd", "fd/0", "fd/1", "fd/2"].map((name) => readlinkSync(`/proc/${pid}/${name}`))).toEqual([
      "/",
      "/dev/null",
      "/dev/null",
      "/dev/null",
    ]);
    rmSync(cwd, { recursive: true });
    await expect.poll(() => daemons.processes(), POLL).toEqual([]);
    expect(readdirSync(daemons.folder)).toEqual(["starting"]);
  });

  test.runIf(process.platform === "linux")(
    "indexes after a server's first call, with no second one",
    async () => {
      const { daemons, cwd, env } = setUp();
      const server = await startServer([cwd], { env });
      await server.call("search", { query: "kiwi" });
      const { pid } = await daemons.of(cwd);
      await expect.poll(() => footprintOf(pid).watches, POLL).toBeGreaterThan(0);
      await server.close();
    },
  );

  test("`daemon status` and `doctor` show it, `daemon stop` and `clean` end it, and it ends when idle", async () => {
    const { daemons, cwd, env, dowse, started } = setUp();
    const { pid, recordPath } = await started();
    expect(dowse("daemon", "status").stdout).toMatch(`${cwd}: process ${pid}, version `);
    const { checks } = JSON.parse(runCli(["doctor", "--json"], { cwd, env }).stdout);
    expect(checks.filter(({ area }) => area === "daemon")).toMatchObject([
      { status: "ok", summary: expect.stringContaining(`process ${pid}`) },
    ]);
    expect(dowse("daemon", "stop").stdout).toBe(`Stopped process ${pid}, for ${cwd}\n`);
    expect(daemons.running()).toEqual([]);
    await started();
    expect([dowse("clean").status, daemons.running()]).toEqual([0, []]);

    const fastClock =
      "data:text/javascript,const now = Date.now, start = now(); Date.now = () => start + (now() - start) * 2000";
    const args = ["--import", fastClock, join(dirname(DOWSE_BIN), "daemon.js"), recordPath, "now", cwd];
    expect(await once(spawn(process.execPath, args, { env: { ...process.env, ...env } }), "exit")).toEqual([
      0,
      null,
    ]);
  });

  test("at most four run, and the longest idle gives way", async () => {
    const { daemons, env } = setUp();
    const roots = [1, 2, 3, 4, 5].map(() => makeTree({ "a.txt": "kiwi\n" }));
    for (const index of [0, 1, 2, 3, 0, 4]) {
      runCli(["files"], { cwd: roots[index], env });
      await daemons.of(roots[index]);
    }
    await expect
      .poll(
        () =>
          daemons
            .running()
            .flatMap((one) => one.roots)
            .sort(),
        POLL,
      )
      .toEqual(roots.toSpliced(1, 1).sort());
  });

  test("two builds each have their own, which ends when its build is replaced", async () => {
    const { daemons, cwd, env, started } = setUp();
    const { pid } = await started();
    const other = makeTree({ "package.json": '{"type": "module"}' });
    cpSync(dirname(DOWSE_BIN), `${other}/dist`, {
      recursive: true,
      filter: (path) => !path.endsWith("types"),
    });
    symlinkSync(join(DOWSE_BIN, "../../node_modules"), `${other}/node_modules`);
    const searchWithOther = () =>
      spawnSync(process.execPath, [`${other}/dist/dowse.js`, ...SEARCH], {
        cwd,
        env: { ...process.env, ...env },
        encoding: "utf8",
      });
    expect(searchWithOther()).toMatchObject(FOUND);
    await expect.poll(() => daemons.running(), POLL).toHaveLength(2);
    expect([daemons.calls(), searchWithOther().stdout, daemons.calls()]).toEqual([0, FOUND.stdout, 1]);
    writeFileSync(`${other}/dist/daemon.js`, "");
    await expect.poll(() => daemons.running(), POLL).toMatchObject([{ pid }]);
  });

  test("the socket of one that was killed is replaced, and one that hangs is done without", async () => {
    const { daemons, dowse, started } = setUp();
    const dead = await started();
    daemons.kill(dead);
    const next = await started();
    expect([existsSync(dead.socket), dowse(...SEARCH), daemons.calls()]).toEqual([false, FOUND, 1]);
    process.kill(next.pid, "SIGSTOP");
    onTestFinished(() => daemons.kill(next));
    expect(dowse(...SEARCH)).toEqual(FOUND);
  });

  test("works with a home folder that cannot be written, and is not started for the home itself", async () => {
    const { daemons, cwd, env } = setUp();
    const home = makeTree({ "a.txt": "kiwi\n" });
    chmodSync(home, 0o555);
    onTestFinished(() => chmodSync(home, 0o755));
    const { XDG_CACHE_HOME, XDG_CONFIG_HOME, XDG_DATA_HOME, DOWSE_CACHE_DIR, ...rest } = {
      ...process.env,
      ...env,
    };
    const asUser = isRoot ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
    const [program, ...args] = [...asUser, process.execPath, DOWSE_BIN];
    const run = (folder, words) =>
      spawnSync(program, [...args, ...words], {
        cwd: folder,
        env: { ...rest, HOME: home },
        encoding: "utf8",
      });
    expect([run(home, SEARCH), daemons.processes()]).toMatchObject([FOUND, []]);
    expect(run(cwd, SEARCH)).toMatchObject(FOUND);
    await daemons.of(cwd);
    expect([run(cwd, SEARCH), daemons.calls(), readdirSync(home)]).toMatchObject([FOUND, 1, ["a.txt"]]);
  });

  test.each([
    ["is open to other users", (folder) => chmodSync(folder, 0o777)],
    ...(isRoot ? [["belongs to another user", (folder) => chownSync(folder, 12345, 12345)]] : []),
  ])("a socket is never contacted in a folder that %s", async (fault, spoil) => {
    const { daemons, dowse, started } = setUp();
    const daemon = await started();
    daemons.kill(daemon);
    rmSync(daemon.socket);
    let connections = 0;
    const theirs = createServer((socket) => socket.destroy(void connections++));
    await once(theirs.listen(daemon.socket), "listening");
    spoil(daemons.folder);
    expect(dowse(...SEARCH)).toEqual(FOUND);
    expect(dowse("daemon", "status").stdout).toContain(`${daemons.folder} ${fault}`);
    await expect.poll(() => daemons.processes(), POLL).toEqual([]);
    await promisify(setTimeout)(10);
    theirs.close();
    expect(connections).toBe(0);
  });

  test("the CLI and confined servers share one index and one set of watches, and each keeps its own rights", async () => {
    const { daemons, cwd, env, dowse } = setUp({
      ".env": "TOKEN=kiwi_secret\n",
      "sub/b.txt": "pear\n",
    });
    const outside = makeTree({ "c.txt": "kiwi\n" });
    symlinkSync(`${outside}/c.txt`, `${cwd}/link.txt`);
    dowse("files");
    const { pid } = await daemons.of(cwd);
    const servers = await Promise.all(
      [[cwd], [cwd, "--allow-secrets"]].map((args) => startServer(args, { env })),
    );
    onTestFinished(() => Promise.all(servers.map((server) => server.close())));
    const [confined, trusted] = servers;
    dowse("index");

    const { stdout, stderr } = dowse(
      "search",
      "--include-hidden",
      "--explain",
      "--json",
      "--limit=1",
      "kiwi",
    );
    expect([JSON.parse(stdout).total, stderr]).toEqual([
      2,
      expect.stringContaining("the index kept 2 of 3 files"),
    ]);
    const paths = async (server) =>
      (await server.json("search", { query: "kiwi", includeHidden: true })).matches
        .map(({ path }) => path)
        .sort();
    expect([await paths(confined), await paths(trusted)]).toEqual([["a.txt"], [".env", "a.txt"]]);
    const refusal = async (tool, input) => (await confined.json(tool, input)).error.code;
    expect([
      await refusal("search", { query: "kiwi", path: ".env" }),
      await refusal("search", { searchId: JSON.parse(stdout).searchId }),
    ]).toEqual(["secret_file", "expired"]);
    expect(daemons.calls()).toBe(6);
    expect([
      await refusal("search", { query: "kiwi", path: "link.txt" }),
      await refusal("search", { query: "kiwi", root: outside }),
    ]).toEqual(["outside_roots", "outside_roots"]);
    expect([pid, confined.pid, trusted.pid].map((one) => footprintOf(one).watches)).toEqual([2, 0, 0]);
  });

  test("a server that can have none keeps an index of its own", async () => {
    const { cwd, env } = setUp();
    // A link to nowhere passes for a folder that is yet to be made.
    symlinkSync("missing/deeper", `${cwd}/link`);
    const unwritable = `${cwd}/link/run`;
    const server = await startServer([cwd], { env: { ...env, DOWSE_RUNTIME_DIR: unwritable } });
    onTestFinished(() => server.close());
    const watchesAfterSearch = async () => {
      expect((await server.json("search", { query: "kiwi" })).total).toBe(1);
      return footprintOf(server.pid).watches;
    };
    await expect.poll(watchesAfterSearch, POLL).toBe(1);
  });
});
