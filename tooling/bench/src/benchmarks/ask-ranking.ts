// NDCG@10 of `ask` on labelled question sets, and how often it rightly and wrongly finds nothing:
// --sets DIR --corpora DIR [--budget N] [--verbose]. `fetch-question-corpora.js` fills the second from the first.
import { parseArgs } from "node:util";
import { startServer } from "@dowse/testkit";
import { ndcg, printCalibration, readQuestionSets } from "../ask/examples.ts";
import { mean, required, scratchFolder } from "../measure.ts";

const { values } = parseArgs({
  options: {
    sets: { type: "string" },
    corpora: { type: "string" },
    budget: { type: "string", default: "16000" },
    verbose: { type: "boolean" },
  },
});
const env = { DOWSE_CACHE_DIR: process.env.DOWSE_CACHE_DIR ?? scratchFolder() };
const sets = readQuestionSets(required(values.sets, "--sets"), required(values.corpora, "--corpora"));

const ratings: { evidence: number; isRight: boolean }[] = [];
const results: { isKeptAside: boolean; ours: number; semble: number; missed: number; refused: number }[] = [];
for (const [index, { name, keptAside: isKeptAside, root, questions, sembleNdcg10 }] of sets.entries()) {
  const server = await startServer([root, "--read-only"], { env });
  const pathsFor = async (question: string, relevant: string[] = []): Promise<string[]> => {
    const answer = await server.json("ask", { question, limit: 10, budget: Number(values.budget) });
    const { passages, evidence } = answer as { passages: { path: string }[]; evidence: number };
    const paths = passages.map(({ path }) => path);
    if (paths.length > 0 && isKeptAside)
      ratings.push({ evidence, isRight: paths.slice(0, 3).some((path) => relevant.includes(path)) });
    return paths;
  };
  const [scores, missed, refused]: [number[], number[], number[]] = [[], [], []];
  for (const { text: query, files: relevant } of questions) {
    const paths = await pathsFor(query, relevant);
    scores.push(ndcg(paths, relevant));
    missed.push(Number(paths.length === 0));
    if (values.verbose && !isKeptAside && paths[0] !== relevant[0])
      console.log(`  ${query}: ${paths.slice(0, 3)}, not ${relevant}`);
  }
  // Some pairs of sets are both about HTTP, so a few of these do have an answer here.
  for (const { text: query } of sets[(index + 3) % sets.length]?.questions ?? [])
    refused.push(Number((await pathsFor(query)).length === 0));
  await server.close();
  results.push({
    isKeptAside,
    ours: mean(scores),
    semble: sembleNdcg10,
    missed: mean(missed),
    refused: mean(refused),
  });
  console.log(`${name}: ${mean(scores).toFixed(3)}${isKeptAside ? " (kept aside)" : ""}`);
}

for (const [label, some] of [
  ["Tuned on", results.filter(({ isKeptAside }) => !isKeptAside)],
  ["Kept aside", results.filter(({ isKeptAside }) => isKeptAside)],
  ["All", results],
] as const) {
  const of = (key: "ours" | "semble" | "missed" | "refused"): number =>
    mean(some.map((result) => result[key]));
  console.log(
    `${label}: NDCG@10 ${of("ours").toFixed(3)} (semble's published ${of("semble").toFixed(3)}); nothing found for ` +
      `${(100 * of("refused")).toFixed(1)}% of another set's questions and ${(100 * of("missed")).toFixed(1)}% of its own`,
  );
}
printCalibration(ratings);
