import fc from "fast-check";
import { expect, test } from "vitest";
import { Matcher } from "../src/matcher.ts";
import { compileRegex } from "../src/regex.ts";
import { mayOutgrowWindow, windowsOf } from "../src/windows.ts";

const multiline = (pattern) => compileRegex(pattern, { multiline: true });

test.each(["a\\nb", "a\\n?a", "\\A.|.\\z", "(?<=b\\n)a", "b\\s+a", "^$", "(a\\n){2,5}"])(
  "matching %s a window at a time finds what matching the whole text does",
  async (pattern) => {
    const lines = fc.sample(fc.constantFrom("a", "b", "aa", "ba", ""), { numRuns: 6_000, seed: 7 });
    const text = lines.join("\n");
    async function* pieces() {
      for (let at = 0; at < text.length; at += 37) yield text.slice(at, at + 37);
    }
    const matcher = new Matcher(multiline(pattern));
    const found = [];
    let windows = 0;
    for await (const { text: part, linesBefore, range } of windowsOf(pieces(), 200)) {
      windows++;
      for (const match of matcher.lines(part, { range }))
        found.push({ ...match, line: match.line + linesBefore });
    }
    expect(windows).toBeGreaterThan(20);
    expect(found).toEqual(matcher.lines(text));
  },
);

test("only a pattern that can span any number of lines may outgrow a window", () => {
  const outgrows = (pattern) => mayOutgrowWindow(multiline(pattern));
  expect(["a\\n.*\\nb", "\\w+\\s{1,20}b", "[^\\n]*"].filter(outgrows)).toEqual([]);
  expect(["a\\s+b", "(?s)a.*?b", "[^x]*"].every(outgrows)).toBe(true);
});
