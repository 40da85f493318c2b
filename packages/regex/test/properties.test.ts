import { spawnSync } from "node:child_process";
import { DowseError } from "@dowse/base";
import { satisfies } from "@dowse/engine";
import { makeTree } from "@dowse/testkit";
import { randomOptions, randomPattern, randomText } from "@dowse/testkit/patterns";
import { rgPath } from "@vscode/ripgrep";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toLineFilter } from "../src/for-programs.ts";
import { compileRegex, escapeRegex, Matcher, toPcre2, toRipgrep } from "../src/index.ts";
import { LinearPattern } from "../src/linear.ts";

const effort = Number(process.env.DOWSE_TEST_EFFORT ?? 1);
const text = `${fc.sample(randomText, 25).join("\n")}\n`;
const cwd = makeTree({ text });

/** Occurrences that take a character, as `byte offset:text`. ripgrep also finds empty ones inside a character. */
function byRipgrep(args) {
  const { stdout, stderr } = spawnSync(rgPath, ["--no-config", "--json", ...args, "text"], {
    cwd,
    encoding: "utf8",
  });
  expect(stderr).toBe("");
  return stdout
    .split("\n")
    .filter((line) => line.startsWith('{"type":"match"'))
    .map((line) => JSON.parse(line).data)
    .flatMap(({ absolute_offset, submatches }) =>
      submatches
        .filter(({ start, end }) => end > start)
        .map(({ start, match }) => `${absolute_offset + start}:${match.text}`),
    );
}

const inProcess = (regex) =>
  new Matcher(regex)
    .occurrences(text)
    .filter(([all]) => all !== "")
    .map((match) => `${Buffer.byteLength(text.slice(0, match.index))}:${match[0]}`);

test("the matcher finds what ripgrep finds, given the pattern as typed or as rewritten", () => {
  fc.assert(
    fc.property(randomPattern, randomOptions, (pattern, options) => {
      const regex = compileRegex(pattern, options);
      const multiline = options.multiline ? ["-U"] : [];
      const flags = [...multiline, options.caseSensitive ? "-s" : "-i", ...(options.wordMatch ? ["-w"] : [])];
      const expected = byRipgrep([...flags, "-e", pattern]);
      expect(inProcess(regex)).toEqual(expected);
      expect(byRipgrep([...multiline, "-e", toRipgrep(regex)])).toEqual(expected);
    }),
    { numRuns: 100 * effort },
  );
});

test("the matcher and PCRE2 agree on look-around and back-references", () => {
  const extras = fc.constantFrom("(?=a)", "(?![ab])", "(?<=\\w)", "(?<!é)", "(\\w)\\1", "(a)?\\1");
  fc.assert(
    fc.property(extras, randomPattern, randomOptions, (extra, pattern, options) => {
      const regex = compileRegex(`${extra}(?:${pattern})`, { ...options, multiline: false });
      const source = toPcre2(regex);
      fc.pre(source !== undefined && !regex.matchesEmpty && !/\(\?-?i:/.test(pattern));
      expect(inProcess(regex)).toEqual(byRipgrep(["-P", "-e", source]));
    }),
    { numRuns: 40 * effort },
  );
});

test("the linear machine, the ASCII shortcut and the line hints change no answer", () => {
  fc.assert(
    fc.property(randomPattern, randomOptions, randomText, (pattern, options, sample) => {
      const regex = compileRegex(pattern, options);
      const matcher = new Matcher(regex);
      const [first] = matcher.occurrences(`${sample}.`);
      const linear = new LinearPattern(regex).exec(`${sample}.`);
      expect([linear?.index, linear?.[0]]).toEqual([first?.index, first?.[0]]);
      const ascii = sample.replace(/[^\0-\x7f]/g, "");
      expect(matcher.lines(ascii, { ascii: true })).toEqual(matcher.lines(ascii));
    }),
    { numRuns: 150 * effort },
  );
});

test("whatever matches holds the required text", () => {
  fc.assert(
    fc.property(randomPattern, randomOptions, (pattern, options) => {
      const regex = compileRegex(pattern, options);
      // The linear machine makes no use of required text.
      const linear = new LinearPattern(regex);
      for (const line of text.split("\n")) {
        linear.lastIndex = 0;
        const [matched] = linear.exec(line) ?? [];
        const holds = (needle) =>
          new RegExp(escapeRegex(needle.text), needle.ignoreCase ? "iu" : "u").test(matched);
        if (matched !== undefined) expect(satisfies(regex.needles, holds), line).toBe(true);
      }
    }),
    { numRuns: 150 * effort },
  );
});

test("any pattern is either refused with a DowseError or usable", () => {
  const unit = fc.constantFrom(
    ...[..."\\\\[[]]^-(()){}|*+?.$:<>=!&~,#  aipPxuUkb019é😀\n\0", "\ud800"],
    ...["(?", "(?x)", "(?i)", "(?<=", "[:word:]", "\\p{", "{2}", "&&", "--", "\\b{"],
  );
  fc.assert(
    fc.property(
      fc.string({ unit, maxLength: 8 }),
      randomOptions,
      fc.boolean(),
      (pattern, options, literal) => {
        try {
          const regex = compileRegex(pattern, { ...options, literal });
          const matches = new Matcher(regex).lines(`${pattern.toWellFormed()}\n`);
          if (literal && !options.wordMatch) expect(matches).not.toEqual([]);
          toLineFilter(regex);
          toPcre2(regex);
        } catch (error) {
          if (literal || !(error instanceof DowseError)) throw error;
        }
      },
    ),
    { numRuns: 2_000 * effort },
  );
});
