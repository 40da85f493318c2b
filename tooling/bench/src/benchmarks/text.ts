// Text search against ripgrep: --corpus DIR --queries FILE [--parts default,build,selective,broad,count,one-shot,cli,stamps]
// [--cache DIR] [--zoekt SHARDS] [--every N] [--verbose]. FILE holds {"selective": [regex…], "broad": [regex…]}.
// `default` starts with an empty cache. `selective` uses --cache, and also races the Zoekt index in SHARDS.
import { readFileSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Daemons, type Server, startServer } from "@dowse/testkit";
import {
  median,
  peakMegabytes,
  percent,
  placeIn,
  type Race,
  report,
  required,
  scanTime,
  scratchFolder,
  sumOf,
  type Timed,
  timed,
  timedDowse,
  timedRipgrep,
} from "../measure.ts";
import { type RootStatus, startDefaultServer, untilFiltered } from "../server.ts";
import { startZoekt } from "../zoekt.ts";

const { values } = parseArgs({
  options: {
    corpus: { type: "string" },
    queries: { type: "string" },
    parts: { type: "string", default: "default,build,selective,broad,count,one-shot,cli,stamps" },
    cache: { type: "string" },
    zoekt: { type: "string" },
    every: { type: "string", default: "1" },
    verbose: { type: "boolean" },
  },
});
const corpus = realpathSync(required(values.corpus, "--corpus"));
const lists = JSON.parse(readFileSync(required(values.queries, "--queries"), "utf8")) as Record<
  "selective" | "broad",
  string[]
>;
const broad = lists.broad.filter((_, index) => index % Number(values.every) === 0);
const wants = (part: string): boolean => values.parts.split(",").includes(part);
const env = { DOWSE_CACHE_DIR: values.cache ? resolve(values.cache) : scratchFolder() };
// ripgrep has no rule about secret files.
const serverArgs = [corpus, "--allow-secrets", "--toolsets", "code,admin"];

interface Found {
  matches: { path: string; line: number }[];
  total: number;
  totalExact: boolean;
  searchId?: string;
}

function ripgrep(query: string, ...flags: string[]): Timed<Iterable<string>> {
  return timedRipgrep(corpus, ...flags, "-e", query);
}

/** A server that is left alone until its index covers every file. */
async function warmServer(
  cacheDir: string,
  settings: Record<string, string> = {},
): Promise<Timed<{ server: Server; status: RootStatus }>> {
  const server = await startServer(serverArgs, { env: { DOWSE_CACHE_DIR: cacheDir, ...settings } });
  return timed(async () => ({ server, status: await untilFiltered(server.json) }));
}

/** Ours must be ripgrep's lines: all of them, or as many as were asked for. */
function compare(found: Found, peerLines: Iterable<string>): string | undefined {
  const unseen = new Set(found.matches.map(({ path, line }) => `${path}:${line}`));
  let expected = 0;
  for (const line of peerLines) {
    expected++;
    unseen.delete(placeIn(line));
  }
  if (unseen.size > 0) return `ripgrep has no ${[...unseen][0]}`;
  const totalFits = found.totalExact ? found.total === expected : found.total < expected;
  return totalFits ? undefined : `${found.total} matches against ${expected}`;
}

async function raceSearch(server: Server, query: string): Promise<Race> {
  const peer = ripgrep(query, "-n");
  const ours = await timed(() => server.json("search", { query, caseSensitive: true }) as Promise<Found>);
  return { label: query, oursMs: ours.ms, peerMs: peer.ms, mismatch: compare(ours.value, peer.value) };
}

async function raceCount(server: Server, query: string): Promise<Race> {
  const peer = ripgrep(query, "--count-matches");
  const ours = await timed(
    () =>
      server.json("count", { query, caseSensitive: true }) as Promise<{ total: number; fileCount: number }>,
  );
  const counts = Array.from(peer.value, (line) => Number(line.slice(line.lastIndexOf(":") + 1)));
  const total = sumOf(counts);
  const same = ours.value.total === total && ours.value.fileCount === counts.length;
  const mismatch = same ? undefined : `${ours.value.total} against ${total}`;
  return { label: query, oursMs: ours.ms, peerMs: peer.ms, mismatch };
}

function raceCommand(query: string, settings: Record<string, string>): Race {
  const peer = ripgrep(query, "-n");
  const ours = timedDowse(["search", "-s", "--json", "-e", query], corpus, settings);
  const mismatch = compare(JSON.parse(ours.value.toString()), peer.value);
  return { label: query, oursMs: ours.ms, peerMs: peer.ms, mismatch };
}

/** Zoekt leaves out large files and names no scopes, so its lines need only be among ripgrep's. */
async function raceZoekt(shards: string, ours: Race[]): Promise<void> {
  const zoekt = await startZoekt(shards);
  await zoekt.search("[Ww]arm");
  const races: Race[] = [];
  for (const { label, oursMs } of ours) {
    const expected = new Set(Array.from(ripgrep(label, "-n").value, placeIn));
    const { value, ms } = await timed(() => zoekt.search(label));
    const agrees = value.every((place) => expected.has(place)) && value.length > 0 === expected.size > 0;
    races.push({
      label,
      oursMs,
      peerMs: ms,
      mismatch: agrees ? undefined : "Zoekt's lines are not ripgrep's",
    });
  }
  await zoekt.close();
  report("The same against Zoekt", races, values.verbose);
}

async function each(queries: string[], race: (query: string) => Promise<Race>): Promise<Race[]> {
  const races: Race[] = [];
  for (const query of queries) races.push(await race(query));
  return races;
}

const scanMs = scanTime(corpus);

if (wants("default")) {
  const server = await startDefaultServer(corpus, scratchFolder());
  // As in a session, one call has come before.
  await Promise.all([server.json("search", { query: "[Ww]arm" }), sleep(60_000)]);
  const races = await each(lists.selective, (query) => raceSearch(server, query));
  report("Selective search, empty cache, a minute after the start", races, values.verbose);
  await server.close();
}

if (wants("selective")) {
  const server = await startDefaultServer(corpus, env.DOWSE_CACHE_DIR);
  await untilFiltered(server.json);
  await server.json("search", { query: "[Ww]arm" });
  const races = await each(lists.selective, (query) => raceSearch(server, query));
  report("Selective search", races, values.verbose);
  await server.close();
  if (values.zoekt) await raceZoekt(values.zoekt, races);
}

if (wants("build")) {
  const { value, ms } = await warmServer(values.cache ? scratchFolder() : env.DOWSE_CACHE_DIR);
  const { sourceBytes, filterBytes } = value.status;
  await sleep(1_000);
  const share = `${percent(filterBytes, sourceBytes)} of ${(sourceBytes / 1e6).toFixed(0)} MB`;
  console.log(
    `Filter built in ${(ms / scanMs).toFixed(1)} scans (${ms.toFixed(0)} ms), ${share}, server peak ${peakMegabytes(value.server.pid).toFixed(0)} MB`,
  );
  await value.server.close();
}

if (["broad", "count"].some(wants)) {
  const { server } = (await warmServer(env.DOWSE_CACHE_DIR)).value;
  await server.json("search", { query: "[Ww]arm" });
  await server.json("count", { query: "warm[- ]?up" });
  if (wants("broad"))
    report("Broad first page", await each(broad, (query) => raceSearch(server, query)), values.verbose);
  if (wants("count"))
    report("Broad count", await each(broad, (query) => raceCount(server, query)), values.verbose);
  const { searchId, total } = (await server.json("search", { query: "[Ww]arm" })) as Found;
  for (const outputFormat of searchId ? ["compact", "content"] : []) {
    const times: number[] = [];
    for (let offset = 51; offset < total; offset += 50)
      times.push((await timed(() => server.call("search", { searchId, offset, outputFormat }))).ms);
    console.log(`Stored ${outputFormat} page, round trip: ${median(times).toFixed(1)} ms`);
  }
  console.log(`Server peak ${peakMegabytes(server.pid).toFixed(0)} MB`);
  await server.close();
}

if (wants("one-shot")) {
  const raceOneShot = (query: string): Race => raceCommand(query, env);
  report("One-shot CLI, selective", lists.selective.map(raceOneShot), values.verbose);
  report("One-shot CLI, broad", broad.map(raceOneShot), values.verbose);
}

if (wants("cli")) {
  const daemons = new Daemons();
  const settings = { ...daemons.env, ...env };
  raceCommand("[Ww]arm[- ]?up", settings);
  await daemons.of(corpus);
  // The background process builds the filter by itself, and a server can ask how far it has got.
  await (await warmServer(env.DOWSE_CACHE_DIR, settings)).value.server.close();
  const races = lists.selective.map((query) => raceCommand(query, settings));
  await daemons.stop();
  report("CLI through the background process, selective", races, values.verbose);
}

if (wants("stamps")) {
  const { server } = (await warmServer(env.DOWSE_CACHE_DIR, { DOWSE_WATCH: "stamps" })).value;
  await server.json("search", { query: "[Ww]arm" });
  const races = await each(lists.selective, (query) => raceSearch(server, query));
  report("Selective search, checking stamps", races, values.verbose);
  await server.close();
}
