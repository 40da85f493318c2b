// Fits the weights of a softmax over each question's candidates, so that the right ones are as likely as can be.
// Each signal has two weights, for a short question and for a report, blended by the question's length.
import { sumOf } from "../measure.ts";

export interface Choice {
  /** From 0 for a short question to 1 for a report. */
  length: number;
  /** How much it counts in the fit. */
  importance: number;
  /** Each candidate's signals. */
  rows: ArrayLike<number>[];
  /** What is added to each candidate's log odds, and is not fitted. */
  offsets: number[];
  /** Groups of rows, such as the passages of one file. Every group should be likely. */
  targets: number[][];
}

/** The weights for a question, followed by those for a report. */
export type Fit = Float64Array;

/** How hard a weight is pulled towards 0, and towards the signal's other weight, unless the examples resist. */
const PULL = { toZero: 0.05, together: 0.05 };
const STEPS = 25;
const SETTLED = 1e-4;
/** A candidate less likely than this hardly bends the loss. */
const NEGLIGIBLE = 5e-4;

export function logOddsOf({ length, rows, offsets }: Choice, fit: Fit): number[] {
  const count = fit.length / 2;
  const blended = fit
    .slice(0, count)
    .map((weight, at) => weight * (1 - length) + (fit[count + at] as number) * length);
  return rows.map((row, index) => {
    let sum = offsets[index] as number;
    for (let at = 0; at < count; at++) sum += (blended[at] as number) * (row[at] as number);
    return sum;
  });
}

export function chancesOf(choice: Choice, fit: Fit): number[] {
  const logOdds = logOddsOf(choice, fit);
  const best = logOdds.reduce((most, one) => Math.max(most, one));
  const odds = logOdds.map((one) => Math.exp(one - best) + 1e-30);
  const total = sumOf(odds);
  return odds.map((one) => one / total);
}

/** The weighted sum of how surprising each target is. */
export function lossOf(choices: readonly Choice[], fit: Fit): number {
  return sumOf(
    choices.map((choice) => {
      const chances = chancesOf(choice, fit);
      const surprises = choice.targets.map(
        (rows) => -Math.log(sumOf(rows.map((row) => chances[row] as number))),
      );
      return (choice.importance * sumOf(surprises)) / Math.max(1, surprises.length);
    }),
  );
}

/** By Newton's method. The signal with the index `without` is left out. */
export function fitSoftmax(
  choices: readonly Choice[],
  { start, without }: { start?: Fit; without?: number } = {},
): Fit {
  const count = choices[0]?.rows[0]?.length ?? 0;
  const useful = choices.filter(({ targets }) => targets.length > 0);
  const penalised = (fit: Fit): number =>
    lossOf(useful, fit) + sumOf([...fit].map((weight, index) => (weight * pullOn(fit, index)) / 2));
  let fit = Float64Array.from({ length: 2 * count }, (_, index) =>
    index % count === without ? 0 : (start?.[index] ?? 0),
  );
  const indexes = [...fit.keys()].filter((index) => index % count !== without);
  let loss = penalised(fit);
  for (let step = 0; step < STEPS; step++) {
    const { slope, curvature } = derivativesOf(useful, fit, indexes);
    const direction = solve(curvature, slope);
    const [from, before] = [fit, loss];
    for (let size = 1; size > 1e-3 && loss === before; size /= 2) {
      const next = from.slice();
      for (const [at, index] of indexes.entries())
        (next[index] as number) -= size * (direction[at] as number);
      const nextLoss = penalised(next);
      if (nextLoss < loss) [fit, loss] = [next, nextLoss];
    }
    if (before - loss < SETTLED * loss) break;
  }
  return fit;
}

function pullOn(fit: Fit, index: number): number {
  const [weight, other] = [fit[index] as number, fit[(index + fit.length / 2) % fit.length] as number];
  return PULL.toZero * weight + PULL.together * (weight - other);
}

/** The curvature leaves out the spread within each target, which keeps it positive. */
function derivativesOf(
  choices: readonly Choice[],
  fit: Fit,
  indexes: readonly number[],
): { slope: Float64Array; curvature: Float64Array[] } {
  const count = fit.length / 2;
  const slope = Float64Array.from(indexes, (index) => pullOn(fit, index));
  const curvature = indexes.map((row) =>
    Float64Array.from(indexes, (column) => {
      if (row === column) return PULL.toZero + PULL.together;
      return Math.abs(row - column) === count ? -PULL.together : 0;
    }),
  );
  for (const choice of choices) {
    const { length, importance, rows, targets } = choice;
    const chances = chancesOf(choice, fit);
    const live = indexes
      .map((index, at) => ({ at, signal: index % count, share: index < count ? 1 - length : length }))
      .filter(({ share }) => share > 0);
    const meanOf = (some: readonly number[]): number[] => {
      const total = sumOf(some.map((row) => chances[row] as number));
      return live.map(({ signal }) => {
        let sum = 0;
        for (const row of some) sum += (chances[row] as number) * ((rows[row] as number[])[signal] as number);
        return sum / total;
      });
    };
    const mean = meanOf([...rows.keys()]);
    for (const wanted of targets.map(meanOf))
      for (const [place, { at, share }] of live.entries())
        (slope[at] as number) +=
          (importance * share * ((mean[place] as number) - (wanted[place] as number))) / targets.length;
    for (const [index, row] of rows.entries()) {
      const chance = chances[index] as number;
      if (chance < NEGLIGIBLE) continue;
      const gaps = live.map(
        ({ signal, share }, place) => share * ((row[signal] as number) - (mean[place] as number)),
      );
      for (let a = 0; a < live.length; a++) {
        const line = curvature[(live[a] as { at: number }).at] as Float64Array;
        const scaled = importance * chance * (gaps[a] as number);
        for (let b = 0; b < live.length; b++)
          (line[(live[b] as { at: number }).at] as number) += scaled * (gaps[b] as number);
      }
    }
  }
  return { slope, curvature };
}

/** Gauss-Jordan elimination, which overwrites its arguments. A positive definite matrix needs no pivoting. */
function solve(matrix: Float64Array[], values: Float64Array): Float64Array {
  for (const [pivot, pivotRow] of matrix.entries()) {
    for (const [index, row] of matrix.entries()) {
      if (index === pivot) continue;
      const factor = (row[pivot] as number) / (pivotRow[pivot] as number);
      for (const [column, value] of pivotRow.entries()) (row[column] as number) -= factor * value;
      (values[index] as number) -= factor * (values[pivot] as number);
    }
  }
  return values.map((value, index) => value / ((matrix[index] as Float64Array)[index] as number));
}
