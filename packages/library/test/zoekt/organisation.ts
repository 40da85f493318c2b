import { makeTree, savedForms } from "@dowse/testkit";
import { folderOf, index, missing, repository, serve } from "./servers.ts";

const CART = `import { lookupPrice } from "prices";

export class Cart {
  /** Adds an item to the cart at today's price. */
  add(item: string) {
    return lookupPrice(item, "EUR");
  }
}
`;
export const PRICES = `/** Looks up the price of an item in a currency. */
export function lookupPrice(item: string, currency: string) {
  return table.get(item).convert(currency);
}
`;
export const ZOEKT_SYNTAX = ['say "hi" or -file:x', "repo:acme case:no (", "a\\ b)", "ΣΟΦΟΣ 5µm"];
export const many = (count, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}.py`, text(n)]));

/** Five repositories on two servers. Each is given as the start of its paths. */
async function startOrganisation() {
  const roots = {
    shop: repository("acme/shop", {
      "src/cart.ts": CART,
      "test/cart.test.ts": 'lookupPrice("tea", "USD");\n',
      "vendor/lib/old.ts": "export function vendoredOnly() {}\n",
      ".config/hidden.ts": "const onlyHidden = 1;\n",
      "certs/server.pem": "kiwiSecret\n",
      "notes#1:2.txt": `${ZOEKT_SYNTAX.join("\n")}\nσοφος 5μm 3\u212a\n`,
      "archaic.text": "Congreſſ aſſembled\nſun\n\u1c80ода\n\u1e9bome\n",
      "empty.ts": "",
    }),
    prices: repository("acme/prices", { "src/prices.ts": PRICES, "logo.png": "PNG\0lookupPrice" }),
    bulk: repository(
      "bulk",
      many(620, (n) => `def spare_${n}():\n    return needle(${n})\n    needle(0)\n`),
    ),
    odd: repository("odd", {
      "large.ts": "plum\n".repeat(500_000),
      "large.png": "\0".repeat(2_200_000),
      "wide.ts": savedForms("plum\n").utf16le,
      "tiny.ts": "z\n",
      "plain.ts": "plum // NOT-INDEXED: exceeds the maximum size limit\n",
    }),
    patchy: repository("patchy", {
      ".sourcegraph/ignore": "left\n",
      "left/a.ts": "fig\n",
      "src/a.ts": "fig\n",
      "src/logo.PNG": "fig\0",
      "data/NOTES": savedForms("fig\n").utf16le,
      "data/late.dump": `fig${" ".repeat(70_000)}\0`,
      "sheets/a.csv": savedForms("fig\n").utf16le,
    }),
  };
  const indexes = await Promise.all([
    index(makeTree(), [roots.shop, roots.odd, roots.patchy]),
    index(makeTree(), [roots.prices, roots.bulk]),
  ]);
  const [shop, prices, bulk, odd, patchy] = Object.values(roots).map(folderOf);
  const servers = await Promise.all(indexes.map(async (one) => (await serve(one)).url));
  return { shop, prices, bulk, odd, patchy, servers, secondIndex: indexes[1] };
}

export const organisation = missing ? {} : await startOrganisation();
