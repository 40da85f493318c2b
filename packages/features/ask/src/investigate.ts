// One question, from its words to ranked passages with their leads.
import type { Request } from "@dowse/core";
import type { FileSet } from "./file-set.ts";
import { followLeads } from "./leads.ts";
import { evidenceOf, WEAK } from "./rank/evidence.ts";
import { weighted } from "./rank/files.ts";
import { type Candidate, diversify, rankPassages } from "./rank/rank.ts";
import { Reranking } from "./rerank.ts";
import type { Reranker } from "./reranker.ts";
import { Retrieval } from "./retrieve.ts";
import { correctionsOf } from "./unmatched.ts";
import { wordingOf } from "./words/terms.ts";

export interface Question {
  text: string;
  keywords: readonly string[];
}

export interface Findings {
  /** For the question as it was written. */
  retrieval: Retrieval;
  /** Best first. */
  ranked: Candidate[];
  /** The evidence that these of them would give. */
  rate(candidates: readonly Candidate[]): number;
}

/** What one round parses. */
const ROUND = { files: 32, bytes: 1.5 * 2 ** 20 };
/** Evidence is looked for among this many of the best passages. */
export const RATED = 5;

export async function investigate(
  request: Request,
  set: FileSet,
  question: Question,
  reranker?: { model: Reranker; signal: AbortSignal },
): Promise<Findings> {
  const retrieval = await Retrieval.scan(request, set, wordingOf(question.text, question.keywords));
  const reranking = reranker && new Reranking(reranker.model, question.text, reranker.signal);
  if (reranking) retrieval.unparsed = await reranking.files(retrieval.unparsed);
  let best = await round(retrieval);
  if (isWeak(best)) best = await secondRound(request, best, question);

  let ranked = reranking ? await reranking.passages(best.ranked) : best.ranked;
  await request.report.untilDeadline(async () => {
    ranked = await followLeads(request, best.retrieval, ranked);
  });
  if (!reranking) return { retrieval, ranked: diversify(ranked), rate: best.rate };
  const rate: Findings["rate"] = (candidates) => Math.max(0, ...candidates.map(({ verdict = 0 }) => verdict));
  return { retrieval, ranked: diversify(await reranking.leads(ranked)), rate };
}

async function round(retrieval: Retrieval): Promise<Findings> {
  await retrieval.parseBest(ROUND.files, ROUND.bytes);
  const { documents, wording, scanner, weights, statistics } = retrieval;
  const asked = {
    known: weighted(statistics.found.map(Number), weights),
    termCount: weights.filter(Boolean).length,
    fileCount: retrieval.set.files.length,
  };
  return {
    retrieval,
    ranked: rankPassages(documents, { wording, scanner, ...statistics }),
    rate: (candidates) => evidenceOf(candidates, asked),
  };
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
