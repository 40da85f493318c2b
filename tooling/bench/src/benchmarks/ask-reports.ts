// How often `ask` finds the files and functions that the fix for a bug report changed, and how long its default reply
// is: --reports FILE [--verbose]. `ask/examples.ts` gives the form of FILE.
import { parseArgs } from "node:util";
import { groupBy } from "@dowse/base";
import { invoke, type Operation, operations, replyText, Workspace } from "@dowse/library";
import { countTokens } from "gpt-tokenizer";
import { type Example, isIn, printCalibration, readReports, shareOf } from "../ask/examples.ts";
import { median, required, scratchFolder } from "../measure.ts";

interface Answer {
  files: string[];
  passages: { path: string; scope?: string }[];
  evidence: number;
}

/** The default reply is measured for one report in so many, since it takes another call. */
const SAMPLED = 4;

const { values } = parseArgs({ options: { reports: { type: "string" }, verbose: { type: "boolean" } } });
const env = { ...process.env, DOWSE_CACHE_DIR: process.env.DOWSE_CACHE_DIR ?? scratchFolder() };
// One store for all the trees, so that a file is parsed once however many of them have it.
const shared = new Workspace({ roots: [scratchFolder()], env });

const ask = operations.ask as Operation;

const results: (Answer & { report: Example })[] = [];
const tokens: number[] = [];
for (const [index, report] of readReports(required(values.reports, "--reports")).entries()) {
  const workspace = new Workspace({ roots: [report.root], env }, shared.store);
  const question = report.text;
  const answer = (await invoke(workspace, ask, { question, limit: 10, budget: 16_000 }))
    .output as unknown as Answer;
  results.push({ ...answer, report });
  if (index % SAMPLED === 0) tokens.push(countTokens(replyText(await invoke(workspace, ask, { question }))));
  if (
    values.verbose &&
    !report.keptAside &&
    !report.files.every((path) => answer.files.slice(0, 5).includes(path))
  )
    console.log(`  ${report.root}: ${answer.files.slice(0, 5)}, not ${report.files}`);
}
await shared.close();

for (const [set, all] of groupBy(results, ({ report }) => report.set)) {
  const sides = groupBy(all, ({ report }) => (report.keptAside ? "kept aside" : "tuned on"));
  for (const [side, some] of [...sides, ["all", all] as const]) {
    const filesAt = (count: number): string =>
      shareOf(
        some.map(({ report, files }) => report.files.every((path) => files.slice(0, count).includes(path))),
      );
    const functions = some
      .filter(({ report }) => report.functions.length > 0)
      .map(({ report, passages }) =>
        report.functions.every((id) => passages.some(({ scope }) => isIn(scope, id))),
      );
    console.log(
      `${set}, ${side} (${some.length}): files first ${filesAt(1)}, in five ${filesAt(5)}, in ten ${filesAt(10)}` +
        (functions.length > 0 ? `; functions in ten ${shareOf(functions)}` : ""),
    );
  }
}
printCalibration(
  results
    .filter(({ report }) => report.keptAside)
    .map(({ report, passages, evidence }) => ({
      evidence,
      isRight: passages.slice(0, 3).some(({ path }) => report.files.includes(path)),
    })),
);
console.log(`Nothing found for ${results.filter(({ passages }) => passages.length === 0).length}`);
console.log(`The default reply: median ${median(tokens)} tokens, most ${Math.max(...tokens)} (o200k_base)`);
