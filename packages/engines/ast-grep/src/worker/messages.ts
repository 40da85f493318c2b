import type { ErrorCode } from "@dowse/base";

/** Items for one job of the table in `worker/jobs.ts`, with what they all share. */
export interface Batch {
  job: string;
  shared: unknown;
  items: readonly unknown[];
}

/** "cancel" drops what is left of the batch in hand. */
export type ToWorker = Batch | "cancel";

/** What became of one item. `failed` costs that item alone. */
export type JobResult<Value = unknown> = { value: Value } | { failed: string };

/** A worker answers each item before it starts the next, so the item that killed it is always known. */
export type FromWorker =
  | { ready: true }
  | { unloadable: string }
  | JobResult
  | { refused: { code: ErrorCode; message: string; hint: string } }
  | { idle: true; residentBytes: number };
