import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DOWSE_BIN, RIPGREP } from "@dowse/testkit";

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

/** The built command. */
export function timedDowse(args: string[], cwd: string, env: Record<string, string>): Timed<Buffer> {
  return timedProcess(process.execPath, [DOWSE_BIN, ...args], cwd, env);
}

/** One scan of the whole corpus. Each path that it prints starts with `./`. */
export function timedRipgrep(corpus: string, ...args: string[]): Timed<Iterable<string>> {
  const { value, ms } = timedProcess(RIPGREP, ["--no-config", "--no-require-git", ...args, "."], corpus);
  return { value: linesOf(value), ms };
}

/** The `path:line` of a line that `rg -n` printed. */
export function placeIn(line: string): string {
  return /^\.\/(.*?:\d+):/.exec(line)?.[1] ?? "";
}

/** How long ripgrep takes to find nothing. */
export function scanTime(corpus: string): number {
  return median([1, 2, 3].map(() => timedRipgrep(corpus, "-n", "-e", "a_name_that_no_file_holds").ms));
}

/** A broad query prints more than one string can hold. */
function* linesOf(output: Buffer): Generator<string> {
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
  return Math.exp(mean(values.map(Math.log)));
}

export function percent(part: number, whole: number): string {
  return `${((100 * part) / whole).toFixed(1)}%`;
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
  const overall = {
    label: `over ${races.length}`,
    oursMs: geometricMean(races.map(({ oursMs }) => oursMs)),
    peerMs: geometricMean(races.map(({ peerMs }) => peerMs)),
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
