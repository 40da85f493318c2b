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
