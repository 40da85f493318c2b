import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const folder = new URL("../../../.changeset/", import.meta.url);

// `npm run release` stops at a changeset for the root package, which is no member of the workspace.
test("every changeset is for the package that carries the version", () => {
  const names = readdirSync(folder).filter((name) => name.endsWith(".md"));
  const isForCli = (name) =>
    /^---\n"@dowse\/cli": \w+\n---/.test(readFileSync(new URL(name, folder), "utf8"));
  expect(names.filter((name) => !isForCli(name))).toEqual([]);
});
