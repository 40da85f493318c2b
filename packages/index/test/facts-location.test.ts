import { existsSync, utimesSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { makeTree } from "@dowse/testkit";
import { expect, test, vi } from "vitest";
import { databasePath, removeOldVersions } from "../src/facts/location.ts";
import { isOnLocalDisk } from "../src/file-systems.ts";

// A test cannot mount a network disk.
vi.mock("../src/file-systems.ts");

test("machines that share a cache over a network each have their own database", () => {
  const cache = join(makeTree({}), "not/yet/made");
  vi.mocked(isOnLocalDisk).mockReturnValue(true);
  const local = databasePath(cache);
  vi.mocked(isOnLocalDisk).mockReturnValue(false);
  expect(databasePath(cache)).toBe(local?.replace(/\.db$/, `@${encodeURIComponent(hostname())}.db`));
});

test("a machine removes its own surplus databases, and another's only when long unused", () => {
  const daysOld = { "v2@a.db": 1, "v1@a.db": 2, "v2@b.db": 3, "v1@b.db": 4, "v1@c.db": 30 };
  const folder = makeTree(Object.fromEntries(Object.keys(daysOld).map((name) => [name, ""])));
  for (const [name, days] of Object.entries(daysOld)) {
    const time = Date.now() / 1_000 - days * 86_400;
    utimesSync(join(folder, name), time, time);
  }
  removeOldVersions(join(folder, "v3@a.db"));
  expect(Object.keys(daysOld).filter((name) => existsSync(join(folder, name)))).toEqual([
    "v2@a.db",
    "v2@b.db",
    "v1@b.db",
  ]);
});
