import type { Checkout } from "@dowse/core/git";

/** For a merge that made a version of its own: by joining edits from two sides, or in resolving a conflict. */
export const MERGED = "merge: differs from each parent";

interface Step {
  hash: string;
  detail?: string | undefined;
  lines?: string[];
  /** What it did to a symbol. */
  patch?: string;
}

/** The commits found so far, newest first. It outlasts a deadline, so that a slow walk still has an answer. */
export class Trail {
  readonly steps: Step[] = [];

  constructor(private readonly wanted: number) {}

  get isFull(): boolean {
    return this.steps.length >= this.wanted;
  }

  add(step: Step): "stop" | undefined {
    this.steps.push(step);
    return this.isFull ? "stop" : undefined;
  }
}

export function stopAtSecret({ request }: Checkout): "stop" {
  request.report.add(
    "left_out",
    "Older history is left out: the file then had a name that suggests secrets.",
  );
  return "stop";
}
