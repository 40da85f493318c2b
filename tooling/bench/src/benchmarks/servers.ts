// Stdio servers on one repository with an empty cache, sharing the background process and each by itself. Linux only:
// --corpus DIR [--parts memory,lookups] [--seconds N] [--base DOWSE_JS]. --base names another build to run each by itself.

import { realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { sumBy } from "@dowse/base";
import { Daemons, DOWSE_BIN, footprintOf, type Server, startServer } from "@dowse/testkit";
import { median, required, type Timed, timed } from "../measure.ts";
import { someFunctions } from "../sample.ts";

/** The last lookup of a burst waits for all the others, which may take longer than a client's usual minute. */
const REPLY_MS = 600_000;

const { values } = parseArgs({
  options: {
    corpus: { type: "string" },
    parts: { type: "string", default: "memory,lookups" },
    base: { type: "string" },
    seconds: { type: "string", default: "15" },
  },
});
const corpus = realpathSync(required(values.corpus, "--corpus"));
const names = someFunctions(corpus, 400).map(({ name }) => name);

async function withServers<Result>(
  count: number,
  mode: "on" | "off",
  work: (servers: Server[], daemons: Daemons) => Promise<Result>,
): Promise<Result> {
  const daemons = new Daemons();
  const env = { ...daemons.env, DOWSE_DAEMON: mode };
  const script = (mode === "off" && values.base) || DOWSE_BIN;
  const servers = await Promise.all(
    Array.from({ length: count }, () => startServer([corpus], { env, script, timeout: REPLY_MS })),
  );
  try {
    return await work(servers, daemons);
  } finally {
    await Promise.all(servers.map((server) => server.close()));
    await daemons.stop();
  }
}

/** Each server makes one search, all at once, which sets off the indexing. Every process that they start is counted. */
async function footprint(
  servers: Server[],
  daemons: Daemons,
): Promise<{ peak: number; usual: number; watches: number }> {
  const searches = Promise.all(
    servers.map((server, index) => server.json("search", { query: names[index], type: "text" })),
  );
  const megabytes: number[] = [];
  let watches = 0;
  const end = performance.now() + Number(values.seconds) * 1000;
  for (; performance.now() < end; await sleep(200)) {
    const all = daemons.processes().map(footprintOf);
    megabytes.push(sumBy(all, (one) => one.megabytes));
    watches = sumBy(all, (one) => one.watches);
  }
  await searches;
  return { peak: Math.max(...megabytes), usual: median(megabytes), watches };
}

interface Lookup {
  symbols?: unknown[];
  complete?: boolean;
}

function lookUp(servers: Server[]): Promise<Timed<Lookup[]>> {
  const find = async (name: string, index: number): Promise<Lookup> => {
    const server = servers[index % servers.length] as Server;
    return (await server.json("find_symbols", { name, exactMatch: true })) as Lookup;
  };
  return timed(() => Promise.all(names.map(find)));
}

if (values.parts.includes("memory")) {
  const [shared, alone] = [await withServers(8, "on", footprint), await withServers(8, "off", footprint)];
  for (const measure of ["peak", "usual", "watches"] as const) {
    const unit =
      measure === "watches" ? "watches" : `MB resident, ${measure === "peak" ? "at the peak" : "median"}`;
    const ratio = (shared[measure] / alone[measure]).toFixed(2);
    console.log(
      `Eight servers: ${ratio}x (${shared[measure].toFixed(0)} against ${alone[measure].toFixed(0)} ${unit})`,
    );
  }
}

if (values.parts.includes("lookups")) {
  const shared = await withServers(4, "on", lookUp);
  console.log(`Sharing one process, they took ${shared.ms.toFixed(0)} ms. Now each by itself.`);
  const alone = await withServers(4, "off", lookUp);
  const times = `${shared.ms.toFixed(0)} ms against ${alone.ms.toFixed(0)} ms`;
  console.log(
    `Four servers, ${names.length} lookups at once: ${(shared.ms / alone.ms).toFixed(2)}x (${times})`,
  );
  const unfinished = ({ value }: Timed<Lookup[]>): number => value.filter(({ complete }) => !complete).length;
  console.log(`Incomplete answers: ${unfinished(shared)} against ${unfinished(alone)}`);
  for (const [index, name] of names.entries()) {
    const [ours, theirs] = [shared.value[index], alone.value[index]];
    // The peer's calls may reach their deadline, and such an answer proves nothing.
    if (ours?.complete && (!theirs?.complete || isDeepStrictEqual(ours.symbols, theirs.symbols))) continue;
    console.log(`MISMATCH for ${name}:\n${JSON.stringify(ours)}\n${JSON.stringify(theirs)}`);
    process.exitCode = 1;
  }
}
