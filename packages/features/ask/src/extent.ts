// How much an answer shows. A budget is a ceiling: unless `limit` asks for more, a reply ends where the scores fall
// off, and quotes less the less sure it is. Pure.
import { sumBy } from "@dowse/base";
import type { Findings } from "./investigate.ts";
import type { Room } from "./pack.ts";
import { SHARPNESS, WEAK } from "./rank/model.ts";
import type { Candidate } from "./rank/rank.ts";

export interface Extent extends Room {
  /** Whether a passage, scored as a share of the best, is good enough to show. */
  admits(candidate: Candidate): boolean;
  /** What to say if the count or the tokens keep a passage out. */
  caps: { limit: string; budget: string };
}

const USUAL = "the usual length (limit shows more)";
const PASSAGES = 8;
/** Several passages may answer a question together, but a second guess at a bug is seldom right. */
const FALL_OFF = { question: 0.72, report: 0.93 };
/** A share of the budget, or so many tokens if that is more. Each sub-question adds half as much. */
const ROOM = { share: 0.35, tokens: 1_400 };
/** A passage with this chance of being the fix gets all of the room, and one with none still gets `least` of it. */
const SURENESS = { full: 0.5, least: 0.25 };
/** The heading and the footer may always take this much of the budget, and more if the passages leave it. */
const FRAME = { share: 0.04, tokens: 40 };

export function extentOf(
  findings: readonly [Findings, ...Findings[]],
  evidence: number,
  budget: number,
  limit: number | undefined,
): Extent {
  const [{ retrieval, ranked }] = findings;
  const { length } = retrieval.context.wording;
  const isBrief = evidence < WEAK;
  const ceiling = budget * (1 - FRAME.share) - FRAME.tokens;
  if (limit !== undefined) {
    const caps = { limit: `limit ${limit}`, budget: `budget ${budget}` };
    return { tokens: ceiling, limit, length, isBrief, isBroad: true, admits: () => true, caps };
  }

  const sureness = Math.min(1, Math.max(SURENESS.least, chanceOfBest(ranked) / SURENESS.full)) ** length;
  const room = (Math.max(ROOM.tokens, ROOM.share * budget) * sureness * (findings.length + 1)) / 2;
  const fallOff = FALL_OFF.question * (1 - length) + FALL_OFF.report * length;
  return {
    tokens: Math.min(ceiling, room),
    limit: PASSAGES + findings.length - 1,
    length,
    isBrief,
    isBroad: isBrief,
    admits: ({ score, lead }) => isBrief || score >= fallOff || lead !== undefined,
    caps: { limit: USUAL, budget: room < ceiling ? USUAL : `budget ${budget}` },
  };
}

function chanceOfBest(ranked: readonly Candidate[]): number {
  const best = ranked[0]?.score ?? 1;
  return 1 / sumBy(ranked, ({ score }) => (score / best) ** SHARPNESS);
}
