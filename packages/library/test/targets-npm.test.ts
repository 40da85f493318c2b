import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeTree, startServer, writeFiles } from "@dowse/testkit";
import { expect, onTestFinished, test } from "vitest";
import { invoke, operations, replyText, Workspace } from "../src/index.ts";
import { open, pathsIn, startRegistry } from "./made-up-packages.ts";

const registry = await startRegistry();
const ran = join(makeTree(), "ran");
const scripts = Object.fromEntries(
  ["prepack", "prepare", "postinstall"].map((name) => [name, `touch ${ran}`]),
);
registry.publishToNpm("@fruit/kiwi", {
  "1.0.0": {
    "package.json": JSON.stringify({ name: "@fruit/kiwi", version: "1.0.0", main: "src/index.js", scripts }),
    ".gitignore": "dist\n",
    ".ignore": "*\n",
    "dist/built.js": "export function onlyBuilt() { return 'peel'; }\n",
    "src/index.js":
      "export function peel(fruit) {}\nexport function slice(fruit) {}\nexport function unused() {}\nfunction inner() {}\n",
  },
  "2.0.0": {
    "package.json": JSON.stringify({ name: "@fruit/kiwi", version: "2.0.0", main: "src/index.js" }),
    "src/index.js": "export function slice(fruit, pieces) {}\n",
    "dist/built.js": "export function onlyBuilt() {}\n",
  },
});
const shared = { ...registry.npmSettings(), DOWSE_CACHE_DIR: makeTree() };
const leftIn = (cache) => ["targets", "target-work"].flatMap((folder) => readdirSync(join(cache, folder)));

test("a package is fetched once, unconfigured by the project, with none of its code run or hidden", async () => {
  const project = makeTree({ ".npmrc": `@fruit:registry=${registry.url}/planted/\n`, "package.json": "{}" });
  const dowse = open(project, shared);
  const target = "npm:@fruit/kiwi@1.0.0";
  const [found] = await Promise.all([
    dowse.search({ query: "peel", target }),
    pathsIn(open(project, shared), target),
  ]);
  expect(found.matches.map(({ path }) => path)).toEqual(["src/index.js", "dist/built.js"]);
  expect(registry.requests.filter((path) => path !== "/@fruit/kiwi")).toEqual(["/@fruit/kiwi/-/1.0.0.tgz"]);
  expect(existsSync(ran)).toBe(false);
  const withoutNpm = open(project, { ...shared, DOWSE_NPM_PATH: join(project, "absent") });
  expect((await withoutNpm.read({ locators: ["#onlyBuilt"], target })).items).toMatchObject([
    { path: "dist/built.js" },
  ]);
  await expect(pathsIn(withoutNpm, "npm:pear")).rejects.toMatchObject({
    code: "setup",
    message: expect.stringContaining("needs npm"),
  });
});

test.each([
  ["package-lock.json", '{"packages":{"node_modules/@fruit/kiwi":{"version":"1.0.0"}}}'],
  [
    "pnpm-lock.yaml",
    "importers:\n  .:\n    dependencies:\n      '@fruit/kiwi':\n        version: 1.0.0(pear@2.0.0)\n",
  ],
  ["pnpm-lock.yaml", "importers:\n  .: {}\npackages:\n  '@fruit/kiwi@1.0.0':\n    resolution: {}\n"],
  ["yarn.lock", '"@fruit/kiwi@^1":\n  version "1.0.0"\n'],
  ["package.json", '{"devDependencies":{"@fruit/kiwi":"^1"}}'],
  ["latest", ""],
])("with no version, %s chooses it", async (file, text) => {
  expect(
    await open(makeTree({ [file]: text }), shared).listFiles({ target: "npm:@fruit/kiwi" }),
  ).toMatchObject({
    target: `npm:@fruit/kiwi@${file === "latest" ? 2 : 1}.0.0`,
    targetOrigin: file,
  });
});

test.skipIf(!existsSync(join(process.execPath, "../npm")))("npm is found beside Node", async () => {
  const dowse = open(makeTree(), { ...shared, DOWSE_CACHE_DIR: makeTree(), PATH: "" });
  expect(await pathsIn(dowse, "npm:@fruit/kiwi@1.0.0")).toContain("src/index.js");
});

test("an installed copy comes first and is live, under pnpm too", async () => {
  const store = "node_modules/.pnpm/pear@3.0.0/node_modules/pear";
  const project = makeTree({
    ".gitignore": "node_modules\n*.js\n",
    [`${store}/package.json`]: '{"version":"3.0.0"}',
    [`${store}/node_modules/other/index.js`]: "patched",
  });
  const dowse = open(project, {}, { offline: true });
  expect(await dowse.count({ query: "patched", target: "npm:pear" })).toMatchObject({
    total: 0,
    target: "npm:pear@3.0.0",
    targetOrigin: "installed",
  });
  writeFiles(project, { [`${store}/index.js`]: "patched" });
  expect((await dowse.count({ query: "patched", target: "npm:pear@3.0.0" })).total).toBe(1);
});

test("the server does not follow an installed copy out of its roots", async () => {
  const project = makeTree();
  mkdirSync(join(project, "node_modules"));
  symlinkSync(makeTree({ "package.json": '{"version":"3.0.0"}' }), join(project, "node_modules/pear"));
  const server = await startServer([project, "--offline"]);
  onTestFinished(() => server.close());
  expect((await server.call("list_files", { target: "npm:pear" })).text).toContain(
    "The installed copy lies outside the roots",
  );
  expect(
    (await server.client.listTools()).tools.map(({ annotations }) => annotations.openWorldHint),
  ).not.toContain(undefined);
});

test("a diff between versions leads with the exports that changed, and the project's uses of them", async () => {
  const project = makeTree({
    "app.ts":
      'import { peel as skin } from "@fruit/kiwi";\nimport * as kiwi from "@fruit/kiwi";\nskin(1);\nkiwi.slice(1);\n[].slice(1);\n',
    "own.ts": "function peel() {}\npeel();\n",
  });
  const dowse = open(project, shared);
  const { exports, target } = await dowse.diff({ from: "1.0.0..2.0.0", target: "npm:@fruit/kiwi" });
  expect(target).toBe("npm:@fruit/kiwi@1.0.0..2.0.0");
  expect(
    exports.map(({ name, change, callers = [] }) => [
      name,
      change,
      ...callers.map(({ path, line }) => `${path}:${line}`),
    ]),
  ).toEqual([
    ["peel", "removed", "app.ts:1", "app.ts:3"],
    ["slice", "signature", "app.ts:4"],
    ["unused", "removed"],
  ]);
  const versions = { from: "1.0.0", to: "2.0.0", target: "npm:@fruit/kiwi" };
  expect((await dowse.diff({ ...versions, view: "patch", path: "src" })).patch).toMatch(
    /^diff --git a\/src\/index.js.*-export function peel/s,
  );
  await expect(dowse.diff({ ...versions, path: "scr" })).rejects.toMatchObject({ code: "bad_path" });
});

test("a wrong name or version and a broken registry each say so, and leave nothing", async () => {
  registry.replies.set("/cut", ({ socket }) => void socket.resetAndDestroy());
  const cache = makeTree();
  const dowse = open(makeTree(), { ...shared, DOWSE_CACHE_DIR: cache });
  const errors = await Promise.all(
    ["npm:nope", "npm:@fruit/kiwi@9.0.0", "npm:cut"].map((target) =>
      pathsIn(dowse, target).catch((error) => error),
    ),
  );
  expect(errors).toMatchObject([
    { code: "bad_input", message: expect.stringContaining("did not find npm:nope") },
    { code: "bad_input", message: expect.stringContaining("No matching version") },
    { code: "remote", message: expect.stringContaining("ECONNRESET") },
  ]);
  expect(leftIn(cache)).toEqual([]);
});

test("a slow target is pending while the ready ones answer, and repeating the call continues it", async () => {
  registry.publishToNpm("slow", { "1.0.0": { "index.js": "kiwi" } });
  const archive = registry.replies.get("/slow/-/1.0.0.tgz");
  const release = new Promise((resolve) =>
    registry.replies.set("/slow/-/1.0.0.tgz", () => new Promise((send) => resolve(() => send(archive)))),
  );
  const project = makeTree({ "node_modules/pear/package.json": '{"version":"3.0.0","name":"kiwi"}' });
  const workspace = new Workspace({ roots: [project], env: { ...process.env, ...shared } });
  onTestFinished(() => workspace.close());
  const count = (target, options) => invoke(workspace, operations.count, { query: "kiwi", target }, options);
  await count("npm:pear");

  const progress = [];
  const alone = await count("npm:slow", {
    timeoutMs: 300,
    onProgress: ({ message }) => progress.push(message),
  });
  expect(alone.output).toMatchObject({ status: "pending", complete: false });
  expect(progress[0]).toContain("Preparing npm:slow");
  expect(replyText(await count("npm:slow,npm:pear", { timeoutMs: 4_500 }))).toMatch(
    /^npm:pear@3.0.0.*1 occurrence.*Incomplete: npm:slow is still being prepared/s,
  );
  (await release)();
  expect((await count("npm:slow")).output).toMatchObject({ total: 1, complete: true });
  expect(registry.requests.filter((path) => path.startsWith("/slow/"))).toHaveLength(1);
});

test("an interrupted fetch leaves nothing", async () => {
  const [cache, stop] = [makeTree(), new AbortController()];
  registry.replies.set("/endless", () => new Promise(() => stop.abort()));
  const dowse = open(makeTree(), { ...shared, DOWSE_CACHE_DIR: cache });
  await expect(dowse.listFiles({ target: "npm:endless" }, { signal: stop.signal })).rejects.toMatchObject({
    code: "cancelled",
  });
  await dowse.close();
  expect(leftIn(cache)).toEqual([]);
});
