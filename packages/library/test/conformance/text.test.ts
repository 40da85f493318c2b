import { join } from "node:path";
import { git, makeRepository, makeTree, missingProgram } from "@dowse/testkit";
import { randomOptions, randomPattern, randomText } from "@dowse/testkit/patterns";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { openWith } from "./engines.ts";
import type { Ability } from "./text-cases.ts";
import { describeTextEngine } from "./text-suite.ts";

const LINE_FINDER: Ability[] = ["multiline", "empty matches", "properties alone"];
const ENGINES: { name: string; declines: Ability[]; missing?: string }[] = [
  { name: "ripgrep", declines: ["all that JavaScript can"] },
  { name: "ugrep", declines: LINE_FINDER, missing: missingProgram("ugrep") },
  { name: "git-grep", declines: LINE_FINDER },
  { name: "builtin", declines: [] },
];

afterEach(() => vi.unstubAllEnvs());

for (const { name, declines, missing } of ENGINES) {
  describe.skipIf(missing)(name, () => {
    describeTextEngine({
      name,
      declines,
      open: async (files) => ({ dowse: openWith(name, makeTree(files)) }),
    });

    test("personal and repository settings change nothing", async () => {
      const settings = makeTree({
        ripgreprc: "--invert-match\n--glob=!*.txt\n",
        ".ugrep": "invert-match\n",
        gitconfig:
          "[color]\ngrep=always\n[grep]\npatternType=fixed\ncolumn=true\nfullName=true\n[submodule]\nrecurse=true\n",
      });
      const top = makeRepository({
        "sub/é.txt": "pear\nkiwi\n",
        "sub/inner/b.txt": "kiwi\n",
        "sub/.ugrep": "invert-match\n",
        ".gitattributes": "* -diff\n",
      });
      git(join(top, "sub/inner"), "init", "--quiet");
      git(top, "config", "core.worktree", settings);
      vi.stubEnv("HOME", settings);
      vi.stubEnv("RIPGREP_CONFIG_PATH", join(settings, "ripgreprc"));
      vi.stubEnv("GIT_CONFIG_GLOBAL", join(settings, "gitconfig"));
      vi.stubEnv("GIT_DIR", settings);
      vi.stubEnv("GREP_OPTIONS", "-v");
      expect(await openWith(name, join(top, "sub")).search({ query: "k.wi" })).toMatchObject({
        matches: [
          { path: "inner/b.txt", line: 1 },
          { path: "é.txt", line: 2 },
        ],
        engine: name,
        warnings: [],
      });
    });

    test("many files and many matches are all counted", async () => {
      const files = Object.fromEntries(Array.from({ length: 450 }, (_, n) => [`d${n % 7}/${n}`, "kiwi\n"]));
      const dowse = openWith(name, makeTree({ ...files, big: "kiwi kiwi\n".repeat(30_000) }));
      expect(await dowse.count({ query: "kiwi" })).toMatchObject({
        total: 60_450,
        fileCount: 451,
        engine: name,
      });
    });

    test("a literal of 34,000 characters is found", async () => {
      const query = Array.from({ length: 4_400 }, (_, n) => `(k${n}) `).join("");
      const result = await openWith(name, makeTree({ a: `x\n${query}\n`, b: query.slice(9) })).count({
        query,
        type: "text",
      });
      expect(result).toMatchObject({ total: 1, warnings: [] });
    });

    if (name === "builtin") return;
    test("random patterns get the built-in engine's answer", async () => {
      const root = makeTree(Object.fromEntries(fc.sample(randomText, 12).entries()));
      const [dowse, builtin] = [openWith(name, root), openWith("builtin", root)];
      await fc.assert(
        fc.asyncProperty(randomPattern, randomOptions, async (query, options) => {
          const answerOf = async (one) => {
            const { matches, warnings } = await one.search({ query, ...options });
            return { matches, warnings, count: (await one.count({ query, ...options })).total };
          };
          expect(await answerOf(dowse)).toEqual(await answerOf(builtin));
        }),
        { numRuns: 25 * Number(process.env.DOWSE_TEST_EFFORT ?? 1) },
      );
    });
  });
}
