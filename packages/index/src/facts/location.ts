import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import { builtFile, pathsUpFrom } from "@dowse/base";
import { isOnLocalDisk } from "../file-systems.ts";
import { removeDatabase } from "./shared-database.ts";

// The build writes a hash of the extractors, the languages and the stored format, so nobody has to raise a number.
const VERSION_FILE = builtFile("facts-version");
const OTHER_VERSIONS_KEPT = 1;
const UNUSED_FOR_MS = 14 * 24 * 3_600_000;

/**
 * Each version has a database of its own, so two installations can share a cache and nothing is ever migrated. On a
 * network disk so has each machine, since the processes that share a SQLite log must also share memory.
 */
export function databasePath(cacheDir: string): string | undefined {
  try {
    const folder = join(cacheDir, "facts");
    const machine = isOnLocalDisk(pathsUpFrom(folder).find(existsSync) ?? folder)
      ? ""
      : `@${encodeURIComponent(hostname())}`;
    return join(folder, `${readFileSync(VERSION_FILE, "utf8").trim()}${machine}.db`);
  } catch {
    return undefined;
  }
}

export function removeOldVersions(current: string): void {
  const folder = join(current, "..");
  try {
    const others = readdirSync(folder)
      .map((name) => join(folder, name))
      .filter((path) => path.endsWith(".db") && path !== current)
      .map((path) => ({ path, age: Date.now() - statSync(path).mtimeMs }))
      .sort((a, b) => a.age - b.age);
    const ofThisMachine = others.filter(({ path }) => machineOf(path) === machineOf(current));
    for (const other of others) {
      const isSurplus = ofThisMachine.indexOf(other) >= OTHER_VERSIONS_KEPT;
      if (isSurplus || other.age > UNUSED_FOR_MS) removeDatabase(other.path);
    }
  } catch {
    // Another process is doing the same.
  }
}

function machineOf(database: string): string | undefined {
  return basename(database).split("@")[1];
}
