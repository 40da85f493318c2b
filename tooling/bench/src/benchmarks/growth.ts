// Time and memory on two made-up trees, on Linux only: [--small 8000] [--large 80000].
import { parseArgs } from "node:util";
import { type Server, startServer, writeFiles } from "@dowse/testkit";
import { median, peakMegabytes, scratchFolder, timed, timedDowse } from "../measure.ts";

const { values } = parseArgs({
  options: { small: { type: "string", default: "8000" }, large: { type: "string", default: "80000" } },
});
const FILES_A_FOLDER = 50;
const SAMPLES = [1, 2, 3, 4, 5, 6, 7].map((step) => step * 101);

const nameOf = (number: number): string => `load${(Math.imul(number, 0x9e3779b1) >>> 0).toString(36)}Row`;
const pathOf = (number: number): string => `src/part${Math.floor(number / FILES_A_FOLDER)}/file${number}.js`;

/** Each file calls the one before it, and all share some words. */
function sourceOf(number: number): string {
  const previous = nameOf(Math.max(0, number - 1));
  return `import { ${previous} } from "../../${pathOf(Math.max(0, number - 1))}";

/** Loads row ${number}. */
export function ${nameOf(number)}(table) {
  if (!table) throw new Error("no table");
  return ${previous}(table).concat(${number});
}
`;
}

async function measure(files: number): Promise<Map<string, number>> {
  const [root, env] = [scratchFolder(), { DOWSE_CACHE_DIR: scratchFolder() }];
  for (let number = 0; number < files; number++) writeFiles(root, { [pathOf(number)]: sourceOf(number) });
  const figures = new Map<string, number>();
  const command = (...args: string[]): number => timedDowse(args, root, env).ms;
  figures.set("dowse index, ms", command("index"));
  figures.set("One-shot search, ms", median(SAMPLES.map((number) => command("search", nameOf(number)))));

  const server = await startServer([root, "--toolsets", "code,admin"], { env });
  figures.set("Server takes up the index, ms", (await timed(() => server.call("reindex"))).ms);
  const calls: Record<string, (number: number) => Parameters<Server["call"]>> = {
    "Selective search": (number) => ["search", { query: nameOf(number) }],
    "Broad first page": () => ["search", { query: "no table" }],
    "Broad count": () => ["count", { query: "no table" }],
    "Structural search": (number) => ["search", { query: `${nameOf(number)}($A)`, type: "ast" }],
    Callers: (number) => ["find_references", { symbol: nameOf(number), relation: "callers" }],
    "Search after an edit": (number) => {
      writeFiles(root, { [pathOf(files + number)]: sourceOf(files + number) });
      return ["search", { query: nameOf(files + number) }];
    },
  };
  for (const [name, callFor] of Object.entries(calls)) {
    const times: number[] = [];
    for (const number of SAMPLES) {
      const request = callFor(number);
      const { value, ms } = await timed(() => server.call(...request));
      if (!/^(at least )?[1-9]/.test(value.text)) throw new Error(`${name}: ${value.text}`);
      times.push(ms);
    }
    figures.set(`${name}, ms`, median(times));
  }
  figures.set("Server peak, MB", peakMegabytes(server.pid));
  await server.close();
  return figures;
}

const [small, large] = [await measure(Number(values.small)), await measure(Number(values.large))];
console.log(`Work | ${values.small} files | ${values.large} files | growth`);
for (const [name, before] of small) {
  const after = large.get(name) as number;
  console.log(`${name} | ${before.toFixed(0)} | ${after.toFixed(0)} | ${(after / before).toFixed(1)}x`);
}
