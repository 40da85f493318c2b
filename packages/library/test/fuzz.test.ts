// Whatever is typed, the parsers of dowse's small languages raise only errors that blame the input.
import { DowseError } from "@dowse/base";
import { parseTarget } from "@dowse/targets";
import { open } from "@dowse/testkit/dowse";
import fc from "fast-check";
import { expect, test } from "vitest";

const SCALE = Number(process.env.DOWSE_TEST_FUZZ ?? 1);
const ODD = [
  "",
  " ",
  "\n",
  "\0",
  "\\",
  "é",
  "😀",
  "\ud800",
  "%",
  "-1",
  "0",
  "99999999999999999999",
  "__proto__",
  "constructor",
];
const FILES = {
  "src/a.ts": "export class Cart {\n  add(item) { log(item, 1); }\n}\n",
  "b.md": "# Cart\nkiwi é\n",
};

const textFrom = (pieces) =>
  fc
    .array(
      fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...pieces.split(" ")) }, fc.constantFrom(...ODD)),
      {
        minLength: 1,
        maxLength: 9,
      },
    )
    .map((parts) => parts.join(""));

async function fuzz(numRuns, texts, attempt) {
  const outcomes = new Set();
  const property = fc.asyncProperty(texts, async (text) => {
    try {
      expect((await attempt(text))?.warnings?.join() ?? "").not.toMatch(/failed|crashed/);
      outcomes.add("answered");
    } catch (error) {
      if (!(error instanceof DowseError && error.exitCode <= 2 && error.hint)) throw error;
      outcomes.add("refused");
    }
  });
  await fc.assert(property, { numRuns: numRuns * SCALE });
  expect(outcomes).toEqual(new Set(["answered", "refused"]));
}

test("locators", async () => {
  // Unconfined, "/#a" would look for a symbol on the whole disk.
  const { json } = open(FILES, { longLived: true, confined: true });
  const locators = textFrom("src/a.ts src b.md / .. # : - ~ 1 2 Cart . add :: * L ~2");
  await fuzz(250, locators, (locator) => json("read", { locators: [locator] }));
  await fuzz(100, locators, (symbol) => json("findReferences", { symbol }));
});

test("targets", () =>
  fuzz(
    3_000,
    fc
      .tuple(
        fc.constantFrom(
          "",
          ..."git: github: npm: pypi: crate: go: maven: site: zoekt: https:// file:// git@".split(" "),
        ),
        textFrom("a b.c / @ # : 1.2 v1 .. - , [ ] ? .git"),
      )
      .map((parts) => parts.join("")),
    (target) => void parseTarget(target),
  ));

test("ranked queries", () => {
  const { json } = open(FILES, { longLived: true });
  const queries = textFrom('cart add ( ) " + - * : ext: lang: file: ts').chain((text) =>
    fc.constantFrom(text, `cart AND ${text}`, `${text} OR add`, `NOT ${text}`),
  );
  return fuzz(200, queries, (query) => json("search", { type: "ranked", query }));
});

test.each(["ripgrep", "builtin"])("regexes, translated for %s", (engine) => {
  const { json } = open(FILES, { env: { DOWSE_ENGINES: engine } });
  const regexes = textFrom(
    "a Cart . * + ? | ( ) (?: (?i) (?x) (?-u) (?P<n> (?= (?<! [ [^ ] - && [:alpha:] { } {2} {2,1} , ^ $ \\b \\d \\1 \\x \\x{110000} \\p{L} \\p{ \\u",
  );
  return fuzz(engine === "builtin" ? 500 : 150, regexes, (query) => json("count", { query }));
});

test.each([
  ["regex", "(?P<name>log)\\((\\w+)", "$ $$ $1 $9 { } name {name} {1} $0 \\n x ("],
  ["ast", "log($A, $$$B)", "$ $$ $$$ $A $$$B $C $_ A { } f( ) , \\$ x"],
])("%s rewrite templates", (type, query, pieces) => {
  const { json } = open(FILES, { longLived: true });
  return fuzz(100, textFrom(pieces), (replacement) => json("replace", { type, query, replacement }));
});
