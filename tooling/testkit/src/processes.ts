import { readdirSync, readFileSync } from "node:fs";

/** The live processes whose environment holds `mark`, which children inherit. Linux only. */
export function processesMarked(mark: string): number[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && readOrEmpty(`/proc/${name}/environ`).includes(mark))
    .map(Number);
}

export interface Footprint {
  megabytes: number;
  handles: number;
  watches: number;
}

/** What a process holds now, which is nothing if it has ended. Linux only. */
export function footprintOf(pid: number): Footprint {
  const handles = namesOrNone(`/proc/${pid}/fdinfo`);
  const described = handles.map((handle) => readOrEmpty(`/proc/${pid}/fdinfo/${handle}`)).join("");
  return {
    megabytes: Number(/VmRSS:\s*(\d+)/.exec(readOrEmpty(`/proc/${pid}/status`))?.[1] ?? 0) / 1024,
    handles: handles.length,
    watches: described.match(/^inotify /gm)?.length ?? 0,
  };
}

function namesOrNone(path: string): string[] {
  try {
    return readdirSync(path);
  } catch {
    return [];
  }
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}
