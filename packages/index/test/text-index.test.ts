import { EventEmitter } from "node:events";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
  watch,
  writeFileSync,
} from "node:fs";
import { makeTree } from "@dowse/testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { clearCache, trimCache } from "../src/cache-size.ts";
import { TextIndex } from "../src/text-index.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, watch: vi.fn(fs.watch) };
});

const { signal } = new AbortController();
const build = { afresh: false, onProgress() {} };
const files = { "a.txt": "kiwi fruit\n", "b.txt": "pear tree\n" };

function openIndex(root, cacheDir = makeTree(), mode = undefined) {
  const index = new TextIndex(root, cacheDir, { watch: true, mode, excludes: () => false });
  onTestFinished(() => index.close());
  return index;
}

async function candidates(index, text) {
  const selected = await index.select({ folder: "", includeHidden: false, containing: { text }, signal });
  return selected.files?.map(({ path }) => path) ?? selected;
}

function inotifyWatches() {
  const infos = readdirSync("/proc/self/fdinfo").map((name) => {
    try {
      return readFileSync(`/proc/self/fdinfo/${name}`, "utf8");
    } catch {
      return "";
    }
  });
  return infos.join("").match(/^inotify wd/gm)?.length ?? 0;
}

describe.runIf(process.platform === "linux")("a text index", () => {
  test("makes no query wait for it, and then rules files out", async () => {
    const index = openIndex(makeTree(files));
    expect(await candidates(index, "kiwi fruit")).toBe("it is loading");
    await expect.poll(() => candidates(index, "kiwi fruit"), { timeout: 20_000 }).toEqual(["a.txt"]);
  });

  test("in a burst, only the first queries scan, and the rest finish the filter", async () => {
    const root = makeTree({
      ...files,
      ...Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`${index}.txt`, "plum\n"])),
    });
    // Files that were only just written are not read.
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
    onTestFinished(() => vi.useRealTimers());
    const index = openIndex(root);
    const answers = await Promise.all(Array.from({ length: 8 }, () => candidates(index, "kiwi fruit")));
    expect(answers).toEqual([...Array(4).fill("it is loading"), ...Array(4).fill(["a.txt"])]);
  });

  test.each([
    ["whole", () => {}, 0],
    ["truncated", (path) => truncateSync(path, 40), 2],
    ["garbled", (path) => writeFileSync(path, readFileSync(path).fill(1, readFileSync(path).length - 4)), 2],
  ])("reuses a stored filter only if it is sound: %s", async (_state, damage, pending) => {
    const [root, cacheDir] = [makeTree(files), makeTree()];
    await openIndex(root, cacheDir).update(signal, build);
    damage(`${cacheDir}/filters/${readdirSync(`${cacheDir}/filters`)[0]}`);
    const next = openIndex(root, cacheDir);
    await next.update(signal);
    expect(next.status()).toMatchObject({ files: 2, pending });
    expect(await candidates(next, "pear tree")).toContain("b.txt");
  });

  test("watches no ignored folder, and lets go when closed", async () => {
    const root = makeTree({ ".gitignore": "ignored/\n", "a/1": "", "b/1": "", "c/1": "", "d/1": "" });
    for (let count = 0; count < 2_000; count++) mkdirSync(`${root}/ignored/${count}`, { recursive: true });
    const before = inotifyWatches();
    const index = openIndex(root);
    await index.update(signal);
    expect(inotifyWatches() - before).toBe(5);
    await index.close();
    expect(inotifyWatches()).toBe(before);
  });

  const silentWatcher = () => Object.assign(new EventEmitter(), { close() {} });
  const noWatchesLeft = () => {
    throw Object.assign(new Error("ENOSPC: System limit for number of file watchers reached"), {
      code: "ENOSPC",
    });
  };

  test.each([
    ["events", noWatchesLeft, "ENOSPC: System limit for number of file watchers reached"],
    ["events", silentWatcher, "a test event did not arrive"],
    ["marker", undefined, "the root has no .git folder to hold a marker file"],
  ])("checks stamps, and stays fresh, when %s fail (%#)", async (mode, kernel, watchFault) => {
    if (kernel) vi.mocked(watch).mockImplementation(kernel);
    onTestFinished(() => vi.mocked(watch).mockReset());
    const root = makeTree(files);
    const index = openIndex(root, makeTree(), mode);
    await index.update(signal, build);
    expect(index.status()).toMatchObject({ watchMode: "stamps", watchFault, watchedFolders: 0, pending: 0 });
    writeFileSync(`${root}/b.txt`, "plum tree\n");
    await index.update(signal);
    expect(await candidates(index, "plum tree")).toEqual(["b.txt"]);
  });

  test.each(["events", "marker"])("leaves nothing in the tree by testing %s", async (mode) => {
    const root = makeTree({ ...files, ".git/HEAD": "" });
    const look = () => [statSync(root).mtimeMs, readdirSync(root, { recursive: true })];
    const before = look();
    const index = openIndex(root, makeTree(), mode);
    await index.update(signal, build);
    expect([index.status().watchMode, look()]).toEqual([mode, before]);
  });
});

test("the cache sheds its least recently used entries, and is cleared of nothing but ours", async () => {
  const cacheDir = makeTree({
    "filters/old": "x".repeat(100),
    "filters/new": "x".repeat(100),
    "theirs.txt": "x",
  });
  utimesSync(`${cacheDir}/filters/old`, 0, 0);
  await trimCache(cacheDir, 150);
  expect(readdirSync(`${cacheDir}/filters`)).toEqual(["new"]);
  expect(await clearCache(cacheDir)).toBe(100);
  expect(readdirSync(cacheDir)).toEqual(["theirs.txt"]);
});
