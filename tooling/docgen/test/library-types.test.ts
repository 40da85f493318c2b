import { operations } from "@dowse/library";
import { expect, test } from "vitest";
import { inputType } from "../src/type-text.ts";

test("the library's input types hold the arguments that no operation declares itself", () => {
  for (const operation of Object.values(operations)) expect(inputType(operation)).toContain("root?: string;");
  expect(inputType(operations.search)).toContain("target?: string;");
  expect(inputType(operations.replace)).not.toContain(" target?:");
});
