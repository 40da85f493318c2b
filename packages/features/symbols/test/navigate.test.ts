import { tokensOf } from "@dowse/core";
import { makeTree, savedForms, writeFiles } from "@dowse/testkit";
import {
  createDowse,
  invoke,
  type Operation,
  open,
  operations,
  replyText,
  Workspace,
} from "@dowse/testkit/dowse";
import { afterAll, describe, expect, test } from "vitest";

const CART = `import { readFileSync } from "node:fs";
import { lookupPrice } from "../lib/price";

/** A basket of goods. */
export class Cart {
  items: Item[] = [];

  /** Puts an item in, merging duplicates. */
  @logged
  add(item: Item, count = 1): number {
    const price = lookupPrice(item.sku);
    const existing = this.items.find((one) => one.sku === item.sku);
    if (existing) {
      existing.count += count;
    } else {
      this.items.push({ ...item, count, price });
    }
    if (this.items.length > MAX_ITEMS) {
      throw new RangeError("The cart is full");
    }
    readFileSync("audit");
    return price * count;
  }
}
export const n = 1;
`;
const numbered = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const root = makeTree({
  "src/cart.ts": CART,
  "src/checkout.ts":
    'import { Cart } from "./cart";\nexport function unusedHelper() {}\nexport const start = () => new Cart();\n',
  "lib/price.ts": "export function lookupPrice(sku: string) {}\nexport function readFileSync() {}\n",
  "lib/names.ts": "function reAdd() {}\nfunction address() {}\nconst $el = 1;\nconst NOT = 2;\n",
  "lib/pad.ts": "function pad(a: string);\nfunction pad(a: number);\nfunction pad(a) {\n  return a;\n}\n",
  "lib/odd.rb": "def valid?\nend\n",
  "test/add.test.ts": "function add() {}\n",
  "many/many.ts": numbered(1200, (index) => `export function step${index}(input: string): void {}`),
  "node_modules/dep/index.js": "function onlyInDependency() {\n  return 7;\n}\n",
  "logo.png": Buffer.from([0x89, 0x50, 0, 0]),
  "empty.txt": "",
  "wide.txt": `${"x".repeat(100_000)}\n`,
  ".env": "TOKEN=1\n",
  ...Object.fromEntries(
    Object.entries(savedForms("// é\nfunction saved() {\n  return 'é';\n}\n")).map(([form, bytes]) => [
      `forms/${form}.js`,
      bytes,
    ]),
  ),
});
const dowse = createDowse({ root });
const server = new Workspace({ roots: [root], confined: true });
afterAll(() => Promise.all([dowse.close(), server.close()]));

/** What a model would be sent. */
async function reply(method: string, given: Record<string, unknown>): Promise<string> {
  return replyText(await invoke(server, operations[method] as Operation, given, { budgeted: true }));
}

async function idsOf(given: Parameters<typeof dowse.findSymbols>[0]): Promise<string[]> {
  return (await dowse.findSymbols(given)).symbols.map(({ id }) => id);
}

describe("read", () => {
  test("a 15-line method takes one call and under 300 tokens", async () => {
    const text = await reply("read", { locators: "#Cart.add" });
    expect(text.split("\n").slice(0, 2)).toEqual(["src/cart.ts#Cart.add 9-23", "9:   @logged"]);
    expect(text.split("\n")).toHaveLength(16);
    // Every word, number, mark and run of spaces as a token: more than any tokenizer makes of it.
    expect(text.match(/ ?[A-Z]?[a-z]+|\d+|\s+|./g)?.length).toBeLessThan(300);
  });

  test("a member is found as documentation names it, and a missing file is still a missing file", async () => {
    const { items } = await dowse.read({ locators: ["Cart#add"] });
    expect(items.map(({ id }) => id)).toEqual(["src/cart.ts#Cart.add"]);
    expect(await idsOf({ name: "Cart#add" })).toContain("src/cart.ts#Cart.add");
    await expect(dowse.read({ locators: ["Cart.ts#add"] })).rejects.toMatchObject({ code: "bad_path" });
  });

  test("of hundreds of overloads, a hundred are named", async () => {
    const { json } = open({ "a.h": Array.from({ length: 300 }, (_, n) => `void f(int a${n});\n`).join("") });
    const { items, warnings } = await json("read", { locators: ["a.h#f"] });
    expect(items[0].overloads).toHaveLength(100);
    expect(warnings.join()).toContain("100 of the 299");
  });

  test("an overloaded name gives the body, and an id the signature that it names", async () => {
    const { items } = await dowse.read({ locators: ["#pad", "lib/pad.ts#pad"] });
    expect(items.map(({ id, line }) => `${id} ${line}`)).toEqual(["lib/pad.ts#pad~3 3", "lib/pad.ts#pad 1"]);
  });

  test("a symbol comes with its keywords", async () => {
    expect((await dowse.read({ locators: ["src/cart.ts#n"] })).items).toMatchObject([
      { path: "src/cart.ts", line: 25, endLine: 25, totalLines: 25, text: "export const n = 1;" },
    ]);
  });

  test("lines, ranges past the end and empty files", async () => {
    expect(await reply("read", { locators: '["src/cart.ts:11-11", "src/cart.ts:25-99", "empty.txt"]' })).toBe(
      "src/cart.ts:11 of 25 lines, in #Cart.add\n11:     const price = lookupPrice(item.sku);\n\n" +
        "src/cart.ts:25 of 25 lines\n25: export const n = 1;\n\nempty.txt is empty",
    );
  });

  test.each(Object.keys(savedForms("")))("a file saved as %s", async (form) => {
    const { items } = await dowse.read({ locators: [`forms/${form}.js#saved`] });
    expect(items[0]?.text).toBe("function saved() {\n  return 'é';\n}");
  });

  test.each([
    ["logo.png", "bad_input", "binary file"],
    ["logo.png#f", "bad_input", "binary file"],
    ["src", "bad_path", "is a folder"],
    ["src/gone.ts:3", "bad_path", "src/gone.ts does not exist"],
    ["gone.txt", "bad_path", "gone.txt does not exist"],
    ["src/cart.ts:26", "bad_input", "has 25 lines"],
    ["src/cart.ts:9-2", "bad_input", "not a range"],
    [".env:1", "secret_file", "secrets"],
    ["../other.ts", "outside_roots", "outside"],
  ])("%s fails as %s", async (locator, code, cause) => {
    await expect(reply("read", { locators: [locator] })).rejects.toMatchObject({
      code,
      message: expect.stringContaining(cause),
    });
  });

  test("a bad locator costs the others nothing", async () => {
    const { items, complete, warnings } = await dowse.read({ locators: ["#lookupPrise", "#unusedHelper"] });
    expect([items.map(({ id }) => id), complete]).toEqual([["src/checkout.ts#unusedHelper"], false]);
    expect(warnings.join()).toContain("Did you mean lib/price.ts#lookupPrice?");
  });

  test("a model gets a bounded reply that says where to continue; the library gets it all", async () => {
    const text = await reply("read", { locators: ["many/many.ts", "wide.txt", "src/cart.ts#n"] });
    expect(text.length).toBeLessThan(30_000);
    expect(text).toMatch(/\n(\d+): .*\nContinue with many\/many.ts:\d+-1200\n/);
    expect(text).toContain("25: export const n = 1;");
    expect(text).toContain("are cut, as at wide.txt:1");
    expect(await reply("read", { locators: Array(23).fill("src/cart.ts:1-2") })).toContain("the other 3");
    expect((await dowse.read({ locators: ["many/many.ts"] })).items[0]?.endLine).toBe(1200);
  });
});

describe("find_symbols", () => {
  test("exact names, then prefixes, then substrings", async () => {
    const ranked = [
      "src/cart.ts#Cart.add",
      "test/add.test.ts#add",
      "lib/names.ts#address",
      "lib/names.ts#reAdd",
    ];
    expect(await idsOf({ name: "add" })).toEqual(ranked);
    expect(await idsOf({ name: "add", exactMatch: true })).toEqual(ranked.slice(0, 2));
    expect(await idsOf({ name: "add", kinds: ["method"] })).toEqual(ranked.slice(0, 1));
    expect(await idsOf({ name: "add", maxResults: 3 })).toEqual(ranked.slice(0, 3));
    const { matches } = await dowse.search({ query: "add", type: "symbol" });
    expect(matches.map(({ scope }) => scope)).toEqual(ranked);
    expect(matches[0]).toMatchObject({ line: 10, column: 3, text: "  add(item: Item, count = 1): number {" });
    expect((await dowse.count({ query: "add", type: "symbol" })).total).toBe(4);
  });

  test.each([
    ["Cart::add", "src/cart.ts#Cart.add"],
    ["src/cart.ts#Cart.add", "src/cart.ts#Cart.add"],
    ["valid?", "lib/odd.rb#valid?"],
    ["$el", "lib/names.ts#$el"],
    ["NOT", "lib/names.ts#NOT"],
  ])("%s is plain text", async (name, id) => {
    expect((await idsOf({ name }))[0]).toBe(id);
  });

  test.each(["'; DROP TABLE entries; --", "(", "%", "a*", "\\"])("%s matches nothing", async (name) => {
    expect(await dowse.findSymbols({ name, path: "src" })).toMatchObject({ total: 0, complete: true });
  });

  test("several words say where they matched", async () => {
    const found = async (name: string) =>
      (await dowse.findSymbols({ name })).symbols.map(({ name: own, matched }) => [own, matched]);
    expect(await found("price lookup")).toEqual([["lookupPrice", "name"]]);
    expect(await found("merge duplicate")).toEqual([["add", "doc"]]);
    expect(await found("cart of goods")).toEqual([["Cart", "name and doc"]]);
  });

  test("an empty result says what to try", async () => {
    expect((await dowse.findSymbols({ name: "lookup_price" })).suggestions).toEqual(["lookupPrice"]);
    expect(await reply("findSymbols", { name: "lookupPrice", kinds: "class" })).toContain(
      "these kinds match: function",
    );
    expect(await reply("findSymbols", { name: "onlyInDependency" })).toContain("node_modules/dep/index.js");
    expect(await idsOf({ name: "onlyInDependency", path: "node_modules/dep" })).toHaveLength(1);
  });

  test("the text forms", async () => {
    expect(await reply("findSymbols", { name: "Cart.add" })).toBe(
      "1 symbol\n| Symbol | Kind | Lines | Signature |\n|---|---|---|---|\n" +
        "| src/cart.ts#Cart.add | method | 9-23 | add(item: Item, count = 1): number |",
    );
    expect(await reply("findSymbols", { name: "Cart.add", outputFormat: "compact" })).toBe(
      "1 symbol\nsrc/cart.ts:9: [method] add",
    );
  });

  test.each(["step", undefined])("paging %s reaches every symbol once", async (name) => {
    let page = await dowse.findSymbols({ name, path: "many", maxResults: 500 });
    const ids = page.symbols.map(({ id }) => id);
    while (page.nextOffset) {
      page = await dowse.findSymbols({ searchId: page.searchId, offset: page.nextOffset, maxResults: 400 });
      ids.push(...page.symbols.map(({ id }) => id));
    }
    expect([ids.length, new Set(ids).size, page.total, page.totalExact]).toEqual([1200, 1200, 1200, true]);
  });

  test("a file too large to parse is named if it holds the name", async () => {
    const other = createDowse({
      root: makeTree({ "big.js": `function kiwi() {}\n${"//\n".repeat(1_500_000)}` }),
    });
    expect(await other.findSymbols({ name: "kiwi" })).toMatchObject({
      complete: false,
      warnings: [expect.stringContaining("big.js")],
    });
    expect(await other.findSymbols({ name: "pear" })).toMatchObject({ complete: true });
    await other.close();
  });
});

test("a deadline that comes during a parse gives a partial answer, not an error", async () => {
  const slow = new Workspace({
    roots: [makeTree({ "a.ts": numbered(80_000, (index) => `function late${index}() { f(); }`) })],
  });
  const { output } = await invoke(
    slow,
    operations.findSymbols as Operation,
    { name: "late", path: "a.ts" },
    { timeoutMs: 100 },
  );
  expect(output).toMatchObject({
    complete: false,
    totalExact: false,
    warnings: [expect.stringContaining("out of time")],
  });
  await slow.close();
});

describe("outline", () => {
  test("of a file", async () => {
    expect(await reply("outline", { path: "src/cart.ts" })).toBe(
      "src/cart.ts: 4 symbols in 25 lines\n5-24 export class Cart\n  6 items: Item[] = []\n" +
        "  9-23 add(item: Item, count = 1): number\n25 export const n = 1",
    );
  });

  test("of a class lists the fields that a method assigns on one row", async () => {
    const source =
      "class A:\n    size = 1\n    def f(self):\n        self.a = 1\n        self.b = 2\n    def g(self): pass\n";
    expect(await open({ "a.py": source }).text("outline", { path: "a.py" })).toBe(
      "a.py: 6 symbols in 6 lines\n1-6 class A\n  2 size = 1\n  3-5 def f(self)\n    fields a, b\n  6 def g(self)",
    );
  });

  test("of a folder: its files, its most used definitions and the calls that leave it", async () => {
    const { files, calls, complete } = await dowse.outline({ path: "src" });
    expect(files.map(({ path }) => path)).toEqual(["src/cart.ts", "src/checkout.ts"]);
    expect(files[0]?.symbols[0]).toMatchObject({ name: "Cart", usedIn: 1 });
    expect([calls, complete]).toEqual([
      [
        { name: "lookupPrice", to: "lib/price.ts", count: 1 },
        { name: "readFileSync", to: "node:fs", count: 1 },
      ],
      true,
    ]);
  });

  test.each([
    [".", 200],
    [".", 1000],
    ["many/many.ts", 200],
    ["many/many.ts", 5000],
  ])("of %s keeps to %d tokens and says what it left out", async (path, budget) => {
    const text = await reply("outline", { path, budget });
    expect(tokensOf(text)).toBeLessThanOrEqual(budget);
    expect(text).toMatch(path === "." ? /most used are shown[\s\S]*class Cart/ : /did not fit/);
  });

  test("of a file that has none says why", async () => {
    expect(await dowse.outline({ path: "empty.txt" })).toMatchObject({ complete: false });
    await expect(dowse.outline({ path: "logo.png" })).rejects.toThrow("binary");
  });
});

describe("scopes", () => {
  test("matches are grouped under their innermost symbol", async () => {
    expect(await reply("search", { query: "lookupPrice|RangeError|const n", path: "src" })).toBe(
      `4 matches in 1 file
src/cart.ts
  2: import { lookupPrice } from "../lib/price";
  Cart.add 9-23
  11: const price = lookupPrice(item.sku);
  19: throw new RangeError("The cart is full");
  25: export const n = 1;`,
    );
  });

  test("structural matches have them, and dependencies only when named", async () => {
    expect((await dowse.search({ query: "lookupPrice($A)", type: "ast" })).matches[0]?.scope).toBe(
      "src/cart.ts#Cart.add",
    );
    const scopeFrom = async (path: string) =>
      (await dowse.search({ query: "return 7", path })).matches[0]?.scope;
    expect([await scopeFrom("."), await scopeFrom("node_modules")]).toEqual([
      undefined,
      "node_modules/dep/index.js#onlyInDependency",
    ]);
  });

  test("a scope is read from the declarations around the match, and is the same once the file is stored", async () => {
    const code = "mark(0)\nclass A:\n  def f(self): pass\n  @mark(1)\n  def f(self):\n    mark(2)\n";
    const { answer, json } = open({ "a.py": code }, { env: { DOWSE_INDEX: "off" } });
    const { output, plan } = await answer("search", { query: "mark($A)", type: "ast" }, { explain: true });
    expect(plan.join("\n")).toContain("1 parsed, 1 of them only in part");
    const scopes = ({ matches }) => matches.map(({ scope, scopeLines }) => [scope, scopeLines]);
    const second = ["a.py#A.f~2", [4, 6]];
    expect(scopes(output)).toEqual([[undefined, undefined], second, second]);
    await json("outline", { path: "a.py" });
    const stored = await answer("search", { query: "mark" }, { explain: true });
    expect(stored.plan.join("\n")).toContain("0 parsed");
    expect(scopes(stored.output)).toEqual(scopes(output));
  });

  test("structural matches that were only stored get their scopes when their page is shown", async () => {
    const name = (index) => `f${String(index).padStart(3, "0")}`;
    const files = Array.from({ length: 120 }, (_, index) => [
      `${name(index)}.py`,
      `def ${name(index)}():\n  mark(1)\n`,
    ]);
    const { answer } = open(Object.fromEntries(files), { env: { DOWSE_INDEX: "off" } });
    const first = await answer("search", { query: "mark($A)", type: "ast", limit: 2 }, { explain: true });
    expect(first.plan.join("\n")).toContain("facts of 2 files");
    const last = await answer("search", { searchId: first.output.searchId, offset: 119 }, { explain: true });
    expect(last.plan.join("\n")).toContain("facts of 2 files");
    const scopes = [first, last].flatMap(({ output }) => output.matches.map(({ scope }) => scope));
    expect(scopes).toEqual([0, 1, 118, 119].map((index) => `${name(index)}.py#${name(index)}`));
  });

  test("a stored page takes none from a file that has changed", async () => {
    const changing = makeTree({ "a.js": "function kiwi() {\n  mark();\n  mark();\n}\n" });
    const other = createDowse({ root: changing });
    const { searchId } = await other.search({ query: "mark", limit: 1 });
    const second = async () => (await other.search({ searchId, offset: 2 })).matches[0]?.scope;
    expect(await second()).toBe("a.js#kiwi");
    writeFiles(changing, { "a.js": "function different() {\n\n\n}\n" });
    expect(await second()).toBeUndefined();
    await other.close();
  });
});

test("a heading's id names only the parents that tell it apart, and its whole path still finds it", async () => {
  const headings = [
    "# Guide",
    "## Install",
    "### Notes",
    "## Use",
    "### Notes",
    "### json.dumps",
    "### dumps",
    "## 🎉",
    "## End",
    "## End",
  ];
  const { json } = open({ "a.md": `${headings.join("\n")}\n` });
  const names = [
    "Guide",
    "Install",
    "Install.Notes",
    "Use",
    "Use.Notes",
    "json.dumps",
    "Use.dumps",
    "🎉",
    "Guide.End",
    "Guide.End~2",
  ];
  const ids = names.map((name) => `a.md#${name}`);
  expect((await json("findSymbols", { path: "a.md" })).symbols.map(({ id }) => id)).toEqual(ids);
  const { items } = await json("read", { locators: [...ids, "a.md#Guide.Use.Notes"] });
  expect(items).toMatchObject([...ids.map((id, at) => ({ id, line: at + 1 })), { id: "a.md#Use.Notes" }]);
});

test("a Python module is meant before its stub, and a wrong qualifier is explained once", async () => {
  const { json } = open({
    "fruit.py": "def peel(one):\n    pass\n",
    "fruit.pyi": "def peel(one: int) -> None: ...\n",
  });
  const { items, warnings } = await json("read", { locators: ["peel", "#Kiwi.peel"] });
  expect(items.map(({ id }) => id)).toEqual(["fruit.py#peel"]);
  expect(warnings).toEqual(["No symbol Kiwi.peel. Did you mean fruit.py#peel?"]);
});

test("a file that is named without its folder is suggested, unless it is a secret", async () => {
  const { json } = open({ "src/a/cart.ts": "", "src/b/cart.ts": "", "keys/id_rsa": "" }, { confined: true });
  const hintFor = (method, input) => json(method, input).catch(({ hint }) => hint);
  expect(await hintFor("read", { locators: ["cart.ts#add"] })).toBe(
    "Did you mean src/a/cart.ts, src/b/cart.ts?",
  );
  expect(await hintFor("outline", { path: "b/cart.ts" })).toBe("Did you mean src/b/cart.ts?");
  expect(await hintFor("outline", { path: "id_rsa" })).not.toContain("keys/");
});

test("a member may follow a # as in Ruby's and Java's docs, and every overload is named", async () => {
  const methods = Array.from(
    { length: 13 },
    (_, count) => `  void add(${Array.from({ length: count }, (_, at) => `int a${at}`)}) {}`,
  );
  const { text } = open({
    "Cart.java": `class Cart {\n${methods.join("\n")}\n}\n`,
    "a.ts": "class Shop { #till() {} }\n",
  });
  expect(await text("read", { locators: ["Cart#add"] })).toMatch(
    /^Cart.java#Cart.add 2\n.*\n.* #Cart.add~2, ~3, .*~13$/,
  );
  expect(await text("read", { locators: ["Shop.#till"] })).toContain("a.ts#Shop.#till 1");
  await expect(text("read", { locators: ["b.ts#Shop"] })).rejects.toMatchObject({ code: "bad_path" });
});

test("a kind means the same to outline as to find_symbols", async () => {
  const { json } = open({ "a.go": "package a\nconst Limit = 1\nvar count = 2\nfunc add() {}\n" });
  const input = { path: "a.go", kinds: ["variable"] };
  const lists = [(await json("findSymbols", input)).symbols, (await json("outline", input)).files[0].symbols];
  for (const symbols of lists) expect(symbols.map(({ name }) => name)).toEqual(["Limit", "count"]);
});
