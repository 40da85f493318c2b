// Fits ask's weights to bug reports, short questions and documented functions together, and rewrites `weights.ts`:
// --reports FILE --sets DIR --corpora DIR [--signals FILE] [--ablate]. The present weights choose the files whose
// passages are seen, so after a large change it is worth running twice. `--signals` keeps what was seen for the next
// run. `--ablate` writes nothing, and says what each signal is worth on the repositories kept aside.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { deserialize, serialize } from "node:v8";
import { Workspace } from "@dowse/library";
import { startServer } from "@dowse/testkit";
import { collect, type Seen } from "../ask/collect.ts";
import {
  type Example,
  MOST_FILES,
  type QuestionSet,
  readQuestionSets,
  readReports,
} from "../ask/examples.ts";
import { type Choice, fitSoftmax, lossOf } from "../ask/softmax.ts";
import { evidenceChoice, fileChoice, importanceIn, passageChoice, rescored } from "../ask/stages.ts";
import { stripDocs } from "../documented.ts";
import { required, scratchFolder } from "../measure.ts";
import { evenlySpaced } from "../sample.ts";

const WEIGHTS = new URL("../../../../packages/features/ask/src/rank/weights.ts", import.meta.url);
const FUNCTIONS_OF_A_SET = 25;
/** One in so many reports is also asked of another project, where it has no answer. */
const STRAY_REPORTS = 8;

const { values } = parseArgs({
  options: {
    reports: { type: "string" },
    sets: { type: "string" },
    corpora: { type: "string" },
    signals: { type: "string" },
    ablate: { type: "boolean" },
  },
});
const env = { DOWSE_CACHE_DIR: process.env.DOWSE_CACHE_DIR ?? scratchFolder() };

async function documentedIn({ name, keptAside, root: original }: QuestionSet): Promise<Example[]> {
  const root = scratchFolder();
  const server = await startServer([original, "--read-only"], { env });
  const functions = await stripDocs(server, original, root).finally(() => server.close());
  const documented = functions.filter(({ sentence }) => sentence !== undefined);
  return evenlySpaced(documented, FUNCTIONS_OF_A_SET).map(({ path, id, sentence = "" }) => ({
    set: "functions",
    repository: name,
    keptAside,
    root,
    text: sentence,
    files: [path],
    functions: [id],
  }));
}

/** Each is asked of a tree from the other end of the list, on the same side of the split. */
function strays(examples: readonly Example[], every: number): Example[] {
  return [true, false].flatMap((keptAside) => {
    const side = examples.filter((example) => example.keptAside === keptAside);
    return side.flatMap((example, index) => {
      const { root, repository } = side[(index + (side.length >> 1)) % side.length] as Example;
      const isStray = index % every === 0 && repository !== example.repository;
      return isStray ? { ...example, set: "strays", root, repository, files: [], functions: [] } : [];
    });
  });
}

async function collectAll(): Promise<Seen[]> {
  const reports = readReports(required(values.reports, "--reports")).filter(
    ({ files }) => files.length <= MOST_FILES,
  );
  const sets = readQuestionSets(required(values.sets, "--sets"), required(values.corpora, "--corpora"));
  const questions = sets.flatMap((set) => set.questions);
  const examples = [...reports, ...strays(reports, STRAY_REPORTS), ...questions, ...strays(questions, 1)];
  for (const set of sets) examples.push(...(await documentedIn(set)));
  const shared = new Workspace({ roots: [scratchFolder()], env: { ...process.env, ...env } });
  const all: Seen[] = [];
  for (const example of examples) {
    if (all.push(await collect(example, shared)) % 100 === 0)
      console.log(`Ranked ${all.length} of ${examples.length}`);
  }
  await shared.close();
  if (values.signals) writeFileSync(values.signals, serialize(all));
  return all;
}

const kept = values.signals && existsSync(values.signals) ? readFileSync(values.signals) : undefined;
const all = (kept ? (deserialize(kept) as Seen[]) : await collectAll()).filter(
  ({ passages }) => passages.length > 0,
);
const importanceOf = importanceIn(all);
const tuned = all.filter(({ example }) => !example.keptAside);
const aside = all.filter(({ example }) => example.keptAside);
const choicesOf = <One extends Choice>(some: Seen[], stage: (seen: Seen, importance: number) => One): One[] =>
  some.map((seen) => stage(seen, importanceOf(seen)));

const fileFit = fitSoftmax(choicesOf(tuned, fileChoice));
const inFittedFiles = (seen: Seen, importance: number): Choice =>
  passageChoice(rescored(seen, fileFit), importance);
const passageFit = fitSoftmax(choicesOf(tuned, inFittedFiles));
const sample = rescored(all[0] as Seen, fileFit).passages[0];
const stages = [
  {
    table: "FILE_WEIGHTS",
    type: "FileSignals",
    names: Object.keys(sample?.document.signals ?? {}),
    fit: fileFit,
    choice: fileChoice,
  },
  {
    table: "PASSAGE_WEIGHTS",
    type: "Signals",
    names: Object.keys(sample?.signals ?? {}),
    fit: passageFit,
    choice: inFittedFiles,
  },
];

if (values.ablate) {
  for (const { table, names, fit, choice } of stages) {
    const [fitted, checked] = [choicesOf(tuned, choice), choicesOf(aside, choice)];
    const usual = lossOf(checked, fit);
    console.log(
      `${table}: the loss on the repositories kept aside is ${usual.toFixed(1)}. Without each signal it changes by:`,
    );
    for (const [without, name] of names.entries()) {
      const change = lossOf(checked, fitSoftmax(fitted, { start: fit, without })) - usual;
      console.log(`${change.toFixed(1).padStart(6)} ${name}`);
    }
  }
} else {
  const ratings = choicesOf(tuned, (seen, importance) =>
    evidenceChoice(rescored(seen, fileFit), importance, passageFit),
  );
  const evidence = {
    table: "EVIDENCE_WEIGHTS",
    type: "EvidenceSignals",
    names: ratings[0]?.names ?? [],
    fit: fitSoftmax(ratings),
  };
  const tables = [...stages, evidence].map(({ table, type, names, fit }) => {
    const rounded = (index: number): number => Number((fit[index] as number).toFixed(2));
    const rows = names.map(
      (name, index) => `  ${name}: [${rounded(index)}, ${rounded(names.length + index)}],\n`,
    );
    return `export const ${table}: Weights<keyof ${type}> = {\n${rows.join("")}};\n`;
  });
  const heading = readFileSync(WEIGHTS, "utf8").replace(/\nexport const [\s\S]*/, "");
  writeFileSync(WEIGHTS, [heading, ...tables].join("\n"));
  console.log(
    `Fitted to ${tuned.length} examples. Build again, then measure with ask-reports and ask-ranking.`,
  );
}
