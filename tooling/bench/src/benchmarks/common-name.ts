// find_symbols for a name that most files mention, in ripgrep scans: --corpus DIR [--name init] [--cache DIR].
// Without --cache the cache is empty. With it, run `dowse index` there first.
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { placeIn, required, scanTime, scratchFolder, timed, timedRipgrep } from "../measure.ts";
import { type ListedSymbol, startDefaultServer, untilFiltered } from "../server.ts";

const { values } = parseArgs({
  options: {
    corpus: { type: "string" },
    cache: { type: "string" },
    name: { type: "string", default: "init" },
  },
});
const corpus = realpathSync(required(values.corpus, "--corpus"));
const { name, cache } = values;

interface Found {
  symbols: ListedSymbol[];
  complete: boolean;
}

const mentions = new Set(Array.from(timedRipgrep(corpus, "-n", "-i", "-F", "-e", name).value, placeIn));
const scanMs = scanTime(corpus);

const server = await startDefaultServer(corpus, cache ? resolve(cache) : scratchFolder());
if (cache) {
  await untilFiltered(server.json);
  await server.json("find_symbols", { name: "warm_up", exactMatch: true });
}
const { value, ms } = await timed(() => server.json("find_symbols", { name }) as Promise<Found>);
await server.close();

const unmentioned = value.symbols.find(({ path, line, endLine }) =>
  Array.from({ length: endLine - line + 1 }, (_, index) => `${path}:${line + index}`).every(
    (at) => !mentions.has(at),
  ),
);
const exact = value.symbols.filter((symbol) => symbol.name === name).length;
console.log(
  `find_symbols ${name}, ${cache ? "indexed" : "a new server's first call"}: ${(ms / scanMs).toFixed(2)} scans (${ms.toFixed(0)} ms against ${scanMs.toFixed(0)} ms), ${value.symbols.length} symbols, ${exact} exact`,
);
if (unmentioned || !value.complete || value.symbols.length === 0) {
  console.log(
    `  MISMATCH: ${unmentioned ? `ripgrep has no ${name} in ${unmentioned.id}` : "the answer is empty or incomplete"}`,
  );
  process.exitCode = 1;
}
