import { mkdirSync, mkdtempSync, rmdirSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@dowse/base";
import { sizeOnDisk } from "@dowse/index";
import { FactStore, removeDatabase } from "@dowse/index/facts";
import { type Machine, shortPath } from "../machine.ts";
import { type Check, ok, warning } from "./check.ts";

const LOW_SPACE_BYTES = 500 * 2 ** 20;

export async function checkCache(machine: Machine): Promise<Check[]> {
  const { cacheDir } = machine;
  const shown = shortPath(machine, cacheDir);
  try {
    mkdirSync(cacheDir, { recursive: true, mode: 0o700 });
    rmdirSync(mkdtempSync(join(cacheDir, "doctor-")));
  } catch (error) {
    const fix = "Make it writable, or set DOWSE_CACHE_DIR to a folder that is.";
    return [warning("cache", `${shown} cannot be written, so no index is kept: ${messageOf(error)}`, fix)];
  }
  const fault = databaseFault(join(cacheDir, "probes", "trial.db"));
  if (fault) {
    const fix = "Reinstall dowse with this Node, or set DOWSE_CACHE_DIR to a folder on a local disk.";
    return [
      warning(
        "cache",
        `SQLite does not work in ${shown}, so files are parsed again each time: ${fault}`,
        fix,
      ),
    ];
  }
  const { bavail, bsize } = statfsSync(cacheDir);
  const summary = `${shown}, ${megabytes(await sizeOnDisk(cacheDir))}`;
  if (bavail * bsize >= LOW_SPACE_BYTES) return [ok("cache", summary)];
  const fix = "Run `dowse clean`, free some space, or set DOWSE_CACHE_DIR to a folder on another disk.";
  return [warning("cache", `${summary}; its disk has only ${megabytes(bavail * bsize)} free`, fix)];
}

/** Tries a new database. The addon holds its file until this process ends, so on Windows the next trial removes it. */
function databaseFault(path: string): string | undefined {
  removeDatabase(path);
  const store = new FactStore(path);
  try {
    return store.state.problem;
  } finally {
    store.close();
    removeDatabase(path);
  }
}

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}
