import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { makeTree, tarball, writeFiles, zip } from "@dowse/testkit";
import { describe, expect, test } from "vitest";
import { unpackTar, unpackZip } from "../src/archives.ts";
import { TargetCache } from "../src/cache.ts";
import { TreeWriter } from "../src/tree-writer.ts";

function obtain(cacheDir, fill) {
  const resolve = async (job) => ({ key: "k", name: "kiwi", fill: (writer) => fill(writer, job) });
  return new TargetCache({ cacheDir, roots: [] }).obtain(
    { key: "k", name: "kiwi", resolve },
    { offline: false, report() {} },
  );
}

const leftIn = (cache) =>
  readdirSync(cache, { recursive: true }).filter((path) => !/^target(s|-work|-pins)$/.test(path));

describe.each([
  ["tar", tarball, unpackTar],
  ["zip", zip, unpackZip],
])("a %s archive", (_, pack, unpack) => {
  const fromArchive = (cache, bytes) =>
    obtain(cache, (writer, { signal }) =>
      unpack(join(makeTree({ archive: bytes }), "archive"), (path) => path, writer, signal),
    );

  test("gives its files, without links or git's data", async () => {
    const { folder } = await fromArchive(
      makeTree(),
      pack({ "a/b.txt": "kiwi", "a/c": { link: "../a/b.txt" }, ".git/config": "x", empty: "" }),
    );
    expect(readdirSync(folder, { recursive: true }).sort()).toEqual(["a", "a/b.txt", "empty"]);
  });

  test.each([
    ["refused", { "../../out.txt": "x" }],
    ["refused", { [join(makeTree(), "out.txt")]: "x" }],
    ["refused", { "a\\..\\..\\out.txt": "x" }],
    ["refused", { "a/link": { link: "../../out" } }],
    ["refused", { link: { link: makeTree() } }],
    ["over_limit", { big: { size: 2 ** 30 + 1 } }],
  ])("is %s for %j, and leaves nothing", async (code, entries) => {
    const cache = makeTree();
    await expect(fromArchive(cache, pack({ "fine.txt": "x", ...entries }))).rejects.toMatchObject({ code });
    expect(leftIn(cache)).toEqual([]);
  });

  test("that is cut short is damaged", async () => {
    const bytes = pack({ a: "kiwi".repeat(5_000), b: "pear" });
    await expect(fromArchive(makeTree(), bytes.subarray(0, bytes.length / 2))).rejects.toThrow("damaged");
  });
});

test("the 200,001st file is refused", () => {
  const writer = new TreeWriter("kiwi", makeTree());
  for (let count = 0; count < 200_000; count++) writer.reserve("a", 0);
  expect(() => writer.reserve("a", 0)).toThrow("200,000 files");
});

test("two caches that share a folder fill an entry once", async () => {
  const cache = makeTree();
  let fills = 0;
  const [one, other] = await Promise.all([1, 2].map(() => obtain(cache, async () => void fills++)));
  expect([fills, one.folder]).toEqual([1, other.folder]);
});

test("what a killed process left is cleared, and its lock is taken over", async () => {
  const cache = makeTree();
  const [work, { pid }] = [join(cache, "target-work"), spawnSync("true")];
  let claim = [];
  await obtain(cache, async () => {
    const name = readdirSync(work).find((one) => one.endsWith(encodeURIComponent(hostname())));
    claim = [name.replace(/^\d+/, pid), readFileSync(join(work, name))];
  });
  rmSync(join(cache, "targets"), { recursive: true });
  writeFiles(work, { [claim[0]]: claim[1], [`${pid}-abc/files/half.txt`]: "" });
  await obtain(cache, async () => {});
  expect(readdirSync(work)).toEqual([]);
});

test("a clean in mid-fetch cannot leave an entry with files missing", async () => {
  const cache = makeTree();
  const fill = async (writer) => {
    writer.write("a/1", Buffer.from(""));
    rmSync(join(cache, "target-work"), { recursive: true });
    writer.write("b/2", Buffer.from(""));
  };
  await expect(obtain(cache, fill)).rejects.toThrow();
  expect(leftIn(cache)).toEqual([]);
});
