import { createHash } from "node:crypto";
import { uniqueBy } from "@dowse/base";
import { scratchFolder, timedDowse } from "./measure.ts";
import type { ListedSymbol } from "./server.ts";

/** Up to `count` functions with distinct names, spread evenly over the corpus. It warms no cache of a benchmark's. */
export function someFunctions(corpus: string, count: number): ListedSymbol[] {
  const env = { DOWSE_DAEMON: "off", DOWSE_CACHE_DIR: scratchFolder() };
  const { value } = timedDowse(["symbols", "", "--kinds=function", "--all", "--json"], corpus, env);
  const { symbols } = JSON.parse(value.toString()) as { symbols: ListedSymbol[] };
  return evenlySpaced(
    uniqueBy(symbols, ({ name }) => name),
    count,
  );
}

export function evenlySpaced<Item>(items: readonly Item[], most: number): Item[] {
  const length = Math.min(items.length, most);
  return Array.from(
    { length },
    (_, index) => items[Math.floor(((index + 0.5) * items.length) / length)] as Item,
  );
}

/** In an order that only the seed and the keys decide. */
export function shuffled<Item>(items: readonly Item[], seed: string, keyOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({
      item,
      rank: createHash("sha1")
        .update(seed + keyOf(item))
        .digest("hex"),
    }))
    .sort((a, b) => a.rank.localeCompare(b.rank))
    .map(({ item }) => item);
}
