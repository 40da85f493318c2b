import { readFileSync } from "node:fs";
import { operations } from "@dowse/library";
import { expect, test } from "vitest";
import { generatedPages } from "../src/pages.ts";
import { registries } from "../src/registries.ts";

test("the generated lists and pages are up to date (run `npm run docs`)", () => {
  for (const [path, text] of [...registries(), ...generatedPages()])
    expect(readFileSync(path, "utf8")).toBe(text);
});

test.each(Object.values(operations))("the examples of $name are valid input", ({ examples, input }) => {
  expect(examples.length).toBeGreaterThan(0);
  for (const example of examples) expect(input.strict().safeParse(example).error).toBeUndefined();
});
