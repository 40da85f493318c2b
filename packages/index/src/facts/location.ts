import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { builtFile } from "@dowse/base";
import { removeDatabase } from "./connection.ts";

// The build writes a hash of the extractors, the languages and the stored format, so nobody has to raise a number.
const VERSION_FILE = builtFile("facts-version");
const OTHER_VERSIONS_KEPT = 1;
const UNUSED_FOR_MS = 14 * 24 * 3_600_000;

/** Each version has a database of its own, so two installations can share a cache and nothing is ever migrated. */
export function databasePath(cacheDir: string): string | undefined {
  try {
    return join(cacheDir, "facts", `${readFileSync(VERSION_FILE, "utf8").trim()}.db`);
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
    for (const [index, { path, age }] of others.entries()) {
      if (index >= OTHER_VERSIONS_KEPT || age > UNUSED_FOR_MS) removeDatabase(path);
    }
  } catch {
    // Another process is doing the same.
  }
}
