// The cost of `dowse index`, on Linux only: --corpus DIR [--cache DIR]. The cache should be empty.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { DOWSE_BIN } from "@dowse/testkit";
import { percent, required, scratchFolder, sumOf, timed } from "../measure.ts";

const { values } = parseArgs({ options: { corpus: { type: "string" }, cache: { type: "string" } } });
const corpus = resolve(required(values.corpus, "--corpus"));
const cache = values.cache ? resolve(values.cache) : scratchFolder();

interface Status {
  roots: [{ sourceBytes: number; facts: Record<"files" | "pending" | "bytes" | "symbols", number> }];
}

const TICKS_PER_SECOND = 100;
const cpuSeconds = new Map<number, number>();
let peakBytes = 0;

/** Parsers are killed rather than waited for, so their time has to be read while they live. Returns resident bytes. */
function sample(pid: number): number {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
    cpuSeconds.set(pid, (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
    return children.reduce((sum, child) => sum + sample(Number(child)), Number(fields[21]) * 4096);
  } catch {
    return 0;
  }
}

const indexer = spawn(process.execPath, [DOWSE_BIN, "index", "--json"], {
  cwd: corpus,
  env: { ...process.env, DOWSE_CACHE_DIR: cache },
  stdio: ["ignore", "pipe", "inherit"],
});
const sampler = setInterval(() => {
  peakBytes = Math.max(peakBytes, sample(indexer.pid as number));
}, 100);
const { value, ms } = await timed(() => text(indexer.stdout));
clearInterval(sampler);

const [{ facts }] = (JSON.parse(value) as Status).roots;
const cpu = sumOf([...cpuSeconds.values()]);
const sizeOf = (folder: string): number =>
  readdirSync(join(cache, folder)).reduce((sum, name) => sum + statSync(join(cache, folder, name)).size, 0);
const share = (bytes: number): string => percent(bytes, facts.bytes);
const megabytes = facts.bytes / 1e6;
console.log(
  `${facts.files - facts.pending} of ${facts.files} files, ${megabytes.toFixed(0)} MB, ${facts.symbols} symbols`,
);
console.log(
  `${(megabytes / cpu).toFixed(2)} MB per CPU-second (${cpu.toFixed(1)} s, of which ${cpuSeconds.get(indexer.pid as number)} s in the main process; ${(ms / 1000).toFixed(1)} s elapsed)`,
);
console.log(`Peak memory of all processes together: ${(peakBytes / 2 ** 20).toFixed(0)} MB`);
console.log(
  `On disk: facts ${share(sizeOf("facts"))} of the parsed source, text filter ${share(sizeOf("filters"))}`,
);
