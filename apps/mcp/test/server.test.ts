import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { DOWSE_BIN, makeFaultyRipgrep, makeTree, runCli, startServer } from "@dowse/testkit";
import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as TransportV2 } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";

const outside = makeTree({ "private.txt": "kiwi outside" });
const root = makeTree({
  "a.ts": "eat(kiwi);\neat(pear);\n",
  ".env": "kiwi=1",
  ".env.example": "kiwi=",
  "key.PEM": "kiwi",
});
symlinkSync(outside, `${root}/way-out`);
symlinkSync(".env", `${root}/innocent.txt`);
const launch = (args, cwd) => ({
  command: process.execPath,
  args: [DOWSE_BIN, "mcp", ...args],
  env: process.env,
  cwd,
});
const listing = { name: "list_files", arguments: {} };

describe("with the version 1 client", () => {
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer([root]);
  });
  afterAll(() => server.close());

  test("it searches by text and by structure, in text alone", async () => {
    const reply = await server.client.callTool({
      name: "search",
      arguments: { query: "eat($A)", type: "ast", limit: 1 },
    });
    expect(reply).toEqual({
      content: [{ type: "text", text: expect.stringMatching(/eat\(kiwi\).*Showing 1-1 of 2/s) }],
    });
    expect(await server.json("count", { query: "eat" })).toMatchObject({ total: 2, complete: true });
  });

  test("the tool list is small and portable", async () => {
    const { tools } = await server.client.listTools();
    const json = JSON.stringify(tools);
    expect(Buffer.byteLength(json)).toBeLessThan(16_000);
    expect(tools.length).toBeLessThanOrEqual(15);
    expect(json).not.toMatch(/anyOf|oneOf|allOf|\$ref|\$defs|\$schema|additionalProperties|"type":\[/);
    for (const { name, inputSchema, annotations } of tools) {
      expect(name.length).toBeLessThanOrEqual(25);
      expect([inputSchema.type, typeof annotations.readOnlyHint]).toEqual(["object", "boolean"]);
      for (const { type, items } of Object.values(inputSchema.properties)) {
        expect(type === "array" ? items.type : type).toMatch(/^(string|integer|number|boolean)$/);
      }
    }
  });

  test("an unknown tool is a protocol error, and bad input a tool error", async () => {
    await expect(server.call("nope")).rejects.toMatchObject({ code: -32602 });
    expect(await server.call("search", { query: "(" })).toMatchObject({
      isError: true,
      text: expect.stringContaining("never closed"),
    });
  });

  test.each([
    ["..", "outside_roots"],
    [outside, "outside_roots"],
    ["way-out/private.txt", "outside_roots"],
    ["way-out/missing.txt", "outside_roots"],
    [".env", "secret_file"],
    ["innocent.txt", "secret_file"],
  ])("path %s is refused", async (path, code) => {
    expect(await server.json("search", { query: "kiwi", path })).toMatchObject({
      error: { code, hint: expect.any(String) },
    });
  });

  test("secret files and links are outside the file set, unless allowed", async () => {
    const everything = { query: "kiwi", includeHidden: true, noIgnore: true, outputFormat: "files_only" };
    expect((await server.call("search", everything)).text).toBe("2 files\n.env.example\na.ts");
    const trusting = await startServer([root, "--allow-secrets"]);
    expect((await trusting.call("search", everything)).text).toBe(
      "4 files\n.env\n.env.example\na.ts\nkey.PEM",
    );
    await trusting.close();
  });

  test("the CLI continues its pages", async () => {
    const { searchId } = await server.json("search", { query: "eat", limit: 1 });
    expect(runCli(["search", "--search-id", searchId, "--offset", "2"], { cwd: root }).stdout).toContain(
      "2: eat(pear);",
    );
  });
});

describe("roots", () => {
  const offered = () => ({ roots: [{ uri: pathToFileURL(outside).href }] });

  test("come from a version 1 client", async () => {
    const client = new Client({ name: "test", version: "0" }, { capabilities: { roots: {} } });
    client.setRequestHandler(ListRootsRequestSchema, offered);
    await client.connect(new StdioClientTransport(launch([], root)));
    onTestFinished(() => client.close());
    expect((await client.callTool(listing)).content[0].text).toBe("1 file\nprivate.txt");
  });

  test.each([
    ["legacy", "legacy"],
    [{ pin: "2026-07-28" }, "modern"],
  ])("come from a version 2 client in mode %j", async (mode, era) => {
    const client = new ClientV2(
      { name: "test", version: "0" },
      { capabilities: { roots: {} }, versionNegotiation: { mode } },
    );
    client.setRequestHandler("roots/list", offered);
    await client.connect(new TransportV2(launch([], root)));
    onTestFinished(() => client.close());
    expect(client.getProtocolEra()).toBe(era);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("search");
    expect((await client.callTool(listing)).content[0].text).toBe("1 file\nprivate.txt");
  });

  test("come from CLAUDE_PROJECT_DIR, and never from the home folder", async () => {
    const [told, lost] = await Promise.all([
      startServer([], { cwd: root, env: { CLAUDE_PROJECT_DIR: outside } }),
      startServer([], { cwd: root, env: { HOME: root } }),
    ]);
    expect((await told.call("list_files")).text).toBe("1 file\nprivate.txt");
    expect(await lost.json("list_files")).toMatchObject({
      error: { code: "no_root", hint: expect.stringContaining("dowse mcp /path") },
    });
    await Promise.all([told.close(), lost.close()]);
  });

  test("that do not exist stop the server", () => {
    expect(runCli(["mcp", `${root}/missing`])).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("does not exist"),
    });
  });
});

describe("lifetime", () => {
  const isAlive = (pid) =>
    /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim());
  const patience = { timeout: 30_000 };

  /** A server in the middle of a search whose engine never ends. */
  async function stuckServer() {
    const pidFile = `${makeTree()}/pid`;
    const source = `require("fs").writeFileSync(${JSON.stringify(pidFile)}, String(process.pid)); setTimeout(() => {}, 1e5);`;
    const env = { ...process.env, DOWSE_RG_PATH: makeFaultyRipgrep(source) };
    const child = spawn(process.execPath, [DOWSE_BIN, "mcp", root, "--verbose"], {
      env,
      stdio: ["pipe", "pipe", "ignore"],
    });
    onTestFinished(() => child.kill());
    const replies = [];
    createInterface(child.stdout).on("line", (line) => replies.push(JSON.parse(line)));
    const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    send({
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "raw", version: "0" } },
    });
    send({ method: "notifications/initialized" });
    send({ id: 2, method: "tools/call", params: { name: "search", arguments: { query: "kiwi" } } });
    await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, "utf8") !== "", patience).toBe(true);
    return { child, send, replies, engine: readFileSync(pidFile, "utf8") };
  }

  test("cancelling a call ends its engine, and the next call is answered with only protocol on stdout", async () => {
    const { send, replies, engine } = await stuckServer();
    send({ method: "notifications/cancelled", params: { requestId: 2 } });
    send({
      id: 3,
      method: "tools/call",
      params: { name: "dump_tree", arguments: { code: "a", language: "js" } },
    });
    await expect
      .poll(() => replies.map(({ jsonrpc, id }) => [jsonrpc, id]), patience)
      .toEqual([
        ["2.0", 1],
        ["2.0", 3],
      ]);
    await expect.poll(() => isAlive(engine), patience).toBe(false);
  });

  test("closing stdin mid-search ends the server and its children", async () => {
    const { child, engine } = await stuckServer();
    child.stdin.end();
    expect(await once(child, "exit")).toEqual([0, null]);
    await expect.poll(() => isAlive(engine), patience).toBe(false);
  });

  test("it ends when its parent dies, even with stdin still open", async () => {
    const starter = `const server = require("child_process").spawn(process.execPath, ${JSON.stringify([DOWSE_BIN, "mcp", root])}, { stdio: [3, "pipe", "ignore"] });
      server.stdout.once("data", () => { console.log(server.pid); process.exit(); });`;
    const parent = spawn(process.execPath, ["-e", starter], { stdio: ["ignore", "pipe", "ignore", "pipe"] });
    parent.stdio[3].write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" })}\n`);
    const pid = String(await once(parent.stdout, "data")).trim();
    await expect.poll(() => isAlive(pid), patience).toBe(false);
  });
});
