// What any program needs and no other package should write again: the one error type, running a program with a
// deadline and no shell, finding one outside the project, paths, proxies, the lock and the atomic write. It hides the
// differences between systems, and knows nothing of code or search.

export * from "./atomic-write.ts";
export * from "./batch-file.ts";
export * from "./bytes.ts";
export * from "./cancellation.ts";
export * from "./collections.ts";
export * from "./error.ts";
export * from "./file-changes.ts";
export * from "./lock.ts";
export * from "./paths.ts";
export { forgetProbes } from "./probe-memory.ts";
export * from "./process.ts";
export * from "./program.ts";
export * from "./proxy.ts";
export * from "./records.ts";
export * from "./spans.ts";
export * from "./words.ts";
