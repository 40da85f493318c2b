import { appendFileSync, closeSync, openSync, realpathSync, truncateSync, writeSync } from "node:fs";
import { join } from "node:path";
import { decodePieces } from "@dowse/sources";
import { makeTree } from "@dowse/testkit";
import { open, paths } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";

test("only a gap is labelled incomplete, and a later page repeats it without the notes on the request", async () => {
  const { text } = open({ "a.js": "kiwi();\nkiwi();\n", "b.js": `kiwi();${" ".repeat(5 * 2 ** 20)}` });
  const first = await text("search", { query: "kiwi()", type: "ast", limit: 1, wordMatch: true, colour: 1 });
  const labels = (reply) => reply.match(/^(Note|Incomplete): \S+/gm);
  expect(labels(first)).toEqual(["Incomplete: Skipped", "Note: Unknown", "Note: caseSensitive"]);
  const searchId = /searchId=(\w+)/.exec(first)[1];
  expect(labels(await text("search", { searchId, offset: 2 }))).toEqual([
    "Incomplete: Skipped",
    "Note: caseSensitive",
  ]);
});

test("files that are skipped for one reason share a line", async () => {
  const large = `kiwi();${" ".repeat(5 * 2 ** 20)}`;
  const { text } = open({ "a.js": large, "b.js": large });
  expect((await text("search", { query: "kiwi()", type: "ast" })).match(/^Incomplete: .*/gm)).toEqual([
    "Incomplete: Skipped a.js, b.js: over the 4 MB limit for parsing.",
  ]);
});

test("a file too large to read whole still gives context", async () => {
  const { root, json } = open({});
  const log = join(root, "app.log");
  const descriptor = openSync(log, "w");
  writeSync(descriptor, `kiwi first\n${"served\n".repeat(10_000)}`);
  // The hole takes no disk, and is one very long line.
  truncateSync(log, 257 * 2 ** 20);
  writeSync(descriptor, "\ncafé\nkiwi last\nthe end", 257 * 2 ** 20);
  closeSync(descriptor);
  const { matches } = await json("search", { query: "kiwi", path: "app.log", context: 2, maxLineLength: 20 });
  expect(matches).toMatchObject([
    { line: 1, before: [], after: ["served", "served"] },
    { line: 10_004, before: [`${"\0".repeat(20)}…`, "café"], after: ["the end"] },
  ]);
});

test("invalid bytes late in a huge file make a search for other than ASCII incomplete", async () => {
  const { root, json } = open({ "app.log": "served\n".repeat(10_000) });
  truncateSync(join(root, "app.log"), 129 * 2 ** 20);
  appendFileSync(join(root, "app.log"), Buffer.from("\ncaf\xe9\n", "latin1"));
  expect(await json("search", { query: "café", path: "app.log" })).toMatchObject({
    total: 0,
    notices: expect.arrayContaining([
      expect.objectContaining({ code: "skipped", reason: expect.stringContaining("encoding") }),
    ]),
  });
});

test.each([
  ["UTF-8 with a mark", Buffer.from("\ufeffcafé\nthé")],
  ["Latin-1", Buffer.from("café\nthé", "latin1"), "windows-1252"],
  ["lines that end in CR", Buffer.from("café\rthé")],
  ["UTF-16LE", Buffer.from("\ufeffcafé\nthé", "utf16le")],
  ["UTF-16BE", Buffer.from("\ufeffcafé\nthé", "utf16le").swap16()],
])("such a file in %s decodes across its pieces", async (_, bytes, named = undefined) => {
  let text = "";
  for await (const piece of decodePieces([bytes.subarray(0, -1), bytes.subarray(-1)], named)) text += piece;
  expect(text).toBe("café\nthé");
});

test("every node counted on a long line is shown, and a short line is shown once", async () => {
  const gap = `pear("${"x".repeat(600)}");`;
  const { text } = open({ "a.js": `kiwi(1);kiwi(2);${gap}kiwi(3);${gap}kiwi(4);\nkiwi(5);kiwi(6);\n` });
  const reply = await text("search", { query: "kiwi($A)", type: "ast" });
  expect(reply.match(/kiwi\(\d\)/g).join("")).toBe("kiwi(1)kiwi(2)kiwi(3)kiwi(4)kiwi(5)kiwi(6)");
  expect(reply.match(/^ {2}\d:/gm)).toEqual(["  1:", "  1:", "  1:", "  2:"]);
});

test("streamed context gives each line once, as ripgrep does", async () => {
  const { answer } = open({ "a.txt": "a\nkiwi\nkiwi\nb\nkiwi\nc\nd\ne\nf\ng\nkiwi\n", "b.txt": "h\nkiwi\n" });
  const lines = [];
  await answer("search", { query: "kiwi", context: 2 }, { all: async (some) => void lines.push(some) });
  expect(
    lines
      .join("\n")
      .match(/txt[:-]\d+/g)
      .join(" ")
      .replaceAll("txt", ""),
  ).toBe("-1 :2 :3 -4 :5 -6 -7 -9 -10 :11 -1 :2");
});

test("a match too large for any reply is not said to fit with a lower limit", async () => {
  const { text } = open({ "a.txt": `start\n${"a long line of text\n".repeat(3_000)}end\n` });
  expect(await text("search", { query: "(?s)start.*end", multiline: true })).toMatch(
    /read shows the rest\.$/,
  );
});

test("a faulty rule gets one hint when files were also skipped", async () => {
  const { text } = open({ "a.ts": "f()", "b.hs": "f x" }, { env: { DOWSE_ENGINES: "ripgrep,ast-grep" } });
  const reply = await text("search", { query: "rule: {kind: nope}", type: "ast_rule" });
  expect(reply.match(/^Note: .*/gm)).toEqual([expect.stringContaining("`nope` is invalid")]);
});

test("a listing of one folder names the folders in it", async () => {
  const { text } = open({ "src/a/x.ts": "", "src/a/deep/y.ts": "", "src/b/z.py": "", "top.ts": "" });
  expect(await text("listFiles", { recursive: false })).toBe("1 file\ntop.ts\nNote: More files are in src/");
  expect(await text("listFiles", { path: "src", recursive: false })).toBe(
    "0 files\nNote: More files are in src/a/, src/b/",
  );
  expect(await text("listFiles", { path: "top.ts", recursive: false })).toBe("1 file\ntop.ts");
});

test("a glob may spell out the root", async () => {
  const root = realpathSync(makeTree({ "a.ts": "", "src/a.ts": "" }));
  const { json } = open(root);
  const glob = `${root.replaceAll("\\", "/")}/*.ts`;
  expect(paths(await json("listFiles", { filePattern: glob }))).toEqual(["a.ts"]);
  expect(paths(await json("listFiles", { filePattern: `!${glob}` }))).toEqual(["src/a.ts"]);
  expect(paths(await json("listFiles", { excludePattern: glob }))).toEqual(["src/a.ts"]);
});

test.each([
  [{ path: "src/*.ts" }, "Give a glob as filePattern"],
  [{ fileType: ".foo" }, 'filePattern "*.foo"'],
])("the hint for %j gives the call that was meant", async (input, hint) => {
  await expect(open({ "src/a.ts": "" }).json("listFiles", input)).rejects.toMatchObject({
    hint: expect.stringContaining(hint),
  });
});

test("a bar stays inside its cell of the symbol table, and the id can be read as printed", async () => {
  const { text } = open({ "a.cpp": "struct A {\n  A operator|(A b) { return b; }\n};\n" });
  const row = (await text("findSymbols", { kinds: "method" })).split("\n").at(-1);
  const [, id, ...others] = row.split(/ ?(?<!\\)\| ?/);
  expect(others).toEqual(["method", "2", "A operator\\|(A b)", ""]);
  expect(await text("read", { locators: id })).toContain("2:   A operator|(A b)");
});

test("a lone line is shown without its indentation, unless that is matched or has context", async () => {
  const { text } = open({ "a.txt": "one\n    kiwi\n" });
  expect(await text("search", { query: "kiwi" })).toContain("\n  2: kiwi");
  expect(await text("search", { query: " kiwi" })).toContain("\n  2:     kiwi");
  expect(await text("search", { query: "kiwi", context: 1 })).toContain("\n  2:     kiwi");
});
