import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { htmlPage, makeTree, redirectTo, startServer, startSite } from "@dowse/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { invoke, operations, replyText, Workspace } from "../src/index.ts";
import { open, pathsIn } from "./made-up-packages.ts";

const MANUAL = "/usr/share/doc/python-markdown-doc/docs";

const startKiwi = () =>
  startSite({
    "/docs/": htmlPage("Kiwi", "build/peeling.html", "old.html"),
    "/docs/old.html": redirectTo("/docs/build/peeling.html"),
    "/docs/build/peeling.html": `<main><h1>Peeling</h1><h2 id="sec-17">2.1. With a <code>spoon</code></h2><p>Scoop the kiwi.
      <h3>Care</h3><p>Slowly.<h2>With a knife</h2><p>Cut the kiwi.</main>`,
  });

test("a section is read by its heading, its slug, its anchor or its URL", async () => {
  const { url, host } = await startKiwi();
  const [dowse, target] = [open(makeTree()), `site:${host}/docs`];
  const locators = [
    "build/peeling.md#2.1. With a spoon",
    "#2.1. With a spoon",
    "build/peeling#with-a-spoon",
    "build/peeling.html#sec-17",
    "old.html#sec-17",
    `${url}/docs/build/peeling.html#sec-17`,
    "build/peeling.html:5-11",
  ];
  const { items, complete } = await dowse.read({ locators, target });
  expect(complete).toBe(true);
  const text = "## 2.1. With a spoon\n\nScoop the kiwi.\n\n### Care\n\nSlowly.";
  expect(items).toMatchObject(locators.map((locator) => ({ locator, path: "build/peeling.md", text })));
  expect((await dowse.read({ locators: ["index.md:1"], target })).items[0].text).toBe(`<${url}/docs/>`);
  await expect(dowse.read({ locators: ["build/peeling#constructor"], target })).rejects.toThrow(
    "No symbol constructor in build/peeling.md",
  );
  expect((await dowse.listFiles({ target, includeHidden: true })).total).toBe(2);
  await expect(dowse.diff({ target })).rejects.toThrow("A site has no versions");
});

test("a site is checked again with ETags, while its pinned name and --offline keep to what was read", async () => {
  const { host, routes, requests, downloads } = await startKiwi();
  const [env, target] = [{ DOWSE_CACHE_DIR: makeTree() }, `site:${host}/docs/`];
  const [dowse, offline] = [open(makeTree(), env), open(makeTree(), env, { offline: true })];
  const count = (client, name) => client.count({ query: "mango", target: name });
  await expect(count(offline, target)).rejects.toThrow("not in the cache, and dowse is offline");
  expect(requests).toEqual([]);
  const first = await count(dowse, target);
  expect(first).toMatchObject({ total: 0, complete: true, targetOrigin: "links" });

  routes["/docs/"] += "<main>mango</main>";
  requests.length = downloads.length = 0;
  expect(await count(dowse, target)).toEqual(first);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 6 * 60_000 });
  onTestFinished(() => vi.useRealTimers());
  expect(await count(offline, target)).toMatchObject({
    total: 0,
    warnings: [expect.stringContaining("Offline")],
  });
  expect(requests).toEqual([]);

  expect((await count(dowse, target)).total).toBe(1);
  expect(downloads).toEqual(["/docs/"]);
  expect(await count(dowse, first.target)).toEqual(first);
  await expect(count(open(makeTree()), first.target)).rejects.toMatchObject({ code: "expired" });
});

test("the server reads only allowed hosts, cached or not, and says what it skipped", async () => {
  const { host, routes, requests } = await startKiwi();
  routes["/docs/old.html"] = redirectTo("/docs/old.html");
  const [root, env, target] = [makeTree(), { DOWSE_CACHE_DIR: makeTree() }, `site:${host}/docs/`];
  const [closed, opened] = await Promise.all([
    startServer([root], { env }),
    startServer([root, "--allow-host", "127.0.0.1"], { env }),
  ]);
  onTestFinished(() => Promise.all([closed.close(), opened.close()]));
  const refusal = { error: { code: "refused", hint: expect.stringContaining("--allow-host 127.0.0.1") } };
  expect(await closed.json("list_files", { target })).toMatchObject(refusal);
  expect(requests).toEqual([]);
  expect((await opened.call("search", { query: "Cut the", target })).text.split("\n").slice(1)).toEqual([
    "1 match in 1 file",
    "build/peeling.md",
    "  With a knife 13-15",
    "  15: Cut the kiwi.",
    "Incomplete: Skipped old.html: it redirects in a loop.",
  ]);
  expect(await closed.json("list_files", { target })).toMatchObject(refusal);
});

test("a slow site is pending, and a later call gets its pages or its failure", async () => {
  const waiting = {};
  const { host, requests } = await startSite({
    "/good/": htmlPage("Good", "slow"),
    "/good/slow": (response) => (waiting.good = response),
    "/bad/": (response) => (waiting.bad = response),
  });
  const cache = makeTree();
  const workspace = new Workspace({ roots: [makeTree()], env: { ...process.env, DOWSE_CACHE_DIR: cache } });
  onTestFinished(() => workspace.close());
  const list = (path, timeoutMs) =>
    invoke(workspace, operations.listFiles, { target: `site:${host}/${path}/` }, { timeoutMs });
  for (const path of ["good", "bad"])
    expect((await list(path, 30)).output).toMatchObject({ status: "pending", complete: false });
  await vi.waitUntil(() => waiting.good && waiting.bad, 20_000);
  waiting.good.end("<!doctype html>Text");
  waiting.bad.writeHead(403).end();
  await vi.waitUntil(() => readdirSync(join(cache, "target-work")).length === 0, 20_000);

  requests.length = 0;
  expect(replyText(await list("good"))).toContain("2 files");
  await expect(list("bad", 5_000)).rejects.toThrow("answers with HTTP 403");
  expect(requests).toEqual([]);
});

test("a package names its site, ready to use", async () => {
  const { url } = await startKiwi();
  const manifest = JSON.stringify({ version: "1.0.0", homepage: `${url}/docs/#intro` });
  const dowse = open(makeTree({ "node_modules/kiwi/package.json": manifest }));
  const { targetDocs } = await dowse.listFiles({ target: "npm:kiwi" });
  expect(await pathsIn(dowse, targetDocs)).toEqual(["index.md", "build/peeling.md"]);
});

test("a real manual is searched, asked, outlined and read", async ({ skip }) => {
  if (!existsSync(MANUAL) && !process.env.DOWSE_TEST_NO_SKIP) skip("needs Debian's python-markdown-doc");
  const pages = readdirSync(MANUAL, { recursive: true }).filter((path) => path.endsWith(".html"));
  const { host } = await startSite(
    Object.fromEntries(pages.map((path) => [`/${path}`, readFileSync(join(MANUAL, path))])),
  );
  const [dowse, target] = [open(makeTree()), `site:${host}`];

  const found = await dowse.search({ query: "slugify_unicode", path: "extensions", target });
  expect(found).toMatchObject({ complete: true, matches: [{ path: "extensions/toc.md" }] });
  const { passages } = await dowse.ask({
    question: "how do I add line numbers to highlighted code?",
    target,
  });
  expect(passages[0].path).toMatch(/code_hilite|fenced_code/);
  const { files } = await dowse.outline({ path: "extensions/tables.md", target });
  expect(files[0].symbols.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["Tables", "Syntax", "Usage"]),
  );
  const { items } = await dowse.read({ locators: ["extensions/tables.html#syntax"], target });
  expect(items[0].text).toMatch(/^## Syntax\n.*```\w*\nFirst Header +\| Second Header\n/s);
  expect(items[0].text).not.toContain("## Usage");
});
