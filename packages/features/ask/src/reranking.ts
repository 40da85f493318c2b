// All that is ever sent to a reranker, and what its verdicts do to the ranking.
import { clip, excerpt, Style } from "@dowse/core";
import { splitLines } from "@dowse/sources";
import { excerptOf } from "./pack.ts";
import type { ScoredFile } from "./rank/files.ts";
import { byScore, type Candidate } from "./rank/rank.ts";
import { renderPassage } from "./render.ts";
import type { Reranker } from "./reranker.ts";

const QUESTION_LENGTH = 6_000;
const FILES = 40;
const LINES_OF_A_FILE = 12;
const LINE_LENGTH = 160;
const PASSAGES = 24;
const LEADS = 12;
const PASSAGE_TOKENS = 800;
/** The part of a passage's score that the verdict decides. */
const SAY = 0.75;

export class Reranking {
  private readonly question: string;

  constructor(
    private readonly reranker: Reranker,
    question: string,
    private readonly signal: AbortSignal,
  ) {
    this.question = clip(question, QUESTION_LENGTH);
  }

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
