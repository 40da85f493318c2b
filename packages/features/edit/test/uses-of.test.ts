import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dowse, lay, root } from "./renaming.ts";

const CART = "export class Cart {\n  add(sku) {\n    return this;\n  }\n}\n";
const HEAD = 'import { Cart } from "./cart";\nconst cart = new Cart();\nconst seen = new Set();\n';
const read = (path) => readFileSync(join(root, path), "utf8");
const addArgument = (more) =>
  dowse.replace({
    query: "$X.add($$$A)",
    replacement: "$X.add($$$A, 1)",
    usesOf: "Cart.add",
    dryRun: false,
    ...more,
  });

test("only the symbol's uses are rewritten, however they nest with namesakes or each other", async () => {
  const body = (extra) =>
    [
      `seen.add(cart.add("😀"${extra})); cart.add(seen.add(2)${extra});`,
      `cart.add("a"${extra}).add("b"${extra});`,
      `cart.add(cart.add("c"${extra})${extra});`,
      "seen.add(cart.add);",
      "",
    ].join("\r\n");
  lay({
    "cart.ts": CART,
    "use.ts": HEAD.replaceAll("\n", "\r\n") + body(""),
    ".hidden/h.ts": `${HEAD.replace("./", "../")}cart.add(0);\n`,
  });
  const { total, leftovers } = await addArgument();
  expect(read("use.ts")).toBe(HEAD.replaceAll("\n", "\r\n") + body(", 1"));
  expect(read(".hidden/h.ts")).toContain("cart.add(0, 1)");
  expect(total).toBe(7);
  expect(leftovers).toMatchObject([
    { path: "use.ts", line: 7, reason: "a use that the query does not match" },
  ]);
});

test("a possible use that the query matches must be decided", async () => {
  const use = `${HEAD}cart.add(1);\nexport const f = (x) => x.add(2);\nexport const g = (x) => x.add(3);\nexport const h = (x) => x.add;\n`;
  lay({ "cart.ts": CART, "use.ts": use, "page.ejs": "<%= cart.add(4) %>\n" });
  await expect(addArgument()).rejects.toMatchObject({
    code: "undecided",
    message: expect.stringContaining("2 uses are"),
  });
  expect(read("use.ts")).toBe(use);
  const { leftovers } = await addArgument({ undecided: ["use.ts:6"] });
  expect(leftovers.map(({ path, line }) => `${path}:${line}`)).toEqual(["use.ts:5", "page.ejs:1"]);
  expect(read("use.ts")).toBe(use.replace("add(1)", "add(1, 1)").replace("add(3)", "add(3, 1)"));
});

test("a pattern that does not spell the name reaches aliases, and a regex works too", async () => {
  const use = "from lib import price as cost\nimport lib\nprint(cost(1), lib.price(2), len(cost))\n";
  lay({ "lib.py": "def price(x):\n    pass\n", "use.py": use });
  await dowse.replace({ query: "$F($$$A)", replacement: "$F($$$A, tax=0)", usesOf: "price", dryRun: false });
  expect(read("use.py")).toContain("print(cost(1, tax=0), lib.price(2, tax=0), len(cost))");
  await dowse.replace({
    query: "(\\w+)\\(",
    replacement: "$1(0, ",
    type: "regex",
    usesOf: "price",
    dryRun: false,
  });
  expect(read("use.py")).toContain("print(cost(0, 1, tax=0), lib.price(0, 2, tax=0), len(cost))");
  await expect(dowse.replace({ query: "a", replacement: "b", usesOf: "nope" })).rejects.toThrow(
    "No symbol nope",
  );
});

test("a symbol as the path keeps a replacement to its lines", async () => {
  lay({ "a.py": "def f():\n    log(1)\ndef g():\n    log(2)\nlog(3)\n" });
  await dowse.replace({ query: "log($A)", replacement: "warn($A)", path: "a.py#g", dryRun: false });
  await dowse.replace({ query: "log", replacement: "info", type: "text", path: "#f", dryRun: false });
  expect(read("a.py")).toBe("def f():\n    info(1)\ndef g():\n    warn(2)\nlog(3)\n");
});

test("a dependency's symbol is named by one of its uses, and only the project is written", async () => {
  const fruit = "export function peel(one) {}\n";
  lay({
    "package.json": '{"dependencies": {"fruit": "1.0.0"}}',
    "node_modules/fruit/package.json": '{"name": "fruit", "version": "1.0.0", "main": "index.js"}',
    "node_modules/fruit/index.js": fruit,
    ".gitignore": "node_modules",
    "a.js": 'import { peel } from "fruit";\npeel(1);\n',
    "b.js": "function peel(one) {}\npeel(2);\n",
    "c.js": 'import { peel } from "fruit";\npeel(3);\n',
  });
  const input = { query: "peel($A)", replacement: "peel([$A])", usesOf: "a.js:2#peel", dryRun: false };
  expect((await dowse.replace(input)).files.map(({ path }) => path)).toEqual(["a.js", "c.js"]);
  expect([read("c.js"), read("node_modules/fruit/index.js")]).toEqual([
    'import { peel } from "fruit";\npeel([3]);\n',
    fruit,
  ]);
});
