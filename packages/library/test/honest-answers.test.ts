import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { makeTree } from "@dowse/testkit";
import { open, paths, places } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";
import { replyText } from "../src/index.ts";

test("a folder named like a secret file is searched, with the index or without", async () => {
  const { json } = open(
    { "credentials/tls.go": "kiwi", "a.key/b.ts": "kiwi", "b/credentials": "kiwi", ".envs/prod": "kiwi" },
    { confined: true, longLived: true },
  );
  const search = async (input) => places(await json("search", { query: "kiwi", ...input }));
  expect(await search({ includeHidden: true })).toEqual(["a.key/b.ts:1", "credentials/tls.go:1"]);
  await json("reindex");
  expect(await search({ includeHidden: true })).toEqual(["a.key/b.ts:1", "credentials/tls.go:1"]);
  expect(await search({ path: "credentials" })).toEqual(["credentials/tls.go:1"]);
  for (const path of ["b/credentials", ".envs", ".envs/prod"])
    await expect(search({ path })).rejects.toMatchObject({ code: "secret_file" });
});

test("a binary file that was named is said not to have been searched", async () => {
  const { text } = open({ "a.dat": "kiwi\0" });
  expect(await text("search", { query: "kiwi", path: "a.dat" })).toContain("a.dat is binary");
});

test("an empty search parses no file twice, and still finds hidden matches and gives its hint", async () => {
  const parsed = [];
  const spy = {
    name: "spy",
    probe: async () => ({ available: true, version: "1" }),
    async matchStructure({ files }) {
      parsed.push(...files.map(({ path }) => path));
      return { declined: "it only watches" };
    },
  };
  const { text } = open({ "a.ts": "f(1, 2)", ".hidden/b.ts": "f(1)", ".c.json": "{}" }, { engines: [spy] });
  expect(await text("search", { type: "ast", query: "f($A)" })).toContain("such as .hidden/b.ts");
  expect(parsed.filter((path) => path === "a.ts")).toHaveLength(1);
  const elsewhere = open({ "a.ts": "f(1, 2)", ".c.json": "{}" });
  expect(await elsewhere.text("search", { type: "ast", query: "f($A)" })).toContain("exactly one argument");
});

test.each(["count", "listFiles"])("%s says `at least` when time runs out", async (method) => {
  const stuck = { name: "stuck", probe: () => new Promise(() => {}), listFiles: async () => ({}) };
  const { answer } = open({ "a.txt": "kiwi" }, { engines: [stuck] });
  const cut = await answer(method, method === "count" ? { query: "kiwi" } : {}, { timeoutMs: 1 });
  expect(replyText(cut)).toMatch(/^Incomplete: The call ran out of time.*\nat least 0 /);
});

test("an engine that cannot list files works alone", async () => {
  const files = { "a.ts": "kiwi()" };
  const grep = open(files, { env: { DOWSE_ENGINES: "git-grep" } });
  expect(await grep.json("search", { query: "kiwi" })).toMatchObject({
    total: 1,
    engine: "git-grep",
    warnings: [],
  });
  const { json } = open(files, { env: { DOWSE_ENGINES: "ast-grep" } });
  expect(paths(await json("listFiles"))).toEqual(["a.ts"]);
  expect(await json("search", { type: "ast", query: "kiwi()" })).toMatchObject({ total: 1, complete: true });
  await expect(json("search", { query: "kiwi" })).rejects.toMatchObject({ code: "no_engine" });
});

test("a missing engine is mentioned once", async () => {
  const env = { DOWSE_RG_PATH: "/missing/rg", DOWSE_ENGINES: "ripgrep,git-grep,builtin" };
  const { warnings } = await open({ "a.txt": "kiwi" }, { env }).json("search", { query: "kiwi" });
  expect(warnings).toEqual([
    expect.stringMatching(/^ripgrep is not.*; builtin and git-grep answered instead/),
  ]);
});

test("clean removes what probing showed", async () => {
  const cache = makeTree();
  const { json } = open({ "a.txt": "kiwi" }, { env: { DOWSE_CACHE_DIR: cache } });
  await json("search", { query: "kiwi" });
  expect(existsSync(join(cache, "probes"))).toBe(true);
  await json("clean");
  expect(readdirSync(cache)).toEqual([]);
});
