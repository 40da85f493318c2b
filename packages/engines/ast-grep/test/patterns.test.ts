import { astGrepProgram, linkGrammarPacks, makeTree } from "@dowse/testkit";
import { describe, expect, test } from "vitest";
import { AstGrepProgram } from "../src/binary/program.ts";
import { Structure } from "../src/structure.ts";
import { matchesIn, startEngine } from "./harness.ts";
import { NATURAL_PATTERNS } from "./natural-patterns.ts";

const dataDir = makeTree();
linkGrammarPacks(dataDir);
const engine = startEngine({ dataDir });
const withoutAddon = new Structure(
  { grammars: () => Promise.reject(new Error("unloadable")) },
  new AstGrepProgram({ env: { DOWSE_AST_GREP_PATH: astGrepProgram() }, roots: [], cacheDir: makeTree() }),
);

// The program has no SQL, has another Dart grammar,
// cannot put a metavariable for a PHP variable or for a C# statement, and matches no unfinished pattern.
const ADDON_ONLY = ["$X = $this->get($$$)", "def $F($$$)", "if ($A) { $$$ }", "lock ($A) { $$$ }"];

describe.each(NATURAL_PATTERNS)("%s: %s", (language, pattern, text, around) => {
  test("matches as its writer meant, through the addon and the program alike", async () => {
    const code = around.replace("…", () => text);
    const found = await matchesIn(engine.matchStructure, language, { pattern }, code);
    expect(found.map((match) => match.text)).toEqual([text]);
    if (["sql", "dart"].includes(language) || ADDON_ONLY.includes(pattern)) return;
    expect(await matchesIn((request) => withoutAddon.match(request), language, { pattern }, code)).toEqual(
      found,
    );
  });
});

test.each(["else { $$$ }", "else y();"])(
  "%s is doubted where the grammar has no node for it",
  async (pattern) => {
    const [prepared] = await engine.prepareStructure({
      query: { pattern },
      languages: ["java"],
      signal: new AbortController().signal,
    });
    expect((prepared.doubt ?? prepared.invalid).message).toMatch(/^The pattern is not valid Java/);
  },
);
