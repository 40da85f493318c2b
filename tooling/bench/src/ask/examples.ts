// Questions and bug reports with known answers, and how an answer to one is scored.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { percent, sumOf } from "../measure.ts";

export interface Example {
  /** Figures are given for each set. */
  set: string;
  repository: string;
  /** No weight or rule may be chosen by looking at these. */
  keptAside: boolean;
  /** The tree to ask, as it was before any fix. */
  root: string;
  text: string;
  files: string[];
  /** Each is a symbol's id, such as `src/cart.py#Cart.add`. */
  functions: string[];
}

/** With more, a report could not have all its files among the first five. */
export const MOST_FILES = 5;

/** One example a line, as JSON. */
export function readReports(file: string): Example[] {
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Example);
}

export interface QuestionSet {
  name: string;
  keptAside: boolean;
  root: string;
  sembleNdcg10: number;
  questions: Example[];
}

/** Every third set is kept aside. */
export function readQuestionSets(folder: string, corpora: string): QuestionSet[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .sort()
    .map((file, index) => {
      const { queries, sembleNdcg10 } = JSON.parse(readFileSync(join(folder, file), "utf8")) as {
        sembleNdcg10: number;
        queries: { query: string; relevant: string[] }[];
      };
      const name = basename(file, ".json");
      const tree = { keptAside: index % 3 === 2, root: resolve(corpora, name) };
      const questions = queries.map(({ query, relevant }) => ({
        ...tree,
        set: "questions",
        repository: name,
        text: query,
        files: relevant,
        functions: [],
      }));
      return { ...tree, name, sembleNdcg10, questions };
    });
}

/** A function that is declared inside the wanted one counts as that one. */
export function isIn(id: string | undefined, wanted: string): boolean {
  const name = id?.replace(/~\d+$/, "");
  return name === wanted || name?.startsWith(`${wanted}.`) === true;
}

export function ndcg(paths: readonly string[], relevant: readonly string[]): number {
  const gain = (index: number): number => (index < 0 || index >= 10 ? 0 : 1 / Math.log2(index + 2));
  return (
    sumOf(relevant.map((path) => gain(paths.indexOf(path)))) / sumOf(relevant.map((_, index) => gain(index)))
  );
}

/** How often answers were right, for each band of evidence. */
export function printCalibration(ratings: readonly { evidence: number; isRight: boolean }[]): void {
  for (const [from, to] of [
    [0, 0.4],
    [0.4, 0.8],
    [0.8, 1.01],
  ] as const) {
    const band = ratings.filter(({ evidence }) => evidence >= from && evidence < to);
    const share = shareOf(band.map(({ isRight }) => isRight));
    console.log(
      `Evidence from ${from}: a labelled file is in the first three passages for ${share} of ${band.length}`,
    );
  }
}

export function shareOf(outcomes: readonly boolean[]): string {
  return percent(outcomes.filter(Boolean).length, outcomes.length);
}
