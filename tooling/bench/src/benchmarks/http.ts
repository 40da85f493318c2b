// Many clients on one HTTP server, with every answer checked: --corpus DIR [--clients 32] [--seconds 60].
// The peer is one stdio client that makes the same calls in turn.

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { startHttpServer, startServer } from "@dowse/testkit";
import {
  Client as ClientV2,
  StreamableHTTPClientTransport as TransportV2,
} from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { peakMegabytes, required, scratchFolder, timed, timedRipgrep } from "../measure.ts";
import { untilFiltered } from "../server.ts";

const SAMPLES = 40;
const MOST_MATCHES = 50;

const { values } = parseArgs({
  options: {
    corpus: { type: "string" },
    clients: { type: "string", default: "32" },
    seconds: { type: "string", default: "60" },
  },
});
const corpus = resolve(required(values.corpus, "--corpus"));
const env = { DOWSE_CACHE_DIR: scratchFolder() };
// ripgrep has no rule about secret files.
const serverArgs = [corpus, "--allow-secrets", "--read-only", "--toolsets", "code,admin"];

type Input = Record<string, unknown>;
type Ask = (tool: string, input?: Input) => Promise<unknown>;

interface Reply {
  complete: boolean;
  total: number;
  matches: { path: string; line: number }[];
  items: { text: string }[];
}

interface Case {
  tool: string;
  input: Input;
  isRight(reply: Reply): boolean;
}

function ripgrep(...args: string[]): string[] {
  return [...timedRipgrep(corpus, "--sort=path", ...args).value];
}

/** Names defined all over the corpus. Text answers come from ripgrep and the files, and the rest from `peer`. */
async function makeCases(peer: Ask): Promise<Case[]> {
  const definitions = ripgrep("-no", "-r$1", String.raw`^(?:export )?(?:def|function|func|fn) (\w{10,})`);
  const cases: Case[] = [];
  const step = Math.ceil(definitions.length / SAMPLES);
  for (const definition of definitions.filter((_, index) => index % step === 0)) {
    const [, path = "", line = "", name = ""] = /^\.\/(.*):(\d+):(\w+)$/.exec(definition) ?? [];
    const occurrences = ripgrep("-n", "-o", name).map((one) => one.slice(2, -name.length - 1));
    const places = [...new Set(occurrences)].sort();
    const text = readFileSync(join(corpus, path), "utf8").split(/\r?\n/)[Number(line) - 1] as string;
    const query = { query: name, caseSensitive: true };
    const asOnStdio = async (tool: string, input: Input): Promise<Case> => {
      const stable = (reply: unknown): object => ({ ...(reply as object), searchId: undefined });
      const expected = stable(await peer(tool, input));
      return { tool, input, isRight: (reply) => isDeepStrictEqual(stable(reply), expected) };
    };
    cases.push(
      { tool: "count", input: query, isRight: ({ total }) => total === occurrences.length },
      {
        tool: "read",
        input: { locators: [`${path}:${line}-${line}`] },
        isRight: ({ items }) => items[0]?.text.includes(text) === true,
      },
      await asOnStdio("find_symbols", { query: name }),
      await asOnStdio("outline", { path }),
    );
    if (places.length > MOST_MATCHES) continue;
    cases.push({
      tool: "search",
      input: { ...query, limit: MOST_MATCHES },
      isRight: ({ matches }) =>
        isDeepStrictEqual(matches.map((one) => `${one.path}:${one.line}`).sort(), places),
    });
  }
  if (cases.length === 0) throw new Error("The corpus defines no function in Python, JavaScript, Go or Rust");
  return cases;
}

/** Each client calls again as soon as it has an answer, starting at its own place in the list. */
async function drive(label: string, clients: Ask[], cases: Case[], seconds: number): Promise<number> {
  const latencies: number[] = [];
  const faults = { errors: 0, wrong: 0 };
  const end = performance.now() + seconds * 1_000;
  const work = async (ask: Ask, index: number): Promise<void> => {
    for (let at = Math.floor((index * cases.length) / clients.length); performance.now() < end; at++) {
      const { tool, input, isRight } = cases[at % cases.length] as Case;
      const { value, ms } = await timed(() => ask(tool, input).catch((error) => ({ error: String(error) })));
      latencies.push(ms);
      const reply = value as Reply;
      const fault = "error" in reply ? "errors" : reply.complete && isRight(reply) ? undefined : "wrong";
      if (fault && faults[fault]++ < 3)
        console.log(
          `  ${fault}: ${tool} ${JSON.stringify(input)} gave ${JSON.stringify(reply).slice(0, 300)}`,
        );
    }
  };
  const { ms } = await timed(() => Promise.all(clients.map(work)));
  latencies.sort((a, b) => a - b);
  const percentile = (share: number): string =>
    (latencies[Math.floor(latencies.length * share)] ?? 0).toFixed(1);
  const rate = (latencies.length / ms) * 1_000;
  console.log(
    `${label}: ${latencies.length} calls, ${rate.toFixed(0)} a second, p50 ${percentile(0.5)} ms, p99 ${percentile(0.99)} ms, ${faults.errors} errors, ${faults.wrong} wrong`,
  );
  if (faults.errors + faults.wrong > 0) process.exitCode = 1;
  return rate;
}

const peer = await startServer(serverArgs, { env });
await untilFiltered(peer.json);
const cases = await makeCases(peer.json);
const peerRate = await drive("1 client on stdio", [peer.json], cases, Number(values.seconds) / 6);
await peer.close();

const server = await startHttpServer(serverArgs, { env });
process.on("exit", () => server.process.kill());

/** Every other client is version 1, on the 2025 protocol. The rest speak 2026-07-28. */
async function connect(index: number): Promise<Ask> {
  const [info, options] = [{ name: "bench", version: "0" }, { requestInit: { headers: server.headers } }];
  const client = index % 2 ? new Client(info) : new ClientV2(info, { versionNegotiation: { mode: "auto" } });
  if (client instanceof ClientV2) await client.connect(new TransportV2(server.url, options));
  else
    await client.connect(
      new StreamableHTTPClientTransport(server.url, options) as Parameters<Client["connect"]>[0],
    );
  return async (name, input) => {
    const { content } = await client.callTool({ name, arguments: { ...input, outputFormat: "json" } });
    return JSON.parse((content as [{ text: string }])[0].text);
  };
}

const clients = await Promise.all(
  Array.from({ length: Number(values.clients) }, (_, index) => connect(index)),
);
const [first] = clients as [Ask];
await untilFiltered(first);
// Making the cases loaded the peer's symbols.
await first("find_symbols", { query: "main" });
const rate = await drive(`${clients.length} clients on HTTP`, clients, cases, Number(values.seconds));
console.log(
  `${(rate / peerRate).toFixed(2)}x the throughput of stdio; the server held at most ${peakMegabytes(server.process.pid as number).toFixed(0)} MB`,
);
await server.stop();
