import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { makeTree } from "@dowse/testkit";
import { expect, test } from "vitest";
import { TreeWriter } from "../src/tree-writer.ts";

function writeAll(root, platform, paths) {
  const writer = new TreeWriter("kiwi", root, platform);
  for (const [index, path] of paths.entries()) writer.write(path, Buffer.from(String(index)));
  return writer.gaps.join();
}

test("names that Windows cannot hold are left out, and named", () => {
  const root = makeTree();
  const gaps = writeAll(root, "win32", ["a.c", "aux.c", "a.c:stream", ".git./config"]);
  expect(gaps).toMatch(/: aux\.c, a\.c:stream, \.git\.\/config\.$/);
  expect(readdirSync(root)).toEqual(["a.c"]);
});

test("a file never replaces another that answers to its name", () => {
  // They stand for DSCP.h and BUILD on a disk that ignores case.
  const root = makeTree({ "dscp.h": "first", build: "" });
  expect(writeAll(root, "darwin", ["dscp.h", "build/a.c"])).toMatch(/: dscp\.h, build\/a\.c\.$/);
  expect(readFileSync(join(root, "dscp.h"), "utf8")).toBe("first");
});

test("of one name given twice, the later counts", () => {
  const root = makeTree();
  expect(writeAll(root, "linux", ["a.c", "a.c"])).toBe("");
  expect(readFileSync(join(root, "a.c"), "utf8")).toBe("1");
});

test("a colon or a backslash is part of a name, except on Windows", () => {
  const names = ["C:\\temp\\log.txt", "x:12"];
  const root = makeTree();
  expect(writeAll(root, "linux", names)).toBe("");
  expect(readdirSync(root).sort()).toEqual(names);
  expect(writeAll(makeTree(), "win32", names)).toContain(names.join(", "));
});
