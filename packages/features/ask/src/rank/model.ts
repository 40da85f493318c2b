// Turns signals into a score. A sum of weighted signals is the log of the odds that something is the answer. Pure.

/** By signal, its weight for a short question and for a whole report. */
export type Weights<Signal extends string> = Record<Signal, readonly [question: number, report: number]>;

/** Odds are a score to this power. The odds themselves fall too steeply to compare passages by. */
export const SHARPNESS = 8;

/** An answer with less evidence than this shows only places. */
export const WEAK = 0.4;

export class Model<Signal extends string> {
  private readonly blended: [Signal, number][];

  /** `length` is the wording's. */
  constructor(weights: Weights<Signal>, length: number) {
    this.blended = (Object.keys(weights) as Signal[]).map((signal) => {
      const [question, report] = weights[signal];
      return [signal, question * (1 - length) + report * length];
    });
  }

  logOdds(signals: Record<Signal, number>): number {
    let sum = 0;
    for (const [signal, weight] of this.blended) sum += weight * signals[signal];
    return sum;
  }
}

/** Above 0, and of use only beside others for the same question. */
export function scoreOf(logOdds: number, prior: number): number {
  return Math.exp(logOdds / SHARPNESS) * prior;
}
