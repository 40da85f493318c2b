// How often `ask` shows a function when given the first sentence of its stripped doc comment, beside plain BM25:
// [--count 300] [--limit N] [--verbose] GROUP..., where a group is one language's packages, as folders joined by commas.

import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { tallyBy } from "@dowse/base";
import { startServer } from "@dowse/testkit";
import { countTokens } from "gpt-tokenizer";
import { type Declaration, stripDocs } from "../documented.ts";
import { mean, median, percent, scratchFolder } from "../measure.ts";
import { evenlySpaced } from "../sample.ts";

const BUDGET = 2_000;
const CHARACTERS_PER_TOKEN = 3.6;

const { values, positionals: groups } = parseArgs({
  options: {
    count: { type: "string", default: "300" },
    limit: { type: "string" },
    verbose: { type: "boolean" },
  },
  allowPositionals: true,
});
const env = { DOWSE_CACHE_DIR: process.env.DOWSE_CACHE_DIR ?? scratchFolder() };

function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** Ranks whole functions by BM25 over split identifiers, and fills the budget with their numbered lines. */
function plainBm25(root: string, functions: Declaration[]): (question: string) => Declaration[] {
  const files = new Map(
    [...new Set(functions.map(({ path }) => path))].map((path) => [
      path,
      readFileSync(join(root, path), "utf8").split("\n"),
    ]),
  );
  const chunks = functions.map((declaration) => {
    const lines = files.get(declaration.path)?.slice(declaration.line - 1, declaration.endLine) ?? [];
    const words = wordsOf(lines.join("\n"));
    const counts = tallyBy(words, (word) => word);
    const tokens = (lines.join("\n123: ").length + declaration.path.length) / CHARACTERS_PER_TOKEN;
    return { declaration, counts, length: words.length, tokens };
  });
  const average = mean(chunks.map(({ length }) => length));
  return (question) => {
    const terms = [...new Set(wordsOf(question))].map((word) => {
      const holding = chunks.filter(({ counts }) => counts.has(word)).length;
      return { word, rarity: Math.log(1 + (chunks.length - holding + 0.5) / (holding + 0.5)) };
    });
    const scoreOf = ({ counts, length }: (typeof chunks)[number]): number =>
      terms.reduce((sum, { word, rarity }) => {
        const count = counts.get(word) ?? 0;
        return sum + (rarity * count) / (count + 1.2 * (0.25 + (0.75 * length) / average));
      }, 0);
    let room = BUDGET;
    return chunks
      .map((chunk) => ({ ...chunk, score: scoreOf(chunk) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, 40)
      .filter(({ score, tokens }) => {
        if (score === 0 || tokens > room) return false;
        room -= tokens;
        return true;
      })
      .map(({ declaration }) => declaration);
  };
}

function shows(shown: Omit<Declaration, "id">[], { path, line, endLine }: Declaration): boolean {
  return shown.some((one) => one.path === path && one.line <= line && one.endLine >= endLine);
}

const lengths: number[] = [];
const total = { asked: 0, ours: 0, plain: 0 };
const summary = ({ asked, ours, plain }: typeof total): string =>
  `${percent(ours, asked)} of ${asked}; plain BM25 ${percent(plain, asked)}`;

for (const packages of groups.map((group) => group.split(",").map((folder) => resolve(folder)))) {
  for (const [place, folder] of packages.entries()) {
    const root = scratchFolder();
    const original = await startServer([folder, "--read-only"], { env });
    const functions = await stripDocs(original, folder, root);
    await original.close();
    const documented = functions.filter(({ sentence }) => sentence !== undefined);
    const share = Math.floor((Number(values.count) / groups.length + place) / packages.length);
    const asked = Math.min(documented.length, share);
    const baseline = plainBm25(root, functions);
    const server = await startServer([root], { env });
    const tally = { asked, ours: 0, plain: 0 };
    for (const wanted of evenlySpaced(documented, asked)) {
      const question = wanted.sentence as string;
      const { text } = await server.call("ask", {
        question,
        budget: BUDGET,
        limit: values.limit && Number(values.limit),
      });
      lengths.push(countTokens(text));
      const passages = [...text.matchAll(/^([^\s:]+):(\d+)-(\d+)/gm)].map(([, path = "", line, endLine]) => ({
        path,
        line: Number(line),
        endLine: Number(endLine),
      }));
      if (shows(passages, wanted)) tally.ours++;
      else if (values.verbose) console.log(`  missed ${wanted.path}:${wanted.line}: ${question}`);
      if (shows(baseline(question), wanted)) tally.plain++;
    }
    await server.close();
    console.log(`${basename(folder)}: ${summary(tally)}`);
    for (const key of ["asked", "ours", "plain"] as const) total[key] += tally[key];
  }
}
console.log(`All: ${summary(total)}`);
const longest = Math.max(...lengths);
console.log(
  `The median answer took ${median(lengths)} and the longest ${longest} of ${BUDGET} tokens (o200k_base)`,
);
if (longest > BUDGET) process.exitCode = 1;
