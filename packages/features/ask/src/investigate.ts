// One question, from its words to ranked passages with their leads.
import { excerpt, type Request, Style } from "@dowse/core";
import { splitLines } from "@dowse/sources";
import type { FileSet } from "./file-set.ts";
import { followLeads } from "./leads.ts";
import { excerptOf } from "./pack.ts";
import { evidenceOf, WEAK } from "./rank/evidence.ts";
import { type ScoredFile, weighted } from "./rank/files.ts";
import { byScore, type Candidate, diversify, rankPassages } from "./rank/rank.ts";
import { renderPassage } from "./render.ts";
import type { Reranker } from "./reranker.ts";
import { Retrieval } from "./retrieve.ts";
import { correctionsOf } from "./unmatched.ts";
import { wordingOf } from "./words/terms.ts";

// All that is ever sent to a reranker, and what its verdicts do to the ranking.

const FILES = 40;
const LINES_OF_A_FILE = 12;
const LINE_LENGTH = 160;
const PASSAGES = 24;
const LEADS = 12;
const PASSAGE_TOKENS = 800;
/** The part of a passage's score that the verdict decides. */
const SAY = 0.75;

export class Reranking {
  constructor(
    private readonly reranker: Reranker,
    private readonly question: string,
    private readonly signal: AbortSignal,
  ) {}

  /** Both lists are best first. */
  async files(files: readonly ScoredFile[]): Promise<ScoredFile[]> {
    const best = files.slice(0, FILES);
    const verdicts = await this.reranker.rate(this.question, "file", best.map(sampleOf), this.signal);
    const judged = best.map((file, index) => {
      const factor = 0.7 + 0.3 * (verdicts[index] as number);
      return { ...file, prior: file.prior * factor, score: file.score * factor ** 2 };
    });
    return [...judged.sort((a, b) => b.score - a.score), ...files.slice(FILES)];
  }

  /** Scores become shares of 1. A passage that is not sent counts as rejected. */
  async passages(ranked: readonly Candidate[]): Promise<Candidate[]> {
    const top = ranked[0]?.score ?? 1;
    const scaled = ranked.map((candidate) => ({ ...candidate, score: ((1 - SAY) * candidate.score) / top }));
    return this.rescore("passage", scaled, scaled.slice(0, PASSAGES));
  }

  leads(ranked: readonly Candidate[]): Promise<Candidate[]> {
    const isNew = ({ lead, verdict }: Candidate): boolean => lead !== undefined && verdict === undefined;
    const scaled = ranked.map((one) => (isNew(one) ? { ...one, score: (1 - SAY) * one.score } : one));
    return this.rescore("lead", scaled, scaled.filter(isNew).slice(0, LEADS));
  }

  private async rescore(
    subject: "passage" | "lead",
    all: Candidate[],
    sent: Candidate[],
  ): Promise<Candidate[]> {
    const texts = sent.map((candidate) => {
      const shown = excerptOf(candidate, PASSAGE_TOKENS);
      return shown ? renderPassage(shown, new Style("model")) : candidate.document.shown;
    });
    const verdicts = await this.reranker.rate(this.question, subject, texts, this.signal);
    for (const [index, candidate] of sent.entries()) {
      candidate.verdict = verdicts[index] as number;
      candidate.score += SAY * candidate.verdict;
    }
    return all.sort(byScore);
  }
}

/** Its path and the lines with the most hits. */
function sampleOf({ file, text, hits }: ScoredFile): string {
  const worths = new Map<number, number>();
  for (const { line, strength } of hits) worths.set(line, (worths.get(line) ?? 0) + strength);
  const best = [...worths].sort(([, a], [, b]) => b - a).slice(0, LINES_OF_A_FILE);
  const lines = splitLines(text);
  const shown = best
    .sort(([a], [b]) => a - b)
    .map(([line]) => `${line}: ${excerpt(lines[line - 1]?.trim() ?? "", LINE_LENGTH)}`);
  return [file.path, ...shown].join("\n");
}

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
