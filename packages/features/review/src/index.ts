// Tells what changed in terms of symbols: `diff` with the callers and tests that a change reaches, `history`,
// `check`, and the comparison of two versions of a dependency. It only reads, and hides git's plumbing and how a
// symbol is followed from one version to the next.

export { describeChange } from "./diff/describe.ts";
export type { DiffInput } from "./diff/operation.ts";
export { changedExports } from "./upgrade/exports.ts";
export { compareTargets } from "./upgrade/folder-change.ts";
