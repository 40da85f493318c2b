import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

/** Every package, by its folder. One may import only from the rows below its own. */
const LAYERS = [
  ["apps/cli"],
  ["apps/mcp", "apps/manager"],
  ["apps/daemon"],
  ["packages/library"],
  ["edit", "review", "git-tools", "indexing", "setup"].map((name) => `packages/features/${name}`),
  ["references", "ask", "search"].map((name) => `packages/features/${name}`),
  ["packages/features/symbols"],
  ["packages/core"],
  ["packages/engines/*", "packages/index"],
  ["packages/targets", "packages/regex"],
  ["packages/sources"],
  ["packages/git", "packages/languages"],
  ["packages/engines/contract"],
  ["packages/base"],
];
const ENGINE_LIST = "packages/core/src/engines/";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");

const packages = ["apps", "packages", "packages/engines", "packages/features"]
  .flatMap((group) => readdirSync(join(root, group)).map((name) => `${group}/${name}`))
  .filter((folder) => existsSync(join(root, folder, "package.json")));
const folderOf = new Map(packages.map((folder) => [JSON.parse(read(`${folder}/package.json`)).name, folder]));

function layerOf(folder) {
  const named = LAYERS.findIndex((layer) => layer.includes(folder));
  return named >= 0 ? named : LAYERS.findIndex((layer) => layer.includes(`${posix.dirname(folder)}/*`));
}

const sources = packages.flatMap((owner) =>
  readdirSync(join(root, owner, "src"), { recursive: true })
    .map((name) => `${owner}/src/${name.replaceAll(sep, "/")}`)
    .filter((file) => /\.tsx?$/.test(file) && !file.includes("/fixtures/"))
    .map((file) => ({ owner, file, text: read(file) })),
);

// Static imports, re-exports, `import()` and imports of types alike.
const imports = sources.flatMap(({ owner, file, text }) =>
  [...text.matchAll(/(?:from |import[ (]\s*)"(\.[^"]+\.tsx?|@dowse\/[^"/]+)/g)].map(([, specifier]) => ({
    owner,
    file,
    target: folderOf.get(specifier) ?? posix.join(posix.dirname(file), specifier),
    isRelative: specifier.startsWith("."),
  })),
);
const between = imports.filter(({ isRelative }) => !isRelative);
const within = imports.filter(({ isRelative }) => isRelative);

/** Each import as an edge between the two entries, files or folders, of the deepest folder that holds both ends. */
function siblingGraph(edges) {
  const graph = new Map();
  for (const { file, target } of edges) {
    const [from, to] = [file.split("/"), target.split("/")];
    const depth = from.findIndex((part, index) => part !== to[index]) + 1;
    const [source, sink] = [from, to].map((parts) => parts.slice(0, depth).join("/"));
    graph.set(source, (graph.get(source) ?? new Set()).add(sink));
  }
  return graph;
}

/** The shortest way from each folder back to itself, where there is one. */
function folderCycles(edges) {
  const graph = siblingGraph(edges);
  const folders = [...graph.keys()].filter((entry) => !/\.tsx?$/.test(entry));
  return folders.flatMap((folder) => {
    const ways = new Map([[folder, folder]]);
    for (const [entry, way] of ways) {
      for (const next of graph.get(entry) ?? []) {
        if (next === folder) return `${way} > ${posix.basename(next)}`;
        if (!ways.has(next)) ways.set(next, `${way} > ${posix.basename(next)}`);
      }
    }
    return [];
  });
}

test("every package has a layer", () => {
  expect(packages.filter((folder) => layerOf(folder) < 0)).toEqual([]);
});

test("imports between packages point down", () => {
  expect(between.length).toBeGreaterThan(100);
  expect(between.filter(({ owner, target }) => layerOf(target) <= layerOf(owner))).toEqual([]);
});

test("apps reach the packages through the library, apart from what manages this machine", () => {
  const allowed = /^apps\/|^packages\/(library|base|features\/(setup|ask))$/;
  expect(between.filter(({ owner, target }) => owner.startsWith("apps/") && !allowed.test(target))).toEqual(
    [],
  );
});

test("one folder names the concrete engines", () => {
  const isEngine = (folder) => /^packages\/engines\/(?!contract$|zoekt$)/.test(folder);
  expect(between.filter(({ file, target }) => isEngine(target) && !file.startsWith(ENGINE_LIST))).toEqual([]);
});

test("no relative import leaves its package", () => {
  expect(within.filter(({ owner, target }) => !target.startsWith(`${owner}/src/`))).toEqual([]);
});

test("no folder of a package imports, by any route, what imports it", () => {
  expect(within.length).toBeGreaterThan(100);
  expect(folderCycles(within)).toEqual([]);
});

test("a cycle is found through a file beside the folder too", () => {
  const edges = [
    { file: "src/a/one.ts", target: "src/shared.ts" },
    { file: "src/shared.ts", target: "src/a/two.ts" },
    { file: "src/index.ts", target: "src/a/one.ts" },
  ];
  expect(folderCycles(edges)).toEqual(["src/a > shared.ts > a"]);
});

test("no package holds over 15% of the source", () => {
  const linesIn = (files) => files.reduce((sum, { text }) => sum + text.split("\n").length, 0);
  const shareOf = (folder) => linesIn(sources.filter(({ owner }) => owner === folder)) / linesIn(sources);
  expect(packages.filter((folder) => shareOf(folder) > 0.15)).toEqual([]);
});

test("no two exported types have one name", () => {
  const names = sources.flatMap(
    ({ text }) => text.match(/(?<=^export (?:interface|type|class) )\w+/gm) ?? [],
  );
  expect(names.length).toBeGreaterThan(100);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
