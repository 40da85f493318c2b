import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import {
  type HttpServer,
  makeFaultyRipgrep,
  makeProgram,
  makeTree,
  runCli,
  startHttpServer,
} from "@dowse/testkit";
import {
  Client as ClientV2,
  StreamableHTTPClientTransport as TransportV2,
} from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Guard } from "../src/http/guard.ts";
import { parseOptions } from "../src/options.ts";
import { PROGRESS_INTERVAL_MS } from "../src/progress.ts";

const TOKEN = "a-token-for-the-tests";
const CLIENTS = ["version 1", "legacy", "auto"];
const patience = { timeout: 30_000 };
const outside = makeTree({ "private.txt": "kiwi outside" });
const ping = { jsonrpc: "2.0", id: 1, method: "ping" };

async function connect({ url, headers }, kind) {
  const [info, options] = [{ name: "test", version: "0" }, { requestInit: { headers } }];
  const client =
    kind === "version 1"
      ? new Client(info)
      : new ClientV2(info, { capabilities: { roots: {} }, versionNegotiation: { mode: kind } });
  if (kind === "version 1") await client.connect(new StreamableHTTPClientTransport(url, options));
  else {
    client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL(outside).href }] }));
    await client.connect(new TransportV2(url, options));
  }
  onTestFinished(() => client.close());
  const call = async (name, input, settings) => {
    const rest = kind === "version 1" ? [undefined, settings] : [settings];
    return (await client.callTool({ name, arguments: input }, ...rest)).content[0].text;
  };
  return { client, call };
}

/** Not `fetch`, which will not send a Host of our choosing. A header set to undefined is left out. */
function begin(server, { path = "/mcp", method = "POST", ...given } = {}) {
  const usual = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const headers = JSON.parse(JSON.stringify({ ...usual, ...server.headers, ...given }));
  const sent = request(server.url, { path, method, headers, agent: false });
  const reply = new Promise((resolve, reject) =>
    sent.on("error", reject).on("response", (response) => {
      const { statusCode: status, headers } = response;
      text(response).then((body) => resolve({ status, headers, body }), reject);
    }),
  );
  return { sent, reply };
}

function post(server, body, options) {
  const { sent, reply } = begin(server, options);
  sent.end(typeof body === "object" ? JSON.stringify(body) : body);
  return reply;
}

describe("with the defaults", () => {
  const root = makeTree({ "a.ts": "eat(kiwi);\n", ".env": "kiwi=1" });
  let server: HttpServer;
  beforeAll(async () => {
    server = await startHttpServer([], { cwd: root });
  });
  afterAll(() => server.stop());

  test.each(CLIENTS)("a client (%s) reads the server's root as it is now, and cannot write", async (kind) => {
    const { client, call } = await connect(server, kind);
    if (kind !== "version 1") expect(client.getProtocolEra()).toBe(kind === "auto" ? "modern" : "legacy");
    const { tools } = await client.listTools();
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
    await expect(call("replace", {})).rejects.toMatchObject({
      code: -32602,
      message: expect.stringContaining("this server is read-only"),
    });
    await expect(call("git_log", {})).rejects.toThrow("is in the toolset git");
    expect(await call("list_files", { includeHidden: true })).toBe(
      "1 file\na.ts\nNote: Left out 1 file that may hold secrets. --allow-secrets includes such files.",
    );
    expect(await call("search", { query: "kiwi", path: outside })).toContain("outside_roots");
    writeFileSync(`${root}/a.ts`, `eat("${kind}");\n`);
    expect(await call("search", { query: "eat" })).toContain(`eat("${kind}")`);
    expect(readdirSync(root).sort()).toEqual([".env", "a.ts"]);
  });

  test("it is on loopback, with a token of its own and a health route that needs none", async () => {
    expect(server.log()).toMatch(/read-only at http:\/\/127\.0\.0\.1:\d+\/mcp\nToken: [\w-]{43}\n$/);
    const health = await post(server, "", { path: "/health", method: "GET", authorization: undefined });
    expect(health).toMatchObject({ status: 200, body: '{"status":"ok"}' });
  });

  test.each([
    [{ authorization: undefined }, 401],
    [{ authorization: `Bearer ${TOKEN}` }, 401],
    [{ host: "other.example" }, 403],
    [{ host: "localhost.other.example" }, 403],
    [{ origin: "https://other.example" }, 403],
    [{ origin: "null" }, 403],
    [{ origin: "http://localhost:3000", host: "LOCALHOST:1" }, 200],
    [{ path: "/" }, 404],
    [{ "content-type": "text/plain" }, 415],
  ])("a request with %o gets %i", async (options, status) => {
    const reply = await post(server, ping, options);
    expect(reply.status).toBe(status);
    expect(reply.body).toContain(status === 200 ? '"result"' : '"message"');
    expect("www-authenticate" in reply.headers).toBe(status === 401);
  });

  test("a body that is broken or too large is refused, whether or not it declares its size", async () => {
    expect(await post(server, "{")).toMatchObject({ status: 400, body: expect.stringContaining("-32700") });
    const declared = begin(server, { "content-length": 5 * 2 ** 20 });
    declared.sent.flushHeaders();
    const chunked = begin(server);
    chunked.sent.write(" ".repeat(4 * 2 ** 20 + 1));
    expect([(await declared.reply).status, (await chunked.reply).status]).toEqual([413, 413]);
  });

  test("past 256 open requests it says when to retry, stays healthy, and recovers", async () => {
    const held = Array.from({ length: 257 }, () => begin(server));
    for (const { sent } of held) sent.write(" ");
    const first = await Promise.race(held.map(({ reply }) => reply));
    expect(first).toMatchObject({ status: 503, headers: { "retry-after": "1" } });
    expect((await post(server, "", { path: "/health", method: "GET" })).status).toBe(200);
    for (const { sent } of held) sent.destroy();
    await expect.poll(async () => (await post(server, ping)).status, patience).toBe(200);
  });

  test("a port in use is a set-up error", () => {
    expect(runCli(["mcp", root, "--http", server.url.port])).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("address already in use"),
    });
  });
});

/** Each search's engine notes itself, and then waits for `release`. */
async function slowServer(args = []) {
  const [root, notes] = [makeTree({ "a.txt": "kiwi\n" }), makeTree()];
  const engine = makeFaultyRipgrep(`const fs = require("fs");
    fs.writeFileSync(${JSON.stringify(notes)} + "/" + process.pid, process.env.DOWSE_HTTP_TOKEN ?? "");
    setInterval(() => fs.existsSync(${JSON.stringify(`${root}/.go`)}) && process.exit(1), 20);`);
  const env = { DOWSE_HTTP_TOKEN: TOKEN, DOWSE_RG_PATH: engine, DOWSE_INDEX: "off" };
  const server = await startHttpServer([root, ...args], { env });
  onTestFinished(() => server.stop());
  const isAlive = (pid) => {
    try {
      return process.kill(Number(pid), 0);
    } catch {
      return false;
    }
  };
  const running = (count) =>
    expect.poll(() => readdirSync(notes).filter(isAlive).length, patience).toBe(count);
  return { server, notes, running, release: () => writeFileSync(`${root}/.go`, "") };
}

test("a client of either era cancels its own call, and no other with the same id", async () => {
  const { server, running, release } = await slowServer();
  const kept = (await connect(server, "version 1")).call("count", { query: "kiwi" });
  for (const kind of CLIENTS) {
    const stop = new AbortController();
    const { call } = await connect(server, kind);
    const cancelled = call("count", { query: "kiwi" }, { signal: stop.signal }).catch(() => "cancelled");
    await running(2);
    stop.abort();
    expect(await cancelled).toBe("cancelled");
    await running(1);
  }
  release();
  expect(await kept).not.toContain("Error");
});

test.each(["version 1", "auto"])(
  "progress reaches a client (%s), and the seventeenth call waits its turn",
  async (kind) => {
    const DOWSE_NPM_PATH = makeProgram("npm", "setTimeout(() => {}, 1e5)");
    const server = await startHttpServer([makeTree({ "a.txt": "kiwi\n" })], { env: { DOWSE_NPM_PATH } });
    onTestFinished(() => server.stop());
    const { client, call } = await connect(server, kind);
    const started = [];
    const start = (index) => {
      const stop = new AbortController();
      return new Promise((resolve) => {
        const onprogress = () => resolve(stop);
        call("list_files", { target: "npm:kiwi" }, { onprogress, signal: stop.signal }).catch(() => {});
      }).finally(() => started.push(index));
    };
    const stops = await Promise.all(Array.from({ length: 16 }, (_, index) => start(index)));
    const last = start(16);
    await sleep(PROGRESS_INTERVAL_MS * 1.5);
    await client.listResources();
    expect(started).not.toContain(16);
    for (const stop of stops) stop.abort();
    (await last).abort();
  },
);

test("on a signal it takes no more requests, and answers the open ones", async () => {
  const { server, running, release } = await slowServer();
  const answer = (await connect(server, "version 1")).call("count", { query: "kiwi" });
  await running(1);
  const exit = server.stop();
  await expect.poll(() => post(server, ping).catch(({ code }) => code), patience).toBe("ECONNREFUSED");
  release();
  expect(await answer).not.toContain("Error");
  expect(await exit).toBe(0);
});

test("--allow-writes offers replace, the token reaches no log or child, and a second signal ends the engines", async () => {
  const { server, notes, running } = await slowServer(["--allow-writes"]);
  const { client, call } = await connect(server, "auto");
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("replace");
  call("count", { query: "kiwi" }).catch(() => {});
  await running(1);
  server.process.kill("SIGINT");
  expect(await server.stop()).toBe(0);
  await running(0);
  expect(readdirSync(notes).map((pid) => readFileSync(`${notes}/${pid}`, "utf8"))).toEqual([""]);
  expect(server.log()).not.toContain(TOKEN);
});

test("on every interface, any address is the server's own, but a name must be given", () => {
  const { http } = parseOptions(["--http", "0.0.0.0:80", "--http-name", "Code.example"]);
  const statusOf = (headers) => new Guard(http, TOKEN).checkPlace(headers)?.status ?? 200;
  expect(
    [
      { host: "192.0.2.7:80" },
      { host: "[2001:db8::1]" },
      { host: "code.example", origin: "https://code.example" },
      { host: "other.example" },
      { host: "192.0.2.7", origin: "http://192.0.2.8" },
      {},
    ].map(statusOf),
  ).toEqual([200, 200, 200, 403, 403, 403]);
});

test.each([
  [["--http", "65536"], "is not a port"],
  [["--http", "http://localhost:80"], "is not a port"],
  [["--allow-writes"], "needs --http"],
  [["--http", "0", "--allow-writes", "--read-only"], "contradicts"],
  [["--http", "0", "--http-name", "*"], "not a host name"],
])("%j is refused", (args, problem) => {
  expect(() => parseOptions(args)).toThrow(problem);
});

test("a weak token stops the server from starting", () => {
  expect(runCli(["mcp", outside, "--http", "0"], { env: { DOWSE_HTTP_TOKEN: "short" } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("at least 16"),
  });
});
