import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "./atomic-write.ts";

export type ProbeResult = { version: string; features: string[] } | { refused: string };

interface ProbeRecord {
  stamp: string;
  at: number;
  verdict: ProbeResult;
}

/** Raise the number when any engine's `examine` starts asking for more. */
const FILE_NAME = "probes/programs-1.json";
const MAX_ENTRIES = 64;
/** A refusal can be cured without touching the binary, as by installing a library that it lacks. */
const REFUSAL_LIFE_MS = 60_000;

/** What examining a binary showed, in any process, if it still has this stamp. */
export function recallVerdict(cacheDir: string, key: string, stamp: string): ProbeResult | undefined {
  const entry = readEntries(cacheDir).get(key);
  if (entry?.stamp !== stamp) return undefined;
  const { verdict, at } = entry;
  return "refused" in verdict && Math.abs(Date.now() - at) > REFUSAL_LIFE_MS ? undefined : verdict;
}

export function rememberVerdict(cacheDir: string, key: string, stamp: string, verdict: ProbeResult): void {
  const others = [...readEntries(cacheDir)].filter(([other]) => other !== key);
  const entries = [...others, [key, { stamp, at: Date.now(), verdict }]].slice(-MAX_ENTRIES);
  try {
    writeAtomically(join(cacheDir, FILE_NAME), JSON.stringify(entries), { ownerOnly: true, flush: false });
  } catch {
    // The next process examines the binary again.
  }
}

/** A binary can break with no change to its stamp, as when a library or a script's interpreter is removed. */
export function forgetProbes(cacheDir: string): void {
  try {
    rmSync(join(cacheDir, FILE_NAME));
  } catch {
    // There are none, or the cache is read-only.
  }
}

function readEntries(cacheDir: string): Map<string, ProbeRecord> {
  try {
    const entries = JSON.parse(readFileSync(join(cacheDir, FILE_NAME), "utf8")) as [string, ProbeRecord][];
    return new Map(
      entries.filter(([, { verdict }]) => "refused" in verdict || Array.isArray(verdict.features)),
    );
  } catch {
    return new Map();
  }
}
