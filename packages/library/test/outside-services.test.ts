// Stand-ins on loopback for a proxy and for Zoekt. The hosts behind the proxy have names that cannot resolve.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { makeRepository, makeTree, writeFiles } from "@dowse/testkit";
import { open, paths } from "@dowse/testkit/dowse";
import { expect, onTestFinished, test } from "vitest";

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

/** Leads every tunnel to `port` or, without one, refuses it. */
async function proxyTo(port?) {
  const asked = new Set();
  const server = createServer().on("connect", ({ url }, client) => {
    asked.add(url);
    if (!port) return client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(connect(port, "127.0.0.1")).pipe(client);
    onTestFinished(() => client.destroy());
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  return { asked, env: { http_proxy: url, https_proxy: url, no_proxy: "other.invalid" } };
}

/** Holds one file, whose content was missing from the clone that it indexed. */
function zoektWithMissingObject() {
  const Version = "a".repeat(40);
  const file = { Repository: "shop", FileName: "cart.ts", Version, Checksum: "38D4EPJufSQ=" };
  const Repos = [
    {
      Repository: { Name: "shop", Branches: [{ Version }] },
      IndexMetadata: { IndexTime: "2024-01-01T00:00:00Z" },
    },
  ];
  return createServer(async (request, response) => {
    const Files = /object.+missing/.test((await json(request)).Q) ? [file] : [];
    const counts = { FileCount: Files.length, MatchCount: Files.length, FilesSkipped: 0, ShardsSkipped: 0 };
    response.end(JSON.stringify({ Result: { Files, ...counts, Crashes: 0 }, List: { Repos, Crashes: 0 } }));
  });
}

test("Zoekt is reached through the proxy, and a file that its clone lacked is skipped", async () => {
  const { asked, env } = await proxyTo(await listen(zoektWithMissingObject()));
  const config = JSON.stringify({ zoekt: { org: { servers: ["http://zoekt.invalid:6070"] } } });
  const dowse = open({}, { env: { ...env, DOWSE_CONFIG_DIR: makeTree({ "config.json": config }) } });
  expect(await dowse.json("search", { query: "kiwi", target: "zoekt:org" })).toMatchObject({
    total: 0,
    complete: false,
    warnings: expect.arrayContaining([
      "Skipped shop@aaaaaaaaaaaa/cart.ts: the clone that Zoekt indexed lacks its content.",
    ]),
  });
  expect([...asked]).toEqual(["zoekt.invalid:6070"]);
});

test("the judge is reached through the proxy", async () => {
  const { asked, env } = await proxyTo();
  const judge = { DOWSE_JEV_API_KEY: "key", DOWSE_JEV_ENDPOINT: "https://judge.invalid" };
  const { warnings } = await open({ "a.cfg": "retry delay" }, { env: { ...env, ...judge } }).json("ask", {
    question: "retry delay",
  });
  expect(warnings.join()).toContain("judge.invalid could not be reached");
  expect([...asked]).toEqual(["judge.invalid:443"]);
});

test.skipIf(process.platform === "win32")("a revision may hold a file named like a drive", async () => {
  const { json } = open(makeRepository({ "x:12": "kiwi\n", "a.txt": "kiwi\n" }));
  expect(await json("count", { query: "kiwi", target: "git:HEAD" })).toMatchObject({
    total: 2,
    complete: true,
  });
});

test.each(["ripgrep", "builtin"])(
  "%s lets no .gitignore from above into a Jujutsu repository",
  async (engine) => {
    const outer = makeRepository({ ".gitignore": "*.txt\n" });
    for (const top of [outer, makeTree({ ".gitignore": "*.txt\n" })]) {
      writeFiles(top, { "jj/.jj/repo/a": "", "jj/.gitignore": "*.log\n", "jj/a.txt": "", "jj/a.log": "" });
      const { json } = open(join(top, "jj"), { env: { DOWSE_ENGINES: engine } });
      expect(paths(await json("listFiles", { recursive: true }))).toEqual(["a.txt"]);
    }
  },
);
