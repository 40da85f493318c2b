import { setImmediate } from "node:timers/promises";

const SLICE_MS = 8;

/**
 * For long synchronous loops: awaiting the returned function on each turn lets other requests, timers and
 * cancellation through every few milliseconds, and throws once `signal` is aborted.
 */
export function pacer(signal?: AbortSignal): () => Promise<void> | undefined {
  let sliceEnd = performance.now() + SLICE_MS;
  const rest = async (): Promise<void> => {
    await setImmediate();
    signal?.throwIfAborted();
    sliceEnd = performance.now() + SLICE_MS;
  };
  return () => (performance.now() < sliceEnd ? undefined : rest());
}

/** Stops waiting when the signal aborts, for work that cannot be stopped or may ignore it. */
export function unlessAborted<Value>(work: Value | Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", onAbort));
  });
}
