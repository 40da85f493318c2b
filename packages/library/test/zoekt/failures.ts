import { once } from "node:events";
import { createServer } from "node:http";
import { makeTree, missingProgram } from "@dowse/testkit";
import { endpointOf } from "@dowse/zoekt";
import { describe, expect, onTestFinished, test } from "vitest";
import { many, organisation } from "./organisation.ts";
import { folderOf, index, missing, openZoekt, pathsOf, repository, serve } from "./servers.ts";

const { prices, odd, patchy, servers, secondIndex } = organisation;

describe.skipIf(missing)("zoekt:NAME", () => {
  describe("a partial result", () => {
    test("names a server that has stopped", async () => {
      const second = await serve(secondIndex);
      const dowse = openZoekt({ servers: [servers[0], second.url], repositories: "^acme/" });
      expect(await dowse.count({ query: "lookupPrice" })).toMatchObject({ total: 4, complete: true });
      await second.stop();

      const warnings = [
        `${second.url} could not be reached (ECONNREFUSED), so its repositories were not searched.`,
      ];
      const partial = { complete: false, warnings };
      expect(await dowse.count({ query: "lookupPrice" })).toMatchObject({
        total: 3,
        totalExact: false,
        ...partial,
      });
      expect(await dowse.listFiles()).toMatchObject(partial);
      expect(await dowse.findSymbols({ name: "Cart" })).toMatchObject(partial);
      expect(await dowse.ask({ question: "add an item" })).toMatchObject(partial);
      expect(await dowse.count({ query: "lookupPrice", path: "acme/shop" })).toMatchObject({
        total: 3,
        complete: true,
      });
      // It was downloaded above, but that is no proof that it is still there.
      await expect(dowse.read({ locators: [`${prices}/src/prices.ts`] })).rejects.toMatchObject({
        code: "remote",
        hint: warnings[0],
      });
      await expect(openZoekt({ servers: [second.url] }).count({ query: "x" })).rejects.toMatchObject({
        code: "remote",
        message: expect.stringContaining(second.url),
      });
    });

    test("names files that Zoekt did not index", async () => {
      const dowse = openZoekt({ servers, repositories: "^odd$" });
      expect(await dowse.search({ query: "plum" })).toMatchObject({
        matches: [{ path: `${odd}/plain.ts` }],
        complete: false,
        warnings: [
          `Skipped ${odd}/large.ts: it is over Zoekt's -file_limit.`,
          `Skipped ${odd}/wide.ts: Zoekt takes it for binary, as it does UTF-16.`,
        ],
      });
      expect((await dowse.search({ query: "^z$" })).warnings.join()).toContain(
        "tiny.ts: Zoekt indexes no file",
      );
      expect(pathsOf((await dowse.search({ query: "NOT-INDEXED" })).matches)).toEqual([`${odd}/plain.ts`]);
      expect(await dowse.search({ query: "plum", filePattern: ["p*"] })).toMatchObject({
        total: 1,
        complete: true,
      });
      expect(await dowse.listFiles()).toMatchObject({ total: 5, complete: true });
      await expect(dowse.read({ locators: ["odd/large.ts"] })).rejects.toThrow("over Zoekt's -file_limit");
    });

    test("notes what Zoekt was told to ignore, and files whose names do not show them to be binary", async () => {
      const dowse = openZoekt({ servers, repositories: "^patchy$" });
      const ignored = `Zoekt leaves out the files listed in ${patchy}/.sourcegraph/ignore.`;
      expect(await dowse.search({ query: "fig" })).toMatchObject({
        total: 1,
        complete: false,
        warnings: [
          ignored,
          expect.stringMatching(/^Zoekt takes 2 files, such as patchy@\w+\/data\/\S+, for binary/),
          `Skipped ${patchy}/sheets/a.csv: Zoekt takes it for binary, as it does UTF-16.`,
        ],
      });
      expect(await dowse.count({ query: "fig", filePattern: ["NOTES"] })).toMatchObject({
        complete: false,
        warnings: expect.arrayContaining([`Zoekt takes ${patchy}/data/NOTES for binary, as it does UTF-16.`]),
      });
      expect((await dowse.count({ query: "fig", path: "patchy/src" })).warnings).toEqual([ignored]);
      expect((await dowse.listFiles()).warnings).toEqual([ignored]);
      expect((await dowse.search({ query: "fig", type: "ast" })).warnings).toEqual([ignored]);
      expect((await dowse.count({ query: "fig", path: "patchy/src/a.ts" })).warnings).toEqual([]);
    });

    test("names each limit", async () => {
      const count = (limits) => openZoekt({ servers, repositories: "bulk", ...limits }).count;
      expect(await count({ maxCandidates: 620 })({ query: "return" })).toMatchObject({
        total: 620,
        complete: true,
      });
      expect(await count({ maxCandidates: 619 })({ query: "return" })).toMatchObject({
        total: 619,
        totalExact: false,
        warnings: [
          expect.stringContaining(`${servers[1]} has more candidate files than maxCandidates (619)`),
        ],
      });
      const limited = count({ maxDownloads: 400 });
      expect(await limited({ query: "return" })).toMatchObject({
        total: 400,
        totalExact: false,
        warnings: [expect.stringContaining("maxDownloads")],
      });
      expect(await limited({ query: "return" })).toMatchObject({ total: 620, complete: true });
    });

    test.skipIf(missingProgram("ctags-universal"))(
      "of a symbol search starts with what Zoekt's ctags saw",
      async () => {
        const root = repository("tagged", {
          ...many(9, () => "FindMe()\n"),
          "z.py": "def FindMe():\n    pass\n",
        });
        const { url } = await serve(await index(makeTree(), [root], ["-require_ctags"]));
        expect(
          await openZoekt({ servers: [url], maxDownloads: 20 }).findSymbols({ name: "findme" }),
        ).toMatchObject({
          symbols: [{ id: `${folderOf(root)}/z.py#FindMe` }],
          complete: false,
          warnings: [expect.stringContaining("Only 2 of 10 candidate files")],
        });
      },
    );
  });

  describe("behind a proxy", () => {
    /** `handle` answers a request itself, or changes the second server's reply. */
    const proxy = async (handle) => {
      const server = createServer(async (request, response) => {
        const body = Buffer.concat(await request.toArray());
        const forward = async () => (await fetch(servers[1] + request.url, { method: "POST", body })).json();
        const reply = await handle({ request, response, forward });
        if (reply) response.end(JSON.stringify(reply));
      }).listen(0, "127.0.0.1");
      await once(server, "listening");
      onTestFinished(() => server.close().closeAllConnections());
      return `http://127.0.0.1:${server.address().port}`;
    };
    const countWith = (url, entry = {}) =>
      openZoekt({ servers: [servers[0], url], repositories: "^acme/", ...entry }).count({
        query: "lookupPrice",
      });

    test("a token is sent, and never shown", async () => {
      const url = await proxy(({ request, response, forward }) =>
        request.headers.authorization === "Bearer sesame" ? forward() : void response.writeHead(401).end(),
      );
      expect((await countWith({ url, token: "sesame" })).total).toBe(4);
      expect((await countWith(url, { tokenVariable: "ZOEKT_KEY" })).total).toBe(4);
      expect((await countWith(url)).warnings[0]).toContain("asks for a token");
      expect((await countWith(url, { token: "barley" })).warnings).toEqual([
        `${url} refused the token (HTTP 401), so its repositories were not searched.`,
      ]);
    });

    const withStats =
      (stats) =>
      async ({ forward }) => ({ Result: { ...(await forward()).Result, ...stats } });
    test.for([
      ["redirects elsewhere", ({ response }) => void response.writeHead(307, { location: servers[1] }).end()],
      ["answered HTTP 502", ({ response }) => void response.writeHead(502).end("Bad gateway")],
      ["does not serve Zoekt's JSON API", () => ({ Result: {} })],
      ["is still loading its index", withStats({ Crashes: 1 })],
      ["ran out of time", withStats({ ShardsSkipped: 1 })],
      ["ran out of time", withStats({ FilesSkipped: 1 })],
    ])("a server that %s is named", async ([problem, handle]) => {
      const url = await proxy(handle);
      expect(await countWith(url)).toMatchObject({
        complete: false,
        warnings: [expect.stringContaining(`${url} ${problem}`)],
      });
    });

    test("a silent server is given up on", async () => {
      const dowse = openZoekt({ servers: [await proxy(() => {})], timeoutMs: 50 });
      await expect(dowse.listFiles()).rejects.toThrow("did not answer within 0.05 s");
    });

    test("a file name that leaves the cache is not written", async () => {
      const url = await proxy(async ({ forward }) => {
        const reply = await forward();
        for (const file of reply.Result.Files ?? []) file.Repository = "../up";
        return reply;
      });
      expect((await countWith(url)).total).toBe(3);
      const { warnings } = await openZoekt({ servers: [url] }).search({
        query: "lookupPrice",
        includeHidden: true,
      });
      expect(warnings.join()).toContain("its name is not a safe path");
    });
  });

  test("a server without -rpc, and a repository filter that it rejects, are explained", async () => {
    const { url } = await serve(makeTree(), []);
    await expect(openZoekt({ servers: [url] }).listFiles()).rejects.toThrow("is it running with -rpc?");
    await expect(openZoekt({ servers, repositories: "(" }).listFiles()).rejects.toThrow("missing closing )");
  });
});

describe("the config", () => {
  const local = ["http://127.0.0.1:6070"];
  test.for([
    [undefined, "zoekt:org is not in"],
    ["anything", "has a bad value at its top"],
    [{ servers: [] }, "has a bad value at servers"],
    [{ servers: local, repos: "x" }, "has the unknown key repos"],
    [{ servers: ["http://me:hunter2@127.0.0.1"] }, "has a bad URL at servers.0"],
    [{ servers: local, tokenVariable: "UNSET_TOKEN" }, "UNSET_TOKEN, which is not set"],
    [{ servers: local, token: "hunter2\nx" }, "cannot go in a header"],
  ])("%j is an error for that target alone", async ([entry, problem]) => {
    const dowse = openZoekt(entry);
    const error = await dowse.listFiles().catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "setup", message: expect.stringContaining(problem) });
    expect(error.message).not.toContain("hunter2");
    expect((await dowse.search({ query: "x", target: undefined })).complete).toBe(true);
  });

  test("a token goes off this machine only over https", () => {
    const settle = (url) => endpointOf("org", { org: { servers: [url], token: "t" } }, "config.json", {});
    expect(() => settle("http://zoekt.invalid")).toThrow("unencrypted");
    expect(settle("https://zoekt.invalid/code/").servers).toEqual([
      { url: "https://zoekt.invalid/code", token: "t", env: {} },
    ]);
  });

  test("offline, it is refused", async () => {
    await expect(openZoekt({ servers: local }, { offline: true }).listFiles()).rejects.toMatchObject({
      code: "refused",
    });
  });
});
