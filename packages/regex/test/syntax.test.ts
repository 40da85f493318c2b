import { DowseError } from "@dowse/base";
import { describeNeedles } from "@dowse/engine";
import { describe, expect, test } from "vitest";
import { toLineFilter } from "../src/for-programs.ts";
import { compileRegex, Matcher, RegexTooSlow } from "../src/index.ts";

const found = (pattern, text, options = {}) =>
  new Matcher(compileRegex(pattern, { caseSensitive: true, ...options }))
    .occurrences(text)
    .map(([all]) => all);

describe("syntax", () => {
  test.each([
    ["\\d+", "a12 ٣٤", ["12", "٣٤"]],
    ["(?-u)\\d+", "a12 ٣٤", ["12"]],
    ["\\w+", "café_1 x", ["café_1", "x"]],
    ["a\\sb", "a\u00a0b a\nb", ["a\u00a0b"]],
    ["[^a]+", "xy\nz", ["xy", "z"]],
    ["\\bcaf\\b", "café caf", ["caf"]],
    ["\\<a.\\>", "ab cab abc", ["ab"]],
    ["\\b{start}.", "ab -c", ["a", "c"]],
    ["[[:alpha:]]+", "aéb", ["a", "b"]],
    ["[[:^digit:]]", "1a", ["a"]],
    ["[a-z&&[^aeiou]]+", "strong", ["str", "ng"]],
    ["[a-c--b][a-c~~b-d]", "ad bd ab", ["ad"]],
    ["[]a][^]]", "]] ]x", ["] ", "]x"]],
    ["[a-][-a]", "--", ["--"]],
    ["\\p{Lu}\\pL\\P{L}", "Éa1 éa1", ["Éa1"]],
    ["\\p{greek}+", "aβγ", ["βγ"]],
    ["\\x41\\x{e9}\\u00e9\\U0001F600", "Aéé😀", ["Aéé😀"]],
    ["^.$", "😀\nab\n\r", ["😀", "\r"]],
    ['\\/\\"\\-', '/"-', ['/"-']],
    ["a|ab", "ab", ["a"]],
    ["<.+?>", "<a><b>", ["<a>", "<b>"]],
    ["(?U)<.+>", "<a><b>", ["<a>", "<b>"]],
    ["a{2}b{1,}c{0,1}", "aaabbcc", ["aabbc"]],
    ["a(?i)b", "aB Ab", ["aB"]],
    ["(?i:é)a", "Éa ÉA", ["Éa"]],
    ["(?i)k", "\u212a", ["\u212a"]],
    ["(?i)ß", "SS", []],
    ["(?x) a b # why", "ab a b", ["ab"]],
    ["\\Aa\\z", "a\na\n", ["a", "a"]],
    ["(?<=a)b(?!c)", "abc abd", ["b"]],
    ["(?P<q>['\"])x\\k<q>", `'x" "x"`, ['"x"']],
    ["(?:|a)+b?", "ab", ["", "b"]],
  ])("%s in %j", (pattern, text, expected) => {
    expect(found(pattern, text)).toEqual(expected);
  });

  test("multiline lets classes cross lines, but not the dot", () => {
    expect(found("a\\s+b|c.d|(?s:e.f)", "a\nb c\nd e\nf", { multiline: true })).toEqual(["a\nb", "e\nf"]);
  });

  test("a word match may start and end with punctuation", () => {
    expect(found("@a|b\\(", "@a x@a b( b(x", { wordMatch: true })).toEqual(["@a", "b("]);
  });

  test.each([
    ["kiwi", true],
    ["Kiwi", false],
    ["é\\W\\p{Lu}", true],
    ["É", false],
    ["[A-Z]x", false],
    ["\\w", false],
  ])("smart case for %s ignores case: %s", (pattern, ignoreCase) => {
    expect(compileRegex(pattern).query.ignoreCase).toBe(ignoreCase);
  });
});

test.each([
  ["foo(", "( is never closed, at character 4"],
  ["foo)", ") closes nothing"],
  ["[a", "[ is never closed"],
  ["[]", "[ is never closed"],
  ["[z-a]", "range is not valid"],
  ["*a", "nothing before it"],
  ["interface{}", "{ does not start a count"],
  ["a{3,2}", "count must rise"],
  ["a{70000}", "count must rise"],
  ["a\\", "ends too soon"],
  ["\\y", "not a known escape"],
  ["\\x{d800}", "not a Unicode character"],
  ["\\p{Nope}", "not a known Unicode property"],
  ["(?z)", "unknown flag"],
  ["(?>a)", "no known kind of group"],
  ["(?<n>a)(?<n>b)", "two groups are named n"],
  ["\\1(a)", "no earlier group"],
  ["a\\nb", "holds a line end"],
  ["(".repeat(5_000), "nests more than"],
])("refuses %.20s", (pattern, problem) => {
  expect(() => compileRegex(pattern)).toThrow(DowseError);
  expect(() => compileRegex(pattern)).toThrow(problem);
});

test.each([
  ["kiwi", '"kiwi"', "kiwi"],
  ["foo.*barbaz", '"foo" and "barbaz"', "barbaz"],
  ["colou?r", '"color" or "colour"', "colou{0,1}r"],
  ["(get|set)Name\\w+", '"getName" or "setName"', "((?:get|set))Name"],
  ["(ab)+c", '"ab" and "c"', "ab"],
  ["(a+)+$", '"a"', "a"],
  ["foo(?!bar)", '"foo"', "foo"],
  ["[0-9]+", "nothing", "[0-9]"],
  ["kiwi|x*", "nothing", undefined],
  ["^$", "nothing", undefined],
])("%s requires %s", (pattern, needles, filter) => {
  const regex = compileRegex(pattern, { caseSensitive: true });
  expect(describeNeedles(regex.needles)).toBe(needles);
  expect(toLineFilter(regex)).toBe(filter);
});

describe("patterns that defeat a backtracking engine", () => {
  const run = "a".repeat(60);

  test("get the right answer, with their groups", () => {
    const matcher = new Matcher(compileRegex("(a+)+(b)?$"), 5);
    const matches = matcher.occurrences(`${run}!\nxaa\n`);
    expect(matches.map((match) => [match.index, ...match])).toEqual([[63, "aa", "aa", undefined]]);
  });

  test("are given up on only if they need backtracking", () => {
    const matcher = new Matcher(compileRegex("(a+)+\\1$"), 5);
    expect(() => matcher.lines(`${run}!`)).toThrow(RegexTooSlow);
  });

  test("include a literal too long for V8", () => {
    const text = `x${"ab".repeat(30_000)}`;
    expect(found(text, `y${text}`, { literal: true })).toHaveLength(1);
  });
});
