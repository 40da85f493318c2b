// find_symbols, read and find_references against a ripgrep scan for the name: --corpus DIR --cache DIR [--count N] [--names A,B]
// [--verbose]. Run `dowse index` with that cache first. The names are C functions drawn evenly from the corpus.

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { startServer } from "@dowse/testkit";
import {
  peakMegabytes,
  type Race,
  report,
  required,
  scratchFolder,
  timed,
  timedRipgrep,
} from "../measure.ts";
import { evenlySpaced } from "../sample.ts";
import { type ListedSymbol, untilFiltered } from "../server.ts";

const { values } = parseArgs({
  options: {
    corpus: { type: "string" },
    cache: { type: "string" },
    count: { type: "string", default: "30" },
    names: { type: "string" },
    verbose: { type: "boolean" },
  },
});
const corpus = resolve(required(values.corpus, "--corpus"));
const env = { DOWSE_CACHE_DIR: resolve(required(values.cache, "--cache")) };

interface Found {
  symbols: ListedSymbol[];
}

function ripgrep(...args: string[]): { lines: string[]; ms: number } {
  const { value, ms } = timedRipgrep(corpus, ...args);
  return { lines: [...value], ms };
}

/** The last function of each of some evenly spaced files, found without dowse. */
function sampleNames(count: number): string[] {
  const paths = ripgrep("--files", "--glob=*.c").lines.sort();
  return evenlySpaced(paths, count).flatMap((path) => {
    const text = readFileSync(join(corpus, path), "latin1");
    return [...text.matchAll(/^\w[\w *]*[ *]([a-z_]\w+)\([^;{}]*\)\n\{/gm)].at(-1)?.[1] ?? [];
  });
}

const [warmUp, ...sampled] = sampleNames(Number(values.count) + 1);
const names = values.names?.split(",") ?? sampled;
const server = await startServer([corpus, "--toolsets", "code,admin"], { env });
await untilFiltered(server.json);
await server.call("find_symbols", { name: warmUp, exactMatch: true });
await server.call("read", { locators: [`#${warmUp}`] });

const races: Record<"exact" | "ranked" | "read", Race[]> = { exact: [], ranked: [], read: [] };
for (const [index, name] of names.entries()) {
  const peer = ripgrep("-n", "-w", "-F", "-e", name);
  const mentions = peer.lines.map((line) => /^\.\/(.*?):(\d+):/.exec(line) ?? []);
  const race = (oursMs: number, mismatch?: string): Race => ({
    label: name,
    oursMs,
    peerMs: peer.ms,
    mismatch,
  });
  const find = async (exactMatch: boolean): Promise<void> => {
    const { value, ms } = await timed(
      () => server.json("find_symbols", { name, exactMatch }) as Promise<Found>,
    );
    const [first] = value.symbols;
    const isMentioned =
      first &&
      mentions.some(
        ([, path, at]) => path === first.path && Number(at) >= first.line && Number(at) <= first.endLine,
      );
    races[exactMatch ? "exact" : "ranked"].push(race(ms, isMentioned ? undefined : `found ${first?.id}`));
  };
  const read = async (): Promise<void> => {
    const { value, ms } = await timed(() => server.call("read", { locators: [`#${name}`] }));
    const isAnswered = !value.isError || value.text.includes("(ambiguous)");
    races.read.push(race(ms, isAnswered ? undefined : value.text));
  };
  // Whichever comes first pays for loading the files, so they take turns.
  for (const ask of index % 2 === 0 ? [() => find(true), read] : [read, () => find(true)]) await ask();
  await find(false);
}
report("find_symbols, exact", races.exact, values.verbose);
report("read by name", races.read, values.verbose);
report("find_symbols, with prefixes and substrings, after those", races.ranked, values.verbose);
console.log(`Server peak ${peakMegabytes(server.pid).toFixed(0)} MB`);
await server.close();

const firstCalls: Race[] = [];
for (const name of names) {
  const peer = ripgrep("-l", "-w", "-F", "-e", name);
  if (peer.lines.length > 20) continue;
  const fresh = await startServer([corpus], { env: { DOWSE_CACHE_DIR: scratchFolder() } });
  const { value, ms } = await timed(() => fresh.call("find_references", { symbol: name }));
  const mismatch = value.isError && !value.text.includes("(ambiguous)") ? value.text : undefined;
  firstCalls.push({ label: `${name} (${peer.lines.length} files)`, oursMs: ms, peerMs: peer.ms, mismatch });
  await fresh.close();
}
report("A new server's first find_references, with no index", firstCalls, values.verbose);
