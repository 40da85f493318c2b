import { packReferences, readReferences } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { factRules } from "@dowse/languages/facts";
import { linkGrammarPacks, makeTree, samplesOf } from "@dowse/testkit";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { createAstGrepEngine } from "../src/engine.ts";

const dataDir = makeTree();
linkGrammarPacks(dataDir);
const engine = createAstGrepEngine({ dataDir, env: process.env });
afterAll(() => engine.close());

async function factsOf(language, text) {
  const path = `sample.${findLanguage(language).extensions[0]}`;
  const files = [{ path, language, text }];
  const scan = await engine.extractFacts({ root: "/", files, signal: new AbortController().signal });
  expect(scan.skipped).toEqual([]);
  return scan.results.get(path);
}

function describeFacts({ symbols, imports = [], references, namespace }) {
  const parts = (...all) => all.filter(Boolean).join(" ");
  const byLine = new Map();
  for (const { line, name, kind, site, receiver, uncertain } of readReferences(references)) {
    const use = parts(
      kind,
      name,
      site !== "plain" && `(${site})`,
      receiver && `of <${receiver}>`,
      uncertain && "uncertain",
    );
    byLine.set(line, [...(byLine.get(line) ?? []), use]);
  }
  const lines = [
    namespace && `namespace ${namespace}`,
    "# symbols",
    ...symbols.map((one) =>
      parts(
        `${one.line}-${one.endLine} ${one.kind} ${one.container ? `${one.container}.` : ""}${one.name}`,
        `@${one.nameLine}:${one.nameColumn}`,
        one.exported && "exported",
        one.local && "local",
        one.type && `type <${one.type}>`,
        one.supertypes && `is <${one.supertypes.join(">, <")}>`,
        `| ${one.signature}`,
        one.doc && `| ${one.doc}`,
      ),
    ),
    "# imports",
    ...imports.map(({ line, ...rest }) => `${line} ${JSON.stringify(rest)}`),
    "# references",
    ...[...byLine].map(([line, uses]) => `${line} ${uses.join("; ")}`),
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

// To accept a change, run this file with `--update` and read the diff.
test.each([...Object.keys(factRules), "html", "svelte", "vue"])(
  "the %s fixtures give their golden facts",
  async (language) => {
    expect(samplesOf(language)).not.toEqual([]);
    for (const { path, text } of samplesOf(language)) {
      const facts = await factsOf(language, text);
      await expect(describeFacts(facts)).toMatchFileSnapshot(`${path}.golden`);
    }
  },
);

test("code cut off anywhere still gives facts, each at the place of its name", async () => {
  const samples = ["typescript", "python", "go", "rust", "java"].map((language) => ({
    language,
    text: samplesOf(language)[0].text,
  }));
  const property = fc.asyncProperty(
    fc.constantFrom(...samples),
    fc.nat(1500),
    fc.nat(60),
    async (sample, at, cut) => {
      const text = (sample.text.slice(0, at) + sample.text.slice(at + cut)).toWellFormed();
      const { references } = await factsOf(sample.language, text);
      const lines = text.split("\n");
      for (const { name, line, column } of readReferences(references))
        expect(
          [...lines[line - 1]]
            .slice(column - 1)
            .join("")
            .startsWith(name),
        ).toBe(true);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a very long chain of calls or assignments is unknown, not a crash", async () => {
  const steps = Array.from({ length: 3000 }, (_, index) => `const v${index + 1} = v${index};`).join("");
  const { references } = await factsOf(
    "typescript",
    `function f() { ${steps} v3000.end(); a${".b()".repeat(3000)}.end() }`,
  );
  expect(readReferences(references, "end").map(({ receiver }) => receiver)).toEqual(["?", "?"]);
});

test("references survive packing, however large their numbers", () => {
  const one = {
    name: "a",
    line: 70_000,
    column: 4_000_000,
    kind: "implements",
    site: "alias",
    receiver: "b .c",
    scope: 1024,
    uncertain: true,
  };
  expect(readReferences(JSON.parse(JSON.stringify(packReferences([one]))))).toEqual([one]);
});
