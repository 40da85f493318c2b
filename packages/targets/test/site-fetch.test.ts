import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { gzipSync } from "node:zlib";
import { htmlPage, makeTree, redirectTo, startSite } from "@dowse/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { fetchSite } from "../src/site/fetch-site.ts";
import { LIMITS } from "../src/site/request.ts";

async function read(
  url,
  limits = {},
  { cacheDir = makeTree(), env = {}, signal = new AbortController().signal } = {},
) {
  const job = { signal, report() {} };
  const site = await fetchSite(new URL(url), { cacheDir, env }, job, { ...LIMITS, backOffMs: 1, ...limits });
  const gaps = [...site.crawl.gaps].map(([address, { problem }]) => [new URL(address).pathname, problem]);
  return { ...site, paths: [...site.crawl.pages.keys()].sort(), gaps: Object.fromEntries(gaps) };
}

/** From here on, a time limit passes only when the test says so. */
function stopClock() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  // Node's own has a timer that the fake clock does not move.
  const timeout = vi.spyOn(AbortSignal, "timeout").mockImplementation((ms) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(), ms);
    return controller.signal;
  });
  onTestFinished(() => {
    timeout.mockRestore();
    vi.useRealTimers();
  });
}

const numbered = (length, folder = "") => Array.from({ length }, (_, index) => `/${folder}${index}.html`);
const routesFor = (paths, route) => Object.fromEntries(paths.map((path) => [path, route ?? htmlPage(path)]));
const locations = (root, addresses) => {
  const entry = root === "urlset" ? "url" : "sitemap";
  return `<${root}>${addresses.map((one) => `<${entry}><loc>${one}</loc></${entry}>`).join("")}</${root}>`;
};
const html = (response, body) => response.writeHead(200, { "content-type": "text/html" }).end(body);

test("llms.txt comes first, then the sitemap, then links", async () => {
  const { url, routes, requests } = await startSite({
    "/llms.txt":
      "# Kiwi\n- [Chosen](/docs/chosen.md): the best\n- [All](/docs/llms-full.txt)\n- [Blog](/blog/a.md)",
    "/docs/": htmlPage("Home", "linked.html", "chosen.html", "../blog/a.html", "logo.png"),
    "/docs/chosen.md": "---\ntitle: Chosen\n---\nText",
    "/docs/linked.html": htmlPage("Linked"),
    "/docs/orphan.html": htmlPage("Orphan"),
  });
  routes["/robots.txt"] = `Sitemap: ${url}/maps.xml`;
  routes["/maps.xml"] = locations("sitemapindex", [`${url}/one.xml.gz`]);
  routes["/one.xml.gz"] = gzipSync(locations("urlset", [`${url}/docs/orphan.html`, `${url}/blog/a.html`]));

  const chosen = await read(`${url}/docs/`);
  expect(chosen).toMatchObject({ origin: "llms.txt", paths: ["chosen.md", "index.md"], gaps: {} });
  expect(String(chosen.crawl.pages.get("chosen.md").markdown)).toBe(
    `<${url}/docs/chosen.md>\n\n# Chosen\n\nText\n`,
  );
  expect([...chosen.crawl.unlisted.keys()]).toEqual(["linked.md"]);

  routes["/llms.txt"] = (response) => html(response, "<p>Any address gives this [page](/docs/chosen.md)");
  expect(await read(`${url}/docs/`)).toMatchObject({
    origin: "sitemap",
    paths: ["index.md", "linked.md", "orphan.md"],
  });
  delete routes["/robots.txt"];
  expect(await read(`${url}/docs`)).toMatchObject({ origin: "links", paths: ["index.md", "linked.md"] });
  expect(requests.filter((path) => /blog|png|full/.test(path))).toEqual([]);
});

test("the addresses of one page give one file, and odd ones give safe names", async () => {
  const odd = [
    "/.hidden",
    "/a%2F..%2F..%2Fb",
    "/caf%C3%A9%20au%20lait.html",
    `/${"long".repeat(80)}`,
    "/a.md/b",
  ];
  const { url } = await startSite({
    ...routesFor(
      ["/", "/index.html"],
      htmlPage("Home", "index.html", "a", "a.html?sort=up#top", "a/", "old", ...odd),
    ),
    ...routesFor(["/a.html", "/a/"], htmlPage("A")),
    "/old": '<meta http-equiv="Refresh" content="0; url=new">',
    "/new": htmlPage("New"),
    ...routesFor(odd),
  });
  expect((await read(url)).paths).toEqual([
    "%2Ehidden.md",
    "a%2F..%2F..%2Fb.md",
    "a.md_/b.md",
    "a/index.md",
    "café%20au%20lait.md",
    "index.md",
    expect.stringMatching(/^(long){10}-\w{8}\.md$/),
    "new.md",
  ]);
});

test("a link whose query string may ask for other text is remembered", async () => {
  const { url } = await startSite({ "/": htmlPage("Home", "?utm_source=x", "?page=2") });
  expect((await read(url)).crawl.queried).toBe(new URL("?page=2", url).href);
});

test("robots.txt is kept to, after a redirect too", async () => {
  const { url, routes, requests } = await startSite({
    "/robots.txt":
      "User-agent: *\nDisallow: /\n\nUser-agent: dowse\nDisallow: /private\nAllow: /private/open",
    "/": htmlPage("Home", "private/a", "private/open", "side-door"),
    "/private/open": htmlPage("Open"),
    "/side-door": redirectTo("/private/a"),
  });
  const { paths, gaps } = await read(url);
  expect(paths).toEqual(["index.md", "private/open.md"]);
  expect(gaps).toEqual({
    "/private/a": "is forbidden by robots.txt",
    "/side-door": "is forbidden by robots.txt",
  });
  expect(requests).not.toContain("/private/a");

  requests.length = 0;
  routes["/robots.txt"] = "User-agent: *\nDisallow: /";
  await expect(read(url)).rejects.toMatchObject({
    code: "refused",
    message: `${url}/ is forbidden by robots.txt`,
  });
  routes["/robots.txt"] = (response) => response.writeHead(500).end();
  await expect(read(url)).rejects.toThrow("robots.txt answers with HTTP 500, so no page may be read");
  routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 3600";
  await expect(read(url)).rejects.toThrow("asks for 3600 s between requests");
  expect(new Set(requests)).toEqual(new Set(["/robots.txt"]));
});

test.each([
  ["", 4],
  ["User-agent: *\nCrawl-delay: 0.001", 1],
])("with robots.txt %j, %i requests run at once", async (robots, width) => {
  let [held, most] = [[], 0];
  const hold = (response) => {
    most = Math.max(most, held.push(response));
    // A request too many would arrive during the pause.
    if (held.length === width) setTimeout(() => held.splice(0).map((one) => html(one, "Text")), 20);
  };
  const pages = numbered(8);
  const { url } = await startSite({
    "/robots.txt": robots,
    "/": htmlPage("Home", ...pages),
    ...routesFor(pages, hold),
  });
  expect((await read(url)).paths).toHaveLength(9);
  expect(most).toBe(width);
});

test("a 429 is waited out for as long as it asks, within reason", async () => {
  let opensAt = 0;
  const { url, routes, requests } = await startSite({
    "/": htmlPage("Home", "busy"),
    "/busy": (response) => {
      opensAt ||= Date.now() + 990;
      if (Date.now() < opensAt) response.writeHead(429, { "retry-after": "1" }).end();
      else html(response, "Text");
    },
  });
  expect(await read(url)).toMatchObject({ paths: ["busy.md", "index.md"], gaps: {} });
  expect(requests.filter((path) => path === "/busy")).toHaveLength(2);

  routes["/busy"] = (response) => response.writeHead(429).end();
  await expect(read(url)).rejects.toThrow("still answers HTTP 429 after 4 waits");
  routes["/busy"] = (response) => response.writeHead(429, { "retry-after": "7200" }).end();
  await expect(read(url)).rejects.toMatchObject({
    code: "remote",
    message: expect.stringContaining("7200 s"),
  });
});

test("a redirect may not loop or leave the host", async () => {
  const other = await startSite({ "/": htmlPage("Other") });
  const { url } = await startSite({
    "/": htmlPage("Home", "ping", "away", "refresh", "0.html", "moved"),
    "/ping": redirectTo("/pong"),
    "/pong": redirectTo("/ping"),
    "/away": redirectTo(`${other.url}/`),
    "/refresh": `<meta http-equiv="refresh" content="0;URL='${other.url}/new'">`,
    ...Object.fromEntries(numbered(20).map((path, index) => [path, redirectTo(`/${index + 1}.html`)])),
    "/moved": redirectTo("/here"),
    "/here": htmlPage("Here"),
  });
  const { paths, gaps } = await read(url);
  expect(paths).toEqual(["here.md", "index.md"]);
  expect(gaps).toEqual({
    "/ping": "redirects in a loop",
    "/0.html": "redirects in a loop",
    "/away": `redirects to ${other.url}`,
    "/refresh": `redirects to ${other.url}`,
  });
  await expect(read(`${url}/ping`)).rejects.toThrow("/ping redirects in a loop");
  await expect(read(`${url}/away`)).rejects.toMatchObject({
    code: "refused",
    hint: expect.stringContaining(`site:${other.host}.`),
  });
  expect(other.requests).toEqual([]);
});

test("the scope follows the first page's redirect", async () => {
  const { url } = await startSite({
    "/latest/": redirectTo("/5.0/"),
    "/5.0/": htmlPage("Home", "a", "/4.0/"),
    "/5.0/a": htmlPage("A"),
    "/4.0/": htmlPage("Old"),
  });
  expect((await read(`${url}/latest/`)).paths).toEqual(["a.md", "index.md"]);
});

test("a huge page, however it is sent, costs only itself", async () => {
  stopClock();
  const { postMessage } = Worker.prototype;
  const posting = vi.spyOn(Worker.prototype, "postMessage").mockImplementation(function (source) {
    postMessage.call(this, source);
    if (source.url.endsWith("/deep")) setImmediate(() => vi.advanceTimersByTime(LIMITS.convertMs));
  });
  onTestFinished(() => posting.mockRestore());
  const { url } = await startSite({
    "/": htmlPage("Home", "endless", "packed", "deep", "small"),
    "/endless": (response) => {
      const more = () => response.write("x".repeat(2 ** 20));
      response.writeHead(200, { "content-type": "text/html" }).on("drain", more);
      more();
    },
    "/packed": (response) =>
      response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(Buffer.alloc(11 * 2 ** 20, "x"))),
    "/deep": `${"<div>".repeat(200_000)}Text`,
    "/small": htmlPage("Small"),
  });
  const { paths, gaps } = await read(url, { requestMs: 3_600_000 });
  expect(paths).toEqual(["index.md", "small.md"]);
  expect(gaps).toEqual({
    "/endless": "is over 10 MB",
    "/packed": "is over 10 MB",
    "/deep": "is too complex and could not be converted",
  });
});

test("a slow or broken page is named, and the rest are read", async () => {
  // With one request at a time, the clock moves on for only the slow one.
  stopClock();
  const outlast = () => vi.advanceTimersByTime(LIMITS.requestMs);
  const { url } = await startSite({
    "/": htmlPage("Home", "silent", "dripping", "cut", "locked", "app", "gone", "fine"),
    "/silent": outlast,
    "/dripping": (response) => {
      let drops = 0;
      const drip = setInterval(() => response.write(".", () => ++drops === 3 && outlast()), 10);
      response.on("close", () => clearInterval(drip));
    },
    "/cut": (response) => response.write("<p>Half", () => response.destroy()),
    "/locked": (response) => response.writeHead(403).end(),
    "/app": '<div id="root"></div><script src="app.js"></script>',
    "/fine": htmlPage("Fine"),
  });
  const { paths, gaps } = await read(url, { concurrency: 1, convertMs: 3_600_000 });
  expect(paths).toEqual(["fine.md", "index.md"]);
  expect(gaps).toEqual({
    "/silent": "took over 20 s",
    "/dripping": "took over 20 s",
    "/cut": expect.stringContaining("could not be fetched"),
    "/locked": "answers with HTTP 403",
    "/app": "has no text without JavaScript",
  });
});

test("a site that goes down is an error, not a long list of gaps", async () => {
  const pages = numbered(200);
  const down = (response) => response.writeHead(502).end();
  const { url, requests } = await startSite({ "/": htmlPage("Home", ...pages), ...routesFor(pages, down) });
  await expect(read(url)).rejects.toThrow("failed 12 requests in a row");
  expect(requests.length).toBeLessThan(100);
});

test("too many pages are refused with narrower targets, and nothing is kept", async () => {
  const pages = [...numbered(4, "en/guide/"), ...numbered(6, "en/api/")];
  const { url, host, routes, requests } = await startSite({
    "/": htmlPage("Home", ...pages),
    ...routesFor(pages),
  });
  const cacheDir = makeTree();
  await expect(read(url, { pages: 10 }, { cacheDir })).rejects.toMatchObject({
    code: "over_limit",
    hint: `Name a part of it, such as site:${host}/en/api/, site:${host}/en/guide/.`,
  });
  expect(readdirSync(join(cacheDir, "targets"))).toEqual([]);
  expect((await read(url, { pages: 11 })).paths).toHaveLength(11);

  routes["/sitemap.xml"] = locations(
    "urlset",
    numbered(2_001).map((path) => url + path),
  );
  await expect(read(url)).rejects.toThrow("over the limit of 2,000 pages");
  expect(requests).not.toContain("/0.html");
});

test("an interrupted reading is continued", async () => {
  const [cacheDir, stop] = [makeTree(), new AbortController()];
  const { url, routes, downloads } = await startSite({
    "/": htmlPage("Home", "a"),
    "/a": () => stop.abort(new Error("Stop")),
  });
  await expect(read(url, {}, { cacheDir, signal: stop.signal })).rejects.toThrow("Stop");
  routes["/a"] = htmlPage("A");
  expect((await read(url, {}, { cacheDir })).paths).toEqual(["a.md", "index.md"]);
  expect(downloads).toEqual(["/", "/a"]);
});

test("a proxy is used", async () => {
  const { url } = await startSite({ "/": htmlPage("Home") });
  const asked = new Set();
  const proxy = createServer().on("connect", (request, client) => {
    asked.add(request.url);
    const site = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => {});
    client.on("error", () => {}).on("close", () => site.destroy());
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(site).pipe(client);
  });
  await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => proxy.close());
  const env = { HTTP_PROXY: `127.0.0.1:${proxy.address().port}` };
  expect((await read("http://docs.invalid/", {}, { env })).paths).toEqual(["index.md"]);
  expect([...asked]).toEqual(["docs.invalid:80"]);
});
