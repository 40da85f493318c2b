import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Timed<Value> {
  value: Value;
  ms: number;
}

export async function timed<Value>(work: () => Promise<Value> | Value): Promise<Timed<Value>> {
  const start = performance.now();
  const value = await work();
  return { value, ms: performance.now() - start };
}

/** The wall time of a whole process, with its stdout. Exit code 1 means "no match" to every peer. */
export function timedProcess(
  program: string,
  args: string[],
  cwd: string,
  env: Record<string, string> = {},
): Timed<Buffer> {
  const start = performance.now();
  const result = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    maxBuffer: 2 ** 31,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const ms = performance.now() - start;
  if (result.status !== 0 && result.status !== 1)
    throw new Error(`${program} ${args.join(" ")} failed: ${result.error ?? result.stderr}`);
  return { value: result.stdout, ms };
}

/** A broad query prints more than one string can hold. */
export function* linesOf(output: Buffer): Generator<string> {
  for (let start = 0, end = output.indexOf(10); end >= 0; start = end + 1, end = output.indexOf(10, start))
    yield output.toString("latin1", start, end);
}

export function sumOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

export function mean(values: readonly number[]): number {
  return sumOf(values) / values.length;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** The most memory that a live process has held. Linux only. */
export function peakMegabytes(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

const scratchFolders: string[] = [];
process.on("exit", () => {
  for (const folder of scratchFolders) rmSync(folder, { recursive: true, force: true });
});

/** An empty folder that is removed when the benchmark ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "dowse-bench-"));
  scratchFolders.push(folder);
  return folder;
}

export function required(value: string | undefined, flag: string): string {
  if (value !== undefined) return value;
  console.error(`${flag} is required`);
  return process.exit(2);
}

export interface Race {
  label: string;
  oursMs: number;
  peerMs: number;
  /** How the results differ, if they do. */
  mismatch?: string | undefined;
}

/** Prints how many times faster we were. Any mismatch fails the benchmark. */
export function report(title: string, races: Race[], verbose = false): void {
  const speedup = ({ oursMs, peerMs }: Race): number => peerMs / oursMs;
  const line = (race: Race): string =>
    `${speedup(race).toFixed(2)}x (${race.oursMs.toFixed(1)} ms against ${race.peerMs.toFixed(0)} ms) ${race.label}`;
  const sorted = races.toSorted((a, b) => speedup(a) - speedup(b));
  const mean = (pick: (race: Race) => number): number => geometricMean(races.map(pick));
  const overall = {
    label: `over ${races.length}`,
    oursMs: mean(({ oursMs }) => oursMs),
    peerMs: mean(({ peerMs }) => peerMs),
  };
  console.log(`${title}: ${line(overall)}`);
  for (const race of verbose ? sorted : sorted.slice(0, 1))
    console.log(`  ${verbose ? "" : "slowest: "}${line(race)}`);
  for (const { label, mismatch } of races) {
    if (mismatch === undefined) continue;
    console.log(`  MISMATCH ${label}: ${mismatch}`);
    process.exitCode = 1;
  }
}
