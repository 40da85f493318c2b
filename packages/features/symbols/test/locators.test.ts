import { makeTree } from "@dowse/testkit";
import { requestIn, Workspace } from "@dowse/testkit/dowse";
import { afterAll, describe, expect, test } from "vitest";
import { factsOf, factsOfText } from "../src/facts/facts.ts";
import { parseLocator } from "../src/lookup/locator.ts";
import { resolveSymbol } from "../src/lookup/resolve.ts";

const CART = `export class Cart {
  #store = 1;
  add(item: string): void;
  add(item: number): void;
  add(item: unknown) {
    lookupPrice(item);
  }
}
export function add() {}
`;
const root = makeTree({
  "src/cart.ts": CART,
  "src/price.py": "def lookupPrice(item):\n    def helper(): pass\n",
  "src/other.py": "def helper(): pass\n",
  "C#/a:1.ts": "export const odd = 1;\n",
});
const workspace = new Workspace({ roots: [root], confined: true });
const request = () => requestIn(workspace);
afterAll(() => workspace.close());

test.each([
  ["src/cart.ts", { path: "src/cart.ts" }],
  ["src/cart.ts:3-5", { path: "src/cart.ts", lines: { line: 3, endLine: 5 } }],
  ["src/cart.ts#L3-L5", { path: "src/cart.ts", lines: { line: 3, endLine: 5 } }],
  ["src/cart.ts:3:7", { path: "src/cart.ts", lines: { line: 3, endLine: 3, column: 7 } }],
  ["src/cart.ts#Cart.#store", { path: "src/cart.ts", symbol: "Cart.#store" }],
  ["src/cart.ts#L1", { path: "src/cart.ts", symbol: "L1" }],
  ["#Cart.#store", { symbol: "Cart.#store" }],
  ["C#/a:1.ts", { path: "C#/a:1.ts" }],
  ["C#/a:1.ts#odd", { path: "C#/a:1.ts", symbol: "odd" }],
  ["C#/a:1.ts:1", { path: "C#/a:1.ts", lines: { line: 1, endLine: 1 } }],
])("parses %s", (written, locator) => {
  expect(parseLocator(request(), written)).toEqual(locator);
});

describe("resolving", () => {
  test.each([
    ["Cart.add", "src/cart.ts#Cart.add~3", 5],
    ["#Cart::add", "src/cart.ts#Cart.add~3", 5],
    ["src/cart.ts#Cart.add", "src/cart.ts#Cart.add", 3],
    ["src/cart.ts#Cart.add~3", "src/cart.ts#Cart.add~3", 5],
    ["src/cart.ts#add", "src/cart.ts#add", 9],
    ["src#lookupPrice", "src/price.py#lookupPrice", 1],
    ["src/cart.ts:6", "src/cart.ts#Cart.add~3", 5],
    ["#Cart.#store", "src/cart.ts#Cart.#store", 2],
    ["helper", "src/other.py#helper", 1],
  ])("%s", async (written, id, line) => {
    const { definition } = await resolveSymbol(request(), written);
    expect([definition.id, definition.symbol.line]).toEqual([id, line]);
  });

  test("gives candidates for a name with several meanings", async () => {
    await expect(resolveSymbol(request(), "#add")).rejects.toMatchObject({
      code: "ambiguous",
      message: expect.stringContaining("src/cart.ts#add (function, 9)"),
    });
  });

  test.each(["#lookupPirce", "#lookupprice", "src/price.py#lookup"])(
    "suggests a name for %s",
    async (written) => {
      await expect(resolveSymbol(request(), written)).rejects.toMatchObject({
        code: "not_found",
        hint: "Did you mean src/price.py#lookupPrice?",
      });
    },
  );

  test("keeps to the roots", async () => {
    await expect(resolveSymbol(request(), "../x.ts#f")).rejects.toMatchObject({ code: "outside_roots" });
  });
});

test("a file and its text have the same facts, in any process", async () => {
  const [source] = workspace.access.sources;
  const ofFile = (await factsOf(request(), source, [{ path: "src/cart.ts" }])).get("src/cart.ts");
  const other = new Workspace({ roots: [root] });
  const explained = requestIn(other, { explain: true });
  expect((await factsOf(explained, source, [{ path: "src/cart.ts" }])).get("src/cart.ts")).toEqual(ofFile);
  expect(explained.report.plan.join()).toContain("0 parsed");
  expect(await factsOfText(explained, "gone.ts", CART.replaceAll("\n", "\r\n"))).toEqual(ofFile);
  await other.close();
});
