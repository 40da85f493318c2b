import {
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { git, makeRepository, makeTree, writeFiles } from "@dowse/testkit";
import { open, places } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";

const pages = (root) => `${root}/.cache/code-search`;
const three = { "a.txt": "kiwi 1\nkiwi 2\n", "b.txt": "kiwi 3\n" };
const first = { query: "kiwi", limit: 1 };

test("pages are stored only on overflow, privately, and out of git's sight", async () => {
  const { root, json } = open(makeRepository(three));
  expect(await json("search", { query: "kiwi" })).not.toHaveProperty("searchId");
  expect(existsSync(`${root}/.cache`)).toBe(false);
  const { searchId } = await json("search", first);
  expect(statSync(`${pages(root)}/${searchId}.page`).mode & 0o777).toBe(0o600);
  expect(git(root, "status", "--porcelain")).toBe("");
});

test("a searchId alone serves the snapshot in another workspace, and says which files have changed", async () => {
  const { root, json } = open(three);
  const { searchId, nextOffset } = await json("search", first);
  writeFiles(root, { "b.txt": "pear\n" });
  const later = open(root, { env: { DOWSE_RG_PATH: "/missing/rg", DOWSE_ENGINES: "ripgrep" } });
  expect(await later.json("search", { searchId, offset: nextOffset })).toMatchObject({
    matches: [{ text: "kiwi 2" }],
    nextOffset: 3,
    warnings: [],
  });
  const last = await later.json("search", { searchId, offset: 3 });
  expect(last).toMatchObject({
    matches: [{ text: "kiwi 3" }],
    warnings: [expect.stringContaining("b.txt changed")],
  });
  expect(last).not.toHaveProperty("nextOffset");
  expect(await later.text("search", { searchId, offset: 9 })).toContain(
    "Nothing at offset 9: the results end at 3.",
  );
});

test("a broad query stops early, and paging resumes it without loss or repeat", async () => {
  const files = { "big.txt": "kiwi\n".repeat(2_500) };
  for (let index = 0; index < 300; index++)
    files[`${index % 2 ? "src" : "test"}/${index}.txt`] = "kiwi\npear\nkiwi\n";
  const { json } = open(files);
  let page = await json("search", { query: "kiwi", limit: 700 });
  expect(page).toMatchObject({ total: 1_000, totalExact: false, complete: true });
  const seen = places(page);
  while (page.nextOffset) {
    page = await json("search", { searchId: page.searchId, offset: page.nextOffset });
    seen.push(...places(page));
  }
  expect(page).toMatchObject({ total: 3_100, totalExact: true, fileCount: 301 });
  expect(seen).toEqual(places(await json("search", { query: "kiwi" }, { all: true })));
});

test("files_only pages by file, past the first window", async () => {
  const { json } = open(
    Object.fromEntries(Array.from({ length: 1_010 }, (_, index) => [`${1000 + index}`, "kiwi\nkiwi\n"])),
  );
  const { searchId } = await json("search", { query: "kiwi", outputFormat: "files_only" });
  expect(places(await json("search", { searchId, offset: 1_000, limit: 2 }))).toEqual(["1999:1", "2000:1"]);
});

test("300,000 matching lines give five hits, marked as cut short", async () => {
  const text = await open({ "a.txt": "kiwi\n".repeat(300_000) }).text("search", { query: "kiwi", limit: 5 });
  expect(text).toMatch(
    /^at least 1000 matches in 1 file\n.*Showing 1-5 of at least 1000\. Next: searchId=\w{6} offset=6$/s,
  );
});

test("an old, damaged or made-up searchId has expired", async () => {
  const { root, json } = open(three);
  const [old, damaged] = [(await json("search", first)).searchId, (await json("search", first)).searchId];
  utimesSync(`${pages(root)}/${old}.page`, 0, 0);
  const path = `${pages(root)}/${damaged}.page`;
  writeFileSync(path, readFileSync(path, "utf8").replace("kiwi 2", "kiwi 9"));
  for (const searchId of [old, damaged, "zzzzzz", "../../a.txt"]) {
    await expect(open(root).json("search", { searchId })).rejects.toMatchObject({
      code: "expired",
      message: expect.stringContaining("expired"),
    });
  }
});

test("expired pages go, and then the oldest, to keep the folder under its cap", async () => {
  const root = makeTree({
    ...three,
    ".cache/code-search/aaaaaa.page": "",
    ".cache/code-search/bbbbbb.page": "",
    ".cache/code-search/cccccc.page": "",
  });
  utimesSync(`${pages(root)}/aaaaaa.page`, 0, 0);
  for (const name of ["bbbbbb", "cccccc"]) truncateSync(`${pages(root)}/${name}.page`, 40e6);
  utimesSync(`${pages(root)}/bbbbbb.page`, new Date(), new Date(Date.now() - 60_000));
  const { searchId } = await open(root).json("search", first);
  expect(readdirSync(pages(root)).sort()).toEqual([".gitignore", "cccccc.page", `${searchId}.page`].sort());
});

test("pages stay out of a read-only project, and never follow a link", async () => {
  const [readOnly, linked, elsewhere] = [makeTree(three), makeTree(three), makeTree()];
  symlinkSync(elsewhere, `${linked}/.cache`);
  for (const dowse of [open(readOnly, { readOnly: true }), open(linked)]) {
    const { searchId } = await dowse.json("search", first);
    expect(places(await open(dowse.root).json("search", { searchId, offset: 3 }))).toEqual(["b.txt:1"]);
  }
  expect([existsSync(`${readOnly}/.cache`), readdirSync(elsewhere)]).toEqual([false, []]);
});

test("a page reaches only a caller that could have found it", async () => {
  const env = { DOWSE_CACHE_DIR: makeTree() };
  const cli = open({ ...three, "z.pem": "kiwi" }, { env });
  const server = open(cli.root, { env, confined: true });
  const [withSecret, without] = [
    await cli.json("search", first),
    await cli.json("search", { ...first, filePattern: "*.txt" }),
  ];
  await expect(server.json("search", { searchId: withSecret.searchId })).rejects.toMatchObject({
    code: "expired",
  });
  expect((await server.json("search", { searchId: without.searchId })).total).toBe(3);
  await expect(open(three, { env }).json("search", { searchId: without.searchId })).rejects.toMatchObject({
    code: "expired",
  });
  await expect(cli.json("listFiles", { searchId: without.searchId })).rejects.toThrow("belongs to search");
});

test("with nowhere to store pages, the answer still comes and says how to go on", async () => {
  const { text } = open(three, { env: { DOWSE_CACHE_DIR: `${makeTree({ file: "" })}/file/cache` } });
  expect(await text("search", first)).toMatch(
    /could not be stored.*\nShowing 1-1 of 3\. Repeat with offset=2$/s,
  );
});
