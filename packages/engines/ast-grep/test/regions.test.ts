import { join } from "node:path";
import { languages } from "@dowse/languages";
import { currentStamp } from "@dowse/sources";
import { makeTree, samplesOf } from "@dowse/testkit";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { createAstGrepEngine } from "../src/engine.ts";

const engine = createAstGrepEngine({
  dataDir: makeTree(),
  cacheDir: makeTree(),
  roots: [],
  env: process.env,
});
const { signal } = new AbortController();
afterAll(() => engine.close());

/** The matches of a full parse, and of one that is given the regions of the facts, as changed by `alter`. */
async function bothWays(language, text, query, alter = (known) => known) {
  const path = `sample.${languages.find(({ id }) => id === language).extensions[0]}`;
  const root = makeTree({ [path]: text });
  const { results } = await engine.extractFacts({ root, files: [{ path, language, text }], signal });
  const known = alter({
    stamp: currentStamp(join(root, path)),
    language,
    regions: results.get(path).regions,
  });
  const skipped = [];
  const match = async (more) => {
    const scan = await engine.matchStructure({
      root,
      files: [{ path, languages: [language], ...more }],
      query,
      signal,
    });
    skipped.push(scan.skipped);
    return scan.results.get(path) ?? [];
  };
  const both = await Promise.all([match({}), match({ known })]);
  // An error that may hide a match is the only reason to name the file, and both must see it.
  expect(skipped[1]).toEqual(skipped[0]);
  for (const { reason } of skipped[0]) expect(reason).toMatch(/^the parser cannot read line/);
  return both;
}

const standalone = languages
  .filter(({ declarationsStandAlone }) => declarationsStandAlone)
  .map(({ id }) => id);
const CALLS = {
  python: "call",
  java: "method_invocation",
  csharp: "invocation_expression",
  ruby: "call",
  lua: "function_call",
};

test("re-parsing regions finds what a full parse does, in whole and in broken code", async () => {
  const samples = standalone.flatMap((language) =>
    samplesOf(language).map(({ text }) => ({ language, text })),
  );
  const damage = fc.constantFrom("", "", "(", "}", "{", ";", " if ", '"', "\n", "😀");
  const property = fc.asyncProperty(
    fc.constantFrom(...samples),
    fc.nat(),
    fc.nat(12),
    damage,
    fc.nat(),
    async (sample, place, cut, added, pick) => {
      const at = place % sample.text.length;
      const text = (sample.text.slice(0, at) + added + sample.text.slice(at + cut)).toWellFormed();
      const words = sample.text.match(/\w+(?=\()/g) ?? ["a"];
      const rule = `rule: {kind: ${CALLS[sample.language] ?? "call_expression"}, regex: "${words[pick % words.length]}"}`;
      const [full, regional] = await bothWays(sample.language, text, { rule });
      expect(regional).toEqual(full);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 250) });
});

/** For each language: what opens a long block, an item that calls `name`, and what closes the block. */
const BLOCKS = {
  c: ["int run(int x)\n{\n", (name) => `\tif (x)\n\t\tx = ${name}(x, 1);\n`, "}\n"],
  cpp: [
    "#ifndef SHOP_H // guard\nnamespace shop {\n",
    (name) => `int run() {\n  return ${name}(x, 1);\n}\n`,
    "}\n#endif\n",
  ],
  csharp: ["namespace Shop {\nclass Cart {\n", (name) => `  void Run() { ${name}(x, 1); }\n`, "}\n}\n"],
  go: ["package p\nfunc run() {\n", (name) => `\tx = ${name}(x, 1)\n`, "}\n"],
  java: ["class Cart {\n", (name) => `  @Test\n  void run() { ${name}(x, 1); }\n`, "}\n"],
  python: [
    "class Cart(f0(1)):\n",
    (name) => `    # ${name}(a)\n    def run(x):\n        return ${name}(x, 1)\n`,
    "",
  ],
  rust: ["impl Cart {\n", (name) => `    #[inline]\n    fn run() { ${name}(x, 1); }\n`, "}\n"],
  typescript: ["export const run = () => {\n", (name) => `  x = ${name}(x, 1)\n`, "}\n"],
  javascript: ["class Cart {\n", (name) => `  size = 1;\n  run() { ${name}(x, 1) }\n`, "}\n"],
};
const longBlock = (language) => {
  const [opening, item, closing] = BLOCKS[language];
  return opening + Array.from({ length: 150 }, (_, at) => item(`f${at % 40}`)).join("") + closing;
};

test("re-parsing the items of a long block finds what a full parse does", async () => {
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.keys(BLOCKS)),
    fc.nat(),
    fc.constantFrom("", "", "(", "}", "{", ";", "\n", "\n(a)", "/*", "\\\n", "😀"),
    fc.nat(39),
    async (language, place, added, called) => {
      const whole = longBlock(language);
      const text = whole.slice(0, place % whole.length) + added + whole.slice(place % whole.length);
      const rule = `rule: {kind: ${CALLS[language] ?? "call_expression"}, regex: "f${called}"}`;
      const [full, regional] = await bothWays(language, text, { rule });
      expect(regional).toEqual(full);
    },
  );
  await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 80) });
});

test.each(Object.keys(BLOCKS))("of a long %s block, only the given items are parsed", async (language) => {
  const firstRunOnly = ([line, endLine, errors, inside]) => {
    if (!inside) return [line, endLine, errors];
    const [around, runs] = inside;
    const kept = runs.length === 1 ? [firstRunOnly(runs[0])] : [runs[0], runs.at(-1)];
    return [line, endLine, errors, [around, kept]];
  };
  const alter = (known) => ({ ...known, regions: known.regions.map(firstRunOnly) });
  const [full, regional] = await bothWays(language, longBlock(language), { pattern: "f2($A, 1)" }, alter);
  expect([full.length, regional.length]).toEqual([4, 1]);
});

const TWO = "function a() {\n  f(1);\n}\nfunction b() {\n  f(2);\n}\n";
const firstOnly = (known) => ({ ...known, regions: known.regions.slice(0, 1) });

test("only the given regions are parsed, and only while the file is as it was", async () => {
  const lengths = async (alter) =>
    (await bothWays("typescript", TWO, { pattern: "f($A)" }, alter)).map(({ length }) => length);
  expect(await lengths(firstOnly)).toEqual([2, 1]);
  expect(await lengths((known) => ({ ...firstOnly(known), stamp: "earlier" }))).toEqual([2, 2]);
  expect(await lengths((known) => ({ ...known, regions: [[1, 3, 7]] }))).toEqual([2, 2]);
});

test.each([
  "rule: {kind: function_declaration, follows: {kind: function_declaration}}",
  "rule: {kind: function_declaration, nthChild: 2}",
  "rule: {kind: program, has: {pattern: f(2), stopBy: end}}",
  "rule: {regex: 'f.2'}",
])("`%s` looks beyond a declaration, so the whole file is parsed", async (rule) => {
  const [full, regional] = await bothWays("typescript", TWO, { rule }, firstOnly);
  expect(full).not.toEqual([]);
  expect(regional).toEqual(full);
});
