import fc from "fast-check";
import { expect, test } from "vitest";
import { GramTable, unplaced } from "../src/gram-table.ts";
import { gramsOf } from "../src/grams.ts";

function passes(text, needle) {
  const table = new GramTable();
  const slot = table.claim();
  table.set(slot, unplaced(gramsOf(Buffer.from(text))));
  return table.keep(Int32Array.of(slot), needle).length === 1;
}

test("a text passes for every part of its lines, and for each of its words", () => {
  const line = fc.string({ unit: fc.constantFrom(..."abKs_9 .(é\u212a😀"), maxLength: 90 });
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), fc.nat(20), fc.nat(90), (lines, from, length) => {
      const text = lines.join("\n");
      const part = [...lines.at(-1)].slice(from, from + length).join("");
      const needles = [
        { text: part },
        { text: part.toLowerCase(), ignoreCase: true },
        ...(lines.at(-1).match(/\w+/g) ?? []).flatMap((word) => [
          { text: word, isWord: true },
          { text: word.toUpperCase(), isWord: true, ignoreCase: true },
        ]),
      ];
      expect(needles.filter((needle) => !passes(text, needle))).toEqual([]);
    }),
  );
});

test.each([
  ["sys_read ksys_write", { text: "ksys_read" }],
  ["pm_resume", { text: "PM_RESUME" }],
  ["initial reinit", { text: "init", isWord: true }],
  ["getter target", { text: "get", isWord: true }],
])("most texts with %s are ruled out for %j", (near, needle) => {
  const texts = Array.from({ length: 200 }, (_, index) => `${near} ${(index + 2) ** 7}\n`);
  expect(texts.filter((text) => passes(text, needle)).length).toBeLessThan(50);
});

test("thousands of sets keep their grams as the table grows, is packed and gives slots out again", () => {
  const table = new GramTable();
  const textOf = (index) => `file ${index} ${"abcdefghij".slice(index % 3)}`;
  const slots = Int32Array.from({ length: 3_000 }, () => table.claim());
  for (const round of [1, 0])
    for (const slot of slots) table.set(slot, unplaced(gramsOf(Buffer.from(textOf(slot + round)))));
  table.release(7);
  table.set(table.claim(), unplaced(gramsOf(Buffer.from(textOf(7)))));
  table.seal();
  for (const slot of slots.filter((one) => one % 7 === 0)) {
    const kept = table.keep(slots, { text: textOf(slot) });
    expect([kept.includes(slot), kept.length < 300]).toEqual([true, true]);
  }
});
