import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { makeRepository, makeTree } from "@dowse/testkit";
import { open, places } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";

/** Each character stands for one byte. */
const bytes = (text) => Buffer.from(text, "latin1");
const skipped = (path) =>
  `Skipped ${path}: only the text in it that is not valid UTF-8; pass its encoding, such as windows-1252 or shift_jis.`;
const shown = (path) =>
  `\ufffd stands for bytes that are not valid UTF-8 in ${path}. To read such a file, pass its encoding, such as windows-1252 or shift_jis.`;

/** A label, a word, and the word's bytes. The second byte of 表 and of 功 is a backslash. */
const WORDS = [
  ["windows-1252", "cœur", "c\x9cur"],
  ["shift_jis", "表示", "\x95\x5c\x8e\xa6"],
  ["gbk", "总价", "\xd7\xdc\xbc\xdb"],
  ["big5", "功能", "\xa5\x5c\xaf\xe0"],
  ["koi8-r", "цена", "\xc3\xc5\xce\xc1"],
];

describe.each(WORDS)("a file in %s", (encoding, word, saved) => {
  const source = (name) => `def ${name}(n):\n    return n\n\n${name}(1)\n`;
  const files = { "a.py": bytes(source(saved)), "b.py": "def plain():\n    pass\n" };

  test("is named by every query that depends on its bytes, and by no other", async () => {
    const { json } = open(files);
    for (const [method, input] of [
      ["search", { query: word }],
      ["count", { query: word }],
      ["search", { query: `${word}($A)`, type: "ast" }],
      ["search", { query: "return $A", type: "ast" }],
      ["replace", { query: "return $A", replacement: "yield $A" }],
      ["findSymbols", { name: word }],
      ["outline", { path: "a.py" }],
      ["replace", { query: word, replacement: "x", type: "text" }],
    ]) {
      const { complete, warnings } = await json(method, input);
      expect([complete, warnings.includes(skipped("a.py"))], method).toEqual([false, true]);
    }
    expect(await json("read", { locators: ["a.py"] })).toMatchObject({
      complete: true,
      warnings: [shown("a.py")],
    });
    expect(await json("findSymbols", { name: "plain" })).toMatchObject({ complete: true, warnings: [] });
    expect(await json("count", { query: "return" })).toMatchObject({ complete: true, warnings: [] });
  });

  test("is read and rewritten once its encoding is named", async () => {
    const { root, json } = open(files);
    const whole = { complete: true, warnings: [] };
    const found = await json("search", { query: word, after: 1, encoding });
    expect(found).toMatchObject({ ...whole, matches: [{ text: `def ${word}(n):`, column: 5 }, { line: 4 }] });
    expect(places(await json("search", { query: `${word}(1)`, type: "ast", encoding }))).toEqual(["a.py:4"]);
    expect(await json("outline", { path: "a.py", encoding })).toMatchObject({
      ...whole,
      files: [{ symbols: [{ name: word }] }],
    });
    expect((await json("read", { locators: [`#${word}`], encoding })).items[0].text).toBe(
      `def ${word}(n):\n    return n`,
    );
    await json("replace", {
      query: word,
      replacement: `${word}_${word}`,
      type: "symbol",
      dryRun: false,
      encoding,
    });
    expect(readFileSync(join(root, "a.py"))).toEqual(bytes(source(`${saved}_${saved}`)));
  });
});

test("UTF-16 without a mark is text once it is named, and a mark outranks the name", async () => {
  const { root, json } = open({ "a.txt": Buffer.from("kiwi é\n", "utf16le"), "b.txt": "\ufeffkiwi é\n" });
  const input = { query: "kiwi é", type: "text", encoding: "utf-16le" };
  expect(places(await json("search", input))).toEqual(["a.txt:1", "b.txt:1"]);
  await json("replace", { ...input, replacement: "😀", dryRun: false });
  await json("replace", { ...input, query: "😀", replacement: "😁", dryRun: false });
  expect(readFileSync(join(root, "a.txt"), "utf16le")).toBe("😁\n");
  expect(readFileSync(join(root, "b.txt"), "utf8")).toBe("\ufeff😁\n");
});

test("an unknown encoding is an error", async () => {
  await expect(open({}).json("search", { query: "a", encoding: "ebcdic" })).rejects.toThrow(
    "There is no encoding called ebcdic",
  );
});

describe("UTF-8 with a stray byte", () => {
  const text = "# gr\xc3\xb6\xc3\x9fe menu\n# it\x92s caf\xe9 kiwi\ndef size():\n    pass\n";
  const write = { type: "text", dryRun: false };

  test("is still UTF-8, and is named only where that byte matters", async () => {
    const { json } = open({ "a.py": bytes(text), "real.txt": "kiwi \ufffd\n" });
    const outcome = async (input) => {
      const { total, warnings } = await json("search", input);
      return [total, ...warnings];
    };
    expect(await outcome({ query: "größe" })).toEqual([1]);
    expect(await outcome({ query: "kiwi", wordMatch: true })).toEqual([2, shown("a.py")]);
    expect(await outcome({ query: "caf", wordMatch: true })).toEqual([1, skipped("a.py")]);
    expect(await outcome({ query: "caf\\w" })).toEqual([0, skipped("a.py")]);
    expect(await outcome({ query: "caf[à-ü]" })).toEqual([0, skipped("a.py")]);
    expect(await outcome({ query: "café", encoding: "utf-8" })).toEqual([0]);
    expect(await json("outline", { path: "a.py" })).toMatchObject({ complete: true, warnings: [] });
  });

  test("keeps that byte, and gets other text than ASCII only in a named encoding", async () => {
    const { root, json } = open({ "a.py": bytes(text) });
    await expect(json("replace", { ...write, query: "menu", replacement: "menü" })).rejects.toThrow(
      "a.py:1 would get text that is not ASCII, but the file's encoding is unknown",
    );
    await expect(json("replace", { ...write, query: "s caf", replacement: "x" })).rejects.toThrow(
      "a.py:2 would be edited at bytes that are not valid UTF-8",
    );
    await json("replace", { ...write, query: "kiwi", replacement: "fig" });
    await json("replace", { ...write, query: "menu", replacement: "menü", encoding: "utf-8" });
    await json("replace", { ...write, query: " fig", replacement: "!", encoding: "utf-8" });
    const expected = text.replace("menu", "men\xc3\xbc").replace(" kiwi", "!");
    expect(readFileSync(join(root, "a.py"))).toEqual(bytes(expected));
  });
});

test("a character that Shift-JIS spells in two ways keeps its bytes", async () => {
  const { root, json } = open({ "a.txt": bytes("\x87\x90 \x81\xe0 kiwi") });
  await json("replace", { query: "kiwi", replacement: "fig", type: "text", dryRun: false, encoding: "sjis" });
  expect(readFileSync(join(root, "a.txt"))).toEqual(bytes("\x87\x90 \x81\xe0 fig"));
});

test("indexes and stored facts change no answer, whichever encoding they were filled under", async () => {
  const root = makeTree({
    "a.py": bytes("def c\x9cur():\n    pass\n"),
    "b.py": bytes("# caf\xe9\ndef kiwi():\n    pass\n"),
    "c.py": "def cœur():\n    pass\n",
  });
  // Only a file that is older than a clock tick is stored.
  await sleep(100);
  const indexed = open(root, { longLived: true });
  const plain = open(root, { env: { DOWSE_INDEX: "off" } });
  await indexed.json("reindex");
  for (const encoding of ["windows-1252", undefined, "koi8-r", "utf-8", undefined]) {
    for (const [method, input] of [
      ["search", { query: "cœur" }],
      ["search", { query: "def kiwi" }],
      ["findSymbols", { name: "cœur" }],
      ["findSymbols", { name: "kiwi" }],
      ["outline", { path: "a.py" }],
      ["outline", { path: "c.py" }],
    ]) {
      const [fast, slow] = [indexed, plain].map(({ text }) => text(method, { ...input, encoding }));
      expect(await fast, `${method} in ${encoding}`).toBe(await slow);
    }
  }
});

test("git's files and patches take an encoding too", async () => {
  const { json } = open(makeRepository({ "a.txt": bytes("5 \x80\n") }));
  expect(await json("gitShow", { revision: "HEAD:a.txt" })).toMatchObject({
    text: "5 \ufffd\n",
    warnings: [shown("a.txt")],
  });
  expect((await json("gitShow", { revision: "HEAD:a.txt", encoding: "cp1252" })).text).toBe("5 €\n");
  expect((await json("gitShow", { revision: "HEAD", encoding: "cp1252" })).text).toContain("+5 €\n");
});

test("a file whose lines end in CR has lines in a preview, and new lines end so too", async () => {
  const { root, json } = open({ "a.txt": "one\rkiwi\rthree\r" });
  const input = { query: "^kiwi$", replacement: "fig\npear", type: "regex" };
  expect((await json("replace", input)).diff).toBe(
    "--- a/a.txt\n+++ b/a.txt\n@@ -1,3 +1,4 @@\n one\n-kiwi\n+fig\n+pear\n three\n",
  );
  await json("replace", { ...input, dryRun: false });
  expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("one\rfig\rpear\rthree\r");
});

test("source code that counts as binary is named where it could match, with an index or without", async () => {
  const root = makeTree({ "a.py": "# \0\nkiwi(1)\n", "b.py": "# \0\nfig(1)\n", "c.dat": "\0kiwi(1)" });
  await sleep(100);
  const warnings = ["Skipped a.py: it may match, but it holds a NUL byte and so counts as binary."];
  for (const { json } of [open(root), open(root, { longLived: true })]) {
    await json("reindex");
    expect(await json("search", { query: "kiwi" })).toMatchObject({ complete: false, warnings });
    const pattern = { query: "kiwi($A)", type: "ast" };
    expect((await json("search", pattern)).warnings).toContain(warnings[0]);
    expect((await json("replace", { ...pattern, replacement: "x" })).warnings).toContain(warnings[0]);
  }
});
