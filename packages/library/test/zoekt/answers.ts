import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { git, makeTree, missingProgram, runCli, startServer } from "@dowse/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { many, organisation, PRICES, ZOEKT_SYNTAX } from "./organisation.ts";
import {
  commit,
  downloads,
  folderOf,
  index,
  missing,
  openZoekt,
  pathsOf,
  repository,
  serve,
  settingsWith,
  until,
} from "./servers.ts";

const { shop, prices, bulk, servers } = organisation;

describe.skipIf(missing)("zoekt:NAME", () => {
  const org = openZoekt({ servers, repositories: "^acme/" });

  describe("across two servers", () => {
    test("a match names its repository and commit, and has its scope and context", async () => {
      expect(await org.search({ query: "lookupPrice\\(", before: 1 })).toMatchObject({
        target: "zoekt:org",
        complete: true,
        warnings: [],
        totalExact: true,
        matches: [
          { path: `${prices}/src/prices.ts`, line: 2, column: 17 },
          {
            path: `${shop}/src/cart.ts`,
            scope: `${shop}/src/cart.ts#Cart.add`,
            before: ["  add(item: string) {"],
          },
          { path: `${shop}/test/cart.test.ts`, line: 1 },
        ],
      });
      expect(await org.count({ query: "lookupPrice" })).toMatchObject({
        total: 4,
        fileCount: 3,
        totalExact: true,
      });
    });

    test.for(ZOEKT_SYNTAX.slice(0, 3))("%s is text, not Zoekt's syntax", async (query) => {
      expect((await org.search({ query, type: "text" })).matches).toMatchObject([{ text: query }]);
    });

    test("case is ignored as it is locally", async () => {
      expect((await org.count({ query: "σοφος" })).total).toBe(2);
      expect((await org.count({ query: "5µm" })).total).toBe(2);
      expect((await org.count({ query: "k\\z", filePattern: ["*.txt"] })).total).toBe(1);
      expect((await org.count({ query: "LOOKUPPRICE", caseSensitive: false })).total).toBe(4);
      expect((await org.count({ query: "lookupprice", caseSensitive: true })).total).toBe(0);
    });

    test.for(["congress assembled", "sun", "ſun", "вода", "ṡome"])(
      "%s equals its archaic form",
      async (query) => {
        expect(pathsOf((await org.search({ query })).matches)).toEqual([`${shop}/archaic.text`]);
      },
    );

    test("path takes a group of repositories, one with or without its commit, a folder or a file", async () => {
      const filesIn = async (filters) => (await org.count({ query: "lookupPrice", ...filters })).fileCount;
      const paths = [".", "acme", "acme/shop/", shop, "./acme/shop/src", `${shop}/src/cart.ts`];
      expect(await Promise.all(paths.map((path) => filesIn({ path })))).toEqual([3, 3, 2, 2, 1, 1]);
      for (const path of ["acme/sho", "acme/shop/sr", "bulk", bulk, "../..", "/etc"])
        await expect(filesIn({ path })).rejects.toMatchObject({ code: "bad_path" });
    });

    test("filters start from each repository's root", async () => {
      const listed = async (filters) => pathsOf((await org.listFiles(filters)).files);
      expect(await listed({ filePattern: ["src/*.{ts,js}"] })).toEqual([
        `${prices}/src/prices.ts`,
        `${shop}/src/cart.ts`,
      ]);
      expect(await listed({ language: "typescript", intent: ["test"] })).toEqual([
        `${shop}/test/cart.test.ts`,
      ]);
      expect(await listed({ path: "acme/prices", excludePattern: ["src"] })).toEqual([`${prices}/logo.png`]);
      expect(await listed({ path: "acme/shop", fileType: ["txt"], recursive: false })).toEqual([
        `${shop}/notes#1:2.txt`,
      ]);
      await expect(listed({ language: "klingon" })).rejects.toMatchObject({ code: "bad_input" });
    });

    test("hidden files are left out, and an empty result says so", async () => {
      expect((await org.search({ query: "onlyHidden" })).warnings).toEqual([
        expect.stringContaining("1 hidden file"),
      ]);
      expect((await org.search({ query: "onlyHidden", includeHidden: true })).total).toBe(1);
    });

    test("symbols are found, read and outlined", async () => {
      const id = `${shop}/src/cart.ts#Cart.add`;
      expect((await org.findSymbols({ name: "Cart.add" })).symbols).toMatchObject([
        { id, line: 5, endLine: 7 },
      ]);
      expect((await org.findSymbols({ name: "acme/shop/src/cart.ts#add" })).symbols).toMatchObject([{ id }]);
      expect(pathsOf((await org.search({ query: "lookupPrice", type: "symbol" })).matches)).toEqual([
        `${prices}/src/prices.ts`,
      ]);
      expect(pathsOf((await org.findSymbols({ name: "vendoredOnly" })).symbols)).toEqual([
        `${shop}/vendor/lib/old.ts`,
      ]);
      expect(JSON.stringify(await org.outline({ path: "acme/shop/src/cart.ts" }))).toContain("Cart");

      const locators = [
        id,
        "#lookupPrice",
        "acme/prices/src/prices.ts:3",
        "acme/shop/notes#1:2.txt:2",
        "acme/shop/empty.ts",
      ];
      expect(await openZoekt({ servers, repositories: "^acme/" }).read({ locators })).toMatchObject({
        complete: true,
        items: [
          { id, endLine: 7 },
          { id: `${prices}/src/prices.ts#lookupPrice` },
          { text: PRICES.split("\n")[2] },
          { text: ZOEKT_SYNTAX[1] },
          { totalLines: 0 },
        ],
      });
      expect(await org.read({ locators: ["acme/shop/no.ts:1", id] })).toMatchObject({
        items: [{ id }],
        complete: false,
        warnings: [expect.stringContaining("acme/shop/no.ts is not in zoekt:org")],
      });
    });

    test("a structural search and a question download only candidates", async () => {
      const dowse = openZoekt({ servers, repositories: "^(acme/|bulk)" });
      expect(await dowse.search({ query: 'lookupPrice($A, "EUR")', type: "ast" })).toMatchObject({
        complete: true,
        matches: [{ path: `${shop}/src/cart.ts`, captures: { A: "item" } }],
      });
      const { passages, complete } = await dowse.ask({ question: "how is a price converted to a currency?" });
      expect([passages[0].scope, complete]).toEqual([`${prices}/src/prices.ts#lookupPrice`, true]);
      expect(readdirSync(downloads, { recursive: true }).filter((path) => path.endsWith(".py"))).toEqual([]);
    });

    test("a question with more candidates than it downloads says so", async () => {
      const { passages, caps } = await openZoekt({ servers, repositories: "bulk" }).ask({
        question: "what returns the needle?",
        keywords: ["spare_599"],
      });
      expect(passages[0].path).toBe(`${bulk}/f599.py`);
      expect(caps).toContain("downloaded the likeliest 400 of 620 files (narrow with path)");
    });

    test("a broad search is paged to its end", async () => {
      const dowse = openZoekt({ servers });
      const first = await dowse.search({
        query: "needle",
        path: "bulk",
        limit: 1_000,
        outputFormat: "compact",
      });
      expect(first).toMatchObject({ total: 1_000, totalExact: false, complete: true });
      const rest = await dowse.search({
        target: undefined,
        searchId: first.searchId,
        offset: first.nextOffset,
      });
      expect(rest).toMatchObject({ total: 1_240, totalExact: true, warnings: [] });
      expect(new Set([...first.matches, ...rest.matches].map(({ path, line }) => path + line)).size).toBe(
        1_240,
      );
    });

    test("Zoekt runs the regex when its text alone leaves many candidates", async () => {
      const dowse = openZoekt({ servers, repositories: "bulk", maxDownloads: 20, maxCandidates: 100 });
      expect(
        await dowse.count({ query: "needle\\(\\d{2}[7-7]\\)(?!x)$|\\(9\\d\\)", filePattern: ["f{1,9}*.py"] }),
      ).toMatchObject({
        total: 20,
        complete: true,
      });
    });

    test("what needs more than candidate files is declined", async () => {
      const calls = [
        org.findReferences({ symbol: "Cart" }),
        org.outline({ path: "acme" }),
        org.search({ query: "a", type: "ranked" }),
      ];
      for (const { reason } of await Promise.allSettled(calls))
        expect(reason).toMatchObject({
          code: "refused",
          message: expect.stringContaining("not available on zoekt:org"),
        });
    });

    test("the CLI and a confined server give the same answer, and the server withholds secrets", async () => {
      const launch = { cwd: makeTree(), env: settingsWith({ servers, repositories: "^acme/" }) };
      const server = await startServer([], launch);
      onTestFinished(server.close);
      const target = "zoekt:org";
      const { text } = await server.call("search", { query: "table.get", target });
      expect(text).toContain(`${prices}/src/prices.ts`);
      expect(runCli(["search", "table.get", "--target", target], launch).stdout.trim()).toBe(text);
      expect(runCli(["search", "kiwiSecret", "--target", target], launch).status).toBe(0);
      expect(await server.json("count", { query: "kiwiSecret", target })).toMatchObject({ total: 0 });
      expect(
        (await server.call("read", { locators: ["acme/shop/certs/server.pem"], target })).text,
      ).toContain("secret_file");
    });
  });

  test.skipIf(missingProgram("zoekt-index", ["-help"]))(
    "an index made without git is named by its time",
    async () => {
      const [source, folder] = [makeTree({ "plain/a.txt": "zebra\n" }), makeTree()];
      execFileSync("zoekt-index", ["-disable_ctags", "-index", folder, join(source, "plain")], {
        stdio: "ignore",
      });
      const dowse = openZoekt({ servers: [(await serve(folder)).url] });
      const [{ path }] = (await dowse.search({ query: "zebra" })).matches;
      expect(path).toMatch(/^plain@t\d{13}\/a.txt$/);
      expect((await dowse.read({ locators: [path] })).items).toMatchObject([{ text: "zebra" }]);
    },
  );

  test("only the first branch is searched, a submodule has its parent's commit, and a new commit shows at once", async () => {
    const root = repository(
      "moving",
      many(3, () => "apple\n".repeat(600)),
    );
    git(root, "checkout", "--quiet", "-b", "other");
    commit(root, { "branch.py": "apple\n" });
    git(root, "checkout", "--quiet", "main");
    const inner = repository("inner", { "in.py": "quince\n" });
    const cache = makeTree();
    git(cache, "clone", "--quiet", "--bare", inner, "example.invalid/inner.git");
    git(root, "update-index", "--add", "--cacheinfo", `160000,${git(inner, "rev-parse", "HEAD")},sub`);
    commit(root, {
      ".gitmodules": '[submodule "sub"]\npath = sub\nurl = https://example.invalid/inner\n',
      "sub/.keep": "",
    });
    git(root, "config", "zoekt.web-url", "https://example.invalid/moving");
    git(root, "config", "zoekt.web-url-type", "github");
    const flags = ["-disable_ctags", "-branches", "main,other", "-repo_cache", cache];
    const folder = await index(makeTree(), [root], flags);
    const dowse = openZoekt({ servers: [(await serve(folder)).url] });
    const before = folderOf(root);
    expect(pathsOf((await dowse.search({ query: "quince" })).matches)).toEqual([`${before}/sub/in.py`]);
    expect((await dowse.count({ query: "apple" })).fileCount).toBe(3);
    const { searchId } = await dowse.search({ query: "apple", outputFormat: "compact" });

    const outdated = join(downloads, readdirSync(downloads)[0], "files", before);
    utimesSync(outdated, 0, 0);
    commit(root, { "f0.py": "pear\n" });
    await index(folder, [root], flags);
    await until(async () => (await dowse.listFiles()).files[0].path.startsWith(folderOf(root)));
    expect(await dowse.read({ locators: [`${before}/f0.py`] })).toMatchObject({
      items: [{ path: `${folderOf(root)}/f0.py`, text: "pear" }],
      warnings: [expect.stringContaining("lines may have moved")],
    });
    expect(existsSync(outdated)).toBe(false);
    await expect(dowse.search({ searchId, offset: 1_001 })).rejects.toMatchObject({ code: "expired" });
  });
});
