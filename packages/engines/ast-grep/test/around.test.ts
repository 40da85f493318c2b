import { languages } from "@dowse/languages";
import { samplesOf } from "@dowse/testkit";
import { expect, test } from "vitest";
import { symbolsAround } from "../src/facts/around.ts";
import { facts } from "../src/facts/job.ts";
import { loadedGrammars, parse, registerGrammars } from "../src/native.ts";
import { parseRepaired } from "../src/syntax/repair.ts";

registerGrammars();

/** All that a scope is made from: the symbols on a line, each numbered among its namesakes. */
function holding(symbols, wanted) {
  const counts = new Map();
  return symbols.flatMap(({ container, name, line, endLine, nameLine, nameColumn }) => {
    const qualified = container ? `${container}.${name}` : name;
    counts.set(qualified, (counts.get(qualified) ?? 0) + 1);
    const description = `${qualified}~${counts.get(qualified)} ${line}-${endLine} ${nameLine}:${nameColumn}`;
    return line <= wanted && wanted <= endLine ? [description] : [];
  });
}

async function expectSameAsFacts(language, text) {
  const { symbols } = await facts({ language, text });
  const { root } = parseRepaired(language, text);
  const lines = text.split("\n").map((_, index) => index + 1);
  const answered = lines.filter((line) => {
    const around = symbolsAround(language, root, text, [line]);
    if (around) expect(holding(around, line), `line ${line}`).toEqual(holding(symbols, line));
    return around;
  });
  expect(answered.length).toBeGreaterThan(lines.length / 2);
}

const parsed = languages.filter(
  ({ id, embeds, symbolsByRegex }) => loadedGrammars().has(id) && !embeds && !symbolsByRegex,
);

test.each(parsed.map(({ id }) => id))("%s: the symbols around a line are those of the facts", async (id) => {
  for (const { text } of samplesOf(id)) {
    await expectSameAsFacts(id, text);
    // Every symbol of the second half has a namesake.
    await expectSameAsFacts(id, text + text);
  }
});

test("a line with too many nodes is left to the facts", () => {
  const text = `export const all = [${"f(1),".repeat(5_000)}];\n`;
  expect(symbolsAround("typescript", parse("typescript", text), text, [1])).toBeUndefined();
});

test("a declaration that only a repair makes whole has its whole range", () =>
  expectSameAsFacts("c", "int before;\n\nstatic void __init\nsetup(void)\n{\n  int i;\n  run(i);\n}\n"));
