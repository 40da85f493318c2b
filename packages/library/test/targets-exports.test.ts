import { git, makeRepository, makeTree, writeFiles } from "@dowse/testkit";
import { expect, test } from "vitest";
import { open } from "./made-up-packages.ts";

/** For each file: its two versions. */
const FILES = {
  "go/a.go": ["package p\nfunc Intact() {}\nfunc Grown() {}\nfunc Gone() {}\n", "package p\n"],
  "go/b.go": ["package p\n", "package p\nfunc Intact() {}\nfunc Grown(by int) {}\n"],
  "other/c.go": ["package q\n", "package q\nfunc Gone() {}\n"],
  "index.ts": ['export { kept, dropped } from "./lib";\n', 'export { kept } from "./lib";\n'],
  "starred.ts": ['export { kept as starred } from "./lib";\n', 'export * from "./more";\n'],
  "lib.ts": ["export function hidden() {}\n", "\n"],
  "more.ts": ["\n", "function hidden() {}\n"],
  "kiwi/__init__.py": ["from typing import Any\nfrom .core import peel, cut\n", "from .core import cut\n"],
  "kiwi/one.py": ["def twin(): pass\n", "\n"],
  "kiwi/two.py": ["def twin(): pass\n", "\n"],
  "src/lib.rs": ["use std::io;\npub use core::{\n  Stays,\n  Leaves,\n};\n", "pub use core::Stays;\n"],
  "A.java": [
    "public class A {\n  int size;\n  public final int size() {}\n}\n",
    "public class A {\n  long size;\n  final public int size() {}\n}\n",
  ],
};

test("a diff's exports are those that a dependant can lose, wherever they are declared", async () => {
  const side = (index) =>
    Object.fromEntries(Object.entries(FILES).map(([path, texts]) => [path, texts[index]]));
  const repository = makeRepository(side(0));
  git(repository, "tag", "v1");
  writeFiles(repository, side(1));
  git(repository, "commit", "--all", "--quiet", "--message=Change");
  const { exports } = await open(makeTree()).diff({ from: "v1", target: repository });
  expect(
    exports
      .map(({ path, name, movedTo, signature }) => [path, name, movedTo, signature].join(" ").trim())
      .sort(),
  ).toEqual([
    "go/a.go Gone other/c.go",
    "go/b.go Grown  func Grown(by int)",
    "index.ts dropped",
    "kiwi/__init__.py peel",
    "kiwi/one.py twin",
    "kiwi/two.py twin",
    "lib.ts hidden",
    "src/lib.rs Leaves",
    "starred.ts starred",
  ]);
});
