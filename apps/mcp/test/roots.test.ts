// A scripted client replays what real ones do about roots.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { DOWSE_BIN, makeTree } from "@dowse/testkit";
import { expect, onTestFinished, test } from "vitest";

const launch = makeTree({ "launch.txt": "kiwi" });
const added = makeTree({ "added.txt": "kiwi", "beside.txt": "kiwi" });
const uriOf = (path) => pathToFileURL(path).href;

/** `listRoots` gives the reply to each `roots/list`: a list of URIs, or an error. Without it the client has no roots. */
async function connect({ args = [], cwd = launch, env = {}, listRoots }) {
  const server = spawn(process.execPath, [DOWSE_BIN, "mcp", ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => server.kill());
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const waiting = new Map();
  createInterface(server.stdout).on("line", async (line) => {
    const { id, method, result } = JSON.parse(line);
    if (method !== "roots/list") return waiting.get(id)?.(result);
    const reply = await listRoots();
    send({
      id,
      ...(Array.isArray(reply) ? { result: { roots: reply.map((uri) => ({ uri })) } } : { error: reply }),
    });
  });
  const request = (method, params) =>
    new Promise((resolve) => {
      const id = `call-${waiting.size}`;
      waiting.set(id, resolve);
      send({ id, method, params });
    });
  const capabilities = listRoots ? { roots: { listChanged: true } } : {};
  await request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities,
    clientInfo: { name: "x", version: "0" },
  });
  send({ method: "notifications/initialized" });
  const call = async (name, input = {}) =>
    (await request("tools/call", { name, arguments: input })).content[0].text;
  return { send, request, call };
}

test("Claude Code: its roots beat CLAUDE_PROJECT_DIR, and a folder that is added later can be used", async () => {
  const roots = [uriOf(launch)];
  const { call, send } = await connect({ env: { CLAUDE_PROJECT_DIR: launch }, listRoots: () => roots });
  expect(await call("list_files", { root: added })).toMatch(/^Error \(outside_roots\)/);
  roots.push(uriOf(added));
  send({ method: "notifications/roots/list_changed" });
  expect(await call("list_files", { root: added })).toBe("2 files\nadded.txt\nbeside.txt");
});

test("Cursor: started in the home folder with its variable unexpanded, it sends a bare path", async () => {
  const home = makeTree();
  const listRoots = () => ["vscode-remote://elsewhere/x", added];
  const { call } = await connect({
    args: [`\${workspaceFolder}`],
    cwd: home,
    env: { HOME: home },
    listRoots,
  });
  expect(await call("list_files")).toBe("2 files\nadded.txt\nbeside.txt");
});

test("a root that begins with ~ is in the home folder", async () => {
  const { call } = await connect({ args: [`~/${basename(added)}`], env: { HOME: dirname(added) } });
  expect(await call("search", { query: "plum" })).not.toContain("Looked in");
  expect(await call("list_files")).toBe("2 files\nadded.txt\nbeside.txt");
});

test("Codex: started in its own folder, an empty answer says where it looked", async () => {
  const { call } = await connect({});
  expect(await call("search", { query: "plum" })).toContain(`Looked in ${launch},`);
  expect(await call("find_references", { symbol: "plum" })).toContain(`Looked in ${launch},`);
  expect(await call("search", { query: "kiwi" })).not.toContain("Looked in");
});

test("with several roots, an empty answer names those that it did not look in", async () => {
  const { call } = await connect({ args: [launch, added] });
  expect(await call("search", { query: "plum" })).toContain(`pass it as root: ${added}.`);
  expect(await call("read", { locators: ["#plum"] })).toContain(`pass it as root: ${added}.`);
  for (const input of [{ query: "kiwi" }, { query: "plum", root: added }, { query: "plum", path: added }])
    expect(await call("search", input)).not.toContain("Looked in");
});

test("a root that is a file grants that file alone", async () => {
  const roots = [uriOf(join(added, "added.txt"))];
  const { call, send } = await connect({ listRoots: () => roots });
  expect(await call("search", { query: "kiwi", outputFormat: "files_only" })).toBe("1 file\nadded.txt");
  expect(await call("search", { query: "kiwi", path: "beside.txt" })).toMatch(/^Error \(outside_roots\)/);
  roots.push(uriOf(launch), uriOf(join(launch, "launch.txt")));
  send({ method: "notifications/roots/list_changed" });
  expect(await call("list_files")).toBe("1 file\nlaunch.txt");
  expect(await call("list_files", { root: added })).toBe("1 file\nadded.txt");
});

test("neither a failed nor a slow reply is remembered as no roots", async () => {
  let reply: (roots: string[]) => void = () => {};
  const replies = [{ code: -32603, message: "Not ready" }, new Promise((resolve) => (reply = resolve))];
  const { call, request } = await connect({ listRoots: () => replies.shift() });
  expect(await call("list_files")).toBe("1 file\nlaunch.txt");
  expect(await call("list_files")).toBe("1 file\nlaunch.txt");
  reply([uriOf(added)]);
  await request("ping");
  expect(await call("list_files")).toBe("2 files\nadded.txt\nbeside.txt");
});

test("every tool takes root, which is described once, and the main ones are loaded at once", async () => {
  const { request } = await connect({ args: ["--toolsets", "code,git,git-write,admin"] });
  const { tools } = await request("tools/list");
  const roots = tools.map(({ inputSchema }) => inputSchema.properties.root);
  expect(new Set(roots.map(({ type }) => type))).toEqual(new Set(["string"]));
  expect(roots.filter(({ description }) => description)).toHaveLength(1);
  const loaded = tools.filter(({ _meta }) => _meta?.["anthropic/alwaysLoad"]).map(({ name }) => name);
  expect(loaded.sort()).toEqual(["ask", "find_references", "find_symbols", "outline", "read", "search"]);
});

test("a desktop client: with no PATH, the npm beside Node is found", async () => {
  const folder = makeTree();
  const node = join(folder, "node");
  // A link would not do, since Node resolves its own path.
  const preload = join(makeTree({ "here.cjs": `process.execPath = ${JSON.stringify(node)};` }), "here.cjs");
  writeFileSync(join(folder, "npm"), "#!/bin/sh\necho E404 from the npm beside Node >&2\nexit 1\n", {
    mode: 0o755,
  });
  const { call } = await connect({ env: { PATH: "", NODE_OPTIONS: `--require=${preload}` } });
  expect(await call("list_files", { target: "npm:kiwi@1.0.0" })).toContain("from the npm beside Node");
});
