// One question, from its words to ranked passages with their leads.
import { uniqueBy } from "@dowse/base";
import type { Request } from "@dowse/core";
import type { FileSet } from "./file-set.ts";
import { followLeads } from "./leads.ts";
import { askedOf, evidenceOf } from "./rank/evidence.ts";
import { WEAK } from "./rank/model.ts";
import { type Candidate, diversify, type Ranking, REPEAT, rankPassages } from "./rank/rank.ts";
import type { Reranker } from "./reranker.ts";
import { Reranking } from "./reranking.ts";
import { Retrieval } from "./retrieve.ts";
import { correctionsOf } from "./unmatched.ts";
import { isReport, wordingOf } from "./words/wording.ts";

export interface Question {
  text: string;
  keywords: readonly string[];
}

export interface Findings extends Ranking {
  /** For the question as it was written. */
  retrieval: Retrieval;
  /** The evidence that these of them would give. */
  rate(candidates: readonly Candidate[]): number;
}

/** What one round parses. */
const ROUND = { files: 32, bytes: 1.5 * 2 ** 20 };
/** Evidence is looked for among this many of the best passages. */
export const RATED = 3;

export async function investigate(
  request: Request,
  set: FileSet,
  question: Question,
  reranker?: { model: Reranker; signal: AbortSignal },
): Promise<Findings> {
  const wording = wordingOf(question.text, question.keywords);
  const retrieval = await Retrieval.scan(request, set, wording);
  const reranking = reranker && new Reranking(reranker.model, question.text, reranker.signal);
  if (reranking) retrieval.unparsed = await reranking.files(retrieval.unparsed);
  let best = await round(retrieval);
  if (!isReport(wording) && isWeak(best)) best = await secondRound(request, best, question);

  let ranked = reranking ? await reranking.passages(best.ranked) : best.ranked;
  await request.report.untilDeadline(async () => {
    if (!isReport(wording)) ranked = await followLeads(request, best.retrieval, ranked);
  });
  const varied = (candidates: Candidate[]): Candidate[] =>
    diversify(candidates, REPEAT ** (1 - wording.length));
  if (!reranking) return { ...best, retrieval, ranked: varied(ranked) };
  const judged = varied(await reranking.leads(ranked));
  const firsts = uniqueBy(judged, ({ document }) => document);
  return {
    retrieval,
    ranked: judged,
    chances: new Map(firsts.map(({ document, score }) => [document.shown, score])),
    rate: (candidates) => Math.max(0, ...candidates.map(({ verdict = 0 }) => verdict)),
  };
}

export async function round(retrieval: Retrieval): Promise<Findings> {
  await retrieval.parseBest(ROUND.files, ROUND.bytes);
  const { documents, context, set } = retrieval;
  const { ranked, chances } = rankPassages(documents, context);
  const asked = askedOf(context, set.files);
  return { retrieval, ranked, chances, rate: (candidates) => evidenceOf(candidates, chances, asked) };
}

/** Tries the question with its slips of spelling mended, and failing that, the next best files. */
async function secondRound(
  request: Request,
  first: Findings,
  { text, keywords }: Question,
): Promise<Findings> {
  const { retrieval } = first;
  request.report.explain("the evidence is weak, so there is a second round");
  const corrections = [...correctionsOf(retrieval)];
  if (corrections.length > 0) {
    const mend = (written: string): string => corrections.reduce(corrected, written);
    const mended = await round(
      await Retrieval.scan(request, retrieval.set, wordingOf(mend(text), keywords.map(mend))),
    );
    if (!isWeak(mended)) {
      request.report.add(
        "interpretation",
        `Read ${corrections.map(([slip, word]) => `"${slip}" as "${word}"`).join(" and ")}.`,
      );
      return mended;
    }
  }
  return retrieval.unparsed.length > 0 ? round(retrieval) : first;
}

/** The first letter is never the slip, and keeps its case. */
function corrected(text: string, [slip, word]: [string, string]): string {
  return text.replace(new RegExp(slip, "gi"), (written) => written.slice(0, 1) + word.slice(1));
}

function isWeak({ ranked, rate }: Findings): boolean {
  return rate(ranked.slice(0, RATED)) < WEAK;
}
