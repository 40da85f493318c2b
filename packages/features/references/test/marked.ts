import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makeTree, writeFiles } from "@dowse/testkit";
import { createDowse } from "@dowse/testkit/dowse";
import { afterAll, expect } from "vitest";

// One root for all, so that the parser processes start once. Each test clears it.
export const root = makeTree();
export const dowse = createDowse({ root });
afterAll(() => dowse.close());

export function project(files) {
  for (const name of readdirSync(root)) rmSync(join(root, name), { recursive: true });
  writeFiles(root, files);
}

export const places = ({ references }) =>
  references.map(({ path, line, confidence }) => `${path}:${line} ${confidence}`);

/** Lines that end in YES must be resolved, those in MAYBE possible, and no others reported. */
export async function expectMarked(files, symbol, relation = "callers") {
  project(files);
  const expected = Object.entries(files).flatMap(([path, text]) =>
    text.split("\n").flatMap((line, index) => {
      const mark = /(YES|MAYBE)$/.exec(line)?.[1];
      return mark ? [`${path}:${index + 1} ${mark === "YES" ? "resolved" : "possible"}`] : [];
    }),
  );
  const result = await dowse.findReferences({ symbol, relation });
  expect([...new Set(places(result))].sort()).toEqual(expected.sort());
  expect(result.complete).toBe(true);
  return result;
}

// A `Cart` and a `Bag` that both have the method.
export const RUST =
  "struct Cart;\nimpl Cart { fn add(&self) {} fn len(&self) {} }\nstruct Bag;\nimpl Bag { fn add(&self) {} }\n";
export const GO =
  "package shop\ntype Cart struct{}\nfunc (c Cart) Add() {}\ntype Bag struct{}\nfunc (b Bag) Add() {}\n";
export const PYTHON = "class Cart:\n  def add(self): pass\nclass Bag:\n  def add(self): pass\n";
export const SCRIPT = "class Cart { add() {} }\nclass Bag { add() {} }\n";
