// Windows' rules, as far as they can be tried on any system.
import { win32 } from "node:path";
import { wayTo } from "@dowse/base";
import { expect, test } from "vitest";
import { isForeignShare, Source } from "../src/index.ts";

test.each([
  ["C:\\work\\lib", "../lib/src/a.ts"],
  ["C:\\", "../../src/a.ts"],
  ["D:\\lib", "D:/lib/src/a.ts"],
  ["D:\\", "D:/src/a.ts"],
  ["\\\\host\\share\\lib", "//host/share/lib/src/a.ts"],
])("a path shown for a second root at %s leads back to its file", (root, shown) => {
  const base = "C:\\work\\app";
  const source = new Source(root, wayTo(base, root, win32), win32);
  expect(source.shown("src/a.ts")).toBe(shown);
  expect(source.unshown(shown)).toBe("src/a.ts");
  expect(win32.resolve(base, shown)).toBe(source.absolute("src/a.ts"));
});

test("a share that holds no root is known by its name alone", () => {
  const roots = ["C:\\work", "\\\\files\\team\\app"];
  const foreign = ["\\\\other\\team\\app", "\\\\files\\private\\a", "\\\\.\\pipe\\a", "\\\\?\\UNC\\other\\a"];
  const others = ["D:\\a", "C:\\work\\a", "\\\\FILES\\team\\b"];
  expect([...foreign, ...others].filter((path) => isForeignShare(path, roots, win32))).toEqual(foreign);
});
