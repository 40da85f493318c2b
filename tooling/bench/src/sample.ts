import { DOWSE_BIN } from "@dowse/testkit";
import { scratchFolder, timedProcess } from "./measure.ts";

interface Sampled {
  id: string;
  name: string;
  path: string;
}

/** Up to `count` functions with distinct names, spread evenly over the corpus. It warms no cache of a benchmark's. */
export function someFunctions(corpus: string, count: number): Sampled[] {
  const env = { DOWSE_DAEMON: "off", DOWSE_CACHE_DIR: scratchFolder() };
  const args = [DOWSE_BIN, "symbols", "", "--kinds=function", "--all", "--json"];
  const { symbols } = JSON.parse(timedProcess(process.execPath, args, corpus, env).value.toString());
  return spread([...new Map((symbols as Sampled[]).map((one) => [one.name, one])).values()], count);
}

function spread<Item>(items: Item[], count: number): Item[] {
  const step = Math.max(1, items.length / count);
  return Array.from(
    { length: Math.min(count, items.length) },
    (_, index) => items[Math.floor(index * step)] as Item,
  );
}
