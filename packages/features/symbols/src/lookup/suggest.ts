import { DowseError } from "@dowse/base";
import { aside, type Filters, type Request } from "@dowse/core";
import { anyOf } from "@dowse/engine";
import { mayHold, probeFor, type Sketch } from "@dowse/index/facts";
import { type Definition, definitionOf, definitionRank } from "../definition.ts";
import { eachSymbols } from "../facts/facts.ts";
import { selectCode } from "../facts/select-code.ts";
import { dottedName, editDistance, runsOf } from "../names.ts";
import { qualifiedName, withoutOrdinal } from "../symbol-ids.ts";

const SUGGESTIONS = 5;
const LONGEST_NAME = 100;
/** They are a courtesy, so they get little time. */
const TIME_MS = 2_000;

/** Definitions whose names are close to one that was not found, closest first and each name once. */
export async function closeDefinitions(
  request: Request,
  written: string,
  filters: Filters,
): Promise<Definition[]> {
  const full = withoutOrdinal(dottedName(written)).toLowerCase();
  const name = runsOf(full).at(-1) ?? "";
  if (name === "" || full.length > LONGEST_NAME) return [];
  const slack = name.length < 5 ? 1 : name.length < 12 ? 2 : 3;
  const distanceTo = (other: string): number => editDistance(name, other.toLowerCase(), slack);
  // One slip, even a swap in the middle, leaves one end as it should be.
  const half = Math.floor((name.length - 1) / 2);
  const ends = [name.slice(0, half), name.slice(half + 1)];
  const probes = ends.map((end) => probeFor(end, false));
  const words = new RegExp(`[\\p{L}\\p{N}_]{${Math.max(1, name.length - slack)},}`, "gu");
  const narrowing = {
    mayDefine: (sketch: Sketch) => probes.some((probe) => mayHold(sketch, probe)),
    worthParsing: (text: string) => [...new Set(text.match(words))].some((word) => distanceTo(word) <= slack),
  };

  const close = new Map<string, { cost: number; definition: Definition }>();
  const hurried = aside(request, TIME_MS);
  try {
    const containing = half < 2 ? undefined : anyOf(ends.map((text) => ({ text, ignoreCase: true })));
    const { source, files } = await selectCode(hurried, filters, containing);
    const isOneFile = request.access.locate(filters.path).isFile;
    for await (const batch of eachSymbols(hurried, source, files, isOneFile ? {} : narrowing)) {
      for (const loaded of batch) {
        for (const [index, symbol] of loaded.value.symbols.entries()) {
          const isPart = isOneFile && name.length > 2 && symbol.name.toLowerCase().includes(name);
          const distance = isPart ? Math.min(slack, distanceTo(symbol.name)) : distanceTo(symbol.name);
          if (distance > slack) continue;
          const qualified = qualifiedName(symbol);
          const cost =
            distance +
            definitionRank(symbol, loaded.file.path) / 2 +
            editDistance(full, qualified.toLowerCase(), 8) / 10;
          if (cost < (close.get(qualified)?.cost ?? Number.POSITIVE_INFINITY))
            close.set(qualified, { cost, definition: definitionOf(source, loaded, index) });
        }
      }
    }
  } catch (error) {
    if (!(error instanceof DowseError)) throw error;
  }
  return [...close.values()]
    .sort((a, b) => a.cost - b.cost)
    .slice(0, SUGGESTIONS)
    .map(({ definition }) => definition);
}
