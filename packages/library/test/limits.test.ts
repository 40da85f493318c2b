// Each limit just under and far over. Hostile input runs in a process with a small heap.
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { makeRepository, makeTree, runCli, writeFiles } from "@dowse/testkit";
import { open, replyText } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";
import { admit } from "../src/invoke.ts";

const [KB, MB] = [2 ** 10, 2 ** 20];
const refusal = (text) => ({
  code: expect.stringMatching(/^(over_limit|bad_input)$/),
  message: expect.stringMatching(text),
});

function runCapped(args, cwd, input) {
  const env = { NODE_OPTIONS: "--max-old-space-size=256" };
  const { stdout, stderr, status } = runCli([...args, "--json"], { cwd, env, input });
  expect(status, stderr).not.toBeNull();
  return JSON.parse(stdout);
}

describe("an argument", () => {
  const rule = "id: r\nlanguage: js\nrule: { pattern: kiwi }\n#";
  test.each([
    ["regex", "kiwi|"],
    ["text", "kiwi|"],
    ["ast_rule", rule],
  ])("a %s query may take 64 KB", async (type, start) => {
    const filler = Array.from({ length: 20_000 }, (_, number) => number).join("");
    const { json } = open({ "a.js": `kiwi // kiwi|${filler}` });
    const search = (size) => json("search", { type, query: start.padEnd(size, filler) });
    expect((await search(64 * KB)).total).toBe(1);
    for (const size of [64 * KB + 1, 50 * MB])
      await expect(search(size)).rejects.toMatchObject(refusal(/query/));
  });

  test("code may take 1 MB", async () => {
    const dump = (size) => open({}).json("dumpTree", { language: "js", code: "kiwi; //".padEnd(size, "x") });
    expect((await dump(MB)).tree).toContain("identifier");
    for (const size of [MB + 1, 50 * MB]) await expect(dump(size)).rejects.toMatchObject(refusal(/code/));
  });

  test.each([
    ["limit", 1_000],
    ["context", 100],
  ])("%s may be %i", async (name, most) => {
    const search = (value) => open({ "a.txt": "kiwi\n" }).json("search", { query: "kiwi", [name]: value });
    expect((await search(most)).total).toBe(1);
    for (const value of [most + 1, 1e15]) await expect(search(value)).rejects.toMatchObject(refusal(name));
  });
});

test("no reply to a model is over 36,000 characters, and one that is cut says how to go on", async () => {
  const line = (n) => `export function kiwi${n}(${"fruit, ".repeat(60)}) { kiwi0(); }\n`;
  const source = Array.from({ length: 1_500 }, (_, n) => line(n)).join("");
  const { text } = open({ "a.js": source });
  const calls = [
    ["search", { query: "kiwi", limit: 1_000, context: 100 }],
    ["search", { query: "kiwi0()", type: "ast", limit: 1_000 }],
    ["findSymbols", { name: "kiwi", limit: 1_000 }],
    ["findReferences", { symbol: "kiwi0", limit: 1_000 }],
    ["read", { locators: Array(20).fill("a.js") }],
    ["outline", { path: "a.js" }],
  ];
  for (const [method, input] of calls) {
    const reply = await text(method, input);
    expect(reply.length, method).toBeLessThan(34_000);
    expect(reply, method).toMatch(/offset=|a\.js:\d+-\d*|budget/);
    expect((await text(method, { ...input, outputFormat: "json" })).length, method).toBeLessThanOrEqual(
      36_000,
    );
  }
});

test("a full page of JSON gives up notices rather than fail", async () => {
  const files = Object.fromEntries(Array.from({ length: 900 }, (_, n) => [`file${n}.txt`, "kiwi\n"]));
  const found = await open(files).answer(
    "search",
    { query: "kiwi", limit: 900, outputFormat: "json" },
    { budgeted: true },
  );
  const notices = Array.from({ length: 50 }, (_, n) => ({
    code: n < 49 ? "hint" : "skipped",
    message: `${n}`.repeat(100),
  }));
  const reply = replyText({ ...found, output: { ...found.output, notices } });
  expect(reply.length).toBeLessThanOrEqual(36_000);
  expect(JSON.parse(reply)).toMatchObject({
    matches: found.output.matches,
    notices: expect.arrayContaining([notices[49]]),
  });
});

test("a wide change is compared a page at a time, and its pages hold every symbol once", async () => {
  const version = (body) =>
    Object.fromEntries(
      Array.from({ length: 300 }, (_, n) => [
        `f${n}.js`,
        `function a${n}() {${body}}\nfunction b${n}() {${body}}\n`,
      ]),
    );
  const root = makeRepository(version("1"));
  writeFiles(root, version("2"));
  const { json } = open(root);
  const first = await json("diff", {}, { printed: true });
  expect(first).toMatchObject({ fileCount: 300, complete: true, totalExact: false, nextOffset: 257 });
  const pages = [first];
  while (pages.at(-1).nextOffset)
    pages.push(await json("diff", { offset: pages.at(-1).nextOffset }, { budgeted: true }));
  expect(pages.at(-1)).toMatchObject({ total: 600, totalExact: true });
  const names = pages.flatMap(({ files }) => files).flatMap(({ symbols }) => symbols.map(({ name }) => name));
  expect([names.length, new Set(names).size]).toEqual([600, 600]);
});

test("calls wait for their turn, and one that is cancelled meanwhile never runs", async () => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const started = [];
  const stop = new AbortController();
  const calls = Array.from({ length: 18 }, (_, n) =>
    admit(n === 16 ? stop.signal : undefined, () => {
      started.push(n);
      return held;
    }),
  );
  stop.abort();
  await expect(calls[16]).rejects.toMatchObject({ code: "cancelled" });
  await expect.poll(() => started.length).toBe(16);
  release();
  await calls[17];
  expect(started.slice(15)).toEqual([15, 17]);
});

test("a file may take 4 MB to be parsed, and any size to be searched", async () => {
  const sized = (size) => "function kiwi() {}\n//".padEnd(size, "x");
  const { json } = open({
    "under.js": sized(4 * MB),
    "over.js": sized(4 * MB + 1),
    "far.js": sized(40 * MB),
  });
  for (const input of [
    { type: "ast", query: "function kiwi() {}" },
    { type: "symbol", query: "kiwi" },
  ]) {
    const found = await json("search", input);
    expect(found).toMatchObject({ total: 1, complete: false, matches: [{ path: "under.js" }] });
    expect(found.warnings.join()).toMatch(/(?=.*far\.js)(?=.*over\.js).*4 MB/);
  }
  expect(await json("count", { query: "kiwi" })).toMatchObject({ total: 3, complete: true });
});

describe("hostile input", () => {
  test.each(["ripgrep", "builtin"])(
    "a catastrophic regex is answered by %s, or the file is named",
    async (engine) => {
      const { json } = open(
        { "a.txt": `${"a".repeat(50_000)}!\naaab\n` },
        { env: { DOWSE_ENGINES: engine } },
      );
      expect(await json("count", { query: "^(a+)+b$" })).toMatchObject({ total: 1, complete: true });
      const backtracking = await json("count", { query: "^(a+)+\\1b$" });
      if (backtracking.complete) expect(backtracking.total).toBe(1);
      else expect(backtracking.warnings.join()).toContain("a.txt");
    },
  );

  const nested = `${"[".repeat(200_000)}kiwi${"]".repeat(200_000)}`;

  test("200,000 nested brackets cost at most their own file", () => {
    const cwd = makeTree({
      "deep.js": `x = ${nested};`,
      "deep.json": nested,
      "a.js": "function kiwi() {}\nkiwi();",
    });
    for (const args of [
      ["search", "kiwi"],
      ["symbols", "kiwi"],
      ["refs", "kiwi"],
      ["ask", "kiwi"],
      ["outline", "."],
    ]) {
      const reply = runCapped(args, cwd);
      expect(JSON.stringify(reply), args[0]).toContain('"a.js"');
      if (!reply.complete) expect(reply.warnings.join()).toContain("deep.js");
    }
  });

  test.each(["regex", "ast", "ast_rule", "ranked"])("deep nesting in a %s query is refused", async (type) => {
    const deep = `${"(".repeat(30_000)}kiwi${")".repeat(30_000)}`;
    const query = type === "ast_rule" ? `rule: ${deep.replaceAll("(", "[").replaceAll(")", "]")}` : deep;
    await expect(open({ "a.js": "kiwi" }).json("search", { type, query })).rejects.toMatchObject({
      exitCode: 2,
    });
  });

  test("a YAML alias bomb is refused as a rule, and is plain text as a file", () => {
    const layers = Array.from(
      { length: 30 },
      (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n}, `.repeat(9)}*l${n}]`,
    );
    const bomb = ["l0: &l0 { pattern: kiwi }", ...layers].join("\n");
    const cwd = makeTree({
      "bomb.yaml": bomb,
      "pnpm-workspace.yaml": bomb,
      "a.js": "function kiwi() {}\nkiwi();",
    });
    const rule = `id: r\nlanguage: js\n${bomb}\nrule: { any: *l30 }`;
    expect(runCapped(["search", "--type=ast_rule", rule], cwd).error.message).toMatch(/alias/i);
    expect(runCapped(["outline", "bomb.yaml"], cwd).complete).toBe(true);
    expect(runCapped(["callers", "a.js#kiwi"], cwd).total).toBe(1);
  });

  test("a one-line bundle is not compared symbol by symbol, and counts as one caller", async () => {
    const bundle = Array.from({ length: 2_000 }, (_, n) => `function f${n}(a){return get(a)}`).join("");
    const root = makeRepository({
      "bundle.js": `import {get} from "./get.js";${bundle}`,
      "min.js": bundle,
      "get.js": "export function get(a) {}\n",
    });
    writeFiles(root, {
      "min.js": bundle.replace("f7(a)", "f7()"),
      "get.js": "export function get(a, b) {}\n",
    });
    expect((await open(root).json("diff")).files).toMatchObject([
      { path: "get.js", symbols: [{ name: "get", callerCount: 1 }] },
      { path: "min.js", note: "minified" },
    ]);
  });

  // DOWSE_TEST_LOG_MB=1024 makes this the long version.
  const megabytes = Number(process.env.DOWSE_TEST_LOG_MB ?? 140);
  test(`a log of ${megabytes} MB is searched, counted and read at its end`, () => {
    const cwd = makeTree();
    const descriptor = openSync(join(cwd, "app.log"), "w");
    const block = Buffer.from(`${"served a request".padEnd(127)}\n`.repeat(8_192));
    for (let written = 0; written < megabytes; written++) writeSync(descriptor, block);
    writeSync(descriptor, "panic: kiwi\n");
    closeSync(descriptor);
    const last = megabytes * 8_192 + 1;

    expect(runCapped(["search", "kiwi", "--before=1"], cwd)).toMatchObject({
      complete: true,
      matches: [{ line: last, before: [expect.stringContaining("served")] }],
    });
    expect(runCapped(["search", "served"], cwd)).toMatchObject({ total: 1_000, totalExact: false });
    expect(runCapped(["search", "-U", "request *\\npanic"], cwd)).toMatchObject({
      complete: true,
      matches: [{ line: last - 1, endLine: last }],
    });
    expect(runCapped(["count", "served"], cwd).total).toBe(last - 1);
    expect(JSON.stringify(runCapped(["read", `app.log:${last}`], cwd))).toContain(
      megabytes < 256 ? "panic: kiwi" : "search, with context, shows parts of it",
    );
  });
});
