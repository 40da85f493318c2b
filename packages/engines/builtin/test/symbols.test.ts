import { outlineRules } from "@dowse/languages/outlines";
import { describeSymbols, samplesOf } from "@dowse/testkit";
import { expect, test } from "vitest";
import { createBuiltin } from "../src/index.ts";

async function factsOf(language, text) {
  const files = [{ path: "sample", language, text }];
  const scan = await createBuiltin().extractFacts({ root: "/", files, signal: new AbortController().signal });
  return scan.results?.get("sample") ?? scan;
}

// To accept a change, run this file with `--update` and read the diff.
test.each(Object.keys(outlineRules))("regexes outline the %s fixtures", async (language) => {
  expect(samplesOf(language)).not.toEqual([]);
  for (const { path, text } of samplesOf(language)) {
    const { symbols, heuristic } = await factsOf(language, text);
    expect(heuristic).toBe(true);
    await expect(describeSymbols(symbols)).toMatchFileSnapshot(`${path}.regex.golden`);
  }
});

test("a language without rules is declined", async () => {
  expect(await factsOf("fortran", "end")).toEqual({ declined: "it has no rules for fortran" });
});

test.each(Object.keys(outlineRules))(
  "long lines and unclosed brackets, strings and comments in %s give sound ranges",
  async (language) => {
    const sample = samplesOf(language)[0].text;
    const oddities = [
      "a ".repeat(20_000),
      " ".repeat(40_000),
      "{(\n".repeat(2000),
      '"\\'.repeat(20_000),
      "/* <!-- ```",
    ];
    for (const oddity of oddities) {
      const text = `${sample}${oddity}\n${sample}`;
      const lines = text.split("\n");
      for (const { name, line, endLine, nameLine, nameColumn } of (await factsOf(language, text)).symbols) {
        expect(line <= nameLine && nameLine <= endLine && endLine <= lines.length).toBe(true);
        expect(
          [...lines[nameLine - 1]]
            .slice(nameColumn - 1)
            .join("")
            .startsWith(name),
        ).toBe(true);
      }
    }
  },
);
