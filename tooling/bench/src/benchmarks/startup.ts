// From spawning the server to its first search result, with an empty cache, against `node -e 0`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { DOWSE_BIN } from "@dowse/testkit";
import { median, scratchFolder, timedProcess } from "../measure.ts";

const ROUNDS = 15;
const root = scratchFolder();
writeFileSync(join(root, "sample.txt"), "kiwi\n");
const hello = {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "bench", version: "0" },
};

async function timeStart(): Promise<{ toTools: number; toAnswer: number }> {
  const env = { ...process.env, DOWSE_CACHE_DIR: scratchFolder() };
  const start = performance.now();
  const server = spawn(process.execPath, [DOWSE_BIN, "mcp", root], {
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message: object): boolean =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  send({ id: 1, method: "initialize", params: hello });
  await replies.next();
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/list" });
  await replies.next();
  const toTools = performance.now() - start;
  send({ id: 3, method: "tools/call", params: { name: "search", arguments: { query: "kiwi" } } });
  const { value } = await replies.next();
  const toAnswer = performance.now() - start;
  if (!value.includes("sample.txt")) throw new Error(`Not the search's result: ${value}`);
  server.stdin.end();
  await once(server, "exit");
  return { toTools, toAnswer };
}

const bare: number[] = [];
const starts = [];
for (let round = 0; round < ROUNDS; round++) {
  bare.push(timedProcess(process.execPath, ["-e", "0"], root).ms);
  starts.push(await timeStart());
}
console.log(`node -e 0: ${median(bare).toFixed(0)} ms`);
for (const [moment, times] of [
  ["the tool list", starts.map(({ toTools }) => toTools)],
  ["the first search result", starts.map(({ toAnswer }) => toAnswer)],
] as const)
  console.log(
    `Spawn to ${moment}: ${median(times).toFixed(0)} ms, ${(median(times) / median(bare)).toFixed(2)}x`,
  );
